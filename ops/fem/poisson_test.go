package fem_test

import (
	"encoding/csv"
	"errors"
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/fem"
	"github.com/gopherlab/gopherlab/ops/solve"
)

func wave(p fem.Vec) float64 { return math.Sin(p.X + 2*p.Y + p.Z) }

func waveFlow(p fem.Vec) fem.Vec {
	return fem.Vec{X: 1, Y: 2, Z: 1}.Scale(-math.Cos(p.X + 2*p.Y + p.Z))
}

func waveSource(m *fem.Mesh) func(fem.Vec) float64 {
	factor := float64(3 + m.Dim())
	return func(p fem.Vec) float64 { return factor * wave(p) }
}

func TestErrorsAreMFEMs(t *testing.T) {
	devtest.OnCPU(t)
	boxes := map[string]*fem.Mesh{
		"triangles": fem.SimplexBox(5, 4), "tetrahedra": fem.SimplexBox(3, 2, 2), "quadrilaterals": fem.Box(5, 4),
		"hexahedra": fem.Box(3, 2, 2),
	}
	for _, row := range must(csv.NewReader(strings.NewReader(string(must(os.ReadFile("testdata/wave_errors.csv"))))).ReadAll())[1:] {
		t.Run(strings.Join(row[:3], " "), func(t *testing.T) {
			m, order := boxes[row[0]], must(strconv.Atoi(row[2]))
			if m == nil {
				m = must(fem.ReadMesh(devtest.RefData(t, "meshes", row[0])))
			}
			var got []float64
			if row[1] == "poisson" {
				V := fem.NewH1[float64](m, order)
				got = []float64{float64(V.Dofs()), must(V.SolvePoisson(fem.Poisson{Source: waveSource(m), Value: wave},
					solve.Options{})).L2Error(wave)}
			} else {
				V := fem.NewRT[float64](m, order)
				flow := must(V.SolveDarcy(fem.Darcy{Source: waveSource(m), Pressure: wave}, solve.Options{}))
				got = []float64{float64(V.Dofs()), flow.Velocity.L2Error(waveFlow), flow.Pressure.L2Error(wave)}
			}
			for i, value := range got {
				near(t, "ours over MFEM's", value/must(strconv.ParseFloat(row[3+i], 64)), 1, 1e-6)
			}
		})
	}
}

// A polynomial of the space's order is found exactly, on distorted straight elements and, if it is linear, on curved
// ones.
func TestPoissonPatch(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		for name, m := range everyShape(t, 4, 2) {
			for order := 1; order <= devtest.Sized(4, 2) && (name != "hexahedra" || order < 4); order++ { // MFEM's errors have that
				n, squared := float64(order), float64(3+m.Dim())
				line := func(p fem.Vec) float64 { return 0.3 + p.X + 2*p.Y + p.Z }
				exact := func(p fem.Vec) float64 { return math.Pow(line(p), n) }
				source := func(p fem.Vec) float64 { return -squared * n * (n - 1) * math.Pow(line(p), max(n-2, 0)) }
				u := must(fem.NewH1[float64](shaken(m, 1, 0.05),
					order).SolvePoisson(fem.Poisson{Source: source, Value: exact}, solve.Options{Tol: 1e-13}))
				near(t, fmt.Sprint(name, " at order ", order), u.L2Error(exact), 0, 1e-10)
				u = must(fem.NewH1[float64](must(m.Warp(min(order, 2), bend)),
					order).SolvePoisson(fem.Poisson{Value: line}, solve.Options{Tol: 1e-13}))
				near(t, fmt.Sprint("curved ", name, " at order ", order), u.L2Error(line), 0, 1e-11)
			}
		}
	})
}

