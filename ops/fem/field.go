package fem

import (
	"fmt"
	"math"

	"github.com/gopherlab/gopherlab/kernels"
	"github.com/gopherlab/gopherlab/ops/quad"
)

// A Field is a [VectorField] or a [ScalarField].
type Field interface {
	// Mesh returns the mesh that the field lives on.
	Mesh() *Mesh
	// Order returns the order of the field's space.
	Order() int
	// Sample evaluates the field at n equally spaced reference points per axis, from edge to edge
	// (or at the centre for n = 1), element by element with x fastest. Each point has dim entries
	// in points, and dim or one in values. n is at most 64.
	Sample(n int) (dim int, points, values []float64)
}

// A field is what vector and scalar fields share. It lives on the host and never changes.
type field struct {
	mesh       *Mesh
	order, q1d int
	parts      []polynomial // the reference components
}

// Mesh returns the mesh that the field lives on.
func (f *field) Mesh() *Mesh { return f.mesh }

// Order returns the order of the field's space.
func (f *field) Order() int { return f.order }

// Elements returns the number of elements of the mesh.
func (f *field) Elements() int { return f.mesh.Elements() }

// A VectorField is a field of an [RT] space, for measuring, drawing and saving. Its integrals use
// the space's rule.
type VectorField struct{ field }

// String describes the field in one line.
func (f *VectorField) String() string {
	return fmt.Sprintf("RT%d field on a %v", f.order, f.mesh.summary())
}

// Sample evaluates the field as [Field] describes.
func (f *VectorField) Sample(n int) (dim int, points, values []float64) {
	return f.mesh.sample(n, f.mesh.dim, needs{jacobians: true, field: f.parts}, (*element).physical)
}

// L2Error returns the L2 norm of the field minus exact. A nil exact is zero.
func (f *VectorField) L2Error(exact func(p Vec) Vec) float64 {
	what := needs{field: f.parts, given: f.mesh.vectors(exact)}
	return math.Sqrt(f.mesh.integrate(f.q1d, what, func(el *element, weights []float64) (sum float64) {
		for q, w := range weights {
			d, det := el.piola(q)
			if exact != nil {
				d = d.Sub(el.vec(el.given, q))
			}
			sum += w * det * d.Dot(d)
		}
		return sum
	}))
}

// Integral returns the integral of the field over the mesh.
func (f *VectorField) Integral() Vec {
	m, rule := f.mesh, quad.GaussLegendre(f.q1d)
	weights, n := m.cube(rule.Weights).products(), m.Elements()
	sums := kernels.HostSlice[float64](3 * n)
	m.walk(m.cube(rule.Points), needs{jacobians: true, field: f.parts}, func(el *element) {
		var sum Vec
		for q, w := range weights {
			v, det := el.piola(q)
			sum = sum.Add(v.Scale(w * det))
		}
		sum.store(sums[el.number:], m.dim, n)
	})
	return Vec{pairwiseSum(sums[:n]), pairwiseSum(sums[n : 2*n]), pairwiseSum(sums[2*n:])}
}

// Flux returns the outward flux through the boundaries with these attributes, or through the whole
// boundary if none is given.
func (f *VectorField) Flux(attributes ...int) float64 {
	m, n := f.mesh, f.order+1
	weights := m.cube(quad.GaussLegendre(n).Weights)[1:].products()
	sides := m.sidesOf("fem.VectorField.Flux", attributes)
	fluxes, table := make([]float64, len(sides)), m.dofTable(f.order)
	for i, side := range sides {
		e, s := m.split(side)
		values := f.parts[s/2].values[e*table.block:]
		for k, w := range weights {
			fluxes[i] += float64(outward(side)) * w * values[table.places[s][k]]
		}
	}
	return pairwiseSum(fluxes)
}

// Div returns the divergence of the field.
func (f *VectorField) Div() *ScalarField {
	m := f.mesh
	nodes := m.cube(legendre(f.order + 1))
	n := nodes.size()
	sum := kernels.HostSlice[float64](m.Elements() * n)
	for c, part := range f.parts {
		slope := part.product(nodes, c)
		m.inChunks(n, func(lo, hi int) {
			term := borrow((hi - lo) * n)
			defer buffers.Put(term)
			slope.Apply(*term, part.values[lo*slope.Nodes:hi*slope.Nodes])
			for k, v := range *term {
				sum[lo*n+k] += v
			}
		})
	}
	return &ScalarField{field{m, f.order, f.q1d, []polynomial{{sum, nodes}}}, true}
}

// A ScalarField is a field of an [L2] space or the divergence of a [VectorField].
type ScalarField struct {
	field
	density bool // the value is the polynomial over det J
}

// String describes the field in one line.
func (f *ScalarField) String() string {
	return fmt.Sprintf("scalar field of order %d on a %v", f.order, f.mesh.summary())
}

func (f *ScalarField) value(el *element, q int) float64 {
	if f.density {
		return el.field[0][q] / el.det(q)
	}
	return el.field[0][q]
}

func (f *ScalarField) valueInX(el *element, q int) Vec { return Vec{X: f.value(el, q)} }

// Sample evaluates the field as [Field] describes.
func (f *ScalarField) Sample(n int) (dim int, points, values []float64) {
	return f.mesh.sample(n, 1, needs{jacobians: f.density, field: f.parts}, f.valueInX)
}

// L2Error returns the L2 norm of the field minus exact. A nil exact is zero.
func (f *ScalarField) L2Error(exact func(p Vec) float64) float64 {
	what := needs{field: f.parts, given: scalars(exact)}
	return math.Sqrt(f.mesh.integrate(f.q1d, what, func(el *element, weights []float64) (sum float64) {
		for q, w := range weights {
			d := f.value(el, q)
			if exact != nil {
				d -= el.given[q]
			}
			sum += w * el.det(q) * d * d
		}
		return sum
	}))
}

// Integral returns the integral of the field over the mesh.
func (f *ScalarField) Integral() float64 {
	return f.mesh.integrate(f.q1d, needs{field: f.parts}, func(el *element, weights []float64) (sum float64) {
		for q, w := range weights {
			sum += w * el.det(q) * f.value(el, q)
		}
		return sum
	})
}
