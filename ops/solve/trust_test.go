package solve_test

import (
	"math"
	"math/cmplx"
	"slices"
	"strings"
	"testing"

	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/solve"
	"github.com/gopherlab/gopherlab/ops/sparse"
)

// eachMethod runs test on every device with every method.
func eachMethod(t *testing.T, test func(t *testing.T, method solver[float64])) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		for name, method := range methods[float64]() {
			t.Run(name, func(t *testing.T) { test(t, method) })
		}
	})
}

// attempt solves from zero.
func attempt[T ops.Scalar](method solver[T], p *problem, b []complex128, opt solve.Options) (*solve.Result, error) {
	return method(matrixOf[T](p), vectorOf[T](b), ops.Zeros[T](p.n), opt)
}

func TestNothingToSolve(t *testing.T) {
	eachMethod(t, func(t *testing.T, method solver[float64]) {
		p := dense([]float64{2, -1}, []float64{-1, 2})
		for _, c := range []struct {
			b, guess, want []float64
			opt            solve.Options
		}{
			{[]float64{0, 0}, []float64{3, 4}, []float64{0, 0}, solve.Options{}},
			{[]float64{0, 0}, []float64{0, 0}, []float64{0, 0}, solve.Options{Norm: solve.Foam}},
			{[]float64{2, 5}, []float64{3, 4}, []float64{3, 4}, solve.Options{}},
			{[]float64{2, 5}, []float64{3, 4}, []float64{3, 4}, solve.Options{Norm: solve.Cufflink, MinIter: 3}},
		} {
			x := ops.FromSlice(c.guess)
			res, err := method(matrixOf[float64](p), ops.FromSlice(c.b), x, c.opt)
			if err != nil || !slices.Equal(res.History, []float64{0}) || !slices.Equal(x.Host(), c.want) {
				t.Errorf("%+v: %v, x = %v, %v", c, res, x.Host(), err)
			}
		}
		must(attempt(method, &problem{}, nil, solve.Options{Precond: solve.Jacobi}))
		solves(t, method, p, []complex128{1, 1}, solve.Options{MinIter: 5}) // exact after one iteration
	})
}

func TestAnyScale(t *testing.T) {
	p := grid(devtest.Sized(15, 2), 0.1, 0, 0)
	want := answer[float32](p.n)
	eachMethod(t, func(t *testing.T, method solver[float64]) {
		for _, scale := range []float64{1e-290, 1e-150, 1e150, 1e290} {
			if _, got := solves(t, method, p, scaled(p.times(want), scale), solve.Options{}); distance(got, scaled(want, scale)) > 1e-6 {
				t.Errorf("b scaled by %g gives the wrong x", scale)
			}
		}
		solves(t, method, p.scaled(1e-140), want, solve.Options{})
		solves(t, method, p.scaled(1e140), want, solve.Options{Precond: solve.Jacobi})
	})
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		for _, method := range methods[float32]() {
			solves(t, method, p, scaled(want, 1e-30), solve.Options{})
			solves(t, method, p, scaled(want, 1e30), solve.Options{})
		}
	})
}

func TestToleranceBeyondThePrecisionStalls(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		p := grid(devtest.Sized(30, 8), devtest.Sized(0.01, 1000), 0, 0)
		for _, method := range methods[float32]() {
			for _, opt := range []solve.Options{{Tol: 1e-10}, {Tol: 1e-10, Norm: solve.Foam, MaxIter: 9000}, {Tol: 1e-300, Precond: solve.Jacobi}} {
				res, err := attempt(method, p, answer[float32](p.n), opt)
				if fails(t, solve.ErrStalled, "float32")(res, err); !(res.Residual > 1e-9 && res.Residual < 1e-4) {
					t.Errorf("%v", res)
				}
			}
		}
	})
}

// In float32, 3·x rounds to 1 for the x nearest to a third.
func TestRoundingCannotHideAResidual(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		for _, method := range methods[float32]() {
			res, err := attempt(method, dense([]float64{3}), []complex128{1}, solve.Options{Tol: 1e-10})
			if fails(t, solve.ErrStalled)(res, err); res.Residual != 3*float64(float32(1.0/3))-1 {
				t.Errorf("%v", res)
			}
		}
	})
}

