package spalg

import (
	"fmt"

	"github.com/gopherlab/gopherlab/cuda"
	"github.com/gopherlab/gopherlab/kernels"
	"github.com/gopherlab/gopherlab/kernels/spmv"
)

// A team is a group of lanes that merges up to lanes·perLane rows of b into one
// row of a·b (Gremse and others, SIAM J. Sci. Comput. 37(1), 2015).
type team struct{ lanes, perLane int }

func (t team) capacity() int { return t.lanes * t.perLane }

// teams lists the teams by rising capacity. A row goes to the first that can take it.
var teams = []team{{1, 8}, {8, 4}, {16, 4}, {32, 8}}

// productOnGPU does not need the rows of a to be sorted.
func productOnGPU[T kernels.Scalar](a, b spmv.CSR[T]) spmv.CSR[T] {
	dev, longest := a.Device(), longestRow(a)
	if limit := teams[len(teams)-1].capacity(); longest > limit {
		return productInPieces(a, b, limit)
	}
	merge := func(c spmv.CSR[T], fill bool) {
		shortest := 0
		for _, t := range teams {
			if shortest <= longest {
				dev.Kernel("spalg/merge.cu", fmt.Sprintf("merge<%s, %d, %d, %t>", kernels.CName[T](), t.lanes, t.perLane, fill)).
					Launch(cuda.Cover(a.Rows*t.lanes, threads), c.RowPtr, c.Col, c.Val, a.Rows, shortest, a.RowPtr, a.Col, a.Val, b.RowPtr, b.Col, b.Val)
			}
			shortest = t.capacity() + 1
		}
	}
	lengths := kernels.Zeros[int64](dev, a.Rows+1)
	merge(spmv.CSR[T]{RowPtr: lengths}, false)
	c := Allocate[T](b.Cols, lengths)
	merge(c, true)
	return c
}

func longestRow[T kernels.Scalar](a spmv.CSR[T]) int {
	longest := kernels.Zeros[int32](a.Device(), 1)
	defer longest.Free()
	a.Device().Kernel("spalg/merge.cu", "longestRow").Launch(cuda.Blocks(min(a.Rows/threads+1, 1024), threads), longest, a.RowPtr, a.Rows)
	return int(longest.At(0))
}

// productInPieces cuts the rows of a into pieces of at most limit entries,
// multiplies those by b, and adds up the pieces of each row by a second product.
func productInPieces[T kernels.Scalar](a, b spmv.CSR[T], limit int) spmv.CSR[T] {
	dev, rows := a.Device(), cuda.Cover(a.Rows, threads)
	first := kernels.Zeros[int64](dev, a.Rows+1)
	defer first.Free()
	dev.Kernel("spalg/merge.cu", "countPieces").Launch(rows, first, a.RowPtr, a.Rows, limit)
	pieces := a
	pieces.Rows = Offsets(first)
	pieces.RowPtr = kernels.Zeros[int64](dev, pieces.Rows+1)
	defer pieces.RowPtr.Free()
	dev.Kernel("spalg/merge.cu", "cutPieces").Launch(rows, pieces.RowPtr, first, a.RowPtr, a.Rows, limit)
	partial := productOnGPU(pieces, b)
	defer partial.Free()
	sums := identity[T](dev, pieces.Rows)
	defer sums.Free()
	return productOnGPU(spmv.CSR[T]{Rows: a.Rows, Cols: pieces.Rows, RowPtr: first, Col: sums.Col, Val: sums.Val}, partial)
}

func identity[T kernels.Scalar](dev *kernels.Device, n int) spmv.CSR[T] {
	a := spmv.CSR[T]{Rows: n, Cols: n, RowPtr: kernels.Make[int64](dev, n+1), Col: kernels.Make[int32](dev, n), Val: kernels.Make[T](dev, n)}
	launch[T](dev, "merge.cu", "identity", n+1, a.RowPtr, a.Col, a.Val, n)
	return a
}
