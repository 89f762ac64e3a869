package spmv_test

import (
	"fmt"

	"github.com/gopherlab/gopherlab/kernels"
	"github.com/gopherlab/gopherlab/kernels/spmv"
)

// A product with a vector.
func Example() {
	a := spmv.CSR[float64]{
		Rows: 2, Cols: 2,
		RowPtr: kernels.Wrap([]int64{0, 2, 4}), Col: kernels.Wrap([]int32{0, 1, 0, 1}), Val: kernels.Wrap([]float64{1, 2, 3, 4}),
	}
	y := kernels.Make[float64](kernels.CPU, 2)
	spmv.NewMatrix(a).Product(y, kernels.Wrap([]float64{1, 10}))
	fmt.Println(y.Download())
	// Output: [21 43]
}
