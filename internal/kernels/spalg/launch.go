package spalg

import (
	"fmt"

	"github.com/gopherlab/gopherlab/internal/cuda"
	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/radix"
	"github.com/gopherlab/gopherlab/internal/kernels/spmv"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// threads is the size of a block in every kernel of this package.
const threads = 256

// launch runs a kernel of this package on at least n threads. A matrix among
// args stands for its three arrays, as MATRIX in entries.cuh declares them.
func launch[T scalar.Type](dev *device.Device, file, name string, n int, args ...any) {
	var flat []any
	for _, arg := range args {
		if a, isMatrix := arg.(spmv.CSR[T]); isMatrix {
			flat = append(flat, a.RowPtr, a.Col, a.Val)
		} else {
			flat = append(flat, arg)
		}
	}
	device.Kernel(dev, "spalg/"+file, name).Launch(cuda.Cover(n, threads), flat...)
}

// forEntries returns the threads that eachEntry in entries.cuh needs for n entries.
func forEntries(n int) int {
	const perWarp = 128
	return (n + perWarp - 1) / perWarp * 32
}

// PrepareAdjoint starts to compile, side by side, what [Adjoint] needs on a GPU.
func PrepareAdjoint[T scalar.Type](dev *device.Device) {
	prepareSort[T](dev)
	device.Prepare(dev, "spalg/transpose.cu", "listRows", scalar.Instance[T]("mirror"), scalar.Instance[T]("conjugate"))
}

func prepareSort[T scalar.Type](dev *device.Device) {
	prepareOffsets(dev)
	radix.Prepare[int32, int32, T](dev)
	device.Prepare(dev, "spalg/sort.cu", "findRows", "markRuns", "findRuns", scalar.Instance[T]("sumRuns"))
}

// PrepareProduct is [PrepareAdjoint] for [Product] and [Terms].
func PrepareProduct[T scalar.Type](dev *device.Device) {
	prepareOffsets(dev)
	device.Prepare(dev, "spalg/terms.cu", "countTerms", "countMissing", scalar.Instance[T]("listTerms"))
	device.Prepare(dev, "spalg/pieces.cu", "countPieces", "cutPieces", scalar.Instance[T]("identity"))
	var counts, fills []string
	for _, t := range teams {
		counts, fills = append(counts, t.countKernel()), append(fills, t.fillKernel(scalar.CName[T]()))
	}
	device.Prepare(dev, "spalg/merge.cu", counts...)
	device.Prepare(dev, "spalg/merge.cu", fills...)
}

func (t team) countKernel() string { return fmt.Sprintf("countMerged<%d, %d>", t.lanes, t.perLane) }

func (t team) fillKernel(scalar string) string {
	return fmt.Sprintf("fillMerged<%s, %d, %d>", scalar, t.lanes, t.perLane)
}
