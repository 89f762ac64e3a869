package sparse

import (
	"fmt"

	"github.com/gopherlab/gopherlab/internal/operand"
	"github.com/gopherlab/gopherlab/kernels/spmv"
	"github.com/gopherlab/gopherlab/ops"
)

// A Matrix is a sparse matrix on one device. Its entries never change. On its
// first product it finds the storage that is fastest for them.
type Matrix[T ops.Scalar] struct{ stored *spmv.Matrix[T] }

// Adopt returns the matrix that takes over arrays that are known to be valid.
func Adopt[T ops.Scalar](csr spmv.CSR[T]) *Matrix[T] { return &Matrix[T]{spmv.NewMatrix(csr)} }

// Arrays returns the matrix's own CSR arrays, for reading by compute primitives.
func (a *Matrix[T]) Arrays() spmv.CSR[T] { return a.stored.CSR }

// Stored returns the matrix as compute primitives multiply it.
func (a *Matrix[T]) Stored() *spmv.Matrix[T] { return a.stored }

// Dims returns the numbers of rows and columns.
func (a *Matrix[T]) Dims() (r, c int) { return a.stored.Rows, a.stored.Cols }

// NNZ returns the number of stored entries.
func (a *Matrix[T]) NNZ() int { return a.stored.Val.Len() }

// Device returns the device that holds the matrix.
func (a *Matrix[T]) Device() ops.Device { return a.stored.Device() }

// To returns a copy of the matrix on a device.
func (a *Matrix[T]) To(dev ops.Device) *Matrix[T] { return Adopt(a.stored.To(dev)) }

// Apply sets y to a·x. The two must not share memory.
func (a *Matrix[T]) Apply(y, x *ops.Vector[T]) {
	operand.Check("sparse.Apply", "y", y.Array(), a.Device(), a.stored.Rows)
	operand.Check("sparse.Apply", "x", x.Array(), a.Device(), a.stored.Cols)
	if y.Array().Overlaps(x.Array()) {
		panic("sparse.Apply: y and x share memory")
	}
	a.stored.Product(y.Array(), x.Array())
}

// Diagonal returns a new vector with the entries (i, i).
func (a *Matrix[T]) Diagonal() *ops.Vector[T] { return ops.Adopt(a.stored.Diagonal()) }

// IsSymmetric reports whether the matrix equals its conjugate transpose, but
// for differences that rounding can explain.
func (a *Matrix[T]) IsSymmetric() bool {
	return a.stored.Rows == a.stored.Cols && a.stored.Survey().Asymmetric == nil
}

// Storage converts the matrix for products, if that has not happened yet, and
// describes the result, such as "7 symmetric bands".
func (a *Matrix[T]) Storage() string { return a.stored.Storage() }

// String gives the matrix's size, type and device.
func (a *Matrix[T]) String() string {
	return fmt.Sprintf("%d×%d sparse matrix of %T on %v, %d entries", a.stored.Rows, a.stored.Cols, T(0), a.Device(), a.NNZ())
}

// checkLive panics if a, which the operation op calls name, has been freed.
func (a *Matrix[T]) checkLive(op, name string) {
	operand.Check(op, name, a.stored.Val, a.Device(), a.NNZ())
}

// Free releases the matrix's memory at once. It is optional.
func (a *Matrix[T]) Free() { a.stored.Free() }
