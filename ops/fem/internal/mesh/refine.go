package mesh

import (
	"slices"

	"github.com/gopherlab/gopherlab/kernels"
	"github.com/gopherlab/gopherlab/kernels/tensor"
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

func newCutting(shape *ref.Shape) *cutting {
	c := &cutting{Element: shape.Element(ref.H1, 2), children: shape.Cut(2)}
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

// across returns the links from the parts of side s to those of a neighbour's side, as places in its onSide.
func (c *cutting) across(s int, turn int, other *cutting, facing int) (links []Link) {
	for _, f := range c.faces[s] {
		for k := range c.Side.Corners {
			f[k] = int32(c.Turned[turn][f[k]])
		}
		l, _ := match(c.Side, f, other.faces[facing], -1)
		links = append(links, l)
	}
	return links
}

// A refiner makes the mesh fine from the mesh coarse.
type refiner struct {
	coarse, fine *Mesh
	cuttings     []*cutting            // of each block
	numbers      [][]int32             // of each block's children's sides, from the first of their parent
	across       [2][6][2][6][8][]Link // by block, side, the neighbour's two, and turn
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
	r.fine.Links = kernels.UndefinedSlice[Link](len(m.Links) << m.Dim)
	r.tabulate()
	for k := range m.Blocks {
		r.refine(k)
	}
	r.fine.eachGap(func(e int) { r.fine.Links[r.fine.Side(e, 3)] = Link{Other: gap} })
	for a, sides := range m.Labels {
		for _, side := range sides {
			e, s := m.Split(side)
			k, _ := m.Place(e)
			for _, part := range r.cuttings[k].onSide[s] {
				r.fine.Labels[a] = append(r.fine.Labels[a], r.side(e, k, part))
			}
		}
	}
	return r.fine
}

func (r *refiner) tabulate() {
	for _, b := range r.coarse.Blocks {
		c, numbers := newCutting(b.Shape), []int32(nil)
		for i := range c.inner {
			numbers = append(numbers, r.fine.Side(i/len(b.Sides), i%len(b.Sides)))
		}
		r.cuttings, r.numbers = append(r.cuttings, c), append(r.numbers, numbers)
	}
	for k, c := range r.cuttings {
		for j, other := range r.cuttings {
			for i := range len(c.Sides) * len(other.Sides) {
				s, facing := i/len(other.Sides), i%len(other.Sides)
				for turn := range c.Side.Turns {
					r.across[k][s][j][facing][turn] = c.across(s, turn, other, facing)
				}
			}
		}
	}
}

// side returns the number in the fine mesh of a side of the children of element e, which is in block k.
func (r *refiner) side(e, k, part int) int32 {
	return r.fine.Side(e<<r.fine.Dim, 0) + r.numbers[k][part]
}

func (r *refiner) refine(k int) {
	m, b, fine, c := r.coarse, r.coarse.Blocks[k], r.fine.Blocks[k], r.cuttings[k]
	var toChild []*tensor.Product
	for _, child := range c.children {
		var corners []ref.Point
		for _, node := range child {
			corners = append(corners, c.Nodes[node])
		}
		toChild = append(toChild, b.To(b.Within(corners, b.Nodes), ref.Value))
	}
	size := b.PerElement()
	b.InChunks(b.Len(), func(lo, hi int) {
		coords := borrow((hi - lo) * size)
		defer buffers.Put(coords)
		for child, product := range toChild {
			product.Apply(*coords, b.CoordsOf(lo, hi))
			for i := lo; i < hi; i++ {
				copy(fine.Coords[(i<<m.Dim+child)*size:], (*coords)[(i-lo)*size:][:size])
				r.fine.Regions.Class[b.Member(i)<<m.Dim+child] = m.Regions.Class[b.Member(i)]
			}
		}
		for i := lo; i < hi; i++ {
			r.link(b.Member(i), k)
		}
	})
}

// link links the children of element e, which is in block k.
func (r *refiner) link(e, k int) {
	m, c := r.coarse, r.cuttings[k]
	for part, l := range c.inner {
		if l.Other != Outside {
			l.Other = r.side(e, k, int(l.Other))
		}
		r.fine.Links[r.side(e, k, part)] = l
	}
	for s, parts := range c.onSide {
		l := m.Links[m.Side(e, s)]
		if l.Other == Outside {
			continue
		}
		neighbour, facing := m.Split(l.Other)
		j, _ := m.Place(neighbour)
		for i, to := range r.across[k][s][j][facing][l.Turn] {
			r.fine.Links[r.side(e, k, parts[i])] = Link{r.side(neighbour, j, r.cuttings[j].onSide[facing][to.Other]), to.Turn, l.Glued}
		}
	}
}
