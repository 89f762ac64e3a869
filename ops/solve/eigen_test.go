package solve_test

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/internal/property"
	"github.com/gopherlab/gopherlab/internal/scalar"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/solve"
	"github.com/gopherlab/gopherlab/ops/sparse"
)

type failer interface {
	Helper()
	Errorf(string, ...any)
}

// finds checks Eigen against a whole spectrum, to a share of its largest value, and the vectors against the definition.
func finds[T ops.Scalar](t failer, a solve.Operator[T], k int, opt solve.EigenOptions, spectrum []float64,
	share float64) {
	t.Helper()
	want := slices.Sorted(slices.Values(spectrum))
	tol, name := share*max(-want[0], want[len(want)-1]), fmt.Sprintf("%T, k = %d, %+v", a, k, opt)
	if opt.Largest {
		slices.Reverse(want)
	} else if opt.Near != nil {
		slices.SortStableFunc(want, func(a, b float64) int {
			return cmp.Compare(math.Abs(a-*opt.Near),
				math.Abs(b-*opt.Near))
		})
	}
	want = slices.Sorted(slices.Values(want[:k]))
	values, vectors, err := solve.Eigen(a, k, opt)
	if err != nil || !slices.EqualFunc(values, want, func(a, b float64) bool { return math.Abs(a-b) <= tol }) {
		t.Errorf("%s: got %v, %v; want %v", name, values, err, want)
		return
	}
	for i, x := range vectors {
		ax, mx := x.Clone(), x.Clone()
		if a.Apply(ax, x); opt.Mass != nil {
			opt.Mass.(solve.Operator[T]).Apply(mx, x)
		}
		if r := ops.Norm2(ops.Axpy(ax, scalar.Narrow[T](complex(-values[i], 0)), mx,
			ax)) / ops.Norm2(mx); r > 1000*tol {
			t.Errorf("%s: vector %d has the residual %g", name, i, r)
		}
		for j, y := range vectors {
			if dot := cmplx.Abs(scalar.Widen(ops.Dot(y,
				mx))); math.Abs(dot-map[bool]float64{true: 1}[i == j]) > 1000*share {
				t.Errorf("%s: vectors %d and %d have the product %g", name, i, j, dot)
			}
		}
	}
}

// sums returns all sums of so many of the values.
func sums(values []float64, terms int) []float64 {
	if terms == 1 {
		return values
	}
	var all []float64
	for _, rest := range sums(values, terms-1) {
		all = append(all, convert(values, func(v float64) float64 { return v + rest })...)
	}
	return all
}

// waves returns 2 − 2·cos(π·j/period) for n values of j from first on.
func waves(n, first int, period float64) (values []float64) {
	for j := range n {
		values = append(values, 2-2*math.Cos(math.Pi*float64(first+j)/period))
	}
	return values
}

func cubeSpectra[T ops.Scalar](t *testing.T, share float64) {
	n := devtest.Sized(9, 3)
	walls := matrixOf[T](new(problem).box(n, func(int) complex128 { return 1 }))
	for a, spectrum := range map[*sparse.Matrix[T]][]float64{
		sparse.Poisson3D[T](n): sums(waves(n, 1, float64(n+1)), 3), walls: sums(waves(n, 0, float64(n)), 3),
	} {
		for _, operator := range []solve.Operator[T]{a, solve.Func(n*n*n, a.Apply)} {
			finds(t, operator, 1, solve.EigenOptions{}, spectrum, share)
			finds(t, operator, 17, solve.EigenOptions{}, spectrum, share) // the last six are equal
			finds(t, operator, 5, solve.EigenOptions{Largest: true}, spectrum, share)
		}
		finds(t, a, 9, solve.EigenOptions{Near: new(2.01)}, spectrum, share)
		finds(t, a, 1, solve.EigenOptions{Near: &spectrum[0]}, spectrum, share)
		finds(t, a, 3, solve.EigenOptions{Near: &spectrum[1]}, spectrum, share) // a fourth could lie on either side
	}
}

