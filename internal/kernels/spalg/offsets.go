package spalg

import (
	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/scan"
	"github.com/gopherlab/gopherlab/internal/kernels/spmv"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// Offsets replaces each count by the sum of those before it, and returns the
// last of these sums. The last count is ignored.
func Offsets(counts device.Array[int64]) int {
	scan.Before(counts)
	return int(counts.At(counts.Len() - 1))
}

// sumBefore is [scan.Before] for a short slice, and returns the sum of all counts.
func sumBefore(counts []int64) (sum int64) {
	for i, count := range counts {
		counts[i], sum = sum, sum+count
	}
	return sum
}

// Allocate returns a matrix with undefined entries, given the length of each
// row and one more element. The matrix takes that array over.
func Allocate[T scalar.Type](cols int, lengths device.Array[int64]) spmv.CSR[T] {
	dev, entries := lengths.Device(), Offsets(lengths)
	return spmv.CSR[T]{Rows: lengths.Len() - 1, Cols: cols, RowPtr: lengths, Col: device.Make[int32](dev, entries),
		Val: device.Make[T](dev, entries)}
}

// Grain returns how many rows of a make a task for one core.
func Grain[T scalar.Type](a spmv.CSR[T]) int {
	const entries = 1 << 14
	return 1 + entries*a.Rows/(a.Val.Len()+a.Rows+1)
}

// undefined returns a matrix whose arrays have yet to be filled.
func undefined[T scalar.Type](dev *device.Device, rows, cols, entries int) spmv.CSR[T] {
	return spmv.CSR[T]{Rows: rows, Cols: cols, RowPtr: device.Make[int64](dev, rows+1),
		Col: device.Make[int32](dev, entries), Val: device.Make[T](dev, entries)}
}
