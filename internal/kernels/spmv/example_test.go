package spmv_test

import (
	"fmt"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/spmv"
)

// A product with a vector.
func Example() {
	a := spmv.CSR[float64]{
		Rows: 2, Cols: 2,
		RowPtr: device.Wrap([]int64{0, 2, 4}), Col: device.Wrap([]int32{0, 1, 0, 1}), Val: device.Wrap([]float64{1, 2, 3, 4}),
	}
	y := device.Make[float64](device.CPU, 2)
	spmv.NewMatrix(a).Product(y, device.Wrap([]float64{1, 10}))
	fmt.Println(y.Download())
	// Output: [21 43]
}
