package trisolve_test

import (
	"fmt"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/spmv"
	"github.com/gopherlab/gopherlab/internal/kernels/trisolve"
)

// For a tridiagonal matrix the factorisation is exact.
func Example() {
	a := spmv.CSR[float64]{
		Rows: 2, Cols: 2,
		RowPtr: device.Wrap([]int64{0, 2, 4}), Col: device.Wrap([]int32{0, 1, 0, 1}), Val: device.Wrap([]float64{2, -1, -1, 2}),
	}
	z := device.Make[float64](device.CPU, 2)
	trisolve.Factor(a).Solve(z, device.Wrap([]float64{0, 3}))
	fmt.Printf("%.3f\n", z.Download())
	// Output: [1.000 2.000]
}