func TestOrdersOfConvergence(t *testing.T) {
	devtest.OnCPU(t)
	for name, coarse := range everyShape(t, 5, 2) {
		coarse = must(coarse.Warp(2, bend))
		if coarse.Dim() == 2 {
			coarse = coarse.Refine()
		}
		rate := func(what string, want int, miss func(m *fem.Mesh) float64) {
			if got := math.Log2(miss(coarse) / miss(coarse.Refine())); got < float64(want)-0.35 {
				t.Errorf("%s, %s: order %.2f, want %d", name, what, got, want)
			}
		}
		for order := 1; order <= 8-2*coarse.Dim(); order++ {
			rate(fmt.Sprint("H1 of order ", order), order+1, func(m *fem.Mesh) float64 {
				return must(fem.NewH1[float64](m, order).SolvePoisson(fem.Poisson{Source: waveSource(m), Value: wave},
					solve.Options{})).L2Error(wave)
			})
			rate(fmt.Sprint("RT of order ", order-1), order, func(m *fem.Mesh) float64 {
				flow := must(fem.NewRT[float64](m, order-1).SolveDarcy(fem.Darcy{Source: waveSource(m), Pressure: wave},
					solve.Options{}))
				return flow.Velocity.L2Error(waveFlow) + flow.Pressure.L2Error(wave)
			})
		}
	}
}

// rod names the ends and the other boundaries of the unit square or cube, and its right half.
func rod(m *fem.Mesh) *fem.Mesh {
	return m.WithBoundary("wall", func(fem.Vec) bool { return true }).
		WithBoundary("inlet", func(p fem.Vec) bool { return p.X < 1e-9 }).
		WithBoundary("outlet", func(p fem.Vec) bool { return p.X > 1-1e-9 }).
		WithRegion("clay", func(p fem.Vec) bool { return p.X > 0.5 })
}

func TestPoissonConditions(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		for name, m := range everyShape(t, 6, 2) {
			m = rod(m)
			for i, c := range []struct {
				left, right fem.Condition
				clay        float64
				exact       func(x float64) float64
			}{
				{fem.Dirichlet(1e6), fem.Neumann(2.0), 1, func(x float64) float64 { return 1e6 + 2*x }},
				{fem.Dirichlet(0), fem.Robin(3, 4), 1, func(x float64) float64 { return 3 * x }},
				{fem.Robin(1, 1), fem.Robin(func(p fem.Vec) float64 { return p.X }, 4), 1,
					func(x float64) float64 { return 2 + x }},
				{fem.Neumann(-1), fem.Neumann(1), 1, func(x float64) float64 { return x - 0.5 }},
				{fem.Dirichlet(0), fem.Dirichlet(2.5), 0.25, func(x float64) float64 { return max(x, 4*x-1.5) }},
			} {
				u := must(fem.NewH1[float64](m, 2).SolvePoisson(fem.Poisson{
					Conditions: map[int]fem.Condition{m.Boundary("inlet"): c.left, m.Boundary("outlet"): c.right,
						m.Boundary("wall"): fem.Neumann(0)},
					Conductivities: map[int]float64{m.Region("clay"): c.clay},
				}, solve.Options{}))
				near(t, fmt.Sprint(name, ", case ", i), u.L2Error(func(p fem.Vec) float64 { return c.exact(p.X) }), 0,
					1e-7)
			}
		}
	})
}

func TestPoissonDoesNotDependOnUnits(t *testing.T) {
	m := must(fem.SimplexBox(12, 12).Warp(1, func(p fem.Vec) fem.Vec { return p.Scale(1e-6) }))
	exact := func(p fem.Vec) float64 { return math.Log(1 + 1e6*p.X) }
	problem := fem.Poisson{Value: exact, Conductivity: func(p fem.Vec) float64 { return 1e-15 * (1 + 1e6*p.X) }}
	near(t, "error", 1e6*must(fem.NewH1[float64](m, 3).SolvePoisson(problem, solve.Options{})).L2Error(exact), 0, 1e-7)
	near(t, "in float32", 1e6*must(fem.NewH1[float32](m, 2).SolvePoisson(problem, solve.Options{})).L2Error(exact), 0,
		1e-4)
}

