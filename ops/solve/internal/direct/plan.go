// Package direct factors sparse matrices in host memory and double precision, by the
// multifrontal method (Duff and Reid, ACM TOMS 9(3), 1983): a tree of dense fronts,
// each of which eliminates some unknowns and hands what is left to its parent.
// A row that has no safe pivot in its front is handed on too.
package direct

import (
	"slices"

	"github.com/gopherlab/gopherlab/internal/kernels/buildcsr"
	"github.com/gopherlab/gopherlab/internal/observe"
	"github.com/gopherlab/gopherlab/ops/solve/internal/order"
)

const none = -1

// A Plan is all that follows from the pattern of a matrix and the choice of its diagonal.
type Plan struct {
	rowPtr           []int64 // the pattern
	col              []int32
	madeFor          any // the matrix, whose scaling this is
	scaling          scaling
	rowTurn, colTurn []int32 // when each is to be eliminated, which is its number from here on
	rowAt            []int32 // the inverse of rowTurn
	borders          int     // the length of them all
	solving          shares
	nodes            []node  // children first
	entries          []entry // in the order of their nodes

	// Entries is the size of one triangular factor, and Work the multiplications
	// that LU takes, if no pivot is put off.
	Entries, Work float64
}

// A node is a front of the tree. Its unknowns are [first, first+pivots), and then those of its border.
type node struct {
	first, pivots   int32
	border          []int32
	inParent        []int32 // the place of each of the border in the parent's front
	parent          int32
	child, sibling  int32 // its first child, and its parent's next
	entryFrom, upTo int
	borderFrom      int     // its place among all borders
	work, size      float64 // its multiplications and its entries, with those of its descendants
}

// An entry says where in a front a value of the matrix belongs.
type entry struct {
	source   int
	row, col int32
}

// Analyse orders a finite square matrix, whose arrays it goes on using.
func Analyse[W Wide](a *buildcsr.CSR[W]) *Plan {
	p := &Plan{rowPtr: a.RowPtr, col: a.Col, madeFor: a, scaling: scale(a)}
	place := p.scaling.colOf
	g := order.NewGraph(a.RowPtr, a.Col, place)
	sequence, ends := order.MinimumDegree(g)
	sequence, ends = amalgamate(g, sequence, ends)
	p.colTurn, p.rowTurn = inverse(sequence), make([]int32, a.Rows)
	for i, j := range place {
		p.rowTurn[i] = p.colTurn[j]
	}
	p.buildTree(g, sequence, ends)
	p.placeEntries()
	p.rowAt, p.solving = inverse(p.rowTurn), p.share(max(p.Entries/16, 1e5), func(v *node) float64 { return v.size })
	return p
}

// Fits reports whether a matrix with these arrays has the pattern of the plan.
func (p *Plan) Fits(rowPtr []int64, col []int32) bool {
	return slices.Equal(rowPtr, p.rowPtr) && slices.Equal(col, p.col)
}

func inverse(permutation []int32) []int32 {
	inv := make([]int32, len(permutation))
	for k, i := range permutation {
		inv[i] = int32(k)
	}
	return inv
}

// walkBorders calls visit for each group, with the turns of the unknowns of its border
// in rising order, and returns the groups' parents. An unknown borders all
// groups on the paths from those of its earlier neighbours up to its own.
func walkBorders(g order.Graph, sequence, ends []int32, visit func(group, turn int32)) (parent []int32) {
	groupOf, seen := make([]int32, len(sequence)), slices.Repeat([]int32{none}, len(ends))
	parent = slices.Clone(seen)
	for k, turn := 0, int32(0); k < len(ends); k++ {
		for ; turn < ends[k]; turn++ {
			groupOf[sequence[turn]] = int32(k)
		}
	}
	for turn, i := range sequence {
		own := groupOf[i]
		for _, j := range g.Of(i) {
			for k := groupOf[j]; k < own && seen[k] != int32(turn); k = parent[k] {
				seen[k] = int32(turn)
				if visit(k, int32(turn)); parent[k] == none {
					parent[k] = own
				}
			}
		}
		if turn%4096 == 4095 {
			observe.Poll()
		}
	}
	return parent
}

