package solve_test

import (
	"errors"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/internal/property"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/solve"
	"github.com/gopherlab/gopherlab/ops/sparse"
)

func problemOf(a *sparse.Matrix[complex128]) *problem {
	rowPtr, col, val := a.CSR()
	p := &problem{n: len(rowPtr) - 1}
	for i := range p.n {
		for k := rowPtr[i]; k < rowPtr[i+1]; k++ {
			p.add(i, col[k], val[k])
		}
	}
	return p
}

// stokes is a saddle point: diffusion on side² cells, and a constraint on every other pair of them.
func stokes(side int) (p *problem, cells int) {
	p = grid(side, 0.05, 0, 0)
	cells = p.n
	for i := 0; i+side < cells; i += 2 {
		for j, v := range map[int]complex128{i: 1, i + 1: -1, i + side: 0.5} {
			p.add(p.n, j, v)
			p.add(j, p.n, v)
		}
		p.n++
	}
	return p, cells
}

// chooses checks that Solve converges by the method that it should take, with nothing tried in vain.
func chooses[T ops.Scalar](t *testing.T, method string, p *problem) {
	t.Helper()
	res, _ := solves(t, solve.Solve[T], p, p.times(answer[T](p.n)), solve.Options{})
	if !strings.HasPrefix(res.String(), method+":") || strings.Contains(res.String(), "tried") {
		t.Errorf("%T: %v, want %s", T(0), res, method)
	}
}

func choices[T ops.Scalar](t *testing.T, twist float64) {
	saddle, _ := stokes(devtest.Sized(60, 6))
	chooses[T](t, "Cholesky", grid(40, 0.1, twist, 0))
	chooses[T](t, "Cholesky", grid(30, 0, 0, 0).scaled(-1))
	chooses[T](t, "LU", grid(40, 0.1, twist, 1))
	chooses[T](t, "LU", saddle)
	chooses[T](t, "LU", grid(devtest.Sized(70, 9), -0.5, twist, 0))
	if !testing.Short() {
		chooses[T](t, "CG + AMG", grid(70, 0.1, twist, 0))
		chooses[T](t, "BiCGStab + AMG", grid(70, 0.1, twist, 1))
	}
}

func TestSolveChooses(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		choices[float32](t, 0)
		choices[float64](t, 0)
		choices[complex64](t, 0.3)
		choices[complex128](t, 0.3)
		must(attempt(solve.Solve[float64], &problem{}, nil, solve.Options{}))
	})
}

func TestSolveFallsBack(t *testing.T) {
	eachDevice(t, func(t *testing.T, _ ops.Device) {
		// Only a corner is indefinite, which the sum of the entries does not show.
		p := grid(70, 0.1, 0, 0)
		for i := range 300 {
			p.add(i%15+i/15*70, i%15+i/15*70, -0.8)
		}
		res, _ := solves(t, solve.Solve[float64], p, answer[float64](p.n), solve.Options{})
		if res.Method != "LU" || !strings.Contains(res.String(), "tried CG + AMG: indefinite") {
			t.Error(res)
		}
		for want, p := range map[string]*problem{"CG": grid(9, 1, 0, 0), "MINRES": grid(9, -1, 0, 0),
			"BiCGStab": grid(9, 1, 0, 1)} {
			b := vectorOf[float64](answer[float64](p.n))
			if res, err := solve.Solve(solve.Func(p.n, matrixOf[float64](p).Apply), b, ops.Zeros[float64](p.n),
				solve.Options{}); err != nil || res.Method != want {
				t.Error(res, err)
			}
		}
	})
}

func TestSolveOnPublicMatrices(t *testing.T) {
	files := must(filepath.Glob(devtest.RefData(t, "mtx", "hard", "*.gz")))
	for _, name := range []string{"west0479", "1138_bus", "nos1", "mhd1280b", "young1c", "cage5", "plskz362"} {
		files = append(files, devtest.RefData(t, "mtx", name+".mtx"))
	}
	eachDevice(t, func(t *testing.T, _ ops.Device) {
		for _, file := range files {
			t.Run(filepath.Base(file), func(t *testing.T) {
				p := problemOf(must(sparse.ReadMatrix[complex128](file)))
				b := p.times(ones(p.n))
				solves(t, solve.Solve[complex128], p, b, solve.Options{Tol: 1e-12})
				solves(t, solve.Solve[complex64], p, b, solve.Options{})
				solves(t, solve.GMRES[complex128], p, b, solve.Options{Precond: solve.ILU})
				if !slices.ContainsFunc(p.val, func(z complex128) bool { return imag(z) != 0 }) {
					solves(t, solve.Solve[float32], p, b, solve.Options{})
					res, err := attempt(solve.Solve[float64], p, answer[float64](p.n), solve.Options{})
					if t.Log(res); err != nil {
						t.Error(err)
					}
				}
			})
		}
	})
}

