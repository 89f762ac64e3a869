package solve_test

import (
	"errors"
	"math"
	"math/cmplx"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/solve"
	"github.com/gopherlab/gopherlab/ops/sparse"
)

// chain is the Laplacian of n points between Neumann walls.
func chain(n int, weight float64) *problem {
	p := new(problem)
	for i := range n - 1 {
		p.link(i, i+1, complex(weight, 0))
	}
	return p
}

func ones(n int) []complex128 { return slices.Repeat([]complex128{1}, n) }

func noSolution[T ops.Scalar](t *testing.T) {
	for n := 2; n < 200; n += devtest.Sized(13, 150) {
		// Beside a part that is not singular, the rows do not give the matrix away.
		mixed := chain(n, 0.3)
		mixed.add(n, n, 1)
		mixed.n++
		for _, p := range []*problem{chain(n, 1), mixed} {
			a, b := matrixOf[T](p), vectorOf[T](ones(p.n))
			for name, method := range methods[T]() {
				for _, kind := range kinds {
					precond := must(solve.Build(kind, a))
					for _, operator := range []solve.Operator[T]{a, solve.Func(p.n, a.Apply)} {
						x := ops.Zeros[T](p.n)
						res, err := method(operator, b, x, solve.Options{Precond: precond, MaxIter: 60})
						if err == nil || !(res.Residual > 0.5 && res.Residual <= 1) ||
							!(distance(p.times(hostOf(x)), ones(p.n)) < 1.2) {
							t.Errorf("%s, %T, %d rows: %v, %v", name, operator, p.n, res, err)
						}
					}
				}
			}
		}
	}
}

func TestNoSuccessWithoutASolution(t *testing.T) {
	devtest.OnCPU(t)
	noSolution[float32](t)
	noSolution[complex128](t)
}

// Beside 1e17 the 1 in b is lost even in double precision.
func TestAHugeGuessCannotHideAResidual(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		a := matrixOf[float32](chain(5, 1))
		x := ops.Fill(ops.Zeros[float32](5), 1e17)
		if res, err := solve.CG(a, vectorOf[float32](ones(5)), x, solve.Options{}); err == nil || res.History[0] != 1 {
			t.Error(res)
		}
		// 3·x rounds to 1, which a sum in double precision takes for an exact answer.
		third, b := matrixOf[float64](dense([]float64{3})), vectorOf[float64](ones(1))
		if res, err := solve.CG(third, b, ops.Zeros[float64](1), solve.Options{Tol: 1e-20}); err == nil ||
			res.Residual != 0x1p-54 {
			t.Error(res)
		}
	})
}

// unbalanced returns a right side for a Neumann problem whose mean is that share of its size.
func unbalanced(p *problem, share float64) []complex128 {
	b := p.times(answer[float64](p.n))
	size := ops.Norm2(vectorOf[complex128](b)) / math.Sqrt(float64(p.n))
	return convert(b, func(z complex128) complex128 { return z + complex(share*size, 0) })
}

func TestImbalanceIsNamed(t *testing.T) {
	eachMethod(t, func(t *testing.T, method solver[float64]) {
		p := grid(devtest.Sized(14, 4), 0, 0, 0)
		a := matrixOf[float64](p)
		for _, share := range []float64{1e-3, 1e-7} {
			b := unbalanced(p, share)
			for _, operator := range []solve.Operator[float64]{a, solve.Func(p.n, a.Apply)} {
				entries, _ := operator.(*sparse.Matrix[float64])
				if entries == nil && a.Device().IsGPU() && share < 1e-3 {
					continue // thousands of iterations, each of which waits for the GPU
				}
				x, opt := ops.Zeros[float64](p.n), solve.Options{Precond: must(solve.Build(solve.Jacobi, a))}
				res, err := method(operator, vectorOf[float64](b), x, opt)
				fails(t, solve.ErrSingular, "out of balance", "NullSpace")(res, err)
				near := 30 * share
				if entries == nil {
					near = 1 // an operator is not known to be singular until x has blown up
				}
				if math.Abs(res.Imbalance/share-1) > 1e-3 || distance(p.times(hostOf(x)), b) > near {
					t.Errorf("%T: %v, want %g", operator, res, share)
				}

				opt.NullSpace = solve.Constants
				res, err = method(operator, vectorOf[float64](b), ops.Fill(x, 5), opt)
				if err != nil || math.Abs(res.Imbalance/share-1) > 1e-3 || math.Abs(ops.Sum(x)) > 1e-10 ||
					distance(p.times(hostOf(x)), unbalanced(p, 0)) > 1.1e-8 {
					t.Errorf("%T with a null space: %v, %v", operator, res, err)
				}
			}
		}
		solves(t, method, p, unbalanced(p, 0.9e-8), solve.Options{})
	})
}

