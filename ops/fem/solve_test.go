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

// againstTable runs a problem for each row of one of MFEM's tables, and compares the count in the
// fifth column and the two errors, these to six digits. A GPU, which compiles each order, takes order 1 in 2D.
func againstTable(t *testing.T, file string, run func(V *fem.RT[float64]) (count int, first, second float64)) {
	devtest.Each(t, func(t *testing.T, dev ops.Device) {
		rows := must(csv.NewReader(strings.NewReader(string(must(os.ReadFile(file))))).ReadAll())
		for _, row := range rows[1:] {
			cell := func(i int) float64 { return must(strconv.ParseFloat(row[i], 64)) }
			if (dev.IsGPU() || testing.Short()) && (cell(0) != 2 || cell(1) != 1) || testing.Short() && cell(2) > 4 {
				continue
			}
			V := fem.NewRT[float64](box(int(cell(0)), int(cell(2))), int(cell(1)))
			count, first, second := run(V)
			for i, got := range []float64{float64(V.Dofs()), float64(count), float64(V.Points()), first, second} {
				near(t, fmt.Sprint(row[:3], " ", rows[0][3+i], " over MFEM's"), got/cell(3+i), 1, 1e-6)
			}
		}
	})
}

func TestGradDivTable(t *testing.T) {
	exact := func(p fem.Vec) fem.Vec {
		sx, cx := math.Sincos(math.Pi * p.X)
		sy, cy := math.Sincos(math.Pi * p.Y)
		return fem.Vec{X: cx * sy, Y: cy * sx}
	}
	div := func(p fem.Vec) float64 { return -2 * math.Pi * math.Sin(math.Pi*p.X) * math.Sin(math.Pi*p.Y) }
	againstTable(t, "testdata/graddiv_convergence.csv", func(V *fem.RT[float64]) (int, float64, float64) {
		x := V.Project(exact)
		A, b := V.GradDiv(nil, nil).Fix(V.Load(func(p fem.Vec) fem.Vec { return exact(p).Scale(1 + 2*math.Pi*math.Pi) }), x)
		must(solve.CG(A, b, x, solve.Options{Precond: solve.Jacobi, Tol: 1e-12}))
		u := V.Field(x)
		return len(V.BoundaryDofs()), u.L2Error(exact), u.Div().L2Error(div)
	})
}

func TestDarcyTable(t *testing.T) {
	againstTable(t, "testdata/darcy_convergence.csv", func(V *fem.RT[float64]) (int, float64, float64) {
		dim := V.Mesh().Dim()
		exact := func(p fem.Vec) (float64, fem.Vec) {
			sx, cx := math.Sincos(math.Pi * p.X)
			sy, cy := math.Sincos(math.Pi * p.Y)
			sz, cz := math.Sincos(math.Pi * (p.Z + float64(3-dim)/2))
			return sx * sy * sz, fem.Vec{X: cx * sy * sz, Y: sx * cy * sz, Z: sx * sy * cz}.Scale(-math.Pi)
		}
		pressure := func(x fem.Vec) float64 { p, _ := exact(x); return p }
		velocity := func(x fem.Vec) fem.Vec { _, u := exact(x); return u }
		source := func(x fem.Vec) float64 { return float64(dim) * math.Pi * math.Pi * pressure(x) }
		flow := must(V.SolveDarcy(fem.Darcy{Source: source}, solve.Options{}))
		return V.L2().Dofs(), flow.Velocity.L2Error(velocity), flow.Pressure.L2Error(pressure)
	})
}

// Two layers in series, in SI units: the flux is the pressure drop over the sum of the resistances.
func layers[T ops.Real](t *testing.T, permeable, tol float64) {
	m := must(fem.Box(8, 4).Warp(1, func(p fem.Vec) fem.Vec { return p.Scale(100) }))
	flow := must(fem.NewRT[T](m, 1).SolveDarcy(fem.Darcy{
		Permeability: func(p fem.Vec) float64 { return map[bool]float64{true: permeable, false: 1e-12}[p.X < 50] },
		Pressure:     func(p fem.Vec) float64 { return 1e12 - 1e5*p.X/100 },
		Walls:        []int{1, 3},
	}, solve.Options{}))
	want := 100 * 1e5 / (50/permeable + 50/1e-12)
	near(t, "outflow", flow.Velocity.Flux(2)/want, 1, tol)
	near(t, "inflow", flow.Velocity.Flux(4)/want, -1, tol)
	near(t, "through the walls", flow.Velocity.Flux(1, 3)/want, 0, 0)
}

func TestDarcyLayers(t *testing.T) {
	devtest.On(devtest.Sized(ops.Default(), ops.CPU()), func() { layers[float64](t, 1e-4, 1e-5) })
	devtest.On(ops.CPU(), func() { layers[float32](t, 1e-9, 2e-3) })
}

func TestDarcyOnCurvedMesh(t *testing.T) {
	devtest.On(ops.CPU(), func() {
		pressure := func(p fem.Vec) float64 { return math.Sin(p.X) * math.Exp(p.Y) }
		velocity := func(p fem.Vec) fem.Vec { return fem.Vec{X: math.Cos(p.X), Y: math.Sin(p.X)}.Scale(-math.Exp(p.Y)) }
		for _, walls := range [][]int{nil, {2, 3}, {1, 2, 3, 4}} {
			m, last := must(fem.Box(8, 8).Warp(2, bend)), [2]float64{}
			for level := range 3 {
				flow := must(fem.NewRT[float64](m, 1).SolveDarcy(fem.Darcy{Pressure: pressure, Walls: walls, Velocity: velocity}, solve.Options{}))
				mean := 0.0
				if len(walls) == 4 {
					mean = m.Integral(pressure, 5) / m.Volume()
				}
				now := [2]float64{flow.Velocity.L2Error(velocity), flow.Pressure.L2Error(func(p fem.Vec) float64 { return pressure(p) - mean })}
				for k := 0; k < 2 && level > 0; k++ {
					near(t, fmt.Sprint("order with walls ", walls), math.Log2(last[k]/now[k]), 2, 0.03)
				}
				if flow.Result.Iterations > 45 {
					t.Errorf("%d elements: %v", m.Elements(), flow)
				}
				m, last = m.Refine(), now
			}
		}
	})
}