func TestEigenvaluesOfACubeWithTheirMultiplicities(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		cubeSpectra[float64](t, 1e-11)
		cubeSpectra[complex64](t, 1e-6)
	})
}

// A ring with a magnetic flux through it.
func TestEigenvaluesOfAComplexMatrix(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		n, ring := devtest.Sized(300, 20), new(problem)
		var spectrum []float64
		for i := range n {
			ring.link(i, (i+1)%n, cmplx.Rect(1, 0.003))
			ring.add(i, i, -1.5)
			spectrum = append(spectrum, 0.5-2*math.Cos(2*math.Pi*float64(i)/float64(n)+0.003))
		}
		a := matrixOf[complex128](ring)
		finds(t, a, 6, solve.EigenOptions{}, spectrum, 1e-11)
		finds(t, solve.Func(n, a.Apply), 6, solve.EigenOptions{}, spectrum, 1e-11)
		if !a.Device().IsGPU() { // which would be waited for in each iteration of each inner solve
			finds(t, solve.Func(n, a.Apply), 2, solve.EigenOptions{Near: new(0.1)}, spectrum, 1e-11)
		}
	})
}

// Linear elements on a string.
func stringWithMass[T ops.Scalar](t *testing.T, share float64) {
	n := devtest.Sized(120, 12)
	stiffness, mass := &problem{n: n}, &problem{n: n}
	for i := range n {
		stiffness.add(i, i, 2)
		mass.add(i, i, 4e-3)
		for _, j := range []int{i - 1, i + 1} {
			if j >= 0 && j < n {
				stiffness.add(i, j, -1)
				mass.add(i, j, 1e-3)
			}
		}
	}
	spectrum := convert(waves(n, 1, float64(n+1)), func(v float64) float64 { return 1e3 * v / (6 - v) })
	a, m := matrixOf[T](stiffness), matrixOf[T](mass)
	for _, opt := range []solve.EigenOptions{{Mass: m}, {Mass: m, Largest: true}, {Mass: m, Near: new(300.0)},
		{Mass: solve.Func(n, m.Apply)}} {
		// Thousands of tiny solves with the mass would take a GPU minutes.
		if !a.Device().IsGPU() || opt.Mass == m && !opt.Largest {
			finds(t, a, 3, opt, spectrum, share)
		}
	}
}

func TestEigenvaluesWithAMass(t *testing.T) {
	eachDevice(t, func(t *testing.T, _ ops.Device) {
		stringWithMass[float32](t, 1e-6)
		stringWithMass[complex128](t, 1e-11)
		// Too solid to factor.
		const n = 34
		spectrum := convert(sums(waves(n, 1, n+1), 3), func(v float64) float64 { return v / (1 - v/24) })
		a := sparse.Poisson3D[float64](n)
		finds(t, a, 2, solve.EigenOptions{Mass: sparse.Axpby(1, sparse.Identity[float64](n*n*n), -1.0/24, a)}, spectrum,
			1e-11)
	})
}

func TestEigenAgainstDenseMatrices(t *testing.T) {
	devtest.OnCPU(t)
	property.Check(t, func(rt *rapid.T) {
		size, copies := rapid.IntRange(1, 30).Draw(rt, "size"), rapid.IntRange(1, 4).Draw(rt, "copies")
		r, p := rand.New(rand.NewPCG(rapid.Uint64().Draw(rt, "seed"), 0)), &problem{n: size * copies}
		unit := rapid.SampledFrom([]float64{1, 1e-20, -1e20}).Draw(rt, "unit")
		for range rapid.IntRange(0, 4*size).Draw(rt, "entries") {
			i, j, v := r.IntN(size), r.IntN(size), complex(unit*float64(r.IntN(5)-1), 0)
			for first := 0; first < p.n; first += size {
				p.add(first+i, first+j, v)
				p.add(first+j, first+i, v)
			}
		}
		a, k := matrixOf[float64](p), rapid.IntRange(1, p.n).Draw(rt, "k")
		var exact mat.EigenSym
		exact.Factorize(mat.NewSymDense(p.n, a.Dense()), false)
		for _, opt := range []solve.EigenOptions{{}, {Largest: true}, {Near: new(0.123456 * unit)}} {
			finds(rt, a, k, opt, exact.Values(nil), 1e-9)
		}
	})
}

