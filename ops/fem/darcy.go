package fem

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"sync"

	"github.com/gopherlab/gopherlab/kernels"
	"github.com/gopherlab/gopherlab/kernels/tensor"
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
// on units. Its preconditioner is the block factorisation of the system with a diagonal mass
// operator; opt.Precond, if set, is the [solve.Kind] that replaces AMG for the pressure block. The
// default tolerance is package solve's divided by the contrast in k and by the number of pressure
// nodes across the mesh, as far as the precision allows. A solve that does not converge returns its
// last iterate too.
//
// In a mesh, or a separate piece of one, that has no boundary with a given pressure, the mean of p is
// zero, and the source must balance the flux through the walls: a difference of up to 1%, as
// quadrature leaves, is spread over it.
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
	if s.order == 0 && s.mesh.dim == 3 {
		if miss := s.mesh.uniformFlowError(); miss > 0.05 {
			return nil, fmt.Errorf("these hexahedra are so far from parallelepipeds that order 0 misses a uniform flow by %.0f%%: "+
				"use order 1 or more", 100*miss)
		}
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
	// Pressures are taken relative to one on the boundary, or an ambient pressure would use up the tolerance.
	datum := 0.0
	if len(open) > 0 {
		s.mesh.walkSides(open[0].sides[:1], equispaced(1), needs{given: scalars(open[0].pressure)}, func(_ int, el *element) { datum = el.given[0] })
	}
	P, fixed := s.L2(), s.trace(walls)
	rhs, lifted := s.darcyLoads(d, mass, fixed, open, datum)
	defer rhs.Free()
	closed := newPockets(P, walls, open)
	magnitudes := sync.OnceValue(func() []T {
		if d.Source == nil {
			return make([]T, P.dofs)
		}
		return P.Load(func(p Vec) float64 { return math.Abs(d.Source(p)) }).Host()
	})
	if err := closed.balance(rhs.Slice(s.dofs, rhs.Len()), lifted, magnitudes); err != nil {
		return nil, err
	}
	system, err := newSaddle(s, mass, fixed, kind, closed.anchors())
	if err != nil {
		return nil, err
	}
	defer system.free()
	u, p, result, err := system.solve(rhs, opt, contrast)
	if lifted != nil {
		ops.Add(u, u, lifted)
	}
	pressure := P.field(p.Array(), datum)
	closed.centre(pressure.parts[0].values)
	return &Flow{s.field(u.Array()), pressure, result}, err
}

// uniformFlowError returns the relative error of a uniform flow at order 0, on the straight-sided mesh.
func (m *Mesh) uniformFlowError() float64 {
	straight, err := m.Warp(1, func(p Vec) Vec { return p })
	if err != nil {
		straight = m
	}
	V, flow := NewRT[float64](straight, 0).WithPoints(2), func(Vec) Vec { return Vec{0.48, 0.6, 0.64} }
	return V.Field(V.Project(flow)).L2Error(flow) / math.Sqrt(straight.Volume())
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
	if err := m.checkSeams(rest.sides); err != nil {
		return nil, err
	}
	if rest.pressure == nil {
		rest.pressure = func(Vec) float64 { return 0 }
	}
	return slices.DeleteFunc(append(open, rest), func(o opening) bool { return len(o.sides) == 0 }), nil
}

// resistance returns the mass operator with the coefficient 1/k, and the ratio of k's extremes.
func (s *RT[T]) resistance(d Darcy) (mass *Operator[T], contrast float64, err error) {
	var inverse formula
	k := &permeability{Darcy: d, class: s.mesh.regions.class, least: 1, most: 1}
	k.constants, k.given, err = s.mesh.regions.byClass("fem.RT.SolveDarcy", "permeabilities", d.Permeabilities)
	if err != nil {
		return nil, 0, err
	}
	if d.Permeability != nil || len(d.Permeabilities) > 0 {
		k.least, k.most, inverse = math.Inf(1), 0, formula{1, k.inverse}
	}
	mass = newOperator(&s.space, s.mass(inverse))
	return mass, k.most / k.least, k.err
}

// A permeability evaluates the k of a problem, and keeps its extremes and the first value that is not allowed.
type permeability struct {
	Darcy
	class       []int32
	constants   []float64 // of each class
	given       []bool
	least, most float64
	err         error
}

func (p *permeability) inverse(values []float64, el *element) {
	k, constant := p.constants[p.class[el.number]], p.given[p.class[el.number]]
	if !constant && p.Permeability == nil {
		k, constant = 1, true
	}
	for q := range values {
		if !constant {
			k = p.Permeability(el.position(q))
		}
		if !(k >= p.least && k <= p.most) {
			if p.err == nil && (!(k > 0) || math.IsInf(k, 0)) {
				p.err = fmt.Errorf("the permeability is %g at %v: it must be positive and finite", k, el.position(q))
			}
			p.least, p.most = min(p.least, k), max(p.most, k)
		}
		values[q] = 1 / k
	}
}

// darcyLoads returns the velocity that has the given flux through the walls and is zero elsewhere,
// or nil, and the right-hand side for what remains, with pressures counted from datum.
func (s *RT[T]) darcyLoads(d Darcy, mass *Operator[T], walls trace, open []opening, datum float64) (rhs, lifted *ops.Vector[T]) {
	P := s.L2()
	rhs = ops.Adopt(kernels.Zeros[T](s.dev, s.dofs+P.dofs))
	forces, sources := rhs.Slice(0, s.dofs), rhs.Slice(s.dofs, rhs.Len())
	for _, o := range open {
		s.loadSides(forces.Array(), func(p Vec) float64 { return datum - o.pressure(p) }, o.sides)
	}
	if d.Source != nil {
		P.load(sources.Array(), tensor.Volume, scalars(d.Source))
	}
	if d.Velocity != nil {
		lifted = s.projectOn(walls, d.Velocity)
		image := ops.Adopt(kernels.Make[T](s.dev, rhs.Len()))
		defer image.Free()
		mass.Apply(image.Slice(0, s.dofs), lifted)
		s.divergence(s.numbers, mass.work).Apply(image.Slice(s.dofs, rhs.Len()), lifted)
		ops.Sub(rhs, rhs, image)
		put(forces.Array(), walls.dofs, make([]T, len(walls.dofs)))
	}
	return rhs, lifted
}
