package fsai_test

import (
	"math"
	"math/cmplx"
	"math/rand/v2"
	"testing"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/internal/kernels/fsai"
	"github.com/gopherlab/gopherlab/internal/matrixtest"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

func TestKernelsCompile(t *testing.T) {
	devtest.Compile(t, "fsai/fsai.cu", "solveRows<float, 4>", "solveRows<double, 8>", "solveRows<complex128, 16>")
}

func TestFactorMeetsItsDefinition(t *testing.T) {
	devtest.Each(t, func(t *testing.T, dev *device.Device) {
		testFactor[float64](t, dev, 3)
		testFactor[float32](t, dev, 7)
		testFactor[complex64](t, dev, 100)
	})
}

func testFactor[T scalar.Type](t *testing.T, dev *device.Device, longest int) {
	const n = 300
	r := rand.New(rand.NewPCG(7, 8))
	m := matrixtest.Random(r, n, n, func(int) int { return r.IntN(longest + 1) })
	for i, row := range m {
		row[i] = 12 + 3i
	}
	a := matrixtest.Place[T](dev, m, n)
	m = matrixtest.Fetch(t, a)
	g, scales := fsai.Factor(a)
	scale := scales.OnHost()
	for i, row := range matrixtest.Fetch(t, g) {
		row[i]++
		below, least := 0, 1e300
		size := func(j int) float64 { return math.Abs(real(m[i][j])) + math.Abs(imag(m[i][j])) }
		for j := range row {
			var sum, want complex128
			for k, v := range row {
				sum += v * m[k][j]
			}
			if least = min(least, size(j)); j == i {
				want = 1 / scalar.Widen(scale[i])
			}
			if cmplx.Abs(sum-want) > 200*scalar.Epsilon[T]() || j > i {
				t.Fatalf("entry (%d, %d) of the product is %v, want %v", i, j, sum, want)
			}
		}
		for j := range m[i] {
			if _, taken := row[j]; j < i && !taken && size(j) > least {
				t.Fatalf("row %d passes over the large entry %d", i, j)
			}
			if j <= i {
				below++
			}
		}
		if row[i] != 1 || len(row) != min(below, fsai.MaxRow) {
			t.Fatalf("row %d is %v", i, row)
		}
	}
}

func TestSingularRowFallsBackToTheDiagonal(t *testing.T) {
	devtest.Each(t, func(t *testing.T, dev *device.Device) {
		g, scale := fsai.Factor(matrixtest.Place[float64](dev, matrixtest.Rows{{0: 2, 1: -2}, {0: -2, 1: 2}}, 2))
		matrixtest.Same(t, matrixtest.Fetch(t, g), matrixtest.Rows{{}, {0: 0}}, 0)
		if got := scale.At(1); got != 0.5 {
			t.Errorf("the scale is %v", got)
		}
	})
}