// The error of five-point differences at the corner falls as h^(4/3), and the rest as h².
func TestLShapedDrum(t *testing.T) {
	eachDevice(t, func(t *testing.T, _ ops.Device) {
		var lowest []float64
		for _, m := range []int{20, 40, 80} {
			n := 2*m - 1
			outside := make([]float64, n*n)
			for i := range outside {
				if i%n >= m-1 && i/n >= m-1 {
					outside[i] = 1e30
				}
			}
			a := sparse.Axpby(float64(m*m), sparse.Poisson2D[float64](n), 1, sparse.Diag(ops.FromSlice(outside)))
			values, _, err := solve.Eigen(a, 1, solve.EigenOptions{})
			if err != nil {
				t.Fatal(err)
			}
			lowest = append(lowest, values[0])
		}
		for _, order := range []float64{4.0 / 3, 2} {
			for i := range len(lowest) - 1 {
				lowest[i] = lowest[i+1] + (lowest[i+1]-lowest[i])/(math.Exp2(order)-1)
			}
		}
		if math.Abs(lowest[0]-9.6397238) > 2e-5 {
			t.Error(lowest[0])
		}
	})
}

func TestEigenIsNotDrownedByAPenalty(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		p := grid(12, 0.1, 0, 0)
		p.add(5, 5, 1e30)
		_, _, err := solve.Eigen(solve.Func(p.n, matrixOf[float64](p).Apply), 1, solve.EigenOptions{})
		if !errors.Is(err, solve.ErrStalled) {
			t.Error(err)
		}
		p.add(5, 5, -2e30)
		_, _, err = solve.Eigen(solve.Func(p.n, matrixOf[float64](p).Apply), 1, solve.EigenOptions{Largest: true})
		if !errors.Is(err, solve.ErrStalled) {
			t.Error("the largest:", err)
		}
	})
}

func TestEigenRefuses(t *testing.T) {
	devtest.OnCPU(t)
	a, windy := matrixOf[float64](grid(20, 0.1, 0, 0)), matrixOf[float64](grid(20, 0.1, 0, 1))
	for _, c := range []struct {
		a    solve.Operator[float64]
		opt  solve.EigenOptions
		want error
	}{
		{windy, solve.EigenOptions{}, solve.ErrNotSymmetric},
		{solve.Func(400, windy.Apply), solve.EigenOptions{}, solve.ErrNotSymmetric},
		{a, solve.EigenOptions{Mass: matrixOf[float64](grid(20, -4, 0, 0))}, solve.ErrIndefinite},
		{a, solve.EigenOptions{MaxIter: 3}, solve.ErrMaxIter},
		{matrixOf[float64](grid(20, math.NaN(), 0, 0)), solve.EigenOptions{}, solve.ErrNotFinite},
	} {
		if _, _, err := solve.Eigen(c.a, 3, c.opt); !errors.Is(err, c.want) {
			t.Errorf("got %v, want %v", err, c.want)
		}
	}
	devtest.Panics(t, func() { _, _, _ = solve.Eigen(a, 401, solve.EigenOptions{}) }, "solve.Eigen", "401", "400")
}

func TestCond(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		for _, p := range []*problem{grid(10, 1e-4, 0, 0), grid(10, 0.01, 0, 2), grid(10, -1, 0, 0).scaled(1e-30),
			dense([]float64{3})} {
			want := mat.Cond(mat.NewDense(p.n, p.n, matrixOf[float64](p).Dense()), 2)
			if got, err := solve.Cond(matrixOf[float32](p)); err != nil || math.Abs(got/want-1) > 0.03 {
				t.Errorf("got %g, %v; want %g", got, err, want)
			}
		}
		if got, err := solve.Cond(matrixOf[complex128](grid(10, 0, 0, 0))); err != nil || !math.IsInf(got, 1) {
			t.Error(got, err)
		}
	})
}
