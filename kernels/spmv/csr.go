// Package spmv stores sparse matrices for fast products with vectors.
package spmv

import "github.com/gopherlab/gopherlab/kernels"

// CSR is a matrix in compressed sparse rows on one device. The entries of row
// i are at [RowPtr[i], RowPtr[i+1]) in Col and Val, by strictly rising column.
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
func (a CSR[T]) Free() {
	a.RowPtr.Free()
	a.Col.Free()
	a.Val.Free()
}
