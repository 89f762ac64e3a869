package solve_test

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/solve"
	"github.com/gopherlab/gopherlab/ops/sparse"
)

// walled is 4 + shift on the diagonal of an nx×ny grid with walls, as a kernel and as a matrix.
func walled[T ops.Scalar](nx, ny int, shift T) (solve.Operator[T], *sparse.Matrix[T]) {
	kernel := solve.Rows2(nx, ny, translated201(func(x *ops.Grid2[T], i, j int) T {
		sum := (4 + shift) * x.At(i, j)
		for _, d := range [4][2]int{{-1, 0}, {1, 0}, {0, -1}, {0, 1}} {
			if p, q := i+d[0], j+d[1]; p >= 0 && p < nx && q >= 0 && q < ny {
				sum -= x.At(p, q)
			}
		}
		return sum
	}, (*T)(nil), &shift, &nx, &ny))
	return kernel, sparse.Axpby(1, sparse.Laplacian[T](sparse.Axis{N: nx}, sparse.Axis{N: ny}), shift, sparse.Identity[T](nx*ny))
}

// alike checks that a solve with a kernel goes as one with a matrix does.
func alike[T ops.Scalar](t *testing.T, name string, method solver[T], kernel, matrix solve.Operator[T], ours, theirs solve.Preconditioner) {
	t.Helper()
	n, _ := kernel.Dims()
	b, x, y := vectorOf[T](answer[T](n)), ops.Zeros[T](n), ops.Zeros[T](n)
	got, want := must(method(kernel, b, x, quickly(ours))), must(method(matrix, b, y, quickly(theirs)))
	if d := distance(hostOf(x), hostOf(y)); !(d < 50*want.Tol) || math.Abs(float64(got.Iterations-want.Iterations)) > 2 {
		t.Errorf("%s: %v, but with the matrix %v; the answers differ by %g", name, got, want, d)
	}
}

func TestKernelsSolveLikeMatrices(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		for _, size := range [][2]int{{37, 11}, {devtest.Sized(501, 3), 290}} {
			kernel, matrix := walled(size[0], size[1], 0.5)
			near, nearMatrix := walled(size[0], size[1], 40.0)
			for name, method := range methods[float64]() {
				alike(t, name, method, kernel, matrix, nil, nil)
			}
			alike(t, "CG", solve.CG, kernel, matrix, solve.FromOperator(near), solve.Custom(nearMatrix.Apply))
			alike(t, "GMRES", solve.GMRES, kernel, matrix, solve.FromOperator(near), solve.Custom(nearMatrix.Apply))
			alike(t, "Jacobi", solve.BiCGStab, kernel, matrix, must(solve.Build(solve.Jacobi, matrix)), solve.Jacobi)
			alike(t, "a matrix as preconditioner", solve.CG, kernel, matrix, solve.FromOperator(nearMatrix), solve.Custom(near.Apply))
		}
		kernel, matrix := walled[complex64](40, 33, 1+1i)
		alike(t, "complex", solve.BiCGStab, kernel, matrix, nil, nil)
	})
}

func TestKernelsOfOneAndThreeAxes(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		ring := func(n int) sparse.Axis { return sparse.Axis{N: n, Low: sparse.Periodic, High: sparse.Periodic} }
		const nx, ny, nz, n = 7, 5, 9, 7 * 5 * 9
		weight, seen := ops.Linspace(1, 2, n), ops.Zeros[float64](n)
		w := weight.Grid3(nx, ny, nz)
		alike(t, "3D", solve.CG, solve.Rows3(nx, ny, nz, translated202(func(x *ops.Grid3[float64], i, j, k int) float64 {
			return (6+w.At(i, j, k))*x.At(i, j, k) - x.Wrap(i-1, j, k) - x.Wrap(i+1, j, k) - x.Wrap(i, j-1, k) -
				x.Wrap(i, j+1+3*ny, k) - x.Wrap(i, j, k-1) - x.Wrap(i, j, k+1)
		}, &w)), sparse.Axpby(1, sparse.Laplacian[float64](ring(nx), ring(ny), ring(nz)), 1, sparse.Diag(weight)), nil, nil)
		alike(t, "one that sets", solve.CG, solve.Rows(n, translated203(func(x *ops.Vector[float64], i int) float64 {
			seen.Set(i, 1)
			return weight.At(i) * x.At(i)
		}, &seen, &weight)), sparse.Diag(weight), nil, nil)
		if ops.Sum(seen) != n {
			t.Error("the kernel's own entries were not set")
		}
	})
}

