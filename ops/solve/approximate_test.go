package solve_test

import (
	"math"
	"math/cmplx"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/solve"
	"github.com/gopherlab/gopherlab/ops/sparse"
)

// link adds a Hermitian coupling of weight |w|. If w is positive, the rows add up to zero.
func (p *problem) link(i, j int, w complex128) {
	p.n = max(p.n, i+1, j+1)
	p.add(i, j, -w)
	p.add(j, i, -cmplx.Conj(w))
	p.add(i, i, complex(cmplx.Abs(w), 0))
	p.add(j, j, complex(cmplx.Abs(w), 0))
}

// box adds n³ new unknowns with insulated walls.
func (p *problem) box(n int, weight func(axis int) complex128) *problem {
	first := p.n
	for i := range n * n * n {
		for axis, stride := range []int{1, n, n * n} {
			if i/stride%n > 0 {
				p.link(first+i, first+i-stride, weight(axis))
			}
		}
	}
	return p
}

// within solves a consistent system to the default tolerance in at most limit iterations.
func within[T ops.Scalar](t *testing.T, name string, limit int, method solver[T], kind solve.Kind, a *sparse.Matrix[T]) {
	t.Helper()
	n, _ := a.Dims()
	b := ops.Zeros[T](n)
	a.Apply(b, vectorOf[T](answer[T](n)))
	res, err := method(a, b, ops.Zeros[T](n), solve.Options{Precond: kind, MaxIter: limit})
	if t.Logf("%s, %T: %v", name, T(0), res); err != nil {
		t.Errorf("%s, %T: %v", name, T(0), err)
	}
}

// eachDevice is devtest.Each, but a short run leaves the GPU to the two tests that call that.
func eachDevice(t *testing.T, test func(t *testing.T, dev ops.Device)) {
	if testing.Short() {
		devtest.On(ops.CPU(), func() { test(t, ops.CPU()) })
	} else {
		devtest.Each(t, test)
	}
}