// The factors alone, without refinement, must solve any matrix that is a disguise of a harmless one.
func TestFactorsOfShuffledAndScaledMatrices(t *testing.T) {
	devtest.OnCPU(t)
	property.Check(t, func(rt *rapid.T) {
		n, perRow := rapid.IntRange(1, 150).Draw(rt, "n"), rapid.IntRange(0, 8).Draw(rt, "per row")
		r := rand.New(rand.NewPCG(rapid.Uint64().Draw(rt, "seed"), 0))
		spread := rapid.SampledFrom([]float64{0, 3, 30}).Draw(rt, "spread")
		plain, disguised, rows := &problem{n: n}, &problem{n: n}, r.Perm(n)
		scales := convert(make([]int, 2*n), func(int) complex128 {
			return complex(math.Pow(10,
				spread*(r.Float64()-0.5)), 0)
		})
		for i := range n {
			plain.add(rows[i], i, cmplx.Rect(1, 7*r.Float64()))
			for range perRow {
				plain.add(i, r.IntN(n), complex(r.NormFloat64(), r.NormFloat64()))
			}
		}
		for k, v := range plain.val {
			disguised.add(plain.row[k], plain.col[k], v*scales[plain.row[k]]*scales[n+plain.col[k]])
		}
		want := answer[complex128](n)
		for j := range want {
			want[j] /= scales[n+j]
		}
		f, err := solve.Build(solve.LU, matrixOf[complex128](disguised))
		if err != nil {
			rt.Fatal(err)
		}
		x := ops.Zeros[complex128](n)
		f.Apply(x, vectorOf[complex128](disguised.times(want)))
		got := hostOf(x)
		for j := range got {
			got[j] *= scales[n+j]
		}
		if d := distance(plain.times(got), plain.times(answer[complex128](n))); !(d < 1e-8) {
			rt.Errorf("the residual is %g", d)
		}
	})
}

func TestFactorsAreReusedAndRefreshed(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		r := rand.New(rand.NewPCG(1, 1))
		box := func() *problem {
			return new(problem).box(devtest.Sized(14, 4),
				func(int) complex128 { return cmplx.Rect(1+r.Float64(), r.Float64()) })
		}
		for _, kind := range []solve.Kind{solve.Cholesky, solve.LU} {
			first := box()
			f := must(solve.Build(kind, matrixOf[complex128](first)))
			other := box()
			other.link(0, other.n-1, 1)
			for _, p := range []*problem{box(), other} {
				want, a := answer[complex128](p.n), matrixOf[complex128](p)
				var answers [2][]complex128
				for k, cores := range []int{1, 3} {
					runtime.GOMAXPROCS(cores)
					if err := f.Refresh(a); err != nil {
						t.Fatal(err)
					}
					x := ops.Zeros[complex128](p.n)
					f.Apply(x, vectorOf[complex128](p.times(want)))
					answers[k] = hostOf(x)
				}
				if distance(answers[0], want) > 1e-12 || !slices.Equal(answers[0], answers[1]) {
					t.Errorf("%v: x is off by %g, or depends on the cores", kind, distance(answers[0], want))
				}
			}
			if res, _ := solves(t, solve.Solve[complex128], other, ones(other.n),
				solve.Options{Precond: f}); res.Iterations != 1 {
				t.Error(res)
			}
			solves(t, solve.Solve[complex128], first, ones(first.n), solve.Options{Precond: f}) // with stale factors
		}
	})
}

func TestSingularMatricesAreNamed(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		twins := grid(12, 0.1, 0, 1)
		for k, i := range twins.row {
			if i == 7 || i == 90 {
				twins.add(twins.n, twins.col[k], 0.3*twins.val[k])
			}
			if twins.col[k] == 3 {
				twins.add(i, twins.n, 1)
			}
		}
		twins.add(7, twins.n, 0)
		twins.n++
		for name, p := range map[string]*problem{
			"small": dense([]float64{1, 2}, []float64{2, 4}), "empty row": dense([]float64{1, 2}, []float64{0, 0}),
			"empty column": dense([]float64{1, 0, 3}, []float64{2, 0, 1}, []float64{5, 0, 1}), "zero": {n: 3},
			"Neumann": grid(20, 0, 0, 0), "windy Neumann": grid(20, 0, 0, 0.3), "twins": twins,
		} {
			if _, err := solve.Build(solve.LU, matrixOf[float64](p)); !errors.Is(err, solve.ErrSingular) {
				t.Errorf("%s: %v", name, err)
			}
			fails(t, solve.ErrSingular)(attempt(solve.Solve[float64], p, answer[float64](p.n), solve.Options{}))
			fails(t, solve.ErrSingular)(attempt(solve.Solve[float32], p, answer[float64](p.n), solve.Options{}))
			if len(p.val) > 0 {
				solves(t, solve.Solve[float64], p, p.times(answer[float64](p.n)), solve.Options{})
			}
		}
		for _, p := range []*problem{grid(20, 0, 0, 0), grid(20, 0, 0, 0.3)} {
			res, err := attempt(solve.Solve[float64], p, unbalanced(p, 1e-3), solve.Options{NullSpace: solve.Constants})
			if err != nil || math.Abs(res.Imbalance/1e-3-1) > 1e-3 {
				t.Error(res, err)
			}
		}
		if _, err := solve.Build(solve.Cholesky, matrixOf[float64](grid(9, -1, 0, 0))); !errors.Is(err,
			solve.ErrIndefinite) {
			t.Error(err)
		}
	})
}

