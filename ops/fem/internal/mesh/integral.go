package mesh

import (
	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/ops/fem/internal/ref"
)

// Rule returns what gives each shape its quadrature rule of a degree.
func Rule(degree int) func(*ref.Shape) ref.Points {
	return func(s *ref.Shape) ref.Points { return s.Rule(degree) }
}

// Integrals returns what onElement makes of each element, with the Jacobians at the points of a rule of a degree.
func (m *Mesh) Integrals(degree int, what Needs, onElement func(el *Element) float64) []float64 {
	sums := hostmem.Undefined[float64](m.Elements())
	what.Jacobians = true
	m.Walk(Rule(degree), what, func(el *Element) { sums[el.Number] = onElement(el) })
	return sums
}

// Sum adds terms in pairs, so that rounding grows slowly.
func Sum(terms []float64) (sum float64) {
	if half := len(terms) / 2; half > 16 {
		return Sum(terms[:half]) + Sum(terms[half:])
	}
	for _, t := range terms {
		sum += t
	}
	return sum
}

// VolumeDegree returns the degree of det J.
func (m *Mesh) VolumeDegree() int {
	if m.Widest.Simplex {
		return m.Dim * (m.Degree - 1)
	}
	return m.Dim*m.Degree - 1
}

// A Function has a value at the points of a walk that has what it needs.
type Function struct {
	Needs
	Width int // 1 for a scalar, which is in X, or the dimension
	Value func(el *Element, q int) Vec
}

// Sample returns positions and values at the points of each shape, element after element.
func (m *Mesh) Sample(points func(*ref.Shape) ref.Points, f Function) (positions, values []float64) {
	counts := make([]int, len(m.Blocks))
	for k, b := range m.Blocks {
		counts[k] = len(points(b.Shape).List)
	}
	before := func(e int) int { // the points of earlier elements
		k, i := m.Place(e)
		return i*counts[k] + (e-i)*counts[len(counts)-1-k]
	}
	total := 0
	for k, b := range m.Blocks {
		total += b.Count * counts[k]
	}
	positions, values = hostmem.Undefined[float64](total*m.Dim), hostmem.Undefined[float64](total*f.Width)
	f.Positions = true
	m.Walk(points, f.Needs, func(el *Element) {
		first := before(el.Number)
		for q := range el.Points {
			Store(el.Position(q), positions[(first+q)*m.Dim:], m.Dim, 1)
			Store(f.Value(el, q), values[(first+q)*f.Width:], f.Width, 1)
		}
	})
	return positions, values
}

// Attribute returns the function whose value is the first attribute of each element.
func (m *Mesh) Attribute() Function {
	return Function{Width: 1, Value: func(el *Element, _ int) Vec { return Vec{X: float64(m.Regions.Of(el.Number))} }}
}
