package trisolve_test

import (
	"math/cmplx"
	"math/rand/v2"
	"testing"

	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/kernels"
	"github.com/gopherlab/gopherlab/kernels/spmv"
	"github.com/gopherlab/gopherlab/kernels/trisolve"
)

// Where row i is coupled only to rows i ± gap nothing is dropped, so M is A.
func TestExactOnChains(t *testing.T) {
	devtest.Each(t, func(t *testing.T, dev *kernels.Device) {
		for _, size := range [][2]int{{1, 1}, {300, 1}, {50000, 7001}} {
			n, gap, r := size[0], size[1], rand.New(rand.NewPCG(1, 2))
			ptr, col, val := []int64{0}, []int32{}, []complex128{}
			want, rhs := make([]complex128, n), make([]complex128, n)
			for i := range want {
				want[i] = complex(r.Float64(), r.Float64())
			}
			for i := range n {
				for j := i - gap; j <= i+gap && j < n; j += gap {
					if v := complex(r.Float64(), r.Float64()); j >= 0 {
						if j == i {
							v += 3
						}
						col, val, rhs[i] = append(col, int32(j)), append(val, v), rhs[i]+v*want[j]
					}
				}
				ptr = append(ptr, int64(len(col)))
			}
			f := trisolve.Factor(spmv.CSR[complex128]{Rows: n, Cols: n,
				RowPtr: kernels.Place(dev, ptr), Col: kernels.Place(dev, col), Val: kernels.Place(dev, val)})
			z := kernels.Make[complex128](dev, n)
			f.Solve(z, kernels.Place(dev, rhs))
			for i, got := range z.Download() {
				if !(cmplx.Abs(got-want[i]) < 1e-13) {
					t.Fatalf("n = %d: entry %d is %v, want %v", n, i, got, want[i])
				}
			}
		}
	})
}

func TestKernelCompiles(t *testing.T) {
	devtest.Compile(t, "trisolve/levels.cu", "analyse<float>", "analyse<complex128>", "place<float>", "fill<complex64>", "solve<double>", "solve<complex128>")
}