// Kershaw's matrix is definite, but its incomplete Cholesky factors have a negative pivot.
func TestShiftedIncompleteCholesky(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		kershaw := dense([]float64{3, -2, 0, 2}, []float64{-2, 3, -2, 0}, []float64{0, -2, 3, -2},
			[]float64{2, 0, -2, 3})
		if res, _ := solves(t, solve.CG[float64], kershaw, ones(4),
			solve.Options{Precond: solve.IC}); len(res.Notes) != 1 {
			t.Error(res)
		}
		// Within a full band nothing fills in, so the factors are exact.
		band := new(problem)
		for i := range 50 {
			band.link(i, i+1, cmplx.Rect(1, float64(i)))
			band.link(i, i+2, 0.5i)
		}
		band.link(50, 51, 1)
		if res, _ := solves(t, solve.CG[complex128], band, ones(band.n),
			solve.Options{Precond: solve.IC}); res.Iterations != 1 {
			t.Error(res)
		}
	})
}

// With the exact Schur complement there are three distinct eigenvalues, or with the triangle
// a minimal polynomial of degree two (Murphy, Golub and Wathen, 2000).
func TestBlockPreconditioners(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		p, cells := stokes(6)
		all := make([]int, p.n)
		for i := range all {
			all[i] = i
		}
		whole, b := matrixOf[float64](p), answer[float64](p.n)
		ofA, upper := must(solve.Build(solve.Cholesky, whole.Sub(all[:cells], all[:cells]))), whole.Sub(all[:cells],
			all[cells:])
		schur, column, solved := &problem{n: p.n - cells}, ops.Zeros[float64](cells), ops.Zeros[float64](cells)
		for j := range schur.n {
			unit := ops.Zeros[float64](schur.n)
			unit.Set(j, 1)
			upper.Apply(column, unit)
			ofA.Apply(solved, column)
			upper.Adjoint().Apply(unit, solved)
			for i, v := range hostOf(unit) {
				schur.add(i, j, v)
			}
		}
		ofS := must(solve.Build(solve.Cholesky, matrixOf[float64](schur)))
		diagonal, _ := solves(t, solve.MINRES[float64], p, b, solve.Options{Precond: solve.BlockDiagonal(ofA, ofS)})
		triangle, _ := solves(t, solve.GMRES[float64], p, b,
			solve.Options{Precond: solve.BlockTriangular(ofA, upper, ofS)})
		if diagonal.Iterations != 3 || triangle.Iterations != 2 {
			t.Error(diagonal, triangle)
		}
		p, _ = stokes(devtest.Sized(50, 5))
		for k := range p.val { // with the constraints first
			p.row[k], p.col[k] = p.n-1-p.row[k], p.n-1-p.col[k]
		}
		if res, _ := solves(t, solve.MINRES[float64], p.scaled(-1), answer[float64](p.n),
			solve.Options{Precond: solve.Saddle}); res.Iterations > 120 {
			t.Error(res)
		}
	})
}

// Squares and saddle points of the hard matrices are singular to rounding, but their residuals can be small.
func TestSolveOnWorseThanThePublicMatrices(t *testing.T) {
	devtest.OnCPU(t)
	type matrix = *sparse.Matrix[complex128]
	for _, file := range must(filepath.Glob(devtest.RefData(t, "mtx", "hard", "*.gz"))) {
		a := must(sparse.ReadMatrix[complex128](file))
		n, _ := a.Dims()
		if n > 1000 {
			continue
		}
		h, small := a.Adjoint(), sparse.Axpby(1e-8, sparse.Identity[complex128](n), 0, a)
		for name, m := range map[string]matrix{
			"adjoint": h, "square": sparse.Mul(a, a), "normal": sparse.Mul(h, a), "skew": sparse.Axpby(1, a, -1, h),
			"antidiagonal": sparse.Blocks([][]matrix{{nil, a},
				{h, nil}}), "saddle": sparse.Blocks([][]matrix{{small, a}, {h, nil}}),
		} {
			p := problemOf(m)
			res, err := attempt(solve.Solve[complex128], p, p.times(answer[complex128](p.n)), solve.Options{Tol: 1e-10})
			if err != nil {
				t.Errorf("%s of %s: %v", name, filepath.Base(file), err)
			} else if len(res.Notes) > 1 {
				t.Log(name, file, res)
			}
		}
	}
}
