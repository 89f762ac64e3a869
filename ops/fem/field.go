package fem

import (
	"fmt"
	"math"
	"slices"

	"github.com/gopherlab/gopherlab/ops/fem/internal/mesh"
	"github.com/gopherlab/gopherlab/ops/fem/internal/ref"
	"github.com/gopherlab/gopherlab/ops/fem/internal/space"
)

// A Field is a [VectorField] or a [ScalarField].
type Field interface {
	// Mesh returns the mesh that the field lives on.
	Mesh() *Mesh
	// Order returns the order of the field's space.
	Order() int
	// Sample evaluates the field at n equally spaced reference points per axis, from edge to edge
	// (or at the centre for n = 1), element by element with x fastest. In a simplex the rows, and then the
	// layers, shrink to a point. Each point has dim entries in points, and dim or one in values. n is at most 64.
	Sample(n int) (dim int, points, values []float64)

	base() *field
}

// A field is what vector and scalar fields share. It lives on the host and never changes.
type field struct {
	mesh     *Mesh
	space    *space.Space
	dofs     []float64 // nil for a derivative
	function mesh.Function

	// What forms read: the value, and the gradient of each component if there is one.
	value     *space.Known
	gradients [3]*space.Known
}

// readable lets forms read f, once it has its place.
func (f *field) readable() {
	m := f.mesh.core
	f.value = space.NewKnown(m, func() mesh.Function { return f.function })
	for c := 0; c < f.space.Components && f.dofs != nil && f.space.Family != ref.RT; c++ {
		f.gradients[c] = space.NewKnown(m, func() mesh.Function {
			own := func(b *mesh.Block, parts []mesh.Polynomial) []mesh.Polynomial { return slopes(b, parts[c:c+1]) }
			return f.derivative(m.Dim, own, func(el *mesh.Element, q int) Vec { return gradient(el, 0, q) }).function
		})
	}
}

// gradientAt returns that of a component at a form's point.
func (f *field) gradientAt(q Point, component int) Vec {
	switch {
	case f.gradients[0] == nil:
		panic("fem: a form can read no Gradient of an RT field or of a derivative; for a divergence, read Div()")
	case f.gradients[component] == nil:
		return Vec{}
	}
	return f.gradients[component].At(q)
}

func newField(m *Mesh, s *space.Space, dofs []float64, width int, value func(el *mesh.Element, q int) Vec) field {
	needs := mesh.Needs{Jacobians: s.Family == ref.RT, Field: s.Polynomials(dofs)}
	return field{mesh: m, space: s, dofs: dofs, function: mesh.Function{Needs: needs, Width: width, Value: value}}
}

func (f *field) base() *field { return f }

// Mesh returns the mesh that the field lives on.
func (f *field) Mesh() *Mesh { return f.mesh }

// Order returns the order of the field's space.
func (f *field) Order() int { return f.space.Order }

// Elements returns the number of elements of the mesh.
func (f *field) Elements() int { return f.mesh.Elements() }

// Dofs returns a copy of the field's dofs in its space. It is nil for a gradient or a divergence.
func (f *field) Dofs() []float64 { return slices.Clone(f.dofs) }

// Sample evaluates the field as [Field] describes.
func (f *field) Sample(n int) (dim int, points, values []float64) {
	return f.mesh.sample(n, f.function)
}

// integral returns that of an integrand, which is given the field's value. given is evaluated for it.
func (f *field) integral(given mesh.Formula, integrand func(el *mesh.Element, q int, v Vec) float64) float64 {
	needs, value := f.function.Needs, f.function.Value
	needs.Given = given
	return mesh.Sum(f.mesh.core.Integrals(f.space.ErrorExactness(), needs, func(el *mesh.Element) (sum float64) {
		for q, w := range el.Weights {
			sum += w * el.Det(q) * integrand(el, q, value(el, q))
		}
		return sum
	}))
}

// derivative returns the field whose polynomials derive makes from f's own, in each block.
func (f *field) derivative(width int, derive func(b *mesh.Block, parts []mesh.Polynomial) []mesh.Polynomial,
	value func(el *mesh.Element, q int) Vec) field {
	needs := mesh.Needs{Jacobians: true}
	for k, b := range f.mesh.core.Blocks {
		needs.Field = append(needs.Field, derive(b, f.function.Field[k]))
	}
	return field{mesh: f.mesh, space: f.space, function: mesh.Function{Needs: needs, Width: width, Value: value}}
}

// slopes returns the derivatives of each polynomial along each axis.
func slopes(b *mesh.Block, parts []mesh.Polynomial) (all []mesh.Polynomial) {
	for _, p := range parts {
		for axis := range b.Dim {
			all = append(all, p.Slope(b, axis, p.Basis))
		}
	}
	return all
}

// gradient returns that of the polynomial whose slopes start at first.
func gradient(el *mesh.Element, first, q int) Vec {
	return el.Across(q, el.FieldVec(first, q)).Scale(1 / el.Det(q))
}

// A ScalarField is a function of an [H1] or [L2] space, or the divergence of a [VectorField], for measuring,
// drawing and saving.
type ScalarField struct{ field }

func newScalarField(m *Mesh, s *space.Space, dofs []float64) *ScalarField {
	return asScalar(newField(m, s, dofs, 1, func(el *mesh.Element, q int) Vec { return Vec{X: el.Field[0][q]} }))
}

func asScalar(f field) *ScalarField {
	scalar := &ScalarField{f}
	scalar.readable()
	return scalar
}

// Value returns the field at the point that a weak form on the same mesh is given.
func (f *ScalarField) Value(q Point) float64 { return f.value.At(q).X }

// Gradient returns the field's gradient at the point that a weak form on the same mesh is given.
func (f *ScalarField) Gradient(q Point) Vec { return f.gradientAt(q, 0) }

// String describes the field in one line.
func (f *ScalarField) String() string {
	return fmt.Sprintf("scalar field of order %d on a %v", f.Order(), f.mesh.summary())
}

// At returns the field at p as [VectorField.At] does.
func (f *ScalarField) At(p Vec) (value float64, inside bool) {
	v, inside := f.mesh.core.At(p, f.function)
	return v.X, inside
}

// L2Error returns the L2 norm of the field minus exact. A nil exact is zero.
func (f *ScalarField) L2Error(exact func(p Vec) float64) float64 {
	return math.Sqrt(f.integral(mesh.Scalars(exact), func(el *mesh.Element, q int, v Vec) float64 {
		if exact != nil {
			v.X -= el.Given[q]
		}
		return v.X * v.X
	}))
}

// Integral returns the integral of the field over the mesh.
func (f *ScalarField) Integral() float64 {
	return f.integral(mesh.Formula{}, func(_ *mesh.Element, _ int, v Vec) float64 { return v.X })
}

// Grad returns the gradient of the field within each element. It panics for a divergence.
func (f *ScalarField) Grad() *VectorField {
	if f.dofs == nil {
		panic("fem.ScalarField.Grad: the field is a derivative already")
	}
	return asVector(f.derivative(f.mesh.Dim(), slopes, func(el *mesh.Element, q int) Vec {
		return gradient(el, 0, q)
	}))
}
