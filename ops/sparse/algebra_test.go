package sparse_test

import (
	"math/cmplx"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/sparse"
)

// drawMatrix returns a matrix of small Gaussian integers, whose arithmetic is exact.
func drawMatrix(t *rapid.T, rows, cols int) *sparse.Matrix[complex128] {
	var row, col []int
	var val []complex128
	for k := range rows * cols {
		if v := rapid.IntRange(-12, 6).Draw(t, "entry"); v > -6 {
			row, col, val = append(row, k/cols), append(col, k%cols), append(val, complex(float64(v), float64(k%3)))
		}
	}
	return built(sparse.FromTriplets(rows, cols, row, col, val))
}

func TestAlgebraAgreesWithDense(t *testing.T) {
	devtest.Each(t, func(t *testing.T, dev ops.Device) {
		if dev.IsGPU() && testing.Short() {
			t.Skip("package spalg reaches the same kernels in fewer launches")
		}
		rapid.Check(t, func(t *rapid.T) {
			size := rapid.IntRange(0, 6)
			m, n, p := size.Draw(t, "m"), size.Draw(t, "n"), size.Draw(t, "p")
			x, y, z := drawMatrix(t, m, n), drawMatrix(t, m, n), drawMatrix(t, n, p)
			dx, dy, dz := x.Dense(), y.Dense(), z.Dense()
			sum, adjoint, product := make([]complex128, m*n), make([]complex128, m*n), make([]complex128, m*p)
			for k, v := range dx {
				i, j := k/n, k%n
				sum[k], adjoint[j*m+i] = 2i*v-3*dy[k], cmplx.Conj(v)
				for l := range p {
					product[i*p+l] += v * dz[j*p+l]
				}
			}
			same := func(name string, got *sparse.Matrix[complex128], want []complex128) {
				rowPtr, col, _ := got.CSR()
				for i := range len(rowPtr) - 1 {
					if row := col[rowPtr[i]:rowPtr[i+1]]; !slices.IsSorted(row) || len(slices.Compact(row)) != len(row) {
						t.Errorf("%s has the columns %v in row %d", name, row, i)
					}
				}
				if !slices.Equal(got.Dense(), want) {
					t.Errorf("%s is %v, want %v", name, got.Dense(), want)
				}
			}
			same("2i·x − 3·y", sparse.Axpby(2i, x, -3, y), sum)
			same("x·z", sparse.Mul(x, z), product)
			same("the adjoint", x.Adjoint(), adjoint)
			same("I·x", sparse.Mul(sparse.Identity[complex128](m), x), dx)
			same("x afterwards", x, dx)
		})
	})
}

func TestAlgebraNamesMisuse(t *testing.T) {
	two, three := sparse.Identity[float32](2), sparse.Diag(ops.Zeros[float32](3))
	freed := two.Adjoint()
	freed.Free()
	for want, call := range map[string]func(){
		"sparse.Axpby: the sizes 2×2 and 3×3":       func() { sparse.Axpby(1, two, 1, three) },
		"sparse.Mul: y has been freed":              func() { sparse.Mul(two, freed) },
		"sparse.Mul: the sizes 3×3 and 2×2":         func() { sparse.Mul(three, two) },
		"sparse.Identity: a matrix cannot be -1×-1": func() { sparse.Identity[float32](-1) },
	} {
		devtest.Panics(t, call, want)
	}
}