// amalgamate joins groups to their parents where that stores few zeros, since a front
// has a cost of its own, and renumbers them so that each subtree is a run of groups.
func amalgamate(g order.Graph, sequence, ends []int32) (newSequence, newEnds []int32) {
	type group struct{ pivots, border, zeros, below, into int }
	groups, from := make([]group, len(ends)), int32(0)
	parent := walkBorders(g, sequence, ends, func(k, _ int32) { groups[k].border++ })
	for k, end := range ends {
		c := &groups[k]
		c.pivots, c.into, from = int(end-from), k, end
	}
	for k := range groups {
		c := &groups[k]
		if parent[k] == none {
			continue
		}
		p := &groups[parent[k]]
		pivots := c.pivots + p.pivots
		zeros := c.zeros + p.zeros + c.pivots*(p.pivots+p.border-c.border)
		if zeros <= 48+pivots*(pivots/2+p.border)/8 {
			p.pivots, p.zeros, p.below, c.into = pivots, zeros, p.below+c.below, int(parent[k])
		} else {
			p.below += c.below + c.pivots
		}
	}
	// From the roots down, a subtree takes the end of the room that is left below its parent.
	newSequence = make([]int32, len(sequence))
	ownEnd, belowEnd, rootsEnd := make([]int, len(ends)), make([]int, len(ends)), len(sequence)
	for k := len(groups) - 1; k >= 0; k-- {
		c := &groups[k]
		if c.into != k {
			c.into = groups[c.into].into
		} else {
			room := &rootsEnd
			if parent[k] != none {
				room = &belowEnd[groups[parent[k]].into]
			}
			ownEnd[k], belowEnd[k], newEnds = *room, *room-c.pivots, append(newEnds, int32(*room))
			*room -= c.pivots + c.below
		}
		members := sequence[:ends[k]]
		if k > 0 {
			members = members[ends[k-1]:]
		}
		ownEnd[c.into] -= len(members)
		copy(newSequence[ownEnd[c.into]:], members)
	}
	slices.Sort(newEnds)
	return newSequence, newEnds
}

func (p *Plan) buildTree(g order.Graph, sequence, ends []int32) {
	next, total := make([]int, len(ends)), 0
	parent := walkBorders(g, sequence, ends, func(k, _ int32) { next[k]++ })
	for k, length := range next {
		next[k], total = total, total+length
	}
	borders, places := make([]int32, total), make([]int32, total)
	walkBorders(g, sequence, ends, func(k, turn int32) {
		borders[next[k]] = turn
		next[k]++
	})
	p.nodes, p.borders = make([]node, len(ends)), total
	for k := range p.nodes {
		p.nodes[k].child = none
	}
	first, from := int32(0), 0
	for k, end := range ends {
		v := &p.nodes[k]
		v.first, v.pivots, v.parent = first, end-first, parent[k]
		v.border, v.inParent = borders[from:next[k]], places[from:next[k]]
		v.borderFrom, first, from = from, end, next[k]
		pivots, border := float64(v.pivots), float64(len(v.border))
		work := pivots * (border*border + pivots*border + pivots*pivots/3)
		size := pivots * (border + (pivots+1)/2)
		p.Entries, p.Work = p.Entries+size, p.Work+work
		v.work, v.size = v.work+work, v.size+size
		if v.parent != none {
			up := &p.nodes[v.parent]
			up.work, up.size = up.work+v.work, up.size+v.size
			v.sibling, up.child = up.child, int32(k)
		}
	}
}

// placeEntries gives each entry to the first front that has its row or column, and
// works out where it, and each child's border, lies in that front.
func (p *Plan) placeEntries() {
	nodeOf := make([]int32, len(p.rowTurn))
	for k := range p.nodes {
		for i := range p.nodes[k].pivots {
			nodeOf[p.nodes[k].first+i] = int32(k)
		}
	}
	for i, row := range p.rowTurn {
		for _, j := range p.col[p.rowPtr[i]:p.rowPtr[i+1]] {
			p.nodes[nodeOf[min(row, p.colTurn[j])]].upTo++
		}
	}
	total := 0
	for k := range p.nodes {
		v := &p.nodes[k]
		v.entryFrom, v.upTo, total = total, total, total+v.upTo
	}
	p.entries = make([]entry, total)
	for i, row := range p.rowTurn {
		for k := p.rowPtr[i]; k < p.rowPtr[i+1]; k++ {
			col := p.colTurn[p.col[k]]
			v := &p.nodes[nodeOf[min(row, col)]]
			p.entries[v.upTo] = entry{int(k), row, col}
			v.upTo++
		}
	}
	place := nodeOf
	for k := range p.nodes {
		v := &p.nodes[k]
		for i := range v.pivots {
			place[v.first+i] = i
		}
		for i, turn := range v.border {
			place[turn] = v.pivots + int32(i)
		}
		for i := v.entryFrom; i < v.upTo; i++ {
			e := &p.entries[i]
			e.row, e.col = place[e.row], place[e.col]
		}
		for c := v.child; c != none; c = p.nodes[c].sibling {
			for i, turn := range p.nodes[c].border {
				p.nodes[c].inParent[i] = place[turn]
			}
		}
	}
}

// shares are the nodes as tasks of whole subtrees, which can go to any core, and those above them. Children come first.
type shares struct {
	tasks [][]int32
	top   []int32
}

// share makes tasks of the subtrees that cost at most so much.
func (p *Plan) share(most float64, cost func(subtree *node) float64) (s shares) {
	task, sum := make([]int32, 0, len(p.nodes)), 0.0
	for k := range p.nodes {
		v := &p.nodes[k]
		if cost(v) > most {
			s.top = append(s.top, int32(k))
			continue
		}
		task = append(task, int32(k))
		if v.parent == none || cost(&p.nodes[v.parent]) > most {
			if sum += cost(v); sum > most/2 {
				s.tasks, task, sum = append(s.tasks, task), task[len(task):], 0
			}
		}
	}
	if len(task) > 0 {
		s.tasks = append(s.tasks, task)
	}
	return s
}
