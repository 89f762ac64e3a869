package solve_test

import (
	"errors"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/cmplxs"

	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/kernels"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/solve"
	"github.com/gopherlab/gopherlab/ops/sparse"
)

// A network is a matrix that is put together coupling by coupling.
type network struct {
	n        int
	row, col []int
	val      []complex128
}

func (g *network) add(i, j int, v complex128) {
	g.n, g.row, g.col, g.val = max(g.n, i+1), append(g.row, i), append(g.col, j), append(g.val, v)
}

// link adds a Hermitian coupling of weight |w|. If w is positive, the rows add up to zero.
func (g *network) link(i, j int, w complex128) {
	g.add(i, j, -w)
	g.add(j, i, -cmplx.Conj(w))
	g.add(i, i, complex(cmplx.Abs(w), 0))
	g.add(j, j, complex(cmplx.Abs(w), 0))
}

// box adds n³ new unknowns with insulated walls.
func (g *network) box(n int, weight func(axis int) complex128) *network {
	first := g.n
	for i := range n * n * n {
		for axis, stride := range []int{1, n, n * n} {
			if i/stride%n > 0 {
				g.link(first+i, first+i-stride, weight(axis))
			}
		}
	}
	return g
}

func matrixOfNetwork[T ops.Scalar](g *network, factor complex128) *sparse.Matrix[T] {
	val := make([]T, len(g.val))
	for k, v := range g.val {
		val[k] = kernels.Narrow[T](v * factor)
	}
	a, err := sparse.FromTriplets(g.n, g.n, g.row, g.col, val)
	if err != nil {
		panic(err)
	}
	return a
}

func noiseVector[T ops.Scalar](n int, seed uint64) *ops.Vector[T] {
	r, x := rand.New(rand.NewPCG(seed, 0)), make([]T, n)
	for i := range x {
		x[i] = kernels.Narrow[T](complex(r.NormFloat64(), r.NormFloat64()))
	}
	return ops.FromSlice(x)
}

type krylov[T ops.Scalar] func(solve.Operator[T], *ops.Vector[T], *ops.Vector[T], solve.Options) (*solve.Result, error)

// within solves a consistent system to the default tolerance in at most limit iterations.
func within[T ops.Scalar](t *testing.T, name string, limit int, method krylov[T], kind solve.Kind, a *sparse.Matrix[T]) {
	t.Helper()
	n, _ := a.Dims()
	b := ops.Zeros[T](n)
	a.Apply(b, noiseVector[T](n, 1))
	res, err := method(a, b, ops.Zeros[T](n), solve.Options{Precond: kind, MaxIter: limit})
	if t.Logf("%s, %T: %v", name, T(0), res); err != nil {
		t.Errorf("%s, %T: %v", name, T(0), err)
	}
}

func TestMultigridIterationsDoNotGrow(t *testing.T) {
	penalised := new(network).box(20, func(int) complex128 { return 1 })
	for i := range 400 {
		penalised.add(i, i, 1e30)
	}
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		matrices := []*sparse.Matrix[float64]{matrixOfNetwork[float64](penalised, 1)}
		for _, n := range []int{1, 5, 6, 17, 40} {
			matrices = append(matrices, sparse.Poisson3D[float64](n))
		}
		for _, a := range matrices {
			n, _ := a.Dims()
			res, err := solve.CG(a, ops.FromSlice(slices.Repeat([]float64{1}, n)), ops.Zeros[float64](n), solve.Options{Precond: solve.AMG})
			if err != nil || res.Iterations > 14 {
				t.Errorf("%v: %v, %v", a, res, err)
			}
		}
	})
}

func TestSignedSingularAndComplexSystems(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		testHermitianSystems[float32](t)
		testHermitianSystems[float64](t)
		testHermitianSystems[complex64](t)
		testHermitianSystems[complex128](t)
	})
}

func testHermitianSystems[T ops.Scalar](t *testing.T) {
	r := rand.New(rand.NewPCG(2, 3))
	even := func(int) complex128 { return 0.1 }
	rough := func(int) complex128 { return complex(math.Pow(10, 3*r.Float64()), 0) }
	twisted := func(int) complex128 { return cmplx.Rect(1, r.NormFloat64()/20) }
	for name, g := range map[string]*network{
		"tiny Neumann":  new(network).box(2, even),
		"Neumann":       new(network).box(18, even),
		"rough Neumann": new(network).box(16, rough),
		"islands":       new(network).box(14, even).box(2, rough).box(3, even).box(9, rough),
		"twisted":       new(network).box(12, twisted),
	} {
		for _, factor := range []complex128{1e12, -1e-12} {
			a := matrixOfNetwork[T](g, factor)
			within(t, name, 13, solve.CG[T], solve.AMG, a)
			within(t, name, 110, solve.CG[T], solve.SPAI, a)
		}
	}
}

func TestMultigridOnAwkwardGraphs(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 5))
	even := func(int) complex128 { return 1 }
	hub, social, chain, diagonal := new(network).box(16, even), new(network), new(network), new(network)
	for i := range 4096 {
		hub.link(i, 4096, 0.01)
		chain.link(i, i+1, 1)
		diagonal.add(i, i, complex(float64(1+i), 0))
		for range 4 {
			social.link(i+1, int(float64(i)*math.Pow(r.Float64(), 2)), 1)
		}
	}
	layers := new(network).box(16, func(axis int) complex128 { return complex(math.Pow(100, float64(axis)), 0) })
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		for name, g := range map[string]*network{"hub": hub, "social": social, "chain": chain, "diagonal": diagonal, "anisotropic": layers} {
			within(t, name, 20, solve.CG[float64], solve.AMG, matrixOfNetwork[float64](g, 1))
		}
	})
}

