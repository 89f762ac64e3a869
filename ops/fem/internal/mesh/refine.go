package mesh

import (
	"math"
	"slices"

	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/kernels/tensor"
	"github.com/gopherlab/gopherlab/ops/fem/internal/ref"
)

// A cutting says how a shape is cut in two along each edge. Its children's sides are numbered one child
// after another, with no gaps.
type cutting struct {
	*ref.Element          // of order 2, whose nodes are the children's corners
	children     [][]int  // their corners
	inner        []Link   // of their sides
	onSide       [][]int  // those that make up each side of the parent
	faces        [][]Face // the same by their corners, as places in Trace
}

// newCutting turns the cuts of a tetrahedron so many times about the line x = y = z.
func newCutting(shape *ref.Shape, turns int) *cutting {
	c := &cutting{Element: shape.Element(ref.H1, 2), children: shape.Cut(2)}
	for range turns {
		for _, child := range c.children {
			for k, place := range child {
				node := shape.Lattice(2)[place]
				child[k] = shape.Place(2, ref.Node{node[2], node[0], node[1]})
			}
		}
	}
	c.onSide, c.faces = make([][]int, len(shape.Sides)), make([][]Face, len(shape.Sides))
	faces := facesOf(shape, c.children)
	for i, f := range faces {
		l, _ := match(shape.Side, f, faces, i)
		c.inner = append(c.inner, l)
		for s, nodes := range c.OnSide {
			on := NewFace()
			for k := range shape.Side.Corners {
				on[k] = int32(slices.Index(nodes, int(f[k])))
			}
			if !slices.Contains(on[:len(shape.Side.Corners)], -1) {
				c.onSide[s], c.faces[s] = append(c.onSide[s], i), append(c.faces[s], on)
			}
		}
	}
	return c
}

// across returns the links from the parts of side s to those of a neighbour's side, whose children's sides have
// these numbers.
func (c *cutting) across(s int, turn int, other *cutting, facing int, numbers []int32) (links []Link) {
	for _, f := range c.faces[s] {
		for k := range c.Side.Corners {
			f[k] = int32(c.Turned[turn][f[k]])
		}
		l, _ := match(c.Side, f, other.faces[facing], -1)
		links = append(links, Link{Other: numbers[other.onSide[facing][l.Other]], Turn: l.Turn})
	}
	return links
}

// A refiner makes the mesh fine from the mesh coarse.
type refiner struct {
	coarse, fine *Mesh
	kinds        []uint8               // the cutting of each element
	cuttings     []*cutting            // of each block, or of tetrahedra along each inner diagonal
	numbers      [][]int32             // of each cutting's children's sides, from the first of their parent
	across       [3][6][3][6][8][]Link // by cutting, side, the neighbour's two, and turn
}

// Refine returns the mesh with each edge cut in two. The geometry stays exactly as it is, and the
// children of element e are numbered from e·2^dim.
func (m *Mesh) Refine() *Mesh {
	var simplex func(e int) bool
	if len(m.Blocks) > 1 {
		simplex = func(e int) bool { return m.Shape(e >> m.Dim).Simplex }
	}
	r := &refiner{coarse: m, fine: newMesh(m.Widest, m.Degree, m.Elements()<<m.Dim, simplex)}
	r.fine.Names, r.fine.Regions.Classes = m.Names, m.Regions.Classes
	r.fine.Links = hostmem.Undefined[Link](len(m.Links) << m.Dim)
	r.tabulate()
	for k := range r.cuttings {
		r.refine(k)
	}
	r.fine.eachGap(func(e int) { r.fine.Links[r.fine.Side(e, 3)] = Link{Other: gap} })
	for a, sides := range m.Labels {
		for _, side := range sides {
			e, s := m.Split(side)
			k := int(r.kinds[e])
			for _, part := range r.cuttings[k].onSide[s] {
				r.fine.Labels[a] = append(r.fine.Labels[a], r.side(e, k, part))
			}
		}
	}
	return r.fine
}

