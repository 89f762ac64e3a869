package fem

import (
	"fmt"
	"slices"

	"github.com/gopherlab/gopherlab/kernels"
	"github.com/gopherlab/gopherlab/kernels/tensor"
)

// boxAttributes holds MFEM's attribute for each side of a box, by dimension.
var boxAttributes = [4][]int{2: {4, 2, 1, 3}, 3: {5, 3, 2, 4, 1, 6}}

// Box returns the unit square in nx × ny elements, or the unit cube in nx × ny × nz, x fastest.
// The boundary attributes are MFEM's: in 2D, 1 to 4 for y = 0, x = 1, y = 1 and x = 0; in 3D,
// 1 to 6 for z = 0, y = 0, x = 1, y = 1, x = 0 and z = 1.
func Box(n ...int) *Mesh {
	if len(n) < 2 || len(n) > 3 || !fits(n, MaxElements) {
		panic(fmt.Sprintf("fem.Box: sizes %v, need two or three positive sizes with a product of at most %d", n, MaxElements))
	}
	dim, count := len(n), 1
	for _, along := range n {
		count *= along
	}
	m := newMesh(dim, 1, count)
	m.inChunks(1, func(lo, hi int) {
		for e := lo; e < hi; e++ {
			m.placeInBox(e, n)
		}
	})
	for _, side := range m.unlinked() {
		_, s := m.split(side)
		m.labelled[boxAttributes[dim][s]] = append(m.labelled[boxAttributes[dim][s]], side)
	}
	return m
}

// placeInBox fills in element e of a box of these sizes.
func (m *Mesh) placeInBox(e int, sizes []int) {
	rest, stride := e, 1
	for axis, along := range sizes {
		i, side := rest%along, 2*(m.dim*e+axis)
		ends := [2]float64{float64(i) / float64(along), float64(i+1) / float64(along)}
		for corner := range 1 << m.dim {
			m.nodes[(m.dim*e+axis)<<m.dim+corner] = ends[corner>>axis&1]
		}
		m.links[side].other, m.links[side+1].other = outside, outside
		if i > 0 {
			m.links[side].other = int32(side + 1 - 2*m.dim*stride)
		}
		if i+1 < along {
			m.links[side+1].other = int32(side + 2*m.dim*stride)
		}
		rest, stride = rest/along, stride*along
	}
}

// fits reports whether all sizes are positive and their product is at most limit.
func fits(sizes []int, limit int) bool {
	for _, n := range sizes {
		if n < 1 || n > limit {
			return false
		}
		limit /= n
	}
	return true
}

// Warp returns the mesh moved by f, with elements of the given degree, from 1 to [MaxDegree], that
// interpolate f at their Gauss–Lobatto nodes. If f inverts an element, the error is an [InvertedError].
func (m *Mesh) Warp(degree int, f func(p Vec) Vec) (*Mesh, error) {
	if degree < 1 || degree > MaxDegree {
		panic(fmt.Sprintf("fem.Mesh.Warp: degree %d, need 1 to %d", degree, MaxDegree))
	}
	required("fem.Mesh.Warp", f == nil)
	w := &Mesh{dim: m.dim, degree: degree, regions: m.regions, links: m.links, labelled: m.labelled, names: m.names}
	w.nodes = kernels.UndefinedSlice[float64](m.Elements() * w.perElement())
	m.inSlabs(m.cube(lobatto(degree+1)), m.vectors(f), func(lo, hi int, moved []float64) { kernels.Wrap(w.nodesOf(lo, hi)).Write(moved) })
	if e := slices.IndexFunc(w.orientations(), func(o orientation) bool { return o != upright }); e >= 0 {
		return nil, fmt.Errorf("fem.Mesh.Warp: %w", &InvertedError{Element: e})
	}
	return w, nil
}

// Refine returns the mesh with each element cut in two along each axis. The geometry stays exactly
// as it is; the children of element e are numbered from e·2^dim, x fastest.
func (m *Mesh) Refine() *Mesh {
	children, n := 1<<m.dim, m.degree+1
	if m.Elements() > MaxElements/children {
		panic(fmt.Sprintf("fem.Mesh.Refine: %d elements, the limit is %d", m.Elements()*children, MaxElements))
	}
	r := newMesh(m.dim, m.degree, m.Elements()*children)
	r.names, r.regions.classes = m.names, m.regions.classes
	var halves [2][]float64
	for _, x := range lobatto(n) {
		halves[0], halves[1] = append(halves[0], x/2), append(halves[1], (1+x)/2)
	}
	shape, size, parts := m.shape(), m.perElement(), newSideTable(m.dim, 2, 2)
	toChild := make([]*tensor.Product, children)
	for child := range toChild {
		toChild[child] = shape.product(grid{halves[child&1], halves[child>>1&1], halves[child>>2]}[:m.dim], -1)
	}
	m.inChunks(power(n, m.dim), func(lo, hi int) {
		nodes := borrow((hi - lo) * size)
		defer buffers.Put(nodes)
		for child, product := range toChild {
			product.Apply(*nodes, m.nodesOf(lo, hi))
			for e := lo; e < hi; e++ {
				copy(r.nodes[(e*children+child)*size:], (*nodes)[(e-lo)*size:][:size])
				r.regions.class[e*children+child] = m.regions.class[e]
			}
		}
		for side := 2 * m.dim * lo; side < 2*m.dim*hi; side++ {
			m.refineLink(r.links, int32(side), parts)
		}
	})
	for a, sides := range m.labelled {
		for _, side := range sides {
			e, s := m.split(side)
			for _, child := range parts.places[s] {
				r.labelled[a] = append(r.labelled[a], m.childSide(e, child, s))
			}
		}
	}
	return r
}

// refineLink links the children on a side, which parts lists, along the axis of that side.
func (m *Mesh) refineLink(links []link, side int32, parts *sideTable) {
	e, s := m.split(side)
	l := m.links[side]
	neighbour, facing := m.split(l.other)
	for k, child := range parts.places[s] {
		own := m.childSide(e, child, s)
		links[own], links[own^1].other = l, m.childSide(e, parts.places[s^1][k], s)
		if l.other != outside {
			links[own].other = m.childSide(neighbour, parts.across(facing, l.turn, k), facing)
		}
	}
}

// childSide returns the number, in the refined mesh, of side s of a child of element e.
func (m *Mesh) childSide(e, child, s int) int32 { return int32(2*m.dim*(e<<m.dim+child) + s) }