func TestPoissonRefusals(t *testing.T) {
	V, closed := fem.NewH1[float64](must(readText(t, sandAndClay)).Refine(), 2), fem.Neumann(0)
	for want, p := range map[string]fem.Poisson{
		"share a face":        {Conditions: map[int]fem.Condition{1: closed, 4: fem.Dirichlet(1)}},
		"they sum to 2":       {Conditions: map[int]fem.Condition{3: closed, 4: fem.Neumann(1)}},
		"positive and finite": {Conductivity: func(p fem.Vec) float64 { return p.X - 1 }},
		"from NaN":            {Conductivities: map[int]float64{1: math.NaN()}},
		"NaN or Inf":          {Source: func(fem.Vec) float64 { return math.NaN() }},
	} {
		_, err := V.SolvePoisson(p, solve.Options{})
		wantError(t, err, want)
	}
	_, err := fem.NewH1[float64](channel(t, "unfused"), 1).SolvePoisson(fem.Poisson{}, solve.Options{})
	wantError(t, err, "seam")
	u, err := V.SolvePoisson(fem.Poisson{Value: wave}, solve.Options{MaxIter: 1, Precond: solve.Jacobi})
	if !errors.Is(err, solve.ErrMaxIter) || u.Result.Iterations != 1 {
		t.Errorf("%v, %v", u, err)
	}
	near(t, "no unknowns", must(fem.NewH1[float64](fem.SimplexBox(1, 1),
		1).SolvePoisson(fem.Poisson{Value: fem.Vec.Norm}, solve.Options{})).Dofs()[1], 1, 0)
	devtest.Panics(t, func() { fem.NewH1[float64](V.Mesh(), 0) }, "order 0, need 1 to 4")
	devtest.Panics(t, func() {
		_, _ = V.SolvePoisson(fem.Poisson{Conditions: map[int]fem.Condition{1: {}}},
			solve.Options{})
	}, "empty")
}

func TestPoissonOnPeriodicMeshes(t *testing.T) {
	exact := func(p fem.Vec) float64 { return math.Sin(2 * math.Pi * (p.X + p.Y)) }
	for _, path := range []string{"testdata/periodic-quad.msh", "testdata/periodic-hex.msh"} {
		m := must(fem.ReadMesh(path))
		near(t, "dofs", float64(fem.NewH1[float64](m, 3).Dofs()), float64(m.Elements())*math.Pow(3, float64(m.Dim())),
			0)
		problem := fem.Poisson{Source: func(p fem.Vec) float64 { return 8 * math.Pi * math.Pi * exact(p) }}
		near(t, path, must(fem.NewH1[float64](m.Refine(), 6-m.Dim()).SolvePoisson(problem,
			solve.Options{})).L2Error(exact), 0, 0.03)
	}
}

func TestValueInsideTheMesh(t *testing.T) {
	m := channel(t, "interior-line").Refine()
	conditions := map[int]fem.Condition{m.Boundary("wall"): fem.Neumann(0), m.Boundary("gate"): fem.Dirichlet(1)}
	u := must(fem.NewH1[float64](m, 1).SolvePoisson(fem.Poisson{Conditions: conditions}, solve.Options{}))
	near(t, "error", u.L2Error(func(p fem.Vec) float64 { return min(p.X, 2-p.X) }), 0, 1e-8)
	near(t, "flux", u.Grad().Flux(m.Boundary("outlet")), -1, 1e-8)
}

// In a thin strip with insulated faces, multigrid is slow and rounding keeps the residual above the tolerance.
func TestPoissonOnStretchedElements(t *testing.T) {
	exact, insulated := func(p fem.Vec) float64 { return p.X * (1 - p.X) / 2 }, fem.Neumann(0)
	for _, box := range []func(...int) *fem.Mesh{fem.Box, fem.SimplexBox} {
		m := must(box(30, 30).Warp(1, fem.Diag(1, 1e-3, 1).Apply))
		u := must(fem.NewH1[float64](m, 2).SolvePoisson(fem.Poisson{Source: func(fem.Vec) float64 { return 1 },
			Conditions: map[int]fem.Condition{1: insulated, 3: insulated}}, solve.Options{}))
		near(t, "the error", u.L2Error(exact)/u.L2Error(nil), 0, 1e-5)
	}
}
