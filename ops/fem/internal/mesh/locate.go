package mesh

import (
	"math"
	"sync"

	"github.com/gopherlab/gopherlab/ops/fem/internal/ref"
)

// A probe is an element with one point, and the memory behind it.
type probe struct {
	Element
	jets     []ref.Jet
	geometry [4][3]float64
	field    [9][1]float64
}

var probes = sync.Pool{New: func() any {
	el := &probe{Element: Element{Points: 1}}
	el.x, el.dx = el.geometry[0][:], [3][]float64{el.geometry[1][:], el.geometry[2][:], el.geometry[3][:]}
	return el
}}

// moveTo evaluates the geometry of element e at a reference point.
func (el *probe) moveTo(m *Mesh, e int, at ref.Point) {
	el.Dim, el.Number = m.Dim, e
	el.Block, el.Index = m.Place(e)
	b := m.Blocks[el.Block]
	el.jets = b.At(el.jets, at)
	for r := range m.Dim {
		var x, dx, dy, dz float64
		for k, v := range b.CoordsOf(el.Index, el.Index+1)[r*len(el.jets):][:len(el.jets)] {
			jet := &el.jets[k]
			x, dx, dy, dz = x+v*jet[0], dx+v*jet[1], dy+v*jet[2], dz+v*jet[3]
		}
		el.geometry[0][r], el.geometry[1][r], el.geometry[2][r], el.geometry[3][r] = x, dx, dy, dz
	}
}

// find looks for p in element e by Newton's method, kept inside the element. It leaves the geometry at
// the reference point that it returns.
func (el *probe) find(m *Mesh, e int, p Vec) (at ref.Point, found bool) {
	shape := m.Shape(e)
	at = shape.Centre
	for range 30 {
		el.moveTo(m, e, at)
		j, miss := el.Tangents(0), p.Sub(el.Position(0))
		if miss.Dot(miss) <= 1e-30*j.X.Dot(j.X) { // also where a side has shrunk to a point, and J has no inverse
			return at, true
		}
		step, shortest := j.Cofactors().Apply(miss).Scale(1/j.Det()), min(j.X.Norm(), j.Y.Norm())
		if m.Dim == 3 {
			shortest = min(shortest, j.Z.Norm())
		}
		tolerance := 1e-12 + 1e-14*p.Norm()/shortest
		if step.Norm() <= tolerance {
			return at, true
		}
		next := shape.Clamp(ref.PointOf(at.Vec().Add(step)))
		if moved := next.Vec().Sub(at.Vec()).Norm(); moved <= tolerance || math.IsNaN(moved) {
			return at, step.Norm() <= 1e-9 // on the surface, but for rounding
		}
		at = next
	}
	return at, false
}

// At returns f at p, and whether p is in the mesh; outside it the value is NaN.
func (m *Mesh) At(p Vec, f Function) (value Vec, inside bool) {
	boxes := Once(&m.boxes, func() tree { return m.newTree(m.Elements(), func(e int) int { return e }) })
	el := probes.Get().(*probe)
	defer probes.Put(el)
	if m.Dim == 2 {
		p.Z = 0
	}
	var at ref.Point
	if !boxes.search(p, func(e int) bool { at, inside = el.find(m, e, p); return inside }) {
		return Vec{X: math.NaN(), Y: math.NaN(), Z: math.NaN()}, false
	}
	for c, part := range f.Field[el.Block] {
		el.jets = part.At(el.jets, at)
		sum := 0.0
		for k, v := range part.Values[el.Index*part.Len():][:part.Len()] {
			sum += v * el.jets[k][0]
		}
		el.field[c][0], el.Field[c] = sum, el.field[c][:]
	}
	return f.Value(&el.Element, 0), true
}