func TestDarcyOnPeriodicMeshes(t *testing.T) {
	devtest.On(ops.CPU(), func() {
		wave := func(p fem.Vec) float64 { return math.Sin(2 * math.Pi * (p.X + p.Y)) }
		for _, path := range []string{"testdata/periodic-quad.msh", "testdata/periodic-hex.msh"} {
			V := fem.NewRT[float64](must(fem.ReadMesh(path)), 6)
			flow := must(V.SolveDarcy(fem.Darcy{Source: func(p fem.Vec) float64 { return 8 * math.Pi * math.Pi * wave(p) }}, solve.Options{}))
			near(t, path, flow.Pressure.L2Error(wave), 0, 0.01)
		}
	})
}

// A uniform flow lies in the space of order 0 on a sheared box, and its pressure is right at the centres.
func TestDarcyBetweenWalls(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		for _, sizes := range devtest.Sized([][]int{{1, 1}, {5, 3}, {3, 2, 4}, {190, 170}}, [][]int{{2, 2}}) {
			m := must(fem.Box(sizes...).Warp(1, func(p fem.Vec) fem.Vec { return p.Add(fem.Vec{X: 0.2 * p.Y}) }))
			velocity := func(fem.Vec) fem.Vec { return fem.Vec{X: 2, Y: -4} }
			flow := must(fem.NewRT[float64](m, 0).SolveDarcy(fem.Darcy{
				Permeability: func(fem.Vec) float64 { return 2 }, Walls: m.Boundaries(), Velocity: velocity,
			}, solve.Options{}))
			near(t, fmt.Sprint(sizes, ": error"), flow.Velocity.L2Error(velocity), 0, 1e-6)
			_, centres, pressures := flow.Pressure.Sample(1)
			near(t, fmt.Sprint(sizes, ": pressure"), pressures[0], 0.6-centres[0]+2*(centres[1]-0.5), 1e-6)
		}
	})
}

func TestDarcyConservesInSinglePrecision(t *testing.T) {
	devtest.On(ops.CPU(), func() {
		problem := fem.Darcy{Pressures: map[int]float64{4: 1}, Walls: []int{1, 3}}
		flow := must(fem.NewRT[float32](box(2, devtest.Sized(60, 6)), 2).SolveDarcy(problem, solve.Options{}))
		near(t, "inflow", flow.Velocity.Flux(4), -1, 3e-4)
		near(t, "outflow", flow.Velocity.Flux(2), 1, 3e-4)
	})
}

// The solver's own error must stay below that of a fine mesh, or a convergence table would turn around.
func TestDarcyDefaultToleranceFollowsTheMesh(t *testing.T) {
	devtest.On(ops.CPU(), func() {
		problem := fem.Darcy{Pressure: func(p fem.Vec) float64 { return p.X * p.Y }}
		flow := must(fem.NewRT[float64](box(2, devtest.Sized(40, 4)), 3).SolveDarcy(problem, solve.Options{}))
		near(t, "error", flow.Velocity.L2Error(func(p fem.Vec) fem.Vec { return fem.Vec{X: -p.Y, Y: -p.X} }), 0, 2e-8)
	})
}

func TestDarcyRefusals(t *testing.T) {
	V, one := fem.NewRT[float64](fem.Box(4, 4), 1), func(fem.Vec) float64 { return 1 }
	for want, d := range map[string]fem.Darcy{
		"permeability is -": {Permeability: func(p fem.Vec) float64 { return p.X - 0.5 }},
		"sum to 1":          {Source: one, Walls: []int{1, 2, 3, 4}},
		"NaN":               {Source: func(fem.Vec) float64 { return math.NaN() }},
	} {
		if _, err := V.SolveDarcy(d, solve.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want %q", err, want)
		}
	}
	flow, err := V.SolveDarcy(fem.Darcy{Source: one}, solve.Options{MaxIter: 2, Precond: solve.Jacobi})
	if !errors.Is(err, solve.ErrMaxIter) || flow.Result.Iterations != 2 {
		t.Errorf("%v, %v", flow, err)
	}
}

// On these elements the source's integrals are nothing but rounding, as is their sum.
func TestClosedSourceThatCancelsInEachElement(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		for _, n := range []int{1, 2, 5} {
			source := func(p fem.Vec) float64 { return math.Cos(math.Pi * float64(n) * p.X) }
			flow, err := fem.NewRT[float64](fem.Box(n, n), 0).SolveDarcy(fem.Darcy{Source: source, Walls: []int{1, 2, 3, 4}}, solve.Options{})
			if err != nil {
				t.Fatalf("%d² elements: %v", n, err)
			}
			if size := flow.Pressure.L2Error(func(fem.Vec) float64 { return 0 }); !(size < 1e-14) {
				t.Errorf("%d² elements: the pressure has the norm %g", n, size)
			}
		}
	})
}
