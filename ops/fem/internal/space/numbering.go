package space

import (
	"slices"
	"sync/atomic"

	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/ops/fem/internal/mesh"
	"github.com/gopherlab/gopherlab/ops/fem/internal/ref"
)

// A Numbering ties the dofs of the elements to shared nodes. Dof i of element e has the local number Stride·e + i.
type Numbering struct {
	Mesh     *mesh.Mesh
	Family   ref.Family
	Order    int
	Elements []*ref.Element // of each block
	Stride   int
	Nodes    int

	// Sharers has, for RT, the one or two signed local numbers behind each node. A node on a face is positive
	// where the field leaves the face's first element.
	Sharers []int32

	sweep   []int32 // the order in which a continuous space takes the elements, unless it is their own
	numbers atomic.Pointer[[]int32]
}

// Split takes a signed number apart: k+1 stands for k, -(k+1) for minus k, and 0 for nothing, as in tensor.Pick.
func Split(number int32) (k int, sign float64) {
	unit := number>>31 | 1
	return int(unit*number - 1), float64(unit)
}

func number(m *mesh.Mesh, family ref.Family, order int, sweep []int32) *Numbering {
	n := &Numbering{Mesh: m, Family: family, Order: order, sweep: sweep}
	for _, b := range m.Blocks {
		el := b.Element(family, order)
		n.Elements, n.Stride, n.Nodes = append(n.Elements, el), max(n.Stride, el.Dofs()), n.Nodes+b.Count*el.Dofs()
	}
	switch family {
	case ref.H1:
		n.numbers.Store(new(n.continuous()))
	case ref.RT:
		n.numbers.Store(new(n.fluxes()))
	}
	return n
}

// Element returns the reference element of element e.
func (n *Numbering) Element(e int) *ref.Element {
	block, _ := n.Mesh.Place(e)
	return n.Elements[block]
}

// First returns, for L2, the first node of element e. The others follow it.
func (n *Numbering) First(e int) int {
	block, i := n.Mesh.Place(e)
	return i*n.Elements[block].Dofs() + (e-i)*n.Elements[len(n.Elements)-1-block].Dofs()
}

// Numbers returns the signed node behind each local number.
func (n *Numbering) Numbers() []int32 {
	return mesh.Once(&n.numbers, func() []int32 {
		numbers := hostmem.Make[int32](n.Mesh.Elements() * n.Stride)
		for e := range n.Mesh.Elements() {
			for i, first := 0, n.First(e); i < n.Element(e).Dofs(); i++ {
				numbers[e*n.Stride+i] = int32(first + i + 1)
			}
		}
		return numbers
	})
}

// continuous numbers the vertices, and then the other nodes by the first element of the sweep that has them. Joining
// nodes across faces needs no list of edges, and is right on a periodic mesh that is one element across.
func (n *Numbering) continuous() []int32 {
	m, vertices := n.Mesh, n.Mesh.Vertices()
	ranks := mesh.NewSets(m.Elements())
	for rank, e := range n.sweep {
		ranks[e] = int32(rank)
	}
	// Each local number is an item, after the vertices. At order 1 there are only those.
	item := func(e, i int) int32 {
		if n.Order == 1 {
			return vertices.Corners[e*n.Stride+i]
		}
		return int32(vertices.Count + int(ranks[e])*n.Stride + i)
	}
	sets := mesh.NewSets(vertices.Count + min(n.Order-1, 1)*m.Elements()*n.Stride)
	for k := 0; k < len(m.Blocks) && n.Order > 1; k++ {
		b, corners := m.Blocks[k], ref.Find(n.Elements[k].Nodes, m.Blocks[k].Corners)
		for i := range b.Count {
			e := b.Member(i)
			for c, node := range corners {
				sets[item(e, node)] = vertices.Corners[e*len(m.Widest.Corners)+c]
			}
			clear(sets[item(e, n.Elements[k].Dofs()):item(e, n.Stride)]) // a gap must not count as a node
		}
	}
	m.EachFace(func(e, s, neighbour, facing int, l mesh.Link) {
		if n.Order > 1 || l.Glued {
			own, others := n.Element(e), n.Element(neighbour).OnSide[facing]
			for k, to := range own.Turned[l.Turn] {
				sets.Join(item(e, own.OnSide[s][k]), item(neighbour, others[to]))
			}
		}
	})
	var nodes []int32
	nodes, n.Nodes = sets.Number()
	numbers := hostmem.Make[int32](m.Elements() * n.Stride)
	mesh.InRuns(m.Elements(), 1<<11, func(lo, hi int) {
		for e := lo; e < hi; e++ {
			for i := range n.Element(e).Dofs() {
				numbers[e*n.Stride+i] = nodes[item(e, i)] + 1
			}
		}
	})
	return numbers
}