func (r *refiner) tabulate() {
	m := r.coarse
	r.kinds = hostmem.Make[uint8](m.Elements())
	m.eachGap(func(e int) { r.kinds[e] = 1 })
	for _, b := range m.Blocks {
		r.cuttings = append(r.cuttings, newCutting(b.Shape, 0))
	}
	if m.Widest == ref.Tetrahedron {
		r.cuttings = append(r.cuttings, newCutting(m.Widest, 1), newCutting(m.Widest, 2))
		InRuns(m.Elements(), 1<<11, func(lo, hi int) {
			for e := lo; e < hi; e++ {
				r.kinds[e] = m.shortestDiagonal(e)
			}
		})
	}
	r.numbers = make([][]int32, len(r.cuttings))
	for k, c := range r.cuttings {
		for i := range c.inner {
			r.numbers[k] = append(r.numbers[k], r.fine.Side(i/len(c.Sides), i%len(c.Sides)))
		}
	}
	for k, c := range r.cuttings {
		for j, other := range r.cuttings {
			for i := range len(c.Sides) * len(other.Sides) {
				s, facing := i/len(other.Sides), i%len(other.Sides)
				for turn := range c.Side.Turns {
					r.across[k][s][j][facing][turn] = c.across(s, turn, other, facing, r.numbers[j])
				}
			}
		}
	}
}

// shortestDiagonal returns the cutting of a tetrahedron whose new inner edge is shortest, which keeps its children
// from flattening (Zhang, 1995). That of cutting k runs from the middle of the edge between corner 0 and another.
func (m *Mesh) shortestDiagonal(e int) (kind uint8) {
	var corners [4]Vec
	for k := range corners {
		corners[k] = m.Corner(e, k)
	}
	all, least := corners[1].Add(corners[2]).Add(corners[3]).Sub(corners[0]), math.Inf(1)
	for k, other := range [3]int{2, 3, 1} {
		if d := all.Sub(corners[other].Scale(2)); d.Dot(d) < (1-1e-9)*least {
			kind, least = uint8(k), d.Dot(d)
		}
	}
	return kind
}

// side returns the number in the fine mesh of a side of the children of element e, which has cutting k.
func (r *refiner) side(e, k, part int) int32 {
	return r.fine.Side(e<<r.fine.Dim, 0) + r.numbers[k][part]
}

// refine cuts the elements that have cutting k.
func (r *refiner) refine(k int) {
	block := k % len(r.coarse.Blocks)
	m, b, fine, c := r.coarse, r.coarse.Blocks[block], r.fine.Blocks[block], r.cuttings[k]
	var toChild []*tensor.Product
	for _, child := range c.children {
		var corners []ref.Point
		for _, node := range child {
			corners = append(corners, c.Nodes[node])
		}
		toChild = append(toChild, b.To(b.Within(corners, b.Nodes), ref.Value))
	}
	size, alike := b.PerElement(), len(r.cuttings) == len(m.Blocks) // all of a block are, but for tetrahedra
	b.InChunks(b.Len(), func(lo, hi int) {
		coords := borrow((hi - lo) * size)
		defer buffers.Put(coords)
		for child, product := range toChild {
			product.Apply(*coords, b.CoordsOf(lo, hi))
			for i := lo; i < hi; i++ {
				if alike || int(r.kinds[i]) == k {
					copy(fine.Coords[(i*len(toChild)+child)*size:], (*coords)[(i-lo)*size:][:size])
				}
			}
		}
		for i := lo; i < hi; i++ {
			if int(r.kinds[b.Member(i)]) == k {
				r.link(b.Member(i), k)
			}
		}
	})
}

// link links the children of element e, which has cutting k, and gives them its class.
func (r *refiner) link(e, k int) {
	m, c, numbers := r.coarse, r.cuttings[k], r.numbers[k]
	first, class := r.fine.Side(e<<m.Dim, 0), m.Regions.Class[e]
	links, classes := r.fine.Links[first:], r.fine.Regions.Class[e<<m.Dim:][:len(c.children)]
	for child := range classes {
		classes[child] = class
	}
	for part, l := range c.inner {
		if l.Other != Outside {
			l.Other = first + numbers[l.Other]
		}
		links[numbers[part]] = l
	}
	for s, parts := range c.onSide {
		l := m.Links[m.Side(e, s)]
		if l.Other == Outside {
			continue
		}
		neighbour, facing := m.Split(l.Other)
		j, behind := int(r.kinds[neighbour]), r.fine.Side(neighbour<<m.Dim, 0)
		for i, to := range r.across[k][s][j][facing][l.Turn] {
			links[numbers[parts[i]]] = Link{behind + to.Other, to.Turn, l.Glued}
		}
	}
}
