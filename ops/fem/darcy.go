package fem

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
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

	// Permeabilities gives k in the regions with these attributes, and Pressures gives p on the
	// boundaries with these. The functions above hold everywhere else.
	Permeabilities, Pressures map[int]float64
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
	open, err := s.mesh.openings(d, walls)
	if err != nil {
		return nil, err
	}
	mass, contrast, err := s.resistance(d)
	if err != nil {
		return nil, err
	}
	P, div := s.L2(), s.Divergence()
	// Pressures are taken relative to one on the boundary, or an ambient pressure would use up the tolerance.
	datum := 0.0
	if len(open) > 0 {
		e, side := s.mesh.split(open[0].sides[0])
		s.mesh.walkOver([]int{e}, s.mesh.onFace(side, equispaced(1)), positions, func(el *element) { datum = open[0].pressure(el.position(0)) })
	}
	lifted, rhs := s.darcyLoads(d, mass, div, walls, open, datum)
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

// An opening is a part of the boundary with its pressure.
type opening struct {
	sides    []int32
	pressure func(p Vec) float64
}

// openings divides up the boundary that is not walls. No part is empty.
func (m *Mesh) openings(d Darcy, walls []int32) (open []opening, err error) {
	constants := map[int32]float64{}
	isWall := func(side int32) bool {
		_, found := slices.BinarySearch(walls, side)
		return found
	}
	for _, a := range slices.Sorted(maps.Keys(d.Pressures)) {
		p, sides := d.Pressures[a], []int32(nil)
		for _, side := range m.exterior("fem.RT.SolveDarcy", []int{a}) {
			switch earlier, given := constants[side]; {
			case isWall(side):
				return nil, fmt.Errorf("boundary %d has a pressure, but some of it is a wall", a)
			case !given:
				constants[side], sides = p, append(sides, side)
			case earlier != p:
				return nil, fmt.Errorf("boundary %d has the pressure %g, but shares a face with one that has %g", a, p, earlier)
			}
		}
		open = append(open, opening{sides, func(Vec) float64 { return p }})
	}
	rest := opening{m.sidesOf("", nil), d.Pressure}
	rest.sides = slices.DeleteFunc(rest.sides, func(side int32) bool {
		_, given := constants[side]
		return given || isWall(side)
	})
	if rest.pressure == nil {
		rest.pressure = func(Vec) float64 { return 0 }
	}
	return slices.DeleteFunc(append(open, rest), func(o opening) bool { return len(o.sides) == 0 }), nil
}

// resistance returns the mass operator with the coefficient 1/k, and the ratio of k's extremes.
func (s *RT[T]) resistance(d Darcy) (mass *Operator[T], contrast float64, err error) {
	if d.Permeability == nil && len(d.Permeabilities) == 0 {
		return s.Mass(nil), 1, nil
	}
	regions := s.mesh.Regions()
	for _, a := range slices.Sorted(maps.Keys(d.Permeabilities)) {
		if _, found := slices.BinarySearch(regions, a); !found {
			panic(fmt.Sprintf("fem.RT.SolveDarcy: no region has attribute %d; the mesh has %v", a, regions))
		}
	}
	least, most := math.Inf(1), 0.0
	mass = newOperator(&s.space, s.massOf(positions, func(el *element, q int) float64 {
		k, given := d.Permeabilities[s.mesh.regions[el.number]]
		if !given {
			k = coefficient(d.Permeability).at(el, q)
		}
		if err == nil && (!(k > 0) || math.IsInf(k, 0)) {
			err = fmt.Errorf("the permeability is %g at %v: it must be positive and finite", k, el.position(q))
		}
		least, most = min(least, k), max(most, k)
		return 1 / k
	}))
	return mass, most / least, err
}

// darcyLoads returns the velocity that has the given flux through the walls and is zero elsewhere,
// and the right-hand side for what remains, with pressures counted from datum.
func (s *RT[T]) darcyLoads(d Darcy, mass *Operator[T], div *Divergence[T], walls []int32, open []opening, datum float64) (lifted, rhs []T) {
	rhs = make([]T, s.dofs+div.rows)
	for _, o := range open {
		for dof, v := range s.boundaryLoad(func(p Vec) float64 { return datum - o.pressure(p) }, o.sides) {
			rhs[dof] += v
		}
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
