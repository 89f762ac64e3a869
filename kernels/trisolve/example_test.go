package trisolve_test

import (
	"fmt"

	"github.com/gopherlab/gopherlab/kernels"
	"github.com/gopherlab/gopherlab/kernels/spmv"
	"github.com/gopherlab/gopherlab/kernels/trisolve"
)

// For a tridiagonal matrix the factorisation is exact.
func Example() {
	a := spmv.CSR[float64]{
		Rows: 2, Cols: 2,
		RowPtr: kernels.Wrap([]int64{0, 2, 4}), Col: kernels.Wrap([]int32{0, 1, 0, 1}), Val: kernels.Wrap([]float64{2, -1, -1, 2}),
	}
	z := kernels.Make[float64](kernels.CPU, 2)
	trisolve.Factor(a).Solve(z, kernels.Wrap([]float64{0, 3}))
	fmt.Printf("%.3f\n", z.Download())
	// Output: [1.000 2.000]
}
