package fem

import (
	"github.com/gopherlab/gopherlab/kernels"
	"github.com/gopherlab/gopherlab/kernels/tensor"
)

// needs says what a walk evaluates at the points.
type needs struct {
	positions, jacobians bool
	field                []polynomial
	given                formula
}

// A quantity is a polynomial, or a derivative of it, that a walk evaluates.
type quantity struct {
	values          []float64
	product         *tensor.Product
	nodal, atPoints int // entries for one element
	target          func(el *element) *[]float64
}

func (m *Mesh) quantities(points grid, what needs) (all []quantity, size int) {
	add := func(p polynomial, derivative int, target func(el *element) *[]float64) {
		product, nodal := p.product(points, derivative), len(p.values)/m.Elements()
		all = append(all, quantity{p.values, product, nodal, nodal / product.Nodes * product.Points, target})
		size += all[len(all)-1].atPoints
	}
	shape := m.shape()
	if what.positions {
		add(shape, -1, func(el *element) *[]float64 { return &el.x })
	}
	for axis := 0; axis < m.dim && what.jacobians; axis++ {
		add(shape, axis, func(el *element) *[]float64 { return &el.dx[axis] })
	}
	for c, p := range what.field {
		add(p, -1, func(el *element) *[]float64 { return &el.field[c] })
	}
	return all, size
}

// walk visits every element, on all cores, with what it needs at the points.
func (m *Mesh) walk(points grid, what needs, visit func(el *element)) {
	quantities, size := m.quantities(points, what)
	n, width := points.size(), points.size()*what.given.width
	m.inSlabs(points, what.given, func(first, end int, given []float64) {
		kernels.For(end-first, chunkOf(n), func(lo, hi int) {
			buffer, el := borrow((hi-lo)*size), &element{dim: m.dim, points: n}
			defer buffers.Put(buffer)
			var targets [7]*[]float64
			free := *buffer
			for k, q := range quantities {
				q.product.Apply(free, q.values[(first+lo)*q.nodal:(first+hi)*q.nodal])
				targets[k] = q.target(el)
				*targets[k], free = free, free[(hi-lo)*q.atPoints:]
			}
			for i := lo; i < hi; i++ {
				el.number, el.given = first+i, given[i*width:]
				visit(el)
				for k := range quantities {
					*targets[k] = (*targets[k])[quantities[k].atPoints:]
				}
			}
		})
	})
}

// walkSides is walk for these points along the coordinates of each of the sides. It tells visit the
// place of the side in the list; an element's number means nothing here.
func (m *Mesh) walkSides(sides []int32, points []float64, what needs, visit func(place int, el *element)) {
	for s := range 2 * m.dim {
		part, places := &Mesh{dim: m.dim, degree: m.degree}, []int(nil)
		for place, side := range sides {
			if e, own := m.split(side); own == s {
				places, part.nodes = append(places, place), append(part.nodes, m.nodesOf(e, e+1)...)
			}
		}
		if part.regions = oneRegion(len(places)); places != nil {
			part.walk(m.onFace(s, points), what, func(el *element) { visit(places[el.number], el) })
		}
	}
}
