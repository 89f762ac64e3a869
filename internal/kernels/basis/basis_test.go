package basis_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/internal/kernels/basis"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

func Example() {
	vectors, w := device.Wrap([]float64{1, 0, 0, 0, 1, 0}), device.Wrap([]float64{3, 4, 5})
	fmt.Println(basis.Project(vectors, w))
	basis.Add(w, vectors, 3, []float64{-3, -4})
	fmt.Println(w.Data())
	// Output:
	// [(3+0i) (4+0i)]
	// [0 0 5]
}

func TestAgainstLoops(t *testing.T) {
	devtest.Each(t, func(t *testing.T, dev *device.Device) {
		for _, n := range []int{1, 77, 9001} {
			v, weights := make([]complex64, 3*n), []complex64{1, 2i, -3, 0, 1, 1i}
			for i := range v {
				v[i] = complex(float32(i%7), float32(i%5-2)) // small integers, so that nothing rounds
			}
			products, sums := make([]complex128, 3), slices.Clone(v[:2*n])
			for i, x := range v {
				products[i/n] += complex128(scalar.Conj(x) * v[i%n])
				sums[i%n] += weights[i/n] * x
				sums[n+i%n] += weights[3+i/n] * x
			}
			vectors, dst := device.Upload(dev, v), device.Upload(dev, v[:2*n])
			basis.Add(dst, vectors, n, weights)
			if got := basis.Project(vectors, vectors.Slice(0, n)); !slices.Equal(got, products) ||
				!slices.Equal(dst.OnHost(), sums) {
				t.Errorf("n = %d: the products are %v, want %v; or the sums differ", n, got, products)
			}
		}
	})
}

func TestKernelsCompile(t *testing.T) {
	devtest.Compile(t, "basis/basis.cu", "project<float>", "project<complex128>")
}
