package solve_test

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/solve"
	"github.com/gopherlab/gopherlab/ops/sparse"
)

// A foamLog is what OpenFOAM's own solvers reported on a system.
type foamLog struct {
	NormFactor, InitialResidual float64
	Runs                        []foamRun
}

type foamRun struct {
	Name, Solver, Preconditioner  string
	Tolerance, RelTol             float64
	MinIter, MaxIter, NIterations int
	FinalResidual, XNorm2         float64
	Converged                     bool
	History                       []float64
}

func TestMatchesOpenFOAM(t *testing.T) {
	for _, name := range []string{"box_heat", "box_transport", "step_velocity", "step_pressure"}[:devtest.Sized(4, 2)] {
		dir := devtest.RefData(t, "foam", name)
		var log foamLog
		if err := json.Unmarshal(must(os.ReadFile(filepath.Join(dir, "expected.json"))), &log); err != nil || len(log.Runs) == 0 {
			t.Fatal("no runs: ", err)
		}
		devtest.Each(t, func(t *testing.T, _ ops.Device) {
			a, b := must(sparse.ReadMatrix[float64](filepath.Join(dir, "A.mtx"))), must(sparse.ReadVector[float64](filepath.Join(dir, "b.mtx")))
			for _, run := range log.Runs {
				if testing.Short() && run.NIterations > 5 {
					continue
				}
				t.Run(fmt.Sprint(name, "/", run.Solver, "+", run.Preconditioner, "/", run.Name), func(t *testing.T) {
					x := must(sparse.ReadVector[float64](filepath.Join(dir, "x0.mtx")))
					res, _ := methods[float64]()[map[string]string{"PCG": "CG", "PBiCGStab": "BiCGStab"}[run.Solver]](a, b, x, solve.Options{
						Precond: map[string]solve.Kind{"diagonal": solve.Jacobi, "DIC": solve.DIC, "DILU": solve.DILU}[run.Preconditioner],
						Norm:    solve.Foam, Tol: run.Tolerance, RelTol: run.RelTol, MinIter: run.MinIter,
						MaxIter: max(run.MaxIter, 1), // OpenFOAM does one iteration at a limit of 0
					})
					near(t, "norm factor", res.NormFactor, log.NormFactor, 1e-13)
					near(t, "initial residual", res.History[0], log.InitialResidual, 1e-13)
					near(t, "norm of x", ops.Norm2(x), run.XNorm2, max(1e-9, 100*run.FinalResidual))
					run.compare(t, res, name == "step_pressure")
				})
			}
		})
	}
}

// compare holds early history tightly, and late counts loosely on a system
// whose rounding errors grow. There, BiCGStab with Jacobi in NumPy takes from 219
// to 283 iterations to 1e-6 over 40 orders of the unknowns; OpenFOAM took 216.
func (run foamRun) compare(t *testing.T, res *solve.Result, sensitive bool) {
	slack := 0.0
	if sensitive && run.NIterations > 10 {
		slack = map[string]float64{"PCG": 1, "PBiCGStab": 0.33 * float64(run.NIterations)}[run.Solver]
	}
	if res.Converged != run.Converged || math.Abs(float64(res.Iterations-run.NIterations)) > slack {
		t.Fatalf("%v; OpenFOAM took %d iterations, converged %v", res, run.NIterations, run.Converged)
	}
	whole := slack == 0 || run.Solver == "PCG" && run.Preconditioner == "diagonal"
	if whole {
		near(t, "final residual", res.History[res.Iterations], run.FinalResidual, 1e-6)
	}
	for k, want := range run.History {
		if k <= 10 {
			near(t, fmt.Sprint("residual ", k), res.History[k], want, 3e-9)
		} else if whole {
			near(t, fmt.Sprint("residual ", k), res.History[k], want, 1e-6)
		}
	}
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance*math.Abs(want)) {
		t.Errorf("%s is %.17g, want %.17g (off by %.1e)", what, got, want, math.Abs(got/want-1))
	}
}
