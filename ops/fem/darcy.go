package fem

import (
	"fmt"

	"github.com/gopherlab/gopherlab/ops/fem/internal/darcy"
	"github.com/gopherlab/gopherlab/ops/fem/internal/mesh"
	"github.com/gopherlab/gopherlab/ops/solve"
)

// Darcy is the problem u = -k ∇p, div u = f. Every field may be left out.
type Darcy struct {
	Permeability func(p Vec) float64 // k > 0; 1 if nil
	Source       func(p Vec) float64 // f; 0 if nil
	Pressure     func(p Vec) float64 // p on all of the boundary but the walls; 0 if nil
	Walls        []int               // the attributes of the boundaries on which u·n is given instead
	Velocity     func(p Vec) Vec     // u on the walls; 0 if nil

	// Permeabilities gives k in the regions with these attributes, and Pressures gives p on the
	// boundaries with these. The other fields hold everywhere else.
	Permeabilities, Pressures map[int]float64

	// ElementPermeabilities gives k for each element, in place of Permeability.
	ElementPermeabilities []float64

	// Tensor, or ElementTensors for each element, is a symmetric positive definite matrix that multiplies k.
	Tensor         func(p Vec) Mat
	ElementTensors []Mat
}

// A Flow is the solution of a [Darcy] problem.
type Flow struct {
	Velocity *VectorField
	Pressure *ScalarField
	Result   *solve.Result
}

// String returns the solver's summary.
func (f *Flow) String() string { return f.Result.String() }

// SolveDarcy solves the mixed form of a problem, with u in this space and p in its [RT.L2].
//
// opt.Precond, if set, is the [solve.Kind] that replaces AMG for the pressures. The default tolerance is package
// solve's divided by the contrast in k and by the number of pressure nodes across the mesh, as far as the precision
// allows. A solve that does not converge returns its last iterate too.
//
// In a mesh, or a separate piece of one, that has no boundary with a given pressure, the mean of p is
// zero, and the source must balance the flux through the walls: a difference of up to 1%, as
// quadrature leaves, is spread over it.
func (s *RT[T]) SolveDarcy(d Darcy, opt solve.Options) (*Flow, error) {
	V, P := s.core.Space, s.core.L2()
	x, err := darcy.Solve[T](V, P, darcy.Problem(d), opt)
	if err != nil {
		err = fmt.Errorf("fem.RT.SolveDarcy: %w", err)
	}
	if x == nil {
		return nil, err
	}
	u := newVectorField(s.mesh, V, x.Velocity)
	if x.Drift != nil {
		for local, dof := range x.Rest { // each component has two of an element's six
			u.function.Field[0][local%6/2].Values[local/6*2+local%2] = dof
		}
		rest, drift := u.function.Value, x.Drift
		u.function.Value = func(el *mesh.Element, q int) Vec { return rest(el, q).Add(drift[el.Number]) }
	}
	return &Flow{u, newScalarField(s.mesh, P, x.Pressure), x.Result}, err
}
