package fem

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/solve"
)

// Darcy is the problem u = -k ∇p, div u = f. Every field may be left out.
type Darcy struct {
	Permeability func(p Vec) float64 // k > 0; 1 if nil
	Source       func(p Vec) float64 // f; 0 if nil
	Pressure     func(p Vec) float64 // p on all of the boundary but the walls; 0 if nil
	Walls        []int               // the attributes of the boundaries on which u·n is given instead
	Velocity     func(p Vec) Vec     // u on the walls; 0 if nil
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
// The method is GMRES on the system scaled to unit diagonal blocks, so the residual does not depend
// on units. Its preconditioner is block triangular; opt.Precond, if set, is the [solve.Kind] that
// replaces AMG for the pressure block. The default tolerance is package solve's divided by the
// contrast in k, as far as the precision allows. A solve that does not converge returns its last iterate too.
//
// If no boundary has a given pressure, the mean of p is zero, and the source must balance the flux
// through the walls: a difference of up to 1%, as quadrature leaves, is spread over the mesh.
func (s *RT[T]) SolveDarcy(d Darcy, opt solve.Options) (*Flow, error) {
	flow, err := s.solveDarcy(d, opt)
	if err != nil {
		err = fmt.Errorf("fem.RT.SolveDarcy: %w", err)
	}
	return flow, err
}

func (s *RT[T]) solveDarcy(d Darcy, opt solve.Options) (*Flow, error) {
	kind, ok := cmp.Or[solve.Preconditioner](opt.Precond, solve.AMG).(solve.Kind)
	if !ok {
		return nil, errors.New("the preconditioner must be a kind, such as solve.AMG, and not a built one")
	}
	var walls []int32
	if len(d.Walls) > 0 {
		walls = s.mesh.exterior("fem.RT.SolveDarcy", d.Walls)
	}
	open := slices.DeleteFunc(s.mesh.sidesOf("", nil), func(side int32) bool {
		_, isWall := slices.BinarySearch(walls, side)
		return isWall
	})
	mass, contrast, err := s.resistance(d.Permeability)
	if err != nil {
		return nil, err
	}
	P, div := s.L2(), s.Divergence()
	// Pressures are taken relative to one on the boundary, or an ambient pressure would use up the tolerance.
	datum := 0.0
	if given := d.Pressure; given != nil && len(open) > 0 {
		e, side := s.mesh.split(open[0])
		s.mesh.walkOver([]int{e}, s.mesh.onFace(side, equispaced(1)), positions, func(el *element) { datum = given(el.position(0)) })
		d.Pressure = func(p Vec) float64 { return given(p) - datum }
	}
	lifted, rhs := s.darcyLoads(d, mass, div, walls, open)
	var volumes []T // of the pressure dofs, if only the pressure's differences are determined
	if len(open) == 0 {
		volumes = P.Load(nil).Host()
		if err := balance(rhs[s.dofs:], volumes); err != nil {
			return nil, err
		}
	}
	system, err := newSaddle(s, mass, div, walls, kind, len(open) == 0)
	if err != nil {
		return nil, err
	}
	x, result, err := system.solve(rhs, opt, contrast)
	for dof, v := range lifted {
		x[dof] += v
	}
	if volumes != nil {
		datum = -weightedSum(x[s.dofs:], volumes) / weightedSum(volumes, nil)
	}
	pressure := P.field(x[s.dofs:])
	for i := range pressure.parts[0].values {
		pressure.parts[0].values[i] += datum
	}
	return &Flow{s.field(x[:s.dofs]), pressure, result}, err
}

// resistance returns the mass operator with the coefficient 1/k, and the ratio of k's extremes.
func (s *RT[T]) resistance(k func(p Vec) float64) (mass *Operator[T], contrast float64, err error) {
	if k == nil {
		return s.Mass(nil), 1, nil
	}
	least, most := math.Inf(1), 0.0
	mass = s.Mass(func(p Vec) float64 {
		value := k(p)
		if err == nil && (!(value > 0) || math.IsInf(value, 0)) {
			err = fmt.Errorf("the permeability is %g at %v: it must be positive and finite", value, p)
		}
		least, most = min(least, value), max(most, value)
		return 1 / value
	})
	return mass, most / least, err
}

// darcyLoads returns the velocity that has the given flux through the walls and is zero elsewhere,
// and the right-hand side for what remains.
func (s *RT[T]) darcyLoads(d Darcy, mass *Operator[T], div *Divergence[T], walls, open []int32) (lifted, rhs []T) {
	rhs = make([]T, s.dofs+div.rows)
	if d.Pressure != nil {
		copy(rhs, s.boundaryLoad(func(p Vec) float64 { return -d.Pressure(p) }, open))
	}
	if d.Source != nil {
		s.L2().Load(d.Source).Array().Read(rhs[s.dofs:])
	}
	fixed := s.dofsOn(walls)
	if d.Velocity != nil {
		lifted = only(s.Project(d.Velocity).Host(), fixed)
		u, force, outflow := s.place(lifted), s.Zeros(), s.L2().Zeros()
		mass.Apply(force, u)
		div.Apply(outflow, u)
		for i, v := range slices.Concat(force.Host(), outflow.Host()) {
			rhs[i] -= v
		}
	}
	for _, dof := range fixed {
		rhs[dof] = 0
	}
	return lifted, rhs
}

// weightedSum returns the sum of x times weights, which are 1 if nil.
func weightedSum[T ops.Real](x, weights []T) float64 {
	terms := make([]float64, len(x))
	for i, v := range x {
		if terms[i] = float64(v); weights != nil {
			terms[i] *= float64(weights[i])
		}
	}
	return pairwiseSum(terms)
}

// balance makes the sources sum to zero, by a constant density.
func balance[T ops.Real](sources, volumes []T) error {
	net, gross := weightedSum(sources, nil), 0.0
	for _, f := range sources {
		gross += math.Abs(float64(f))
	}
	if math.Abs(net) > 0.01*gross {
		return fmt.Errorf("no boundary has a given pressure, so sources and inflow must sum to zero, but on this mesh they sum to %.6g", net)
	}
	density := net / weightedSum(volumes, nil)
	for i, v := range volumes {
		sources[i] -= T(density * float64(v))
	}
	return nil
}