func TestNonsymmetricSystems(t *testing.T) {
	vortex := func(x, y float64) (float64, float64) { return 4 * x * (1 - x) * (2*y - 1), -4 * y * (1 - y) * (2*x - 1) }
	wind := func(_, _, _ float64) (float64, float64, float64) { return 1, 0.5, -0.3 }
	damped := new(network).box(14, func(int) complex128 { return 1 })
	for i := range damped.n {
		damped.add(i, i, 0.01i)
	}
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		for _, nu := range []float64{1, 1e-2, 1e-5} {
			flat, solid := sparse.ConvectionDiffusion2D[float64](70, nu, vortex), sparse.ConvectionDiffusion3D[float64](20, nu, wind)
			within(t, "vortex", 15, solve.BiCGStab[float64], solve.AMG, flat)
			within(t, "wind", 16, solve.GMRES[float64], solve.AMG, solid)
			within(t, "wind", 40, solve.BiCGStab[float64], solve.SPAI, solid)
		}
		a := matrixOfNetwork[complex128](damped, 1+2i)
		within(t, "complex symmetric", 16, solve.GMRES[complex128], solve.AMG, a)
		within(t, "complex symmetric", 60, solve.BiCGStab[complex128], solve.SPAI, a)
	})
}

func TestApproximateInversesOnReferenceSystems(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		for _, c := range []struct {
			file      string
			method    krylov[float64]
			amg, spai int
		}{
			{"foam/step_pressure/A.mtx", solve.CG[float64], 13, 230},
			{"foam/box_heat/A.mtx", solve.CG[float64], 12, 40},
			{"foam/step_velocity/A.mtx", solve.BiCGStab[float64], 9, 35},
			{"foam/box_transport/A.mtx", solve.GMRES[float64], 10, 30},
			{"mtx/1138_bus.mtx", solve.CG[float64], 14, 220},
			{"mtx/nos1.mtx", solve.CG[float64], 180, 260},
			{"mtx/bcsstk01.mtx", solve.CG[float64], 2, 25},
		} {
			a, err := sparse.ReadMatrix[float64](devtest.RefData(t, c.file))
			if err != nil {
				t.Fatal(err)
			}
			within(t, c.file, c.amg, c.method, solve.AMG, a)
			within(t, c.file, c.spai, c.method, solve.SPAI, a)
		}
	})
}

// CG needs ⟨x, M⁻¹y⟩ = ⟨M⁻¹x, y⟩, and a rerun needs the same bits.
func TestApproximateInversesAreHermitianAndRepeatable(t *testing.T) {
	r := rand.New(rand.NewPCG(6, 7))
	g := new(network).box(24, func(int) complex128 { return cmplx.Rect(r.ExpFloat64(), r.NormFloat64()/9) })
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		x, y := noiseVector[complex128](g.n, 1), noiseVector[complex128](g.n, 2)
		for _, kind := range []solve.Kind{solve.AMG, solve.SPAI} {
			apply := func(cores int, v *ops.Vector[complex128]) *ops.Vector[complex128] {
				defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
				m, err := solve.Build(kind, matrixOfNetwork[complex128](g, 1))
				if err != nil {
					t.Fatal(err)
				}
				defer m.Free()
				z := ops.Zeros[complex128](g.n)
				m.Apply(z, v)
				return z
			}
			mx := apply(1, x)
			if left, right := cmplxs.Dot(x.Host(), apply(2, y).Host()), cmplxs.Dot(mx.Host(), y.Host()); cmplx.Abs(left-right) > 1e-10*cmplx.Abs(left) {
				t.Errorf("%v: %v differs from %v", kind, left, right)
			}
			if !slices.Equal(apply(5, x).Host(), mx.Host()) {
				t.Errorf("%v depends on the run or the number of cores", kind)
			}
		}
	})
}

func TestApproximateInversesNameAZeroDiagonal(t *testing.T) {
	g := new(network).box(3, func(int) complex128 { return 1 })
	g.add(13, 13, -6)
	for _, kind := range []solve.Kind{solve.AMG, solve.SPAI} {
		if _, err := solve.Build(kind, matrixOfNetwork[float64](g, 1)); !errors.Is(err, solve.ErrZeroDiagonal) || !strings.Contains(err.Error(), "row 13") {
			t.Errorf("%v: %v", kind, err)
		}
	}
}

// A large constant in the answer would cost digits in every residual.
func TestMultigridAddsNoLargeConstant(t *testing.T) {
	g := new(network).box(16, func(int) complex128 { return 1 })
	b := make([]float64, g.n)
	for i := range b {
		b[i] = float64(i%16) - 7.5
	}
	x := ops.Zeros[float64](g.n)
	_, err := solve.CG(matrixOfNetwork[float64](g, 1), ops.FromSlice(b), x, solve.Options{Precond: solve.AMG})
	if low, high := slices.Min(x.Host()), slices.Max(x.Host()); err != nil || math.Abs(low+high) > 0.05*high {
		t.Errorf("x runs from %v to %v: %v", low, high, err)
	}
}
