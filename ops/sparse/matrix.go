package sparse

import (
	"github.com/gopherlab/gopherlab/kernels/spmv"
	"github.com/gopherlab/gopherlab/ops"
)

// A Matrix is a sparse matrix on one device. Its entries never change.
type Matrix[T ops.Scalar] struct{ csr spmv.CSR[T] }

// Adopt returns the matrix that takes over arrays that are known to be valid.
func Adopt[T ops.Scalar](csr spmv.CSR[T]) *Matrix[T] { return &Matrix[T]{csr} }

// Arrays returns the matrix's own CSR arrays, for reading by compute primitives.
func (a *Matrix[T]) Arrays() spmv.CSR[T] { return a.csr }

// Dims returns the numbers of rows and columns.
func (a *Matrix[T]) Dims() (r, c int) { return a.csr.Rows, a.csr.Cols }

// NNZ returns the number of stored entries.
func (a *Matrix[T]) NNZ() int { return a.csr.Val.Len() }

// Device returns the device that holds the matrix.
func (a *Matrix[T]) Device() ops.Device { return a.csr.Device() }

// Free releases the matrix's memory at once. It is optional.
func (a *Matrix[T]) Free() { a.csr.Free() }
