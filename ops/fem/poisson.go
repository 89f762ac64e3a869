package fem

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/ops/fem/internal/mesh"
	"github.com/gopherlab/gopherlab/ops/fem/internal/space"
	"github.com/gopherlab/gopherlab/ops/solve"
)

// Poisson is the problem -div (k ∇u) = f. Every field may be left out.
type Poisson struct {
	Source func(p Vec) float64 // f; 0 if nil
	Value  func(p Vec) float64 // u on all of the boundary that has no other condition; 0 if nil

	Conditions map[int]Condition // by the attribute of a boundary

	Conductivity   func(p Vec) float64 // k > 0; 1 if nil
	Conductivities map[int]float64     // k in the regions with these attributes, in place of that
}

// A Condition holds on a boundary of a [Poisson] problem. Make one with [Dirichlet], [Neumann] or [Robin].
type Condition struct{ value, flux, transfer func(p Vec) float64 }

// A Datum is a number, or a function of the position.
type Datum interface {
	int | float64 | func(p Vec) float64
}

func function[D Datum](op string, datum D) func(p Vec) float64 {
	switch d := any(datum).(type) {
	case int:
		return func(Vec) float64 { return float64(d) }
	case float64:
		return func(Vec) float64 { return d }
	}
	f := any(datum).(func(p Vec) float64)
	required(op, f == nil)
	return f
}

// Dirichlet is the condition u = value.
func Dirichlet[D Datum](value D) Condition { return Condition{value: function("fem.Dirichlet", value)} }

// Neumann is the condition k ∂u/∂n = inflow. With 0, the boundary is insulated.
func Neumann[D Datum](inflow D) Condition { return Condition{flux: function("fem.Neumann", inflow)} }

// Robin is the condition k ∂u/∂n = transfer · (ambient - u), with a positive transfer.
func Robin[H, D Datum](transfer H, ambient D) Condition {
	return Condition{value: function("fem.Robin", ambient), transfer: function("fem.Robin", transfer)}
}

// A Solution is the field that solves a [Poisson] problem, with the solver's record.
type Solution struct {
	*ScalarField
	Result *solve.Result
}

// String returns the solver's summary.
func (s *Solution) String() string { return s.Result.String() }

const poissonOp = "fem.H1.SolvePoisson"

// SolvePoisson solves a problem by CG, with multigrid unless opt has another preconditioner. Where that is slow in
// 2D, Cholesky factors take over. The default tolerance is package solve's, or lower where a fine mesh or a contrast
// in k calls for it. A solve that does not converge returns its last iterate too.
//
// In a mesh, or a separate piece of one, that has only Neumann conditions, the mean of u is zero, and source and
// inflow must balance: a difference of up to 1%, as quadrature leaves, is spread over it.
func (s *H1[T]) SolvePoisson(p Poisson, opt solve.Options) (*Solution, error) {
	u, err := s.solvePoisson(p, opt)
	if err != nil {
		err = fmt.Errorf("%s: %w", poissonOp, err)
	}
	return u, err
}

func (s *H1[T]) solvePoisson(p Poisson, opt solve.Options) (*Solution, error) {
	given, V, restore := s.core.Space, s.core.Space, func([]float64) {}
	if _, built := opt.Precond.(*solve.Built[T]); !built { // which knows the dofs by their numbers
		V, restore = V.Swept()
		s = &H1[T]{scalars[T](s.mesh, V)}
	}
	parts, err := p.boundary(V.Mesh)
	if err != nil {
		return nil, err
	}
	k, contrast, err := s.conduction(p)
	if err != nil {
		return nil, err
	}
	sys := s.newSystem(k, parts)
	defer func() { sys.form.Free() }()
	if p.Source != nil {
		space.AddLoad(V, sys.load, space.Everywhere, space.Scalar(p.Source))
	}
	pockets := space.NewPockets(V, sys.anchored)
	if err := space.Balance(pockets, sys.load, nil, "value", space.Magnitudes[T](V, p.Source)); err != nil {
		return nil, err
	}
	for _, nodes := range pockets.Nodes {
		sys.held = append(sys.held, int(nodes[0]))
	}
	// The solver's error is to stay far below that of the elements, which falls as h^(order+1).
	across := math.Pow(float64(V.Mesh.Elements())*V.Mesh.Widest.Size, 1/float64(V.Mesh.Dim))
	result, err := sys.solve(V, opt, min(max(1, 1e-2*math.Pow(across*float64(V.Order), float64(V.Order+1))),
		1e4)*contrast)
	dofs := space.Convert(device.Of(sys.x).OnHost(), sys.datum)
	pockets.Centre(dofs)
	restore(dofs)
	return &Solution{newScalarField(s.mesh, given, dofs), result}, err
}

// A boundaryPart is some sides with their condition.
type boundaryPart struct {
	Condition
	sides []int32
}

// boundary divides up the boundary. What has no condition comes first, so that the others win where they meet it.
func (p Poisson) boundary(m *mesh.Mesh) ([]boundaryPart, error) {
	parts, taken := []boundaryPart{{Dirichlet(0), nil}}, map[int32]int{}
	if p.Value != nil {
		parts[0].value = p.Value
	}
	for _, a := range slices.Sorted(maps.Keys(p.Conditions)) {
		c, sides := p.Conditions[a], m.Conditioned(poissonOp, []int{a}, true)
		if c.value == nil && c.flux == nil {
			panic(fmt.Sprintf("%s: the condition of boundary %d is empty: make it with Dirichlet, Neumann or Robin",
				poissonOp, a))
		}
		for _, side := range sides {
			if other, ok := taken[side]; ok {
				return nil, fmt.Errorf("boundaries %d and %d share a face, and each has a condition", other, a)
			}
			taken[side] = a
		}
		parts = append(parts, boundaryPart{c, sides})
	}
	parts[0].sides = slices.DeleteFunc(m.SidesOf(poissonOp, nil),
		func(side int32) bool { _, ok := taken[side]; return ok })
	return parts, m.CheckSeams(parts[0].sides)
}

// conduction returns the form of (k ∇u, ∇v), and the ratio of k's extremes.
func (s *H1[T]) conduction(p Poisson) (a *space.Form[T], contrast float64, err error) {
	V, k := s.core.Space, space.Scalar(p.Conductivity)
	if len(p.Conductivities) > 0 {
		constants, given, err := V.Mesh.Regions.ByClass(poissonOp, "conductivities", p.Conductivities)
		if err != nil {
			return nil, 0, err
		}
		k = k.Except(V.Mesh, constants, given)
	}
	bounds := k.Watch()
	form := space.Product[T](V, V, space.Everywhere, space.Vectors, k)
	if !(bounds.Least > 0 && bounds.Most <= math.MaxFloat64) {
		return nil, 0, fmt.Errorf("the conductivity ranges from %g to %g: it must be positive and finite", bounds.Least,
			bounds.Most)
	}
	return form, bounds.Most / bounds.Least, nil
}
