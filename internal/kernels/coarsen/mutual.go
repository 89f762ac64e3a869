package coarsen

import (
	"slices"

	"github.com/gopherlab/gopherlab/internal/kernels/buildcsr"
	"github.com/gopherlab/gopherlab/internal/kernels/spmv"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// KeepMutual scales each coupling (i, j) of a's [Smoother] by the share of aᵢⱼ
// that aⱼᵢ returns, and moves the rest to the diagonal. Of an upwind scheme this
// leaves the diffusion; it does not change the smoother of a symmetric matrix.
func KeepMutual[T scalar.Type](smoother, a spmv.CSR[T]) {
	if a.Device().IsGPU() {
		g := newGraph(smoother)
		defer g.long.Free()
		g.launch("smoother.cu", "keepMutual", a.RowPtr, a.Col, a.Val)
		return
	}
	entries := a.Host()
	eachRange(smoother, func(rows *buildcsr.CSR[T], lo, hi int) {
		for i := lo; i < hi; i++ {
			keepMutual(&entries, i, rows.Columns(i), rows.Values(i))
		}
	})
}

// keepMutual changes row i of the smoother of a.
func keepMutual[T scalar.Type](a *buildcsr.CSR[T], i int, col []int32, val []T) {
	var moved T
	for k, j := range col {
		there, back := a.At(i, int(j)), a.At(int(j), i)
		if share := magnitude(back) / magnitude(there); share < 1 {
			kept := val[k] * scalar.Narrow[T](complex(share, 0))
			val[k], moved = kept, moved+(val[k]-kept)
		}
	}
	if k, stored := slices.BinarySearch(col, int32(i)); stored {
		val[k] += moved
	}
}
