package fem

import (
	"fmt"
	"math"

	"github.com/gopherlab/gopherlab/kernels"
	"github.com/gopherlab/gopherlab/kernels/tensor"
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

// norm returns the root of the integral of square, which calls a user's function or does not.
func (f *field) norm(callsUser bool, square func(el *element, q int) float64) float64 {
	what := concurrently
	if callsUser {
		what = positions
	}
	return math.Sqrt(f.mesh.integrate(f.q1d, what, square, f.parts...))
}

// A VectorField is a field of an [RT] space, for measuring, drawing and saving. Its integrals use
// the space's rule.
type VectorField struct{ field }

// String describes the field in one line.
func (f *VectorField) String() string {
	return fmt.Sprintf("RT%d field on a %v", f.order, f.mesh.summary())
}

// Sample evaluates the field as [Field] describes.
func (f *VectorField) Sample(n int) (dim int, points, values []float64) {
	return f.mesh.sample(n, f.mesh.dim, jacobians, (*element).physical, f.parts...)
}

// L2Error returns the L2 norm of the field minus exact. A nil exact is zero.
func (f *VectorField) L2Error(exact func(p Vec) Vec) float64 {
	return f.norm(exact != nil, func(el *element, q int) float64 {
		d := el.physical(q)
		if exact != nil {
			d = d.Sub(f.mesh.inPlane(exact(el.position(q))))
		}
		return d.Dot(d)
	})
}

// Integral returns the integral of the field over the mesh.
func (f *VectorField) Integral() (sum Vec) {
	for r := range f.mesh.dim {
		var axis Vec
		*axis.at(r) = 1
		*sum.at(r) = f.mesh.integrate(f.q1d, concurrently, func(el *element, q int) float64 { return el.physical(q).Dot(axis) }, f.parts...)
	}
	return sum
}

// Flux returns the outward flux through the boundaries with these attributes, or through the whole
// boundary if none is given.
func (f *VectorField) Flux(attributes ...int) float64 {
	m, n := f.mesh, f.order+1
	weights := m.cube(quad.GaussLegendre(n).Weights)[1:].products()
	sides := m.sidesOf("fem.VectorField.Flux", attributes)
	fluxes := make([]float64, len(sides))
	for i, side := range sides {
		e, s := m.split(side)
		values := f.parts[s/2].values[e*len(weights)*(n+1):]
		for k, w := range weights {
			fluxes[i] += float64(outward(side)) * w * values[onSide(s, k, n, n+1)]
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
		tables, size := part.tables(nodes, c), part.nodes.size()
		kernels.For(m.Elements(), chunkOf(n), func(lo, hi int) {
			slope := make([]float64, (hi-lo)*n)
			tensor.Interpolate(slope, part.values[lo*size:hi*size], tables)
			for k, v := range slope {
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
	return f.mesh.sample(n, 1, jacobians, f.valueInX, f.parts...)
}

// L2Error returns the L2 norm of the field minus exact. A nil exact is zero.
func (f *ScalarField) L2Error(exact func(p Vec) float64) float64 {
	return f.norm(exact != nil, func(el *element, q int) float64 {
		d := f.value(el, q)
		if exact != nil {
			d -= exact(el.position(q))
		}
		return d * d
	})
}

// Integral returns the integral of the field over the mesh.
func (f *ScalarField) Integral() float64 {
	return f.mesh.integrate(f.q1d, concurrently, f.value, f.parts...)
}
