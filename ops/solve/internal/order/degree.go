package order

import (
	"math"
	"slices"

	"github.com/gopherlab/gopherlab/internal/observe"
)

const none = -1

// A node is first a variable, which stands for weight nodes with the same neighbours.
// Once eliminated it is a clique, and its list is the variables that it joins.
type node struct {
	start          int   // of its list in the pool
	length         int32 // of the list; none for a clique that another has absorbed
	cliques        int32 // how many at the front of a variable's list are cliques
	weight         int32 // 0 unless it is a variable; negative while it is in the newest clique
	degree         int32 // a bound on a variable's; the weight of a clique's variables
	outside        int32 // the weight of a clique's variables that are not in the newest
	stamp          int32 // the pivot for which outside holds, plus one
	previous, next int32 // among the variables of one degree, or of one hash
	follower, last int32 // the chain of the nodes that a variable stands for
}

// A quotient is a graph part way through elimination.
type quotient struct {
	nodes            []node
	pool             []int32
	byDegree, byHash []int32
	marks            []int
	mark             int
	lowest, left     int32
}

// MinimumDegree returns an order of elimination that fills in little, by the approximate
// minimum degree of Amestoy, Davis and Duff (SIAM J. Matrix Anal. Appl. 17(4), 1996).
// Each group order[ends[k-1]:ends[k]] has the same neighbours by the time of its turn.
func MinimumDegree(g Graph) (order, ends []int32) {
	n := g.Len()
	q := quotient{
		nodes: make([]node, n), pool: append(make([]int32, 0, 2*len(g.Adjacent)+n), g.Adjacent...), marks: make([]int,
			n),
		byDegree: slices.Repeat([]int32{none}, n+1), byHash: slices.Repeat([]int32{none}, n),
	}
	// A hub would be visited at nearly every step, and ends up last anyway.
	var hubs []int32
	hub := int32(max(16, 10*math.Sqrt(float64(n))))
	for i := range int32(n) {
		length := int32(len(g.Of(i)))
		q.nodes[i] = node{start: g.Start[i], length: length, degree: length, follower: none, last: i}
		if length > hub {
			hubs = append(hubs, i)
			continue
		}
		q.nodes[i].weight = 1
		q.left++
		q.file(i)
	}
	order, ends = make([]int32, 0, n), make([]int32, 0, n)
	for q.left > 0 {
		for q.byDegree[q.lowest] == none {
			q.lowest++
		}
		pivot := q.byDegree[q.lowest]
		q.eliminate(pivot)
		for i := pivot; i != none; i = q.nodes[i].follower {
			order = append(order, i)
		}
		if ends = append(ends, int32(len(order))); len(ends)%4096 == 0 || q.lowest > 2000 {
			observe.Poll()
		}
	}
	for _, i := range hubs {
		order = append(order, i)
		ends = append(ends, int32(len(order)))
	}
	return order, ends
}

func (q *quotient) list(v *node) []int32 { return q.pool[v.start : v.start+int(v.length)] }

func (q *quotient) file(i int32) {
	v := &q.nodes[i]
	v.previous, v.next = none, q.byDegree[v.degree]
	if v.next != none {
		q.nodes[v.next].previous = i
	}
	q.byDegree[v.degree], q.lowest = i, min(q.lowest, v.degree)
}

func (q *quotient) unfile(v *node) {
	if v.next != none {
		q.nodes[v.next].previous = v.previous
	}
	if v.previous != none {
		q.nodes[v.previous].next = v.next
	} else {
		q.byDegree[v.degree] = v.next
	}
}

// merge makes variable i stand for j too.
func (q *quotient) merge(i, j int32) {
	v, w := &q.nodes[i], &q.nodes[j]
	q.nodes[v.last].follower, v.last = j, w.last
	w.weight = 0
}

