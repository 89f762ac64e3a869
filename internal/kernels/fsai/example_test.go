package fsai_test

import (
	"fmt"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/fsai"
	"github.com/gopherlab/gopherlab/internal/kernels/spmv"
)

// On a full pattern, (I + g)ᵀ·diag(scale)·(I + g) is the inverse.
func Example() {
	a := spmv.CSR[float64]{
		Rows: 2, Cols: 2,
		RowPtr: device.Wrap([]int64{0, 2, 4}), Col: device.Wrap([]int32{0, 1, 0, 1}), Val: device.Wrap([]float64{2, -1, -1, 2}),
	}
	g, scale := fsai.Factor(a)
	fmt.Printf("%.3f %.3f\n", g.Val.Download(), scale.Download())
	// Output: [0.500] [0.500 0.667]
}