func TestFaultInAnOperatorNamesItsPlace(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		b, x := ops.Ones[float64](9), ops.Ones[float64](9)
		a := solve.Rows(9, translated204(func(x *ops.Vector[float64], i int) float64 { return 2*x.At(i) - x.At(i+1) }))
		devtest.Panics(t, func() { _, _ = solve.BiCGStab(a, b, x, solve.Options{}) }, "[9] with length 9", "index 8 of solve.Rows")
		if ops.Sum(x) != 9 {
			t.Errorf("the guess has become %v", x)
		}
		devtest.Panics(t, func() { a.Apply(x, x) }, "share memory")
		devtest.Panics(t, func() { a.Apply(x, ops.Ones[float64](8)) }, "length 8, but 9")
		matrix := sparse.Identity[float64](8)
		devtest.Panics(t, func() {
			_, _ = solve.CG(matrix, b.Slice(0, 8), x.Slice(0, 8), solve.Options{Precond: solve.FromOperator(a)})
		}, "length 8, but 9")
	})
}

type steps = solve.Steps[complex128]

// textbookCG is preconditioned conjugate gradients.
func textbookCG(s *steps) (start, iteration func()) {
	r, p, q, rho, alpha, beta := s.R, s.Temp(), s.Temp(), s.Var(), s.Var(), s.Var()
	z, precondition := s.Preconditioned(r)
	start = func() {
		precondition()
		s.Combine(p, z.Plain())
		s.Let(rho, s.Dot(r, z))
	}
	return start, func() {
		s.Multiply(q, p)
		curvature := s.Dot(p, q)
		s.CheckDivisor(curvature)
		s.Let(alpha, rho.Div(curvature))
		s.Advance(p, alpha)
		s.Combine(r, r.Plain(), q.By(s.Const(0).Sub(alpha)))
		precondition()
		next := s.Dot(r, z)
		s.Let(beta, next.Div(rho))
		s.Let(rho, next)
		s.Combine(p, z.Plain(), p.By(beta))
	}
}

func TestOwnMethodHasTheHistoryOfTheBuiltInOne(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		own := func(a solve.Operator[complex128], b, x *ops.Vector[complex128], opt solve.Options) (*solve.Result, error) {
			return solve.Iterate("mine", textbookCG, a, b, x, opt)
		}
		p := grid(20, 0.5, 0.3, 0)
		b := scaled(p.times(answer[complex128](p.n)), 1e200)
		for _, kind := range []solve.Kind{solve.None, solve.Jacobi, solve.SPAI, solve.DIC} {
			x, y := ops.Zeros[complex128](p.n), ops.Zeros[complex128](p.n)
			got := must(own(matrixOf[complex128](p), vectorOf[complex128](b), x, quickly(kind)))
			want := must(solve.CG(matrixOf[complex128](p), vectorOf[complex128](b), y, quickly(kind)))
			if got.Method != "mine" || !slices.EqualFunc(got.History, want.History, func(a, b float64) bool { return math.Abs(a/b-1) < 1e-6 }) ||
				!(ops.Norm2(ops.Sub(x, x, y)) < 1e-10*ops.Norm2(y)) {
				t.Errorf("%v: got %v, want %v", kind, got, want)
			}
		}
	})
}

func TestOwnMethodThatIsWrongFails(t *testing.T) {
	a, b := sparse.Poisson2D[complex128](5), ops.Ones[complex128](25)
	iterate := func(iteration func(s *steps, v solve.Vec)) error {
		_, err := solve.Iterate("mine", func(s *steps) (func(), func()) {
			v := s.Temp()
			return func() {}, func() { iteration(s, v) }
		}, a, b, ops.Like(b), solve.Options{MaxIter: 50})
		return err
	}
	if err := iterate(func(*steps, solve.Vec) {}); !errors.Is(err, solve.ErrMaxIter) {
		t.Errorf("a method that does nothing: %v", err)
	}
	if err := iterate(func(s *steps, v solve.Vec) { s.Combine(s.R, v.Plain()) }); err == nil {
		t.Error("a method that only claims a small residual has converged")
	}
	for want, misuse := range map[string]func(s *steps, v solve.Vec){
		"another vector":  func(s *steps, v solve.Vec) { s.Multiply(v, v) },
		"only a variable": func(s *steps, _ solve.Vec) { s.Let(s.Const(1), s.Var()) },
		"from Temp": func(s *steps, v solve.Vec) {
			z, _ := s.Preconditioned(v)
			s.Combine(z, v.Plain())
		},
	} {
		devtest.Panics(t, func() { _ = iterate(misuse) }, want)
	}
	devtest.Panics(t, func() {
		_, _ = solve.Iterate("mine", func(s *steps) (func(), func()) { s.Dot(s.R, s.R); return nil, nil }, a, b, ops.Like(b), solve.Options{})
	}, "start or iteration")
}
