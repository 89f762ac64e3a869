package fem

import (
	"fmt"
	"math"

	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/newvec"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/fem/internal/mesh"
	"github.com/gopherlab/gopherlab/ops/fem/internal/ref"
	"github.com/gopherlab/gopherlab/ops/fem/internal/space"
)

// A VectorField is a function of an [RT] or [VectorH1] space, or the gradient of a [ScalarField], for measuring,
// drawing and saving.
type VectorField struct{ field }

func newVectorField(m *Mesh, s *space.Space, dofs []float64) *VectorField {
	value := func(el *mesh.Element, q int) Vec { return el.FieldVec(0, q) }
	if s.Family == ref.RT {
		value = func(el *mesh.Element, q int) Vec { v, _ := el.Piola(q); return v }
	}
	return asVector(newField(m, s, dofs, m.Dim(), value))
}

func asVector(f field) *VectorField {
	vector := &VectorField{f}
	vector.readable()
	return vector
}

// Value returns the field at the point that a weak form on the same mesh is given.
func (f *VectorField) Value(q Point) Vec { return f.value.At(q) }

// Gradient returns the gradient of a [VectorH1] field, with a row for each component, at the point that a weak
// form on the same mesh is given.
func (f *VectorField) Gradient(q Point) Mat {
	return Mat{X: f.gradientAt(q, 0), Y: f.gradientAt(q, 1), Z: f.gradientAt(q, 2)}
}

// String describes the field in one line.
func (f *VectorField) String() string {
	if f.space.Family == ref.RT {
		return fmt.Sprintf("RT%d field on a %v", f.Order(), f.mesh.summary())
	}
	return fmt.Sprintf("vector field of order %d on a %v", f.Order(), f.mesh.summary())
}

// At returns the field at p, and whether p is in the mesh; outside it the value is NaN. On a face
// between elements it is the value of one of them.
func (f *VectorField) At(p Vec) (value Vec, inside bool) { return f.mesh.core.At(p, f.function) }

// L2Error returns the L2 norm of the field minus exact. A nil exact is zero.
func (f *VectorField) L2Error(exact func(p Vec) Vec) float64 {
	return math.Sqrt(f.integral(f.mesh.core.Vectors(exact), func(el *mesh.Element, q int, v Vec) float64 {
		if exact != nil {
			v = v.Sub(el.GivenVec(q))
		}
		return v.Dot(v)
	}))
}

// Integral returns the integral of the field over the mesh.
func (f *VectorField) Integral() Vec {
	m, n, needs := f.mesh.core, f.Elements(), f.function.Needs
	sums := hostmem.Make[float64](3 * n)
	needs.Jacobians = true
	m.Walk(mesh.Rule(f.space.ErrorExactness()), needs, func(el *mesh.Element) {
		var sum Vec
		for q, w := range el.Weights {
			sum = sum.Add(f.function.Value(el, q).Scale(w * el.Det(q)))
		}
		mesh.Store(sum, sums[el.Number:], m.Dim, n)
	})
	return Vec{X: mesh.Sum(sums[:n]), Y: mesh.Sum(sums[n : 2*n]), Z: mesh.Sum(sums[2*n:])}
}

// Flux returns the outward flux through the boundaries with these attributes, or through the whole
// boundary if none is given. Inside the mesh it is in the direction of the label.
func (f *VectorField) Flux(attributes ...int) float64 {
	return mesh.Sum(f.fluxes(f.mesh.core.SidesOf("fem.VectorField.Flux", attributes)))
}

// SideFluxes returns, on the default device, the grid whose entry (s, e) is the flux out of element e through
// its side s, as [Mesh.Sides] has them.
func (f *VectorField) SideFluxes() *ops.Grid2[float64] {
	m := f.mesh.core
	sides, all := hostmem.Make[int32](len(m.Links))[:0], hostmem.Make[float64](len(m.Links))
	for side, l := range m.Links {
		if l.Other >= mesh.Outside {
			sides = append(sides, int32(side))
		}
	}
	for i, flux := range f.fluxes(sides) {
		all[sides[i]] = flux
	}
	return ops.FromSlice(all).Grid2(len(m.Widest.Sides), m.Elements())
}

func (f *VectorField) fluxes(sides []int32) []float64 {
	m, fluxes, needs := f.mesh.core, hostmem.Make[float64](len(sides)), f.function.Needs
	if f.space.Family == ref.RT {
		mesh.InRuns(len(sides), 1<<12, func(lo, hi int) {
			for i := lo; i < hi; i++ {
				fluxes[i] = f.space.SideFlux(f.dofs, sides[i])
			}
		})
		return fluxes
	}
	needs.Jacobians = true
	m.WalkSides(sides, m.Widest.Side.Rule(f.space.ErrorExactness()), needs, func(i int, el *mesh.Element) {
		for q, w := range el.Weights {
			fluxes[i] += w * f.function.Value(el, q).Dot(el.Normal(q))
		}
	})
	return fluxes
}

// Div returns the divergence of the field. It panics for a gradient.
func (f *VectorField) Div() *ScalarField {
	if f.dofs == nil {
		panic("fem.VectorField.Div: the field is a derivative already")
	}
	if f.space.Family != ref.RT {
		return asScalar(f.derivative(1, slopes, func(el *mesh.Element, q int) Vec {
			sum := gradient(el, 0, q).X + gradient(el, el.Dim, q).Y
			if el.Dim == 3 {
				sum += gradient(el, 6, q).Z
			}
			return Vec{X: sum}
		}))
	}
	reference := func(b *mesh.Block, parts []mesh.Polynomial) []mesh.Polynomial {
		sum := parts[0].Slope(b, 0, b.Lagrange(f.Order(), ref.Open))
		for c := 1; c < len(parts); c++ {
			total := newvec.Wrap(sum.Values)
			ops.Add(total, total, newvec.Wrap(parts[c].Slope(b, c, sum.Basis).Values))
		}
		return []mesh.Polynomial{sum}
	}
	return asScalar(f.derivative(1, reference, func(el *mesh.Element, q int) Vec {
		return Vec{X: el.Field[0][q] / el.Det(q)}
	}))
}