func TestBadNumbersAreNamed(t *testing.T) {
	eachMethod(t, func(t *testing.T, method solver[float64]) {
		p := grid(5, 1, 0, 0)
		good, bad := answer[float64](p.n), answer[float64](p.n)
		bad[7] = cmplx.Inf()
		fails(t, solve.ErrNotFinite, "in b", "entry 7")(attempt(method, p, bad, solve.Options{}))
		fails(t, solve.ErrNotFinite, "guess", "entry 7")(method(matrixOf[float64](p), vectorOf[float64](good), vectorOf[float64](bad), solve.Options{}))

		calls, a := 0, matrixOf[float64](p)
		failing := solve.Func(p.n, func(y, x *ops.Vector[float64]) {
			if calls++; calls > 4 {
				x = vectorOf[float64](bad)
			}
			a.Apply(y, x)
		})
		x := ops.Zeros[float64](p.n)
		res, err := method(failing, vectorOf[float64](good), x, solve.Options{})
		if fails(t, solve.ErrNotFinite, "operator")(res, err); res.Iterations == 0 || math.IsNaN(distance(hostOf(x), good)) {
			t.Errorf("the partial result is lost: %v, x = %v", res, x.Host())
		}

		p.add(3, 4, cmplx.NaN())
		fails(t, solve.ErrNotFinite, "in A", "row 3, column 4")(attempt(method, p, good, solve.Options{}))
	})
}

func TestIterationLimitKeepsThePartialResult(t *testing.T) {
	eachMethod(t, func(t *testing.T, method solver[float64]) {
		p := grid(15, 0.1, 0, 0)
		b, x := answer[float64](p.n), ops.Zeros[float64](p.n)
		res, err := method(matrixOf[float64](p), vectorOf[float64](b), x, solve.Options{MaxIter: 12})
		fails(t, solve.ErrMaxIter, "12 iterations")(res, err)
		if residual := distance(p.times(hostOf(x)), b); res.Iterations != 12 || math.Abs(residual-res.History[12]) > 1e-12 {
			t.Errorf("%v, but x has the residual %g", res, residual)
		}
	})
}

func TestZeroOnTheDiagonalIsNamed(t *testing.T) {
	eachMethod(t, func(t *testing.T, method solver[float64]) {
		p := dense([]float64{2, 0, 0}, []float64{0, 2, 1}, []float64{0, 1, 0})
		for _, kind := range kinds[1:] {
			fails(t, solve.ErrZeroDiagonal, "row 2")(attempt(method, p, []complex128{1, 1, 1}, solve.Options{Precond: kind}))
		}
	})
}

func TestUnsuitableMatrices(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		cg, none := solve.CG[float64], solve.Options{}
		side := devtest.Sized(10, 4)
		windy, mixed, b := grid(side, 0.1, 0, 0.5), grid(side, -2, 0, 0), answer[float64](side*side)
		fails(t, solve.ErrNotSymmetric, "BiCGStab", "(0, 1)")(attempt(cg, windy, b, none))
		fails(t, solve.ErrNotSymmetric, "DILU")(attempt(solve.GMRES[float64], windy, b, solve.Options{Precond: solve.DIC}))
		fails(t, solve.ErrIndefinite, "indefinite matrix")(attempt(cg, mixed, b, none))
		solves(t, solve.GMRES[float64], mixed, b, solve.Options{Restart: 100})

		signs := ops.FromSlice(slices.Repeat([]float64{1, -1}, side*side/2))
		flip := solve.Custom(func(z, r *ops.Vector[float64]) { ops.Mul(z, signs, r) })
		fails(t, solve.ErrIndefinite, "indefinite preconditioner")(attempt(cg, grid(side, 0.1, 0, 0), b, solve.Options{Precond: flip}))

		rotation, first := dense([]float64{0, 1}, []float64{-1, 0}), []complex128{1, 0}
		fails(t, solve.ErrBreakdown)(attempt(solve.BiCGStab[float64], rotation, first, none))
		fails(t, solve.ErrStalled, "Restart")(attempt(solve.GMRES[float64], rotation, first, solve.Options{Restart: 1}))
		solves(t, solve.GMRES[float64], rotation, first, none)
		for _, method := range methods[float64]() {
			fails(t, solve.ErrBreakdown, "singular")(attempt(method, dense([]float64{0, 0}, []float64{0, 1}), first, none))
			if res, err := attempt(method, grid(side, 0, 0, 0), b, solve.Options{MaxIter: devtest.Sized(0, 12)}); err == nil {
				t.Errorf("%v, with b outside the range", res)
			}
		}
	})
}

