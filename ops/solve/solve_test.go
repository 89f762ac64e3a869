package solve_test

import (
	"cmp"
	"fmt"
	"math"
	"math/cmplx"
	"runtime"
	"slices"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/internal/observe"
	"github.com/gopherlab/gopherlab/internal/property"
	"github.com/gopherlab/gopherlab/internal/scalar"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/solve"
)

func everyPair[T ops.Scalar](t *testing.T) {
	t.Parallel() // within one device; on a GPU the time goes into compiling
	twist, shift := 0.0, devtest.Sized(0.1, 4)
	if scalar.IsComplex[T]() {
		twist = 0.3
	}
	for name, method := range methods[T]() {
		for _, kind := range kinds {
			p := grid(50, shift, twist, 0)
			if name != "CG" && name != "MINRES" && kind != solve.DIC && kind != solve.IC {
				p = grid(50, shift, twist, 0.7)
			}
			want := answer[T](p.n)
			res, got := solves(t, method, p, p.times(want), quickly(kind))
			if d := distance(got, want); d > 100*res.Tol {
				t.Errorf("%v: x is off by %g", res, d)
			}
		}
	}
}

func TestEveryMethodPreconditionerAndType(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		t.Run("types", func(t *testing.T) {
			t.Run("float32", everyPair[float32])
			t.Run("float64", everyPair[float64])
			t.Run("complex64", everyPair[complex64])
			t.Run("complex128", everyPair[complex128])
		})
	})
}

func TestIrregularMatrices(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		for _, p := range []*problem{hubs(700), hubs(devtest.Sized(70000, 5000))} {
			for _, method := range methods[float64]() {
				solves(t, method, p, answer[float64](p.n), quickly(solve.Jacobi))
			}
		}
	})
}

// In exact arithmetic a Krylov method needs one iteration for each distinct eigenvalue.
func TestIterationsCountEigenvalues(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		property.Check(t, func(rt *rapid.T) {
			distinct, n := rapid.IntRange(1, devtest.Sized(6, 2)).Draw(rt, "distinct"), rapid.IntRange(6, 3000).Draw(rt, "n")
			p := &problem{n: n}
			for i := range n {
				p.add(i, i, complex(float64(1+i%distinct), 0))
			}
			for _, method := range methods[float64]() {
				if res, _ := solves(t, method, p, answer[float64](n), solve.Options{Tol: 1e-11}); res.Iterations > distinct {
					rt.Errorf("%v for %d eigenvalues", res, distinct)
				}
			}
		})
	})
}

func TestNormsFollowTheirFormulas(t *testing.T) {
	p := grid(9, 0.3, 0.2, 0.5)
	guess := answer[complex128](p.n)
	b, mean := slices.Clone(guess), complex128(0)
	slices.Reverse(b)
	for _, v := range guess {
		mean += v / complex(float64(p.n), 0)
	}
	ref := p.times(slices.Repeat([]complex128{mean}, p.n))
	between := func(u, v []complex128, power float64) (sum float64) {
		for i := range u {
			sum += math.Pow(cmplx.Abs(u[i]-v[i]), power)
		}
		return math.Pow(sum, 1/power)
	}
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		for norm, power := range map[solve.Norm]float64{solve.Relative: 2, solve.Foam: 1, solve.Cufflink: 2} {
			factor := between(p.times(guess), ref, power) + between(b, ref, power) + 1e-20
			if norm == solve.Relative {
				factor = between(b, make([]complex128, p.n), 2)
			}
			for _, method := range []solver[complex128]{solve.BiCGStab[complex128], solve.GMRES[complex128]} {
				x := vectorOf[complex128](guess)
				res, _ := method(matrixOf[complex128](p), vectorOf[complex128](b), x, solve.Options{Norm: norm, MaxIter: 7, Restart: 5})
				last := between(b, p.times(hostOf(x)), power) / factor
				got := []float64{res.NormFactor, res.History[0], res.History[7], res.Residual}
				want := []float64{factor, between(b, p.times(guess), power) / factor, last, last}
				if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-11*b }) {
					t.Errorf("%v: got %v, want %v", res, got, want)
				}
			}
		}
	})
}

func TestDefaults(t *testing.T) {
	devtest.OnCPU(t)
	p := grid(12, 1e-3, 0, 0)
	b := answer[float32](p.n)
	run := func(opt solve.Options) *solve.Result {
		res, _ := solve.GMRES(matrixOf[float64](p), vectorOf[float64](b), ops.Zeros[float64](p.n), opt)
		return res
	}
	single, _ := solve.CG(matrixOf[float32](p), vectorOf[float32](b), ops.Zeros[float32](p.n), solve.Options{})
	got := fmt.Sprint(run(solve.Options{}).Tol, single.Tol, run(solve.Options{Norm: solve.Foam}).Tol, run(solve.Options{RelTol: 1e-12}).Tol,
		run(solve.Options{Restart: 1}).Iterations, run(solve.Options{Restart: 1, Norm: solve.Foam}).Iterations)
	if want := "1e-08 0.0001 1e-06 1e-12 1440 1000"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if !slices.Equal(run(solve.Options{}).History, run(solve.Options{Restart: 30}).History) {
		t.Error("the default Restart is not 30")
	}
}

