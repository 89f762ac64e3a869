// Package spmv stores sparse matrices for fast products with vectors. A matrix
// arrives as [CSR], and a [Matrix] finds the best layout for it from that.
package spmv

import (
	"runtime"
	"slices"

	"github.com/gopherlab/gopherlab/cuda"
	"github.com/gopherlab/gopherlab/kernels"
)

// CSR is a matrix in compressed sparse rows on one device. The entries of row
// i are at [RowPtr[i], RowPtr[i+1]) in Col and Val, by strictly rising column.
// Rows and Cols are below 2³¹.
type CSR[T kernels.Scalar] struct {
	Rows, Cols int
	RowPtr     kernels.Array[int64]
	Col        kernels.Array[int32]
	Val        kernels.Array[T]
}

// Device returns the device that holds the arrays.
func (a CSR[T]) Device() *kernels.Device { return a.RowPtr.Device() }

// To returns a copy of a on a device.
func (a CSR[T]) To(dev *kernels.Device) CSR[T] {
	return CSR[T]{a.Rows, a.Cols, a.RowPtr.To(dev), a.Col.To(dev), a.Val.To(dev)}
}

// Free releases the arrays.
func (a CSR[T]) Free() { kernels.FreeAll(a.RowPtr, a.Col, a.Val) }

// onHost returns the arrays of a matrix on the CPU.
func (a CSR[T]) onHost() hostCSR[T] { return hostCSR[T]{a.RowPtr.Data(), a.Col.Data(), a.Val.Data()} }

type hostCSR[T kernels.Scalar] struct {
	ptr []int64
	col []int32
	val []T
}

func (a hostCSR[T]) row(i int) (col []int32, val []T) {
	return a.col[a.ptr[i]:a.ptr[i+1]], a.val[a.ptr[i]:a.ptr[i+1]]
}

// at returns the entry (i, j), which is 0 if it is not stored.
func (a hostCSR[T]) at(i, j int) T {
	lo, end := a.ptr[i], a.ptr[i+1]
	if end-lo > 16 { // in a shorter row a scan is faster
		k, _ := slices.BinarySearch(a.col[lo:end], int32(j))
		lo, end = lo+int64(k), min(lo+int64(k)+1, end)
	}
	for k, col := range a.col[lo:end] {
		if int(col) == j {
			return a.val[int(lo)+k]
		}
	}
	return 0
}

// Product sets dst to the rows of a·x from lo on.
func (a hostCSR[T]) Product(dst []T, lo int, x []T) {
	done := a.productWide(dst, lo, x)
	a.productPlain(dst[done:], lo+done, x)
}

func (a hostCSR[T]) productPlain(dst []T, lo int, x []T) {
	start := a.ptr[lo]
	for i, end := range a.ptr[lo+1:][:len(dst)] {
		col, val := a.col[start:end], a.val[start:end]
		var even, odd T // two chains of additions overlap in the processor
		k := 1
		for ; k < len(col); k += 2 {
			even += val[k-1] * x[col[k-1]]
			odd += val[k] * x[col[k]]
		}
		if k == len(col) {
			even += val[k-1] * x[col[k-1]]
		}
		dst[i], start = even+odd, end
	}
}

// csrArgument is the CSR of csr.cuh.
type csrArgument struct {
	ptr, col, val uintptr
	rows, cols    int32
}

// Argument returns a as the CSR of csr.cuh, which is valid while a is reachable.
func (a CSR[T]) Argument() csrArgument {
	c := a.Device().Context()
	return csrArgument{a.RowPtr.DeviceAddr(c), a.Col.DeviceAddr(c), a.Val.DeviceAddr(c), int32(a.Rows), int32(a.Cols)}
}

// launch runs a kernel of file, whose first parameter is a CSR, on so many threads.
func (a CSR[T]) launch(file, kernel string, threads int, args ...any) {
	a.Device().Kernel(file, kernel).Launch(cuda.Cover(threads, 256), append([]any{a.Argument()}, args...)...)
	runtime.KeepAlive(a)
}
