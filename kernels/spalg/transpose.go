package spalg

import (
	"runtime"

	"github.com/gopherlab/gopherlab/cuda"
	"github.com/gopherlab/gopherlab/kernels"
	"github.com/gopherlab/gopherlab/kernels/spmv"
)

// Adjoint returns the conjugate transpose of a.
func Adjoint[T kernels.Scalar](a spmv.CSR[T]) spmv.CSR[T] {
	if a.Device().IsGPU() {
		return adjointOnGPU(a)
	}
	lengths := kernels.Zeros[int64](kernels.CPU, a.Cols+1)
	ptr, col, val, count := a.RowPtr.Data(), a.Col.Data(), a.Val.Data(), lengths.Data()
	// Each core passes over all of a for its own range of columns.
	width := a.Cols/min(runtime.GOMAXPROCS(0), len(col)>>16+1) + 1
	kernels.For(a.Cols, width, func(lo, hi int) {
		for _, j := range col {
			if uint(int(j)-lo) < uint(hi-lo) {
				count[j]++
			}
		}
	})
	t := Allocate[T](a.Rows, lengths)
	next, tCol, tVal := t.RowPtr.Download(), t.Col.Data(), t.Val.Data()
	kernels.For(a.Cols, width, func(lo, hi int) {
		start := next[lo]
		for i := range a.Rows {
			for k := ptr[i]; k < ptr[i+1] && int(col[k]) < hi; k++ {
				if j := col[k]; int(j) >= lo {
					tCol[next[j]], tVal[next[j]] = int32(i), val[k]
					next[j]++
				}
			}
		}
		if kernels.IsComplex[T]() {
			for k := start; k < next[hi-1]; k++ {
				tVal[k] = kernels.Conj(tVal[k])
			}
		}
	})
	return t
}

// adjointOnGPU scatters the entries into their rows in whatever order the
// threads arrive. A product with the identity then sorts each row.
func adjointOnGPU[T kernels.Scalar](a spmv.CSR[T]) spmv.CSR[T] {
	dev := a.Device()
	lengths := kernels.Zeros[int64](dev, a.Cols+1)
	dev.Kernel("spalg/transpose.cu", "countColumns").Launch(cuda.Cover(a.Col.Len(), threads), lengths, a.Col, a.Col.Len())
	unsorted := Allocate[T](a.Rows, lengths)
	defer unsorted.Free()
	next := unsorted.RowPtr.To(dev)
	defer next.Free()
	launch[T](dev, "transpose.cu", "scatter", a.Rows, next, unsorted.Col, unsorted.Val, a.Rows, a.RowPtr, a.Col, a.Val)
	unit := identity[T](dev, a.Rows)
	defer unit.Free()
	return productOnGPU(unsorted, unit)
}
