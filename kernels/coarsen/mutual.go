package coarsen

import (
	"slices"

	"github.com/gopherlab/gopherlab/kernels"
	"github.com/gopherlab/gopherlab/kernels/spmv"
)

// KeepMutual scales each coupling (i, j) of a's [Smoother] by the share of aᵢⱼ
// that aⱼᵢ returns, and moves the rest to the diagonal. Of an upwind scheme this
// leaves the diffusion; it does not change the smoother of a symmetric matrix.
func KeepMutual[T kernels.Scalar](smoother, a spmv.CSR[T]) {
	if a.Device().IsGPU() {
		launch(smoother, "smoother.cu", "keepMutual", a.RowPtr, a.Col, a.Val)
		return
	}
	ptr, aCol, aVal := a.RowPtr.Data(), a.Col.Data(), a.Val.Data()
	size := func(i, j int32) float64 {
		if k, stored := slices.BinarySearch(aCol[ptr[i]:ptr[i+1]], j); stored {
			return magnitude(aVal[ptr[i]+int64(k)])
		}
		return 0
	}
	eachRow(smoother, func(row int, col []int32, val []T) {
		var moved T
		i := int32(row)
		for k, j := range col {
			if share := size(j, i) / size(i, j); share < 1 {
				kept := val[k] * kernels.Narrow[T](complex(share, 0))
				val[k], moved = kept, moved+(val[k]-kept)
			}
		}
		if k, stored := slices.BinarySearch(col, i); stored {
			val[k] += moved
		}
	})
}