func (q *quotient) eliminate(pivot int32) {
	p := &q.nodes[pivot]
	q.unfile(p)
	q.left -= p.weight
	p.weight = 0
	q.formClique(p)
	members := q.list(p)
	for _, i := range members {
		v := &q.nodes[i]
		for _, c := range q.list(v)[:v.cliques] {
			clique := &q.nodes[c]
			if clique.stamp != pivot+1 {
				clique.stamp, clique.outside = pivot+1, clique.degree
			}
			clique.outside += v.weight
		}
	}
	for _, i := range members {
		q.prune(i, pivot)
	}
	for _, i := range members {
		if v := &q.nodes[i]; v.weight != 0 && q.byHash[v.previous] != none {
			q.mergeTwins(v.previous)
		}
	}
	kept := members[:0]
	for _, i := range members {
		if v := &q.nodes[i]; v.weight != 0 {
			v.weight = -v.weight
			v.degree = int32(min(int(v.degree)+int(p.degree), int(q.left))) - v.weight
			q.file(i)
			kept = append(kept, i)
		}
	}
	p.length = int32(len(kept))
	q.pool = q.pool[:p.start+len(kept)]
}

// formClique makes p the clique of all variables that it reaches, and absorbs the cliques that it was in.
func (q *quotient) formClique(p *node) {
	old, start, weight := q.list(p), len(q.pool), int32(0)
	take := func(variables []int32) {
		for _, i := range variables {
			if v := &q.nodes[i]; v.weight > 0 {
				q.unfile(v)
				weight += v.weight
				v.weight = -v.weight
				q.pool = append(q.pool, i)
			}
		}
	}
	for _, c := range old[:p.cliques] {
		if clique := &q.nodes[c]; clique.length != none {
			take(q.list(clique))
			clique.length = none
		}
	}
	take(old[p.cliques:])
	p.start, p.length, p.degree = start, int32(len(q.pool)-start), weight
}

// prune drops from the list of variable i what the pivot's clique covers, adds that
// clique, and bounds the degree outside it. A variable with none goes with the pivot.
func (q *quotient) prune(i, pivot int32) {
	v := &q.nodes[i]
	list, kept, degree, hash := q.list(v), 0, 0, uint32(0)
	for _, c := range list[:v.cliques] {
		if clique := &q.nodes[c]; clique.length != none && clique.outside > 0 {
			list[kept], kept, degree, hash = c, kept+1, degree+int(clique.outside), hash+uint32(c)
		} else {
			clique.length = none
		}
	}
	cliques := kept
	for _, j := range list[v.cliques:] {
		if weight := q.nodes[j].weight; weight > 0 {
			list[kept], kept, degree, hash = j, kept+1, degree+int(weight), hash+uint32(j)
		}
	}
	if degree == 0 {
		q.left += v.weight
		q.nodes[pivot].degree += v.weight
		q.merge(pivot, i)
		return
	}
	// There is room, since the pivot or a clique that it was in has left the list.
	list[kept] = list[cliques]
	list[cliques] = list[0]
	list[0] = pivot
	v.length, v.cliques, v.degree = int32(kept+1), int32(cliques+1), int32(min(int(v.degree), degree))
	v.previous = int32(hash % uint32(len(q.nodes)))
	v.next, q.byHash[v.previous] = q.byHash[v.previous], i
}

// mergeTwins merges the variables of one hash whose lists are equal, and clears that hash.
func (q *quotient) mergeTwins(hash int32) {
	first := q.byHash[hash]
	q.byHash[hash] = none
	for i := first; i != none && q.nodes[i].next != none; i = q.nodes[i].next {
		v := &q.nodes[i]
		q.mark++
		for _, j := range q.list(v) {
			q.marks[j] = q.mark
		}
		unmarked := func(j int32) bool { return q.marks[j] != q.mark }
		for link := &v.next; *link != none; {
			if w := &q.nodes[*link]; w.length == v.length && !slices.ContainsFunc(q.list(w), unmarked) {
				v.weight += w.weight
				q.merge(i, *link)
				*link = w.next
			} else {
				link = &w.next
			}
		}
	}
}
