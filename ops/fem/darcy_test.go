package fem_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/fem"
	"github.com/gopherlab/gopherlab/ops/solve"
)

// sandAndClay is a unit square of sand and then one of clay. The inlet is also in the group "ends".
const sandAndClay = `$MeshFormat
2.2 0 8
$EndMeshFormat
$PhysicalNames
6
1 1 "inlet"
1 2 "outlet"
1 3 "wall"
1 4 "ends"
2 1 "sand"
2 2 "clay"
$EndPhysicalNames
$Nodes
6
1 0 0 0
2 1 0 0
3 2 0 0
4 0 1 0
5 1 1 0
6 2 1 0
$EndNodes
$Elements
10
1 1 2 1 1 1 4
2 1 2 2 2 3 6
3 1 2 3 3 1 2
4 1 2 3 3 2 3
5 1 2 3 3 4 5
6 1 2 3 3 5 6
7 1 2 4 1 1 4
8 1 2 4 2 3 6
9 3 2 1 1 1 2 5 4
10 3 2 2 2 2 3 6 5
$EndElements
`

// Layers in series carry the flux Δp/(1/k₁ + 1/k₂), however k and p are given.
func TestDarcyByGroups(t *testing.T) {
	devtest.On(devtest.Sized(ops.Default(), ops.CPU()), func() { darcyByGroups(t) })
}

func darcyByGroups(t *testing.T) {
	m := must(readText(t, sandAndClay)).Refine()
	inlet, outlet, sand, clay := m.Boundary("inlet"), m.Boundary("outlet"), m.Region("sand"), m.Region("clay")
	constant := func(v float64) func(fem.Vec) float64 { return func(fem.Vec) float64 { return v } }
	for i, c := range []struct {
		problem      fem.Darcy
		flux, inside float64 // and the pressure in the middle of the sand
	}{
		{fem.Darcy{Permeabilities: map[int]float64{sand: 2, clay: 0.5}, Pressures: map[int]float64{inlet: 1e5 + 5, outlet: 1e5}}, 2, 1e5 + 4.5},
		{fem.Darcy{Permeabilities: map[int]float64{clay: 0.25}, Pressures: map[int]float64{inlet: 5}}, 1, 4.5},
		{fem.Darcy{Permeability: constant(2), Permeabilities: map[int]float64{clay: 0.5}, Pressure: constant(6), Pressures: map[int]float64{outlet: 1}}, 2, 5.5},
		{fem.Darcy{Pressures: map[int]float64{inlet: 3, m.Boundary("ends"): 3}}, 0, 3},
	} {
		c.problem.Walls = []int{m.Boundary("wall")}
		flow := must(fem.NewRT[float64](m, 1).SolveDarcy(c.problem, solve.Options{}))
		p, _ := flow.Pressure.At(fem.Vec{X: 0.5, Y: 0.3})
		if flux := flow.Velocity.Flux(outlet); !(math.Abs(flux-c.flux)+math.Abs(p-c.inside) < 1e-5) {
			t.Errorf("case %d: flux %g and pressure %g, want %g and %g", i, flux, p, c.flux, c.inside)
		}
	}
}

func TestDarcyRefusesGroupsThatClash(t *testing.T) {
	V := fem.NewRT[float64](must(readText(t, sandAndClay)), 0)
	outcome := func(d fem.Darcy) (cause any) {
		defer func() {
			if cause == nil {
				cause = recover()
			}
		}()
		_, cause = V.SolveDarcy(d, solve.Options{})
		return cause
	}
	for want, d := range map[string]fem.Darcy{
		"some of it is a wall":           {Pressures: map[int]float64{1: 1}, Walls: []int{4}},
		"shares a face with one that":    {Pressures: map[int]float64{1: 1, 4: 2}},
		"no boundary has attribute 9":    {Pressures: map[int]float64{9: 1}},
		"NaN or Inf":                     {Pressures: map[int]float64{1: math.NaN()}},
		"no region has attribute 3":      {Permeabilities: map[int]float64{3: 1}},
		"it must be positive and finite": {Permeabilities: map[int]float64{2: 0}},
	} {
		if got := fmt.Sprint(outcome(d)); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

// islands is the unit square and a copy at x = 2. The boundaries 3 and 2 are the first one's left and right.
const islands = `MFEM mesh v1.0 dimension 2 elements 2  1 3 0 1 2 3  1 3 4 5 6 7
boundary 8  1 1 0 1  2 1 1 2  1 1 2 3  3 1 3 0  1 1 4 5  1 1 5 6  1 1 6 7  1 1 7 4
vertices 8 2  0 0  1 0  1 1  0 1  2 0  3 0  3 1  2 1`

func TestDarcyOnSeparatePieces(t *testing.T) {
	whole := must(readText(t, islands))
	wave := func(p fem.Vec) float64 { return math.Cos(math.Pi * p.X) }
	source := func(p fem.Vec) float64 { return math.Pi * math.Pi * wave(p) }
	V := fem.NewRT[float64](whole.Refine().Refine(), 3)
	closed := must(V.SolveDarcy(fem.Darcy{Source: source, Walls: []int{1, 2, 3}}, solve.Options{}))
	near(t, "error with both pieces closed", closed.Pressure.L2Error(wave), 0, 1e-4)

	for _, V := range []*fem.RT[float64]{fem.NewRT[float64](whole, 0), V} {
		problem := fem.Darcy{Pressures: map[int]float64{3: 6, 2: 5}, Walls: []int{1}}
		flow := must(V.SolveDarcy(problem, solve.Options{}))
		p, _ := flow.Pressure.At(fem.Vec{X: 2.4, Y: 0.4})
		near(t, "flux through the open piece", flow.Velocity.Flux(2), 1, 1e-7)
		near(t, "pressure in the closed piece", p, 0, 1e-7)
		problem.Source = func(fem.Vec) float64 { return 1 }
		if _, err := V.SolveDarcy(problem, solve.Options{}); err == nil || !strings.Contains(err.Error(), "separate piece") {
			t.Errorf("a source in the closed piece gives %v", err)
		}
	}
}

func TestDarcyThroughOneClosedElement(t *testing.T) {
	m := must(fem.Box(1, 1).Warp(1, func(p fem.Vec) fem.Vec { return fem.Vec{X: p.X + 0.3*p.X*p.Y, Y: p.Y + 0.1*p.X} }))
	stream := func(fem.Vec) fem.Vec { return fem.Vec{X: 1, Y: 0.7} }
	flow := must(fem.NewRT[float64](m, 0).SolveDarcy(fem.Darcy{Walls: m.Boundaries(), Velocity: stream}, solve.Options{}))
	near(t, "error", flow.Velocity.L2Error(stream), 0, 1e-12)
}

func TestValuesDescribeThemselves(t *testing.T) {
	m := must(readText(t, sandAndClay))
	V := fem.NewRT[float32](m, 0)
	for want, v := range map[string]fmt.Stringer{
		"boundaries [1:inlet 2:outlet 3:wall 4:ends], regions [1:sand 2:clay]": m,
		"RT space of order 0, 7 dofs of float32":                               V,
		"L2 space of order 0, 2 dofs of float32":                               V.L2().WithPoints(2),
		"2×7 matrix-free divergence":                                           V.Divergence(),
	} {
		if !strings.Contains(v.String(), want) {
			t.Errorf("got %q, want %q in it", v, want)
		}
	}
}
