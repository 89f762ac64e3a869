package spalg

import (
	"fmt"
	"math/cmplx"
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/internal/matrixtest"
	"github.com/gopherlab/gopherlab/kernels"
)

func TestKernelsCompile(t *testing.T) {
	devtest.Compile(t, "spalg/transpose.cu", "scatter<float>", "scatter<complex128>")
	names := []string{"identity<float>", "identity<complex128>", "merge<float, 1, 8, true>", "merge<complex64, 8, 4, true>", "merge<complex128, 32, 8, true>"}
	for _, team := range teams {
		names = append(names, fmt.Sprintf("merge<double, %d, %d, false>", team.lanes, team.perLane), fmt.Sprintf("merge<double, %d, %d, true>", team.lanes, team.perLane))
	}
	devtest.Compile(t, "spalg/merge.cu", names...)
}

func TestOffsets(t *testing.T) {
	devtest.Each(t, func(t *testing.T, dev *kernels.Device) {
		for _, n := range []int{1, 2, 2048, 2049, 2048*2048 + 5} {
			counts := make([]int64, n)
			for i := range counts {
				counts[i] = int64(i % 4099)
			}
			sums, want := kernels.Upload(dev, counts), int64(0)
			total := Offsets(sums)
			for i, got := range sums.OnHost() {
				if got != want || i == n-1 && total != int(want) {
					t.Fatalf("sum %d of %d is %d, want %d; the total is %d", i, n, got, want, total)
				}
				want += counts[i]
			}
		}
	})
}

func TestProductAndAdjoint(t *testing.T) {
	devtest.Each(t, func(t *testing.T, dev *kernels.Device) {
		testProductAndAdjoint[float64](t, dev)
		testProductAndAdjoint[complex64](t, dev)
	})
}

func testProductAndAdjoint[T kernels.Scalar](t *testing.T, dev *kernels.Device) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, c := range []struct{ rows, inner, cols, longest int }{{0, 1, 1, 0}, {3, 2, 1, 0}, {1, 1, 1, 2}, {700, 2, 300, 9}, {150, 900, 70, 80}, {40, 3000, 200, 900}} {
		a := matrixtest.Place[T](dev, matrixtest.Random(r, c.rows, c.inner, func(int) int { return r.IntN(c.longest + 1) }), c.inner)
		b := matrixtest.Place[T](dev, matrixtest.Random(r, c.inner, c.cols, func(int) int { return r.IntN(7) }), c.cols)
		product, adjoint, right := make(matrixtest.Rows, c.rows), matrixtest.Random(r, c.inner, 1, func(int) int { return 0 }), matrixtest.Fetch(t, b)
		for i, row := range matrixtest.Fetch(t, a) {
			product[i] = map[int]complex128{}
			for k, v := range row {
				adjoint[k][i] = cmplx.Conj(v)
				for j, w := range right[k] {
					product[i][j] += v * w
				}
			}
		}
		matrixtest.Same(t, matrixtest.Fetch(t, Product(a, b)), product, 200*kernels.Epsilon[T]())
		matrixtest.Same(t, matrixtest.Fetch(t, Adjoint(a)), adjoint, 0)
	}
}

func TestCoresDoNotChangeTheBits(t *testing.T) {
	const n = 12000
	a := matrixtest.Place[float32](kernels.CPU, matrixtest.Random(rand.New(rand.NewPCG(3, 4)), n, n, func(i int) int { return 1 + i%13 }), n)
	with := func(cores int) matrixtest.Rows {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
		return matrixtest.Fetch(t, Product(Adjoint(a), a))
	}
	matrixtest.Same(t, with(5), with(1), 0)
}