func TestNullSpaces(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		even := func(int) complex128 { return 1 }
		islands := new(problem).box(4, even).box(3, even)
		first := append(ones(64), make([]complex128, 27)...)
		null := solve.Span(vectorOf[complex64](first), vectorOf[complex64](ones(91)))
		x := ops.Zeros[complex64](91)
		res, err := solve.CG(matrixOf[complex64](islands), vectorOf[complex64](answer[complex64](91)), x,
			solve.Options{NullSpace: null})
		if err != nil || res.Imbalance < 0.01 || cmplx.Abs(complex128(ops.Sum(x.Slice(0, 64)))) > 1e-4 {
			t.Errorf("%v, %v", res, err)
		}
		// The rows add up to zero but the columns do not, so the constant to take from b is not its mean.
		windy := grid(6, 0, 0, 0.8)
		b := convert(windy.times(answer[float64](36)), func(z complex128) complex128 { return z + 0.25 })
		y := ops.Zeros[float64](36)
		res, err = solve.GMRES(matrixOf[float64](windy), vectorOf[float64](b), y,
			solve.Options{NullSpace: solve.Constants})
		if rest := b[7] - windy.times(hostOf(y))[7]; err != nil || cmplx.Abs(rest-0.25) > 1e-6 {
			t.Errorf("%v, %v, leaves %v", res, err, rest)
		}
		_, err = attempt(solve.CG[float64], grid(6, 0.01, 0, 0), b, solve.Options{NullSpace: solve.Constants})
		if err == nil || !strings.Contains(err.Error(), "does not take vector 0") {
			t.Error(err)
		}
	})
}

func TestMapsThatAreNotLinearOrSymmetricAreNamed(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		p := grid(12, 0.01, 0, 0)
		a, b := matrixOf[float64](p), answer[float64](p.n)
		affine := solve.Custom(func(z, r *ops.Vector[float64]) { ops.Add(z, r, ops.Fill(z, 0.1)) })
		fails(t, solve.ErrNotLinear, "preconditioner",
			"GMRES")(attempt(solve.CG[float64], p, b, solve.Options{Precond: affine}))
		bent := solve.Func(p.n, func(y, x *ops.Vector[float64]) {
			a.Apply(y, x)
			ops.Axpy(y, 1e-3, ops.Mul(nil, x, x), y)
		})
		windy := solve.Func(p.n, matrixOf[float64](grid(12, 0.01, 0, 3)).Apply)
		fails(t, solve.ErrNotLinear, "operator")(solve.GMRES(bent, vectorOf[float64](b), ops.Zeros[float64](p.n),
			solve.Options{}))
		fails(t, solve.ErrNotSymmetric, "GMRES")(solve.CG(windy, vectorOf[float64](b), ops.Zeros[float64](p.n),
			solve.Options{}))
	})
}

func TestGMRESAcceptsAPreconditionerThatVaries(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		p := grid(devtest.Sized(30, 5), 0.001, 0, 0)
		a := matrixOf[float64](p)
		rough := solve.Custom(func(z, r *ops.Vector[float64]) {
			_,
				_ = solve.CG(a, r, ops.Fill(z, 0), solve.Options{MaxIter: 12})
		})
		if res, _ := solves(t, solve.GMRES[float64], p, answer[float64](p.n),
			solve.Options{Precond: rough}); res.Iterations > 90 {
			t.Error(res)
		}
	})
}

func TestMINRESOnBothSigns(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		p := grid(devtest.Sized(12, 4), -1, 0.2, 0)
		res, _ := solves(t, solve.MINRES[complex128], p, answer[complex128](p.n), solve.Options{})
		if !slices.IsSortedFunc(res.History, func(a, b float64) int { return int(math.Copysign(1, b*(1+1e-9)-a)) }) {
			t.Error("the residual rose")
		}
	})
}

// No float32 vector has a residual of 1e-4 here.
func TestDefaultsAreReachableInSinglePrecision(t *testing.T) {
	eachDevice(t, func(t *testing.T, _ ops.Device) {
		const n = 256
		exact := ops.Zeros[float64](n * n)
		must(solve.CG(sparse.Poisson2D[float64](n), ops.Fill(ops.Zeros[float64](n*n), 1), exact,
			solve.Options{Precond: solve.AMG}))
		a, b := sparse.Poisson2D[float32](n), ops.Fill(ops.Zeros[float32](n*n), 1)
		amg := must(solve.Build(solve.AMG, a))
		for _, method := range methods[float32]() {
			for _, operator := range []solve.Operator[float32]{a, solve.Func(n*n, a.Apply)} {
				x := ops.Zeros[float32](n * n)
				res, err := method(operator, b, x, solve.Options{Precond: amg})
				if off := distance(hostOf(x), hostOf(exact)); err != nil || off > 1e-4 || res.Residual > res.Tol ||
					len(res.Notes) != 1 {
					t.Errorf("%v, %v: x is off by %g", res, err, off)
				}
			}
		}
		fails(t, solve.ErrStalled, "float32")(solve.CG(a, b, ops.Zeros[float32](n*n),
			solve.Options{Precond: amg, Tol: 1e-4}))
	})
}

func TestFailedSolvesEndNoWorseThanTheGuess(t *testing.T) {
	devtest.OnCPU(t)
	files, diverged := must(filepath.Glob(devtest.RefData(t, "mtx", "hard", "*.gz"))), 0
	for _, file := range append(files, devtest.RefData(t, "mtx", "west0479.mtx")) {
		a := must(sparse.ReadMatrix[complex128](file))
		n, _ := a.Dims()
		for _, method := range []solver[complex128]{solve.BiCGStab[complex128], solve.GMRES[complex128]} {
			b, x, r := vectorOf[complex128](answer[float64](n)), ops.Zeros[complex128](n), ops.Zeros[complex128](n)
			res, err := method(a, b, x, solve.Options{MaxIter: 2000})
			a.Apply(r, x)
			if residual := distance(hostOf(r), hostOf(b)); !(residual <= 1+1e-9) ||
				math.Abs(residual-res.Residual) > 1e-6 {
				t.Errorf("%s: %v, but x has the residual %g", filepath.Base(file), res, residual)
			}
			if errors.Is(err, solve.ErrDiverged) {
				diverged++
			}
		}
	}
	if diverged == 0 {
		t.Error("no solve was stopped for diverging")
	}
}
