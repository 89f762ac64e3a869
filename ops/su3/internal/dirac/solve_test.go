package dirac_test

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/internal/devtest/long"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/solve"
	"github.com/gopherlab/gopherlab/ops/su3"
	"github.com/gopherlab/gopherlab/ops/table"
)

func TestPionsOfASparseLU(t *testing.T) {
	reference := must(table.ReadCSV(devtest.RefData(t, "gauge", "pion.csv")))
	kappas, csws, pions := reference.Floats("kappa"), reference.Floats("csw"), reference.Floats("pion")
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		u := must(su3.ReadFile[complex128](devtest.RefData(t, "gauge", "lat.sample.l4448")))
		for row := 0; row < len(pions); row += 8 {
			w, want := su3.NewWilson(u, kappas[row], csws[row]), pions[row:row+8]
			for _, w.Mixed = range []bool{false, true} {
				sameEach(t, fmt.Sprint(w, w.Mixed), must(w.PointPropagator(solve.Options{})).Pion(), want, 1e-7)
			}
			if csws[row] != 0 && !long.Wanted() {
				continue // which saves compiling the clover term's kernels once more
			}
			single := su3.NewWilson(su3.Convert[complex64](u), kappas[row], csws[row])
			sameEach(t, single.String(), must(single.PointPropagator(solve.Options{})).Pion(), want, 1e-4)
		}
	})
}

// The pion of this field is lightest near κ = 0.16, where solves are slow. Further on some would still converge.
func TestWhereSolvesAreRefused(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		u := must(su3.ReadFile[complex128](devtest.RefData(t, "gauge", "lat.sample.l4448")))
		for kappa, want := range map[float64]error{0.163: nil, 0.18: solve.ErrIndefinite, 1: solve.ErrIndefinite} {
			w := su3.NewWilson(u, kappa, 0)
			res, err := w.Solve(noise(1, u.Sites()), w.Zeros(), solve.Options{Tol: 1e-13})
			if !errors.Is(err, want) || res.Iterations < 200 {
				t.Errorf("%v: %v; %v", w, res, err)
			}
		}
		odd := su3.NewWilson(warm(1, 3, 4, 4, 5), 0.25, 0)
		if _, err := odd.PointPropagator(solve.Options{}); !errors.Is(err, solve.ErrIndefinite) {
			t.Errorf("%v: %v", odd, err)
		}
	})
}

func TestTheResidualIsTheTrueOne(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		for _, c := range []struct {
			dims       []int
			csw, scale float64
			precond    string
		}{
			{[]int{4, 4, 2, 4}, 0, 1e-200, "even–odd"},
			{[]int{4, 4, 2, 4}, 1.5, 1e200, "even–odd"},
			{[]int{3, 4, 2, 5}, 1.5, 1, "none"},
		} {
			u := warm(1, c.dims...)
			w, b := su3.NewWilson(u, 0.125, c.csw), ops.ScaleReal(nil, c.scale, noise(2, u.Sites()))
			for _, w.Mixed = range []bool{false, true} {
				x := w.Zeros()
				res := must(w.Solve(b, x, solve.Options{Tol: 1e-13}))
				residual := ops.Norm2(ops.Sub(nil, b, byDefinition(u, 0.125, c.csw, x))) / ops.Norm2(b)
				if !(residual < 1.01e-13) || math.Abs(res.Residual-residual) > 1e-15 || res.Precond != c.precond ||
					len(res.History) != res.Iterations+1 || strings.Contains(res.Method, "mixed") != w.Mixed || res.Notes != nil {
					t.Errorf("%v: %v, with the true residual %g", w, res, residual)
				}
				if again := must(w.Solve(b, x, solve.Options{})); again.Iterations != 0 {
					t.Errorf("from the answer: %v", again)
				}
			}
		}
	})
}

func TestItIsAnOperatorOfPackageSolve(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		u := warm(3, 4, 2, 2, 4)
		w, b := su3.NewWilson(u, 0.12, 1), noise(1, u.Sites())
		want, got, between, adjoint := w.Zeros(), w.Zeros(), w.Zeros(), w.Adjoint()
		must(w.Solve(b, want, solve.Options{}))
		normal := solve.Func(b.Len(), func(y, x *vector) {
			w.Apply(between, x)
			adjoint.Apply(y, between)
		})
		must(solve.CG(normal, product(adjoint.Apply, b), got, solve.Options{Tol: 1e-11}))
		same(t, "CG on the normal equations", got, want, 1e-8)
	})
}

func TestFailuresAreHonest(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		u := warm(4, 4, 4, 4, 4)
		for _, c := range []struct {
			kappa, csw float64
			opt        solve.Options
			cause      error
			advice     string
		}{
			{0.2, 0, solve.Options{}, solve.ErrIndefinite, "is past the critical"},
			{0.12, 30, solve.Options{MaxIter: 50}, solve.ErrMaxIter, "critical"},
			{0.12, 0, solve.Options{MaxIter: 3}, solve.ErrMaxIter, "after 3 iterations"},
			{0.12, 0, solve.Options{Tol: 1e-30}, solve.ErrStalled, "rounding in complex128"},
			{0.12, 0, solve.Options{Tol: -1}, nil, "Tol is -1"},
			{0.12, 0, solve.Options{Precond: solve.Jacobi}, nil, "package solve"},
		} {
			w := su3.NewWilson(u, c.kappa, c.csw)
			w.Mixed = true
			s, err := w.PointPropagator(c.opt)
			if err == nil || c.cause != nil && !errors.Is(err, c.cause) || !strings.Contains(err.Error(), c.advice) ||
				len(s.Results) != 1 || s.Results[0].Converged {
				t.Errorf("%v with %+v: %v", w, c.opt, err)
			}
		}
		w := su3.NewWilson(u, 0.12, 0)
		b, x := w.Zeros(), noise(1, u.Sites())
		if must(w.Solve(b, x, solve.Options{})); ops.Norm2(x) != 0 {
			t.Error("b = 0 does not give x = 0")
		}
		b.Set(7, complex(math.NaN(), 0))
		if _, err := w.Solve(b, x, solve.Options{}); !errors.Is(err, solve.ErrNotFinite) || ops.Norm2(x) != 0 {
			t.Errorf("NaN in b: %v", err)
		}
	})
}