// withDiagonal is an operator of the user's that offers Jacobi what it needs.
type withDiagonal struct {
	solve.Operator[float64]
	diagonal *ops.Vector[float64]
}

func (w withDiagonal) Diagonal() *ops.Vector[float64] { return w.diagonal }

// With two huge eigenvalues, modified Gram–Schmidt needs 9 iterations. The classical
// one, even within groups of four alone, loses its orthogonality and needs 14.
func TestGMRESKeepsItsBasisOrthogonal(t *testing.T) {
	p, b := &problem{n: 40}, make([]complex128, 40)
	for i := range p.n {
		eigenvalue := cmp.Or(map[int]float64{0: 1e5, 1: 1e10}[i], 1+float64(i)/40)
		p.add(i, i, complex(eigenvalue, 0))
		b[i] = complex(eigenvalue*(2+math.Sin(float64(i))), 0)
	}
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		if res, _ := attempt(solve.GMRES[float64], p, b, solve.Options{Tol: 1e-14}); !res.Converged || res.Iterations > 11 {
			t.Error(res)
		}
	})
}

func TestUsersOperatorsAndPreconditioners(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		p := grid(20, devtest.Sized(0.1, 4), 0, 0)
		a, b := matrixOf[float64](p), answer[float64](p.n)
		free := withDiagonal{solve.Func(p.n, a.Apply), a.Diagonal()}
		jacobi := must(solve.Build(solve.Jacobi, a))
		for _, method := range methods[float64]() {
			want, _ := solves(t, method, p, b, quickly(solve.Jacobi))
			for _, precond := range []solve.Preconditioner{solve.Jacobi, jacobi, solve.Custom(jacobi.Apply)} {
				got := must(method(free, vectorOf[float64](b), ops.Zeros[float64](p.n), quickly(precond)))
				if k := min(10, want.Iterations); math.Abs(got.History[k]-want.History[k]) > 1e-10*want.History[k] {
					t.Errorf("%v, but with the matrix %v", got, want)
				}
			}
		}
	})
}

func TestOnePreconditionerServesConcurrentSolves(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		p := grid(60, devtest.Sized(0.1, 4), 0, 0)
		b := vectorOf[float64](answer[float64](p.n))
		for _, kind := range kinds {
			a := matrixOf[float64](p)
			opt := quickly(must(solve.Build(kind, a)))
			histories := make([][]float64, 4)
			var wg sync.WaitGroup
			for k := range histories {
				wg.Go(func() { histories[k] = must(solve.CG(a, b, ops.Zeros[float64](p.n), opt)).History })
			}
			wg.Wait()
			for _, h := range histories {
				if !slices.Equal(h, histories[0]) {
					t.Errorf("%v: histories differ", kind)
				}
			}
		}
	})
}

func TestSameBitsOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		p := grid(devtest.Sized(400, 50), 1, 0, 0)
		var answers [2][]complex128
		for k, cores := range []int{1, 5} {
			runtime.GOMAXPROCS(cores)
			_, answers[k] = solves(t, solve.CG[float64], p, answer[float64](p.n), quickly(solve.Jacobi))
		}
		if !slices.Equal(answers[0], answers[1]) {
			t.Error("the answers differ")
		}
	})
}

// interrupter stops a solve at its first report.
type interrupter struct {
	observe.Observer
	seen []observe.Progress
}

func (i *interrupter) Progress(p observe.Progress) { i.seen = append(i.seen, p) }
func (i *interrupter) Poll()                       { panic("interrupted") }

func TestLongSolveReportsAndCanBeInterrupted(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		p := grid(devtest.Sized(100, 10), 0.1, 0, 0)
		a, b := matrixOf[float64](p), vectorOf[float64](answer[float64](p.n))
		for _, method := range methods[float64]() {
			x, watcher := ops.Zeros[float64](p.n), &interrupter{}
			observe.Set(watcher)
			devtest.Panics(t, func() { _, _ = method(a, b, x, solve.Options{MinIter: 1e9}) }, "interrupted")
			observe.Set(nil)
			if len(watcher.seen) != 2 || !watcher.seen[1].Ended || len(watcher.seen[0].History) != watcher.seen[0].Steps+1 {
				t.Errorf("%d reports", len(watcher.seen))
			}
			must(method(a, b, x, solve.Options{}))
		}
	})
}