func TestMultigridIterationsDoNotGrow(t *testing.T) {
	penalised := new(problem).box(20, func(int) complex128 { return 1 })
	for i := range 400 {
		penalised.add(i, i, 1e30)
	}
	eachDevice(t, func(t *testing.T, _ ops.Device) {
		matrices := []*sparse.Matrix[float64]{matrixOf[float64](penalised)}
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
	eachDevice(t, func(t *testing.T, _ ops.Device) {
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
	for name, g := range map[string]*problem{
		"tiny Neumann":  new(problem).box(2, even),
		"Neumann":       new(problem).box(18, even),
		"rough Neumann": new(problem).box(16, rough),
		"islands":       new(problem).box(14, even).box(2, rough).box(3, even).box(9, rough),
		"twisted":       new(problem).box(12, twisted),
	} {
		for _, factor := range []float64{1e12, -1e-12} {
			a := matrixOf[T](g.scaled(factor))
			within(t, name, 13, solve.CG[T], solve.AMG, a)
			within(t, name, 110, solve.CG[T], solve.SPAI, a)
		}
	}
}

func TestMultigridOnAwkwardGraphs(t *testing.T) {
	even := func(int) complex128 { return 1 }
	hub, chain, diagonal := new(problem).box(16, even), new(problem), &problem{n: 4096}
	for i := range 4096 {
		hub.link(i, 4096, 0.01)
		chain.link(i, i+1, 1)
		diagonal.add(i, i, complex(float64(1+i), 0))
	}
	layers := new(problem).box(16, func(axis int) complex128 { return complex(math.Pow(100, float64(axis)), 0) })
	eachDevice(t, func(t *testing.T, _ ops.Device) {
		for name, g := range map[string]*problem{"hub": hub, "social": hubs(20000), "chain": chain, "diagonal": diagonal, "anisotropic": layers} {
			within(t, name, 20, solve.CG[float64], solve.AMG, matrixOf[float64](g))
		}
	})
}

// A smoothed prolongator would give each of the hub's neighbours a dense row.
func TestMultigridOnAHubThatTouchesEveryRow(t *testing.T) {
	n, wheel := devtest.Sized(200_000, 5000), new(problem)
	for i := 1; i < n; i++ {
		wheel.link(i, i-1, 1)
		wheel.link(i, 0, 1)
	}
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		a := matrixOf[float64](wheel)
		within(t, "wheel", 12, solve.CG[float64], solve.AMG, a)
		within(t, "wheel", 20, solve.CG[float64], solve.SPAI, a)
	})
}

// A row that fixes the mean is full, and its column is not.
func TestMultigridWithAConstraintRow(t *testing.T) {
	const n = 60
	rowPtr, col, val := sparse.Poisson3D[float64](n).CSR()
	last := n*n*n - 1
	col, val = col[:rowPtr[last]], val[:rowPtr[last]]
	for j := range last + 1 {
		col, val = append(col, j), append(val, 1)
	}
	rowPtr[last+1] = len(val)
	eachDevice(t, func(t *testing.T, _ ops.Device) {
		within(t, "constraint", 45, solve.GMRES[float64], solve.AMG, must(sparse.FromCSR(last+1, last+1, rowPtr, col, val)))
	})
}

// One-way couplings with the diagonal's sign leave a coarsest level whose inverse may overflow.
func TestMultigridOnDominantMatricesUnlikeDiffusion(t *testing.T) {
	eachDevice(t, func(t *testing.T, _ ops.Device) {
		for seed := range uint64(20) {
			p, r := &problem{n: 200}, rand.New(rand.NewPCG(seed, 1))
			for range 2 * p.n {
				i := r.IntN(p.n)
				p.add(i, r.IntN(p.n), 1)
				p.add(i, i, 1.5)
			}
			for i := range p.n {
				p.add(i, i, 0.1)
			}
			within(t, "one way", 30, solve.GMRES[float32], solve.AMG, matrixOf[float32](p))
		}
	})
}

func TestNonsymmetricSystems(t *testing.T) {
	vortex := func(x, y float64) (float64, float64) {
		return 4 * x * (1 - x) * (2*y - 1), -4 * y * (1 - y) * (2*x - 1)
	}
	wind := func(_, _, _ float64) (float64, float64, float64) { return 1, 0.5, -0.3 }
	damped := new(problem).box(14, func(int) complex128 { return 1 })
	for i := range damped.n {
		damped.add(i, i, 0.01i)
	}
	eachDevice(t, func(t *testing.T, _ ops.Device) {
		for _, nu := range []float64{1, 1e-2, 1e-5} {
			flat, solid := sparse.ConvectionDiffusion2D[float64](70, nu, vortex), sparse.ConvectionDiffusion3D[float64](20, nu, wind)
			within(t, "vortex", 15, solve.BiCGStab[float64], solve.AMG, flat)
			within(t, "wind", 16, solve.GMRES[float64], solve.AMG, solid)
			within(t, "wind", 40, solve.BiCGStab[float64], solve.SPAI, solid)
		}
		a := matrixOf[complex128](damped)
		within(t, "complex symmetric", 16, solve.GMRES[complex128], solve.AMG, a)
		within(t, "complex symmetric", 60, solve.BiCGStab[complex128], solve.SPAI, a)
	})
}

func TestApproximateInversesOnReferenceSystems(t *testing.T) {
	eachDevice(t, func(t *testing.T, _ ops.Device) {
		for _, c := range []struct {
			file      string
			method    solver[float64]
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
			a := must(sparse.ReadMatrix[float64](devtest.RefData(t, c.file)))
			within(t, c.file, c.amg, c.method, solve.AMG, a)
			within(t, c.file, c.spai, c.method, solve.SPAI, a)
		}
	})
}

// CG needs ⟨x, M⁻¹y⟩ = ⟨M⁻¹x, y⟩, and a rerun needs the same bits.
func TestApproximateInversesAreHermitianAndRepeatable(t *testing.T) {
	r := rand.New(rand.NewPCG(6, 7))
	g := new(problem).box(devtest.Sized(24, 12), func(int) complex128 { return cmplx.Rect(r.ExpFloat64(), r.NormFloat64()/9) })
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		both := answer[complex128](2 * g.n)
		x, y := ops.FromSlice(both[:g.n]), ops.FromSlice(both[g.n:])
		for _, kind := range []solve.Kind{solve.AMG, solve.SPAI} {
			apply := func(cores int, v *ops.Vector[complex128]) *ops.Vector[complex128] {
				defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
				m := must(solve.Build(kind, matrixOf[complex128](g)))
				defer m.Free()
				z := ops.Zeros[complex128](g.n)
				m.Apply(z, v)
				return z
			}
			mx := apply(1, x)
			if left, right := ops.Dot(x, apply(2, y)), ops.Dot(mx, y); cmplx.Abs(left-right) > 1e-10*cmplx.Abs(left) {
				t.Errorf("%v: %v differs from %v", kind, left, right)
			}
			if !slices.Equal(apply(5, x).Host(), mx.Host()) {
				t.Errorf("%v depends on the run or the number of cores", kind)
			}
		}
	})
}

// A large constant in the answer would cost digits in every residual.
func TestMultigridAddsNoLargeConstant(t *testing.T) {
	g := new(problem).box(16, func(int) complex128 { return 1 })
	b := make([]float64, g.n)
	for i := range b {
		b[i] = float64(i%16) - 7.5
	}
	x := ops.Zeros[float64](g.n)
	_, err := solve.CG(matrixOf[float64](g), ops.FromSlice(b), x, solve.Options{Precond: solve.AMG})
	if low, high := slices.Min(x.Host()), slices.Max(x.Host()); err != nil || math.Abs(low+high) > 0.05*high {
		t.Errorf("x runs from %v to %v: %v", low, high, err)
	}
}