// fluxes lets each element number the dofs that it is the first to have, those on its faces before those
// inside, which keeps neighbours close in memory.
func (n *Numbering) fluxes() []int32 {
	m := n.Mesh
	before := hostmem.Make[int32](m.Elements() + 1) // the dofs that earlier elements number
	mesh.InRuns(m.Elements(), 1<<11, func(lo, hi int) {
		for e := lo; e < hi; e++ {
			el := n.Element(e)
			count := len(el.Inside)
			for s, dofs := range el.OnSide {
				if m.Owns(m.Side(e, s)) {
					count += len(dofs)
				}
			}
			before[e+1] = int32(count)
		}
	})
	for e := range m.Elements() {
		before[e+1] += before[e]
	}
	n.Nodes = int(before[m.Elements()])
	numbers, sharers := hostmem.Make[int32](m.Elements()*n.Stride), hostmem.Make[int32](2*n.Nodes)
	mesh.InRuns(m.Elements(), 1<<13/n.Stride+1, func(lo, hi int) {
		dofs := before[lo]
		tie := func(local, slot int, sign int32) {
			numbers[local], sharers[2*int(dofs-1)+slot] = sign*dofs, sign*int32(local+1)
		}
		for e := lo; e < hi; e++ {
			el := n.Element(e)
			for s, own := range el.OnSide {
				if !m.Owns(m.Side(e, s)) {
					continue
				}
				l := m.Links[m.Side(e, s)]
				neighbour, facing := m.Split(max(l.Other, 0))
				other := n.Element(neighbour)
				for k, i := range own {
					dofs++
					if tie(e*n.Stride+i, 0, el.Signs[s]); l.Other != mesh.Outside {
						tie(neighbour*n.Stride+other.OnSide[facing][el.Turned[l.Turn][k]], 1, -other.Signs[facing])
					}
				}
			}
			for _, i := range el.Inside {
				dofs++
				tie(e*n.Stride+i, 0, 1)
			}
		}
	})
	n.Sharers = sharers
	return numbers
}

// A Trace lists the nodes on some sides, side by side.
type Trace struct {
	Sides        []int32
	Local, Nodes []int32
}

// Trace returns that of the sides.
func (n *Numbering) Trace(sides []int32) Trace {
	size, numbers := len(sides)*n.Elements[0].Trace.Len(), n.Numbers()
	t := Trace{sides, make([]int32, 0, size), make([]int32, 0, size)}
	for _, side := range sides {
		e, s := n.Mesh.Split(side)
		for _, i := range n.Element(e).OnSide[s] {
			node, _ := Split(numbers[e*n.Stride+i])
			t.Local, t.Nodes = append(t.Local, int32(e*n.Stride+i)), append(t.Nodes, int32(node))
		}
	}
	return t
}

// DofsOn returns the dofs on some sides: for RT side by side, and otherwise once each in ascending order.
func (s *Space) DofsOn(sides []int32) (dofs []int) {
	nodes := s.Trace(sides).Nodes
	if s.Family == ref.H1 {
		slices.Sort(nodes)
		nodes = slices.Compact(nodes)
	}
	for _, node := range nodes {
		for c := range s.Components {
			dofs = append(dofs, int(node)*s.Components+c)
		}
	}
	return dofs
}
