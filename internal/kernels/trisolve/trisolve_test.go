package trisolve_test

import (
	"math"
	"math/cmplx"
	"math/rand/v2"
	"testing"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/internal/kernels/trisolve"
	"github.com/gopherlab/gopherlab/internal/matrixtest"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// coupled returns a diagonally dominant matrix that couples row i with others(i), mostly both ways.
func coupled(r *rand.Rand, n int, others func(i int) []int) matrixtest.Rows {
	m := matrixtest.Random(r, n, n, func(int) int { return 0 })
	for i := range m {
		for _, j := range others(i) {
			if m[i][j%n] = complex(r.Float64(), r.Float64()); r.IntN(5) > 0 {
				m[j%n][i] = complex(r.Float64(), r.Float64())
			}
		}
	}
	for i, row := range m {
		row[i] = complex(float64(2+2*len(row)), 1)
	}
	return m
}

// timesM returns (D + L)·D⁻¹·(D + U)·z, straight from the definition.
func timesM(a matrixtest.Rows, z []complex128) []complex128 {
	d, y, out := make([]complex128, len(a)), make([]complex128, len(a)), make([]complex128, len(a))
	for i, row := range a {
		d[i] = row[i]
		for j, v := range row {
			if j < i {
				d[i] -= v * a[j][i] / d[j]
				out[i] += v * y[j] / d[j]
			} else if j > i {
				y[i] += v * z[j]
			}
		}
		y[i] += d[i] * z[i]
		out[i] += y[i]
	}
	return out
}

func invertsM[T scalar.Type](t *testing.T, dev *device.Device, m matrixtest.Rows) {
	a, want, r := matrixtest.Place[T](dev, m, len(m)), make([]complex128, len(m)), make([]T, len(m))
	for i := range want {
		want[i] = scalar.Widen(scalar.Narrow[T](cmplx.Rect(1, float64(i))))
	}
	for i, v := range timesM(matrixtest.Fetch(t, a), want) {
		r[i] = scalar.Narrow[T](v)
	}
	f, z := trisolve.Factor(a), device.Make[T](dev, len(m))
	defer f.Free()
	f.Solve(z, device.Zeros[T](dev, len(m))) // which must leave nothing behind
	f.Solve(z, device.Place(dev, r))
	for i, got := range z.Download() {
		if !(cmplx.Abs(scalar.Widen(got)-want[i]) < 50*scalar.Epsilon[T]()) {
			t.Fatalf("%T, %d rows: entry %d is %v, want %v", got, len(m), i, got, want[i])
		}
	}
}

func TestSolveInvertsM(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	matrices := []matrixtest.Rows{
		{},
		coupled(r, 1, func(int) []int { return nil }),
		coupled(r, 300, func(i int) []int { return []int{i + 1} }),
		coupled(r, 3000, func(i int) []int { return []int{r.IntN(3000), i + 50, 1500} }),
	}
	if !testing.Short() { // with more tasks than a GPU has threads
		matrices = append(matrices, coupled(r, 150000, func(i int) []int { return []int{i + 7001} }))
	}
	devtest.Each(t, func(t *testing.T, dev *device.Device) {
		for _, m := range matrices {
			invertsM[float32](t, dev, m)
			invertsM[complex128](t, dev, m)
		}
	})
}

// A GPU marks a result that is not ready by the bits of one of the NaNs.
func TestEveryNaNComesThrough(t *testing.T) {
	devtest.Each(t, func(t *testing.T, dev *device.Device) {
		z := device.Make[float64](dev, 2)
		f := trisolve.Factor(matrixtest.Place[float64](dev, matrixtest.Rows{{0: 1}, {0: 1, 1: 1}}, 2))
		f.Solve(z, device.Place(dev, []float64{math.Float64frombits(math.MaxUint64), 1}))
		if got := z.Download(); !math.IsNaN(got[0]) || !math.IsNaN(got[1]) {
			t.Errorf("got %v", got)
		}
	})
}

func TestKernelsCompile(t *testing.T) {
	devtest.Compile(t, "trisolve/levels.cu", "analyse<float>", "analyse<complex128>", "solve<double>", "solve<complex128>")
}