func TestNegativeDefiniteAndSingular(t *testing.T) {
	eachMethod(t, func(t *testing.T, method solver[float64]) {
		chain := dense([]float64{1, -1, 0}, []float64{-1, 2, -1}, []float64{0, -1, 1})
		side := devtest.Sized(40, 3)
		for _, p := range []*problem{chain, grid(side, 0.1, 0, 0).scaled(-1e-6), grid(side, 0, 0, 0), grid(side, 0, 0, 0).scaled(-1)}[devtest.Sized(0, 2):] {
			for _, kind := range kinds {
				solves(t, method, p, p.times(answer[float64](p.n)), quickly(kind))
			}
		}
	})
}

func TestInvalidOptionsAreErrors(t *testing.T) {
	p := grid(3, 1, 0, 0)
	a, b := matrixOf[float64](p), vectorOf[float64](answer[float64](p.n))
	for want, opt := range map[string]solve.Options{
		"Tol is NaN": {Tol: math.NaN()}, "RelTol -1": {RelTol: -1}, "MaxIter -1": {MaxIter: -1}, "unknown norm": {Norm: 9},
		"no method Diagonal": {Precond: solve.Jacobi}, "*sparse.Matrix": {Precond: solve.DIC},
	} {
		if res, err := solve.CG(solve.Func(p.n, a.Apply), b, ops.Zeros[float64](p.n), opt); err == nil || res.Converged || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestMisusePanics(t *testing.T) {
	a, b := matrixOf[float64](grid(3, 1, 0, 0)), ops.Zeros[float64](9)
	run := func(x *ops.Vector[float64], precond solve.Preconditioner) func() {
		return func() { _, _ = solve.CG(a, b, x, solve.Options{Precond: precond}) }
	}
	x := ops.Zeros[float64](9)
	devtest.Panics(t, run(ops.Zeros[float64](8), nil), "solve.CG", "8", "9")
	devtest.Panics(t, run(b, nil), "share memory")
	devtest.Panics(t, run(x, must(solve.Build(solve.DIC, matrixOf[float64](grid(2, 1, 0, 0))))), "prebuilt DIC", "4", "9")
	devtest.Panics(t, run(x, must(solve.Build(solve.Jacobi, matrixOf[float32](grid(3, 1, 0, 0))))), "float32", "float64")
	a.Free()
	devtest.Panics(t, run(x, nil), "A has been freed")
}

func TestNilSaysWhatToPass(t *testing.T) {
	a, b := matrixOf[float32](grid(3, 1, 0, 0)), ops.Fill(ops.Zeros[float32](9), 1)
	var missing *sparse.Matrix[float32]
	var unbuilt *solve.Built[float32]
	all := methods[float32]()
	all["Solve"] = solve.Solve[float32]
	for name, method := range all {
		x := ops.Zeros[float32](9)
		devtest.Panics(t, func() { _, _ = method(a, b, nil, solve.Options{}) }, name, "pass ops.Zeros[float32](9)")
		devtest.Panics(t, func() { _, _ = method(a, nil, x, solve.Options{}) }, name, "b is nil")
		devtest.Panics(t, func() { _, _ = method(nil, b, x, solve.Options{}) }, name, "A is nil")
		devtest.Panics(t, func() { _, _ = method(missing, b, x, solve.Options{}) }, name, "A is nil")
		devtest.Panics(t, func() { _, _ = method(a, b, x, solve.Options{Precond: unbuilt}) }, "preconditioner is nil")
	}
	devtest.Panics(t, func() { _, _, _ = solve.Eigen(missing, 1, solve.EigenOptions{}) }, "A is nil")
	devtest.Panics(t, func() { _, _ = solve.Newton(a.Apply, nil, nil, solve.Options{}) }, "x is nil")
	devtest.Panics(t, func() { must(solve.Build(solve.LU, a)).Apply(nil, b) }, "z is nil", "ops.Zeros")
	devtest.Panics(t, func() { a.Apply(nil, b) }, "A.Times(x)")
	if sum := ops.Sum(a.Times(b)); math.Abs(float64(sum)-9) > 1e-4 {
		t.Errorf("the entries of A·1 add up to %v, want 9", sum)
	}
}
