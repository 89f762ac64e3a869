package mesh

import (
	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/kernels/tensor"
	"github.com/gopherlab/gopherlab/internal/parallel"
	"github.com/gopherlab/gopherlab/ops/fem/internal/ref"
)

// A Polynomial is one scalar on each element of a block, given by its values at the nodes of a basis.
type Polynomial struct {
	*ref.Basis
	Values []float64 // (node, element)
}

// Slope returns the derivative of p along an axis, at the nodes of a basis that holds it.
func (p Polynomial) Slope(b *Block, axis int, basis *ref.Basis) Polynomial {
	return Polynomial{basis, b.Apply(p.To(basis.Nodes, axis), p.Values)}
}

// Apply returns the product with the values of each element.
func (b *Block) Apply(to *tensor.Product, values []float64) []float64 {
	result := hostmem.Undefined[float64](b.Count * to.Points)
	b.InChunks(to.Points, func(lo, hi int) { to.Apply(result[lo*to.Points:], values[lo*to.Nodes:hi*to.Nodes]) })
	return result
}

// Needs says what a walk evaluates at the points.
type Needs struct {
	Positions, Jacobians bool
	Field                [][]Polynomial // for each block
	Given                Formula
}

// A quantity is a polynomial, or a derivative of it, that a walk evaluates.
type quantity struct {
	values          []float64
	product         *tensor.Product
	nodal, atPoints int // entries for one element
	target          func(el *Element) *[]float64
}

func (b *Block) quantities(points ref.Points, what Needs, field []Polynomial) (all []quantity, size int) {
	add := func(values []float64, product *tensor.Product, target func(el *Element) *[]float64) {
		nodal := len(values) / b.Count
		all = append(all, quantity{values, product, nodal, nodal / product.Nodes * product.Points, target})
		size += all[len(all)-1].atPoints
	}
	if what.Positions {
		add(b.Coords, b.To(points, ref.Value), func(el *Element) *[]float64 { return &el.x })
	}
	varying := points
	if b.Affine() {
		varying = b.Samples(1)
	}
	for axis := 0; axis < b.Dim && what.Jacobians; axis++ {
		add(b.Coords, b.To(varying, axis), func(el *Element) *[]float64 { return &el.dx[axis] })
	}
	for c, p := range field {
		add(p.Values, p.To(points, ref.Value), func(el *Element) *[]float64 { return &el.Field[c] })
	}
	return all, size
}

// Walk visits every element, on all cores, with what it needs at the points of its shape.
func (m *Mesh) Walk(points func(*ref.Shape) ref.Points, what Needs, visit func(el *Element)) {
	for k, b := range m.Blocks {
		m.WalkBlock(k, points(b.Shape), what, visit)
	}
}

// WalkBlock is [Mesh.Walk] for one block.
func (m *Mesh) WalkBlock(k int, points ref.Points, what Needs, visit func(el *Element)) {
	var field []Polynomial
	if what.Field != nil {
		field = what.Field[k]
	}
	m.Blocks[k].walk(Element{Block: k}, points, what, field, visit)
}

// walk starts each Element from a template.
func (b *Block) walk(template Element, points ref.Points, what Needs, field []Polynomial, visit func(el *Element)) {
	quantities, size := b.quantities(points, what, field)
	n, width := len(points.List), len(points.List)*what.Given.Width
	template.Dim, template.Points, template.Weights, template.affine = b.Dim, n, points.Weights, b.Affine()
	b.InSlabs(points, what.Given, func(first, end int, given []float64) {
		parallel.For(end-first, chunkOf(n), func(lo, hi int) {
			buffer, el := borrow((hi-lo)*size), new(template)
			defer buffers.Put(buffer)
			var targets [4 + len(el.Field)]*[]float64
			free := *buffer
			for k, q := range quantities {
				q.product.Apply(free, q.values[(first+lo)*q.nodal:(first+hi)*q.nodal])
				targets[k] = q.target(el)
				*targets[k], free = free, free[(hi-lo)*q.atPoints:]
			}
			for i := lo; i < hi; i++ {
				el.Index, el.Number, el.Given = first+i, b.Member(first+i), given[i*width:]
				if el.affine && what.Jacobians {
					el.det = el.determinant(0)
				}
				visit(el)
				for k := range quantities {
					*targets[k] = (*targets[k])[quantities[k].atPoints:]
				}
			}
		})
	})
}

// WalkSides is [Mesh.Walk] for points on each of the sides, which are given in a side's own coordinates. It
// tells visit the place of the side in the list.
func (m *Mesh) WalkSides(sides []int32, points ref.Points, what Needs, visit func(place int, el *Element)) {
	for k, b := range m.Blocks {
		for s := range b.Sides {
			var places []int
			var members []int32
			for place, side := range sides {
				if e, own := m.Split(side); own == s && m.Shape(e) == b.Shape {
					places, members = append(places, place), append(members, int32(e))
				}
			}
			if members == nil {
				continue
			}
			var field []Polynomial
			for c := 0; what.Field != nil && c < len(what.Field[k]); c++ {
				p := what.Field[k][c]
				field = append(field, Polynomial{p.Basis, m.pick(p.Values, p.Len(), members)})
			}
			template := Element{Block: k, Outward: b.Normals[s]}
			m.Part(members).walk(template, b.OnSide(s, points), what, field, func(el *Element) {
				place := places[el.Index]
				_, el.Index = m.Place(el.Number)
				visit(place, el)
			})
		}
	}
}
