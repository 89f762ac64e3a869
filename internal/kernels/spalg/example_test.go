package spalg_test

import (
	"fmt"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/spalg"
	"github.com/gopherlab/gopherlab/internal/kernels/spmv"
)

// The normal matrix aᵀ·a.
func Example() {
	a := spmv.CSR[float64]{
		Rows: 2, Cols: 2,
		RowPtr: device.Wrap([]int64{0, 2, 4}), Col: device.Wrap([]int32{0, 1, 0, 1}), Val: device.Wrap([]float64{1, 2, 3, 4}),
	}
	fmt.Println(spalg.Product(func() {}, spalg.Adjoint(a), a).Val.Download())
	// Output: [10 14 14 20]
}
