// Package spalg multiplies and transposes sparse matrices. Sums are taken in
// an order that depends on the matrices alone.
package spalg

import (
	"github.com/gopherlab/gopherlab/cuda"
	"github.com/gopherlab/gopherlab/kernels"
	"github.com/gopherlab/gopherlab/kernels/spmv"
)

// threads is the size of a block in every kernel of this package.
const threads = 256

// Offsets replaces each count by the sum of those before it, and returns the
// last of these sums. The last count is ignored.
func Offsets(counts kernels.Array[int64]) int {
	scan(counts)
	return int(counts.At(counts.Len() - 1))
}

func scan(counts kernels.Array[int64]) {
	dev, n := counts.Device(), counts.Len()
	if !dev.IsGPU() {
		sum, data := int64(0), counts.Data()
		for i, count := range data {
			data[i], sum = sum, sum+count
		}
		return
	}
	const perThread = 8 // as in offsets.cu
	tiles := (n + threads*perThread - 1) / (threads * perThread)
	var starts kernels.Array[int64]
	if tiles > 1 {
		starts = kernels.Make[int64](dev, tiles)
		defer starts.Free()
		dev.Kernel("spalg/offsets.cu", "sumTiles").Launch(cuda.Blocks(tiles, threads), starts, counts, n)
		scan(starts)
	}
	dev.Kernel("spalg/offsets.cu", "scanTiles").Launch(cuda.Blocks(tiles, threads), counts, starts, n)
}

// Allocate returns a matrix with undefined entries, given the length of each
// row and one more element. The matrix takes that array over.
func Allocate[T kernels.Scalar](cols int, lengths kernels.Array[int64]) spmv.CSR[T] {
	dev, entries := lengths.Device(), Offsets(lengths)
	return spmv.CSR[T]{Rows: lengths.Len() - 1, Cols: cols, RowPtr: lengths, Col: kernels.Make[int32](dev, entries), Val: kernels.Make[T](dev, entries)}
}

// Grain returns how many rows of a make a task for one core.
func Grain[T kernels.Scalar](a spmv.CSR[T]) int {
	const entries = 1 << 14
	return 1 + entries*a.Rows/(a.Val.Len()+a.Rows+1)
}

// launch runs the instance for T of a kernel with a thread for each of n items.
func launch[T kernels.Scalar](dev *kernels.Device, file, name string, n int, args ...any) {
	dev.Kernel("spalg/"+file, name+"<"+kernels.CName[T]()+">").Launch(cuda.Cover(n, threads), args...)
}
