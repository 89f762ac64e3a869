// Package spmv stores sparse matrices for fast products with vectors. A matrix
// arrives as [CSR], and a [Matrix] finds the best layout for it from that.
package spmv

import (
	"runtime"

	"github.com/gopherlab/gopherlab/internal/cuda"
	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/buildcsr"
	"github.com/gopherlab/gopherlab/internal/kernels/each"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// CSR is a matrix in compressed sparse rows on one device. The entries of row
// i are at [RowPtr[i], RowPtr[i+1]) in Col and Val, by strictly rising column.
// Rows and Cols are below 2³¹.
type CSR[T scalar.Type] struct {
	Rows, Cols int
	RowPtr     device.Array[int64]
	Col        device.Array[int32]
	Val        device.Array[T]
}

// Device returns the device that holds the arrays.
func (a CSR[T]) Device() *device.Device { return a.RowPtr.Device() }

// To returns a copy of a on a device.
func (a CSR[T]) To(dev *device.Device) CSR[T] {
	return CSR[T]{a.Rows, a.Cols, a.RowPtr.To(dev), a.Col.To(dev), a.Val.To(dev)}
}

// Free releases the arrays.
func (a CSR[T]) Free() { device.FreeAll(a.RowPtr, a.Col, a.Val) }

// Host returns the arrays of a: its own on the CPU, copies from a GPU.
func (a CSR[T]) Host() buildcsr.CSR[T] {
	return buildcsr.CSR[T]{Rows: a.Rows, Cols: a.Cols, RowPtr: a.RowPtr.OnHost(), Col: a.Col.OnHost(),
		Val: a.Val.OnHost()}
}

// Data is [CSR.Host] for the loops of package each, in which it gives the arrays on either device.
func (a CSR[T]) Data() buildcsr.CSR[T] {
	return buildcsr.CSR[T]{Rows: a.Rows, Cols: a.Cols, RowPtr: a.RowPtr.Data(), Col: a.Col.Data(), Val: a.Val.Data()}
}

// LongestRow returns the most entries in a row.
func (a CSR[T]) LongestRow() int { return longestRow(a.RowPtr) }

func longestRow(rowPtr device.Array[int64]) int {
	return each.Max(rowPtr.Device(), rowPtr.Len()-1, 1<<16, translated2(func(lo, hi int) (longest int64) {
		ptr := rowPtr.Data()
		for i := lo; i < hi; i++ {
			longest = max(longest, ptr[i+1]-ptr[i])
		}
		return longest
	}, &rowPtr))
}

// Place returns a on a device, without a copy on the CPU. The caller gives a up.
func Place[T scalar.Type](dev *device.Device, a buildcsr.CSR[T]) CSR[T] {
	return CSR[T]{a.Rows, a.Cols, device.Place(dev, a.RowPtr), device.Place(dev, a.Col), device.Place(dev, a.Val)}
}

// csrArgument is the CSR of csr.cuh.
type csrArgument struct {
	ptr, col, val uintptr
	rows, cols    int32
}

// Argument returns a as the CSR of csr.cuh, which is valid while a is reachable.
func (a CSR[T]) Argument() csrArgument {
	c := device.Context(a.Device())
	return csrArgument{a.RowPtr.DeviceAddr(c), a.Col.DeviceAddr(c), a.Val.DeviceAddr(c), int32(a.Rows), int32(a.Cols)}
}

// launch runs a kernel of file, whose first parameter is a CSR, on so many threads.
func (a CSR[T]) launch(file, kernel string, threads int, args ...any) {
	device.Kernel(a.Device(), file, kernel).Launch(cuda.Cover(threads, 256), append([]any{a.Argument()}, args...)...)
	runtime.KeepAlive(a)
}

// RowOf returns the row of the entry that stands at k.
func RowOf(rowPtr []int64, k int64) int {
	lo, hi := 0, len(rowPtr)-1
	for hi-lo > 1 {
		if mid := (lo + hi) >> 1; rowPtr[mid] <= k {
			lo = mid
		} else {
			hi = mid
		}
	}
	return lo
}

// FirstAtLeast returns the first place in [lo, hi) of a sorted list that holds at least v, or hi.
func FirstAtLeast(sorted []int32, lo, hi int64, v int32) int64 {
	for lo < hi {
		if mid := (lo + hi) >> 1; sorted[mid] < v {
			lo = mid + 1
		} else {
			hi = mid
		}
	}
	return lo
}
