package fem

import (
	"fmt"

	"github.com/gopherlab/gopherlab/kernels"
	"github.com/gopherlab/gopherlab/ops/quad"
)

// maxSamples limits the points per axis of integrals and samples.
const maxSamples = 64

func checkSamples(n int) {
	if n < 1 || n > maxSamples {
		panic(fmt.Sprintf("fem: %d points per axis, need 1 to %d", n, maxSamples))
	}
}

// integrate returns the sum over the elements of what onElement makes of the weights of a
// Gauss–Legendre rule. Elements are summed in their order, whoever visits them.
func (m *Mesh) integrate(q1d int, what needs, onElement func(el *element, weights []float64) float64) float64 {
	checkSamples(q1d)
	rule := quad.GaussLegendre(q1d)
	weights, sums := m.cube(rule.Weights).products(), kernels.UndefinedSlice[float64](m.Elements())
	what.jacobians = true
	m.walk(m.cube(rule.Points), what, func(el *element) { sums[el.number] = onElement(el, weights) })
	return pairwiseSum(sums)
}

func pairwiseSum(terms []float64) (sum float64) {
	if half := len(terms) / 2; half > 16 {
		return pairwiseSum(terms[:half]) + pairwiseSum(terms[half:])
	}
	for _, t := range terms {
		sum += t
	}
	return sum
}

// Integral returns the integral of f over the mesh, by the Gauss–Legendre rule with q1d points per
// axis. A nil f is 1.
func (m *Mesh) Integral(f func(p Vec) float64, q1d int) float64 {
	return m.integrate(q1d, needs{given: scalars(f)}, func(el *element, weights []float64) (sum float64) {
		for q, w := range weights {
			if f != nil {
				w *= el.given[q]
			}
			sum += w * el.det(q)
		}
		return sum
	})
}

// Volume returns the volume of the mesh, or its area in 2D.
func (m *Mesh) Volume() float64 { return m.Integral(nil, (m.dim*m.degree+1)/2) }

// Sample is that of a [Field] whose value is the attribute of each element, so that a mesh can be drawn.
func (m *Mesh) Sample(n int) (dim int, points, values []float64) {
	return m.sample(n, 1, needs{}, func(el *element, _ int) Vec { return Vec{X: float64(m.Attribute(el.number))} })
}

// sample returns the positions of n equally spaced points per axis, and width entries of value at each.
func (m *Mesh) sample(n, width int, what needs, value func(el *element, q int) Vec) (dim int, points, values []float64) {
	checkSamples(n)
	total := m.Elements() * power(n, m.dim)
	points, values = kernels.UndefinedSlice[float64](total*m.dim), kernels.UndefinedSlice[float64](total*width)
	what.positions = true
	m.walk(m.cube(equispaced(n)), what, func(el *element) {
		for q := range el.points {
			i := el.number*el.points + q
			el.position(q).store(points[i*m.dim:], m.dim, 1)
			value(el, q).store(values[i*width:], width, 1)
		}
	})
	return m.dim, points, values
}
