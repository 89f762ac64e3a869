package plots_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/solve"
	"github.com/gopherlab/gopherlab/ops/sparse"
	"github.com/gopherlab/gopherlab/plots"
)

// solved runs CG on a small Poisson problem with a uniform source.
func solved(source float64, opt solve.Options) *solve.Result {
	const n = 40
	b := ops.FromSlice(slices.Repeat([]float64{source}, n*n))
	res, err := solve.CG(sparse.Poisson2D[float64](n), b, ops.Zeros[float64](n*n), opt)
	if err != nil && !errors.Is(err, solve.ErrMaxIter) {
		panic(err)
	}
	return res
}

func TestConvergenceNamesItsCurves(t *testing.T) {
	stopped := solved(1, solve.Options{Precond: solve.Jacobi, MaxIter: 5, Tol: 2.5e-7})
	wantText(t, plots.Convergence(stopped), "|CG + Jacobi, iteration limit reached|tolerance 2.5×10|−7|")
	wantText(t, plots.Convergence(stopped).Label("mine"), "|mine, iteration limit reached|")
	wantText(t, plots.Convergence(stopped, solved(1, solve.Options{Norm: solve.Foam})), "|CG (Foam), ")
	wantText(t, plots.Convergence(solved(0, solve.Options{})), "|CG, 0 iterations|")
	wantText(t, plots.Convergence(), "no data")
	wantText(t, plots.Convergence(&solve.Result{}), "no data")
}
