package spalg

import (
	"fmt"

	"github.com/gopherlab/gopherlab/internal/cuda"
	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/radix"
	"github.com/gopherlab/gopherlab/internal/kernels/scan"
	"github.com/gopherlab/gopherlab/internal/kernels/spmv"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

const mergeFile = "spalg/merge.cu"

// launch runs a kernel of merge.cu on at least so many threads. A matrix
// among args stands for its three arrays, as MATRIX in csr.cuh declares them.
func launch[T scalar.Type](dev *device.Device, name string, threads int, args ...any) {
	var flat []any
	for _, arg := range args {
		if a, isMatrix := arg.(spmv.CSR[T]); isMatrix {
			flat = append(flat, a.RowPtr, a.Col, a.Val)
		} else {
			flat = append(flat, arg)
		}
	}
	device.Kernel(dev, mergeFile, name).Launch(cuda.Cover(threads, 256), flat...)
}

// PrepareSort starts to compile, side by side, what [Adjoint] and [Assemble] need on a GPU.
func PrepareSort[T scalar.Type](dev *device.Device) { radix.Prepare[int32, int32, T](dev) }

// PrepareProduct is [PrepareSort] for [Product].
func PrepareProduct[T scalar.Type](dev *device.Device) {
	scan.Prepare(dev)
	var counts, fills []string
	for _, t := range teams {
		counts, fills = append(counts, t.countKernel()), append(fills, t.fillKernel(scalar.CName[T]()))
	}
	device.Prepare(dev, mergeFile, counts...)
	device.Prepare(dev, mergeFile, fills...)
}

func (t team) countKernel() string { return fmt.Sprintf("countMerged<%d, %d>", t.lanes, t.perLane) }

func (t team) fillKernel(scalar string) string {
	return fmt.Sprintf("fillMerged<%s, %d, %d>", scalar, t.lanes, t.perLane)
}
