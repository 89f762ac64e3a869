package spalg_test

import (
	"fmt"

	"github.com/gopherlab/gopherlab/kernels"
	"github.com/gopherlab/gopherlab/kernels/spalg"
	"github.com/gopherlab/gopherlab/kernels/spmv"
)

// The normal matrix aᵀ·a.
func Example() {
	a := spmv.CSR[float64]{
		Rows: 2, Cols: 2,
		RowPtr: kernels.Wrap([]int64{0, 2, 4}), Col: kernels.Wrap([]int32{0, 1, 0, 1}), Val: kernels.Wrap([]float64{1, 2, 3, 4}),
	}
	fmt.Println(spalg.Product(func() {}, spalg.Adjoint(a), a).Val.Download())
	// Output: [10 14 14 20]
}
