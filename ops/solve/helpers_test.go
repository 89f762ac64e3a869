package solve_test

import (
	"errors"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/internal/scalar"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/solve"
	"github.com/gopherlab/gopherlab/ops/sparse"
)

type solver[T ops.Scalar] func(solve.Operator[T], *ops.Vector[T], *ops.Vector[T], solve.Options) (*solve.Result, error)

func methods[T ops.Scalar]() map[string]solver[T] {
	return map[string]solver[T]{"CG": solve.CG[T], "BiCGStab": solve.BiCGStab[T], "GMRES": solve.GMRES[T], "MINRES": solve.MINRES[T]}
}

// kinds are all preconditioners, which suit any symmetric definite matrix.
var kinds = []solve.Kind{solve.None, solve.Jacobi, solve.DIC, solve.DILU, solve.SPAI, solve.AMG, solve.IC}

// quickly returns the options for a kind. In a short run they ask for few iterations,
// as each takes some 30 ms under racecheck.
func quickly(kind solve.Preconditioner) solve.Options {
	return solve.Options{Precond: kind, Tol: devtest.Sized(0, 5e-3)}
}

func must[V any](v V, err error) V {
	if err != nil {
		panic(err)
	}
	return v
}

// A problem is a matrix as triplets, for arithmetic that owes nothing to the library.
type problem struct {
	n        int
	row, col []int
	val      []complex128
}

func (p *problem) add(i, j int, v complex128) {
	p.row, p.col, p.val = append(p.row, i), append(p.col, j), append(p.val, v)
}

// grid is diffusion on side² cells with a random coefficient on each face, plus
// shift on the diagonal. With no shift it is singular. twist gives the faces a
// phase, which keeps it Hermitian, and wind carries values one way, which does not.
func grid(side int, shift, twist, wind float64) *problem {
	p, r := &problem{n: side * side}, rand.New(rand.NewPCG(uint64(side), 0))
	for i := range p.n {
		p.add(i, i, complex(shift, 0))
		for _, j := range []int{i + 1, i + side} {
			if j < p.n && (j != i+1 || j%side != 0) {
				k := 0.5 + r.Float64()
				p.add(i, i, complex(k, 0))
				p.add(j, j, complex(k+wind, 0))
				p.add(i, j, -cmplx.Rect(k, twist))
				p.add(j, i, -cmplx.Rect(k+wind, -twist))
			}
		}
	}
	return p
}

// hubs is a Laplacian on a random graph in which a few nodes meet many others.
func hubs(n int) *problem {
	p, r := &problem{n: n}, rand.New(rand.NewPCG(5, 5))
	for i := range n {
		p.add(i, i, 0.5)
		for _, j := range []int{r.IntN(n), int(float64(n) * math.Pow(r.Float64(), 6))} {
			p.add(i, i, 1)
			p.add(j, j, 1)
			p.add(i, j, -1)
			p.add(j, i, -1)
		}
	}
	return p
}

func dense(rows ...[]float64) *problem {
	p := &problem{n: len(rows)}
	for i, row := range rows {
		for j, v := range row {
			if v != 0 {
				p.add(i, j, complex(v, 0))
			}
		}
	}
	return p
}

func (p *problem) scaled(by float64) *problem {
	return &problem{p.n, p.row, p.col, scaled(p.val, by)}
}

func (p *problem) times(x []complex128) []complex128 {
	y := make([]complex128, p.n)
	for k, v := range p.val {
		y[p.row[k]] += v * x[p.col[k]]
	}
	return y
}

func scaled(v []complex128, by float64) []complex128 {
	return convert(v, func(z complex128) complex128 { return z * complex(by, 0) })
}

func convert[A, B any](v []A, f func(A) B) []B {
	out := make([]B, len(v))
	for i := range v {
		out[i] = f(v[i])
	}
	return out
}

func matrixOf[T ops.Scalar](p *problem) *sparse.Matrix[T] {
	return must(sparse.FromTriplets(p.n, p.n, p.row, p.col, convert(p.val, scalar.Narrow[T])))
}

func vectorOf[T ops.Scalar](v []complex128) *ops.Vector[T] {
	return ops.FromSlice(convert(v, scalar.Narrow[T]))
}

func hostOf[T ops.Scalar](v *ops.Vector[T]) []complex128 { return convert(v.Host(), scalar.Widen[T]) }

// answer returns n random numbers that T can hold.
func answer[T ops.Scalar](n int) []complex128 {
	r := rand.New(rand.NewPCG(9, 9))
	return convert(make([]int, n), func(int) complex128 {
		return scalar.Widen(scalar.Narrow[T](complex(r.NormFloat64(), r.NormFloat64())))
	})
}

// distance returns ‖got − want‖₂ / ‖want‖₂.
func distance(got, want []complex128) float64 {
	var diff, size float64
	for i := range want {
		diff, size = math.Hypot(diff, cmplx.Abs(got[i]-want[i])), math.Hypot(size, cmplx.Abs(want[i]))
	}
	return diff / size
}

// solves checks that a solve from zero converges to a residual, worked out
// here, that agrees with its record. It returns the record and x.
func solves[T ops.Scalar](t *testing.T, method solver[T], p *problem, b []complex128, opt solve.Options) (*solve.Result, []complex128) {
	t.Helper()
	x := ops.Zeros[T](p.n)
	res, err := method(matrixOf[T](p), vectorOf[T](b), x, opt)
	if err != nil || !res.Converged || len(res.History) != res.Iterations+1 {
		t.Fatalf("%T: %v: %v", T(0), res, err)
	}
	got := hostOf(x)
	if residual := distance(p.times(got), b); !(residual < 1.1*res.Tol) || math.Abs(residual-res.Residual) > 0.1*res.Tol {
		t.Errorf("%T: %v, but the residual is %g", T(0), res, residual)
	}
	return res, got
}

// fails checks the outcome of a solve that must not converge.
func fails(t *testing.T, cause error, words ...string) func(*solve.Result, error) {
	return func(res *solve.Result, err error) {
		t.Helper()
		if res.Converged || !errors.Is(err, cause) || res.Reason != cause.Error() {
			t.Errorf("%v: got error %v, want %v", res, err, cause)
			return
		}
		for _, word := range words {
			if !strings.Contains(err.Error(), word) {
				t.Errorf("%q does not say %q", err, word)
			}
		}
	}
}
