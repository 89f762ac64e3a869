package solve_test

import (
	"math"
	"math/cmplx"
	"testing"

	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/internal/scalar"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/solve"
	"github.com/gopherlab/gopherlab/ops/sparse"
)

// pointwise returns F(x) = A·x + g(x) and its Jacobian, with g and its slope worked out on the host.
func pointwise[T ops.Scalar](a *sparse.Matrix[T], g, slope func(complex128) complex128) (func(r, x *ops.Vector[T]),
	func(*ops.Vector[T]) *sparse.Matrix[T]) {
	return func(r, x *ops.Vector[T]) {
			a.Apply(r, x)
			ops.Add(r, r, vectorOf[T](convert(hostOf(x), g)))
		}, func(x *ops.Vector[T]) *sparse.Matrix[T] {
			return sparse.Axpby(1, a, 1, sparse.Diag(vectorOf[T](convert(hostOf(x), slope))))
		}
}

// Bratu's −u″ = λ·exp(u) has u(½) = 2·ln cosh(θ/4) where θ = √(2λ)·cosh(θ/4), and no solution past λ = 3.5138.
func bratu[T ops.Scalar](t *testing.T, n int, tol float64) {
	const theta = 3
	lambda, h := math.Pow(theta/math.Cosh(theta/4.0), 2)/2, 1/float64(n+1)
	source := func(u complex128) complex128 { return complex(-lambda*h*h, 0) * cmplx.Exp(u) }
	a := sparse.Laplacian[T](sparse.Axis{N: n})
	f, jacobian := pointwise(a, source, source)
	for name, j := range map[string]func(*ops.Vector[T]) *sparse.Matrix[T]{"Jacobian": jacobian, "differences": nil} {
		u, opt := ops.Zeros[T](n), solve.Options{}
		if j == nil {
			opt.Precond = must(solve.Build(solve.Cholesky, a))
		}
		for _, guess := range []string{"zero", "the answer"} {
			res, err := solve.Newton(f, j, u, opt)
			off := cmplx.Abs(scalar.Widen(u.At(n/2)) - complex(2*math.Log(math.Cosh(theta/4.0)), 0))
			if err != nil || res.Iterations > 7 || off > tol || len(res.History) != res.Iterations+1 {
				t.Errorf("%T by %s from %s: %v, %v; off by %g", T(0), name, guess, res, err, off)
			}
		}
	}
	lambda = 3.7
	if res, err := solve.Newton(f, jacobian, ops.Zeros[T](n), solve.Options{}); err == nil {
		t.Error(res)
	}
}

func TestNewtonOnBratusProblem(t *testing.T) {
	eachDevice(t, func(t *testing.T, _ ops.Device) {
		bratu[float32](t, 49, 1e-3)
		bratu[float64](t, 4999, 1e-7)
		bratu[complex128](t, 99, 1e-4)
	})
}

func TestNewtonFromAfar(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		zero := matrixOf[float64](&problem{n: 1})
		for _, c := range []struct {
			g, slope    func(complex128) complex128
			guess, root float64
		}{
			{cmplx.Atan, func(x complex128) complex128 { return 1 / (1 + x*x) }, 10, 0},          // full steps diverge
			{func(x complex128) complex128 { return cmplx.Exp(x) - 2 }, cmplx.Exp, 40, math.Ln2}, // F falls by 1e8 long before
		} {
			f, jacobian := pointwise(zero, c.g, c.slope)
			x := ops.FromSlice([]float64{c.guess})
			if res, err := solve.Newton(f, jacobian, x, solve.Options{}); err != nil ||
				math.Abs(x.At(0)-c.root) > 1e-8 {
				t.Errorf("%v, %v: x is %v, want %v", res, err, x.At(0), c.root)
			}
		}
		f, _ := pointwise(zero, func(x complex128) complex128 { return x*x + 1 }, nil)
		if res, err := solve.Newton(f, nil, ops.FromSlice([]float64{3}), solve.Options{}); err == nil {
			t.Error(res)
		}
	})
}

// The multigrid of one Jacobian serves later ones, unless they differ too much or the caller has freed it.
func TestNewtonKeepsItsMultigridOnlyWhileThatWorks(t *testing.T) {
	eachDevice(t, func(t *testing.T, _ ops.Device) {
		const n = 70
		for _, c := range []struct {
			size  complex128
			frees bool
		}{{1e-4, false}, {1e-4, true}, {100, false}} {
			f, jacobian := pointwise(sparse.Poisson2D[float64](n),
				func(u complex128) complex128 { return c.size * (u*u*u - 1e-3) },
				func(u complex128) complex128 { return 3 * c.size * u * u })
			var last *sparse.Matrix[float64]
			u, r := ops.Fill(ops.Zeros[float64](n*n), 3), ops.Zeros[float64](n*n)
			res, err := solve.Newton(f, func(u *ops.Vector[float64]) *sparse.Matrix[float64] {
				if c.frees {
					last.Free()
				}
				last = jacobian(u)
				return last
			}, u, solve.Options{})
			if f(r, u); err != nil || res.Precond != "AMG" || res.Iterations > 16 || ops.Norm2(r) > 1e-8*res.NormFactor {
				t.Errorf("%+v: %v, %v", c, res, err)
			}
		}
	})
}
