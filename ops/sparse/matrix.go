package sparse

import (
	"fmt"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/spmv"
	"github.com/gopherlab/gopherlab/internal/newvec"
	"github.com/gopherlab/gopherlab/internal/operand"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/internal/need"
)

// A Matrix is a sparse matrix on one device. Its entries never change. On its
// first product it finds the storage that is fastest for them.
type Matrix[T ops.Scalar] struct{ handle[T] } //nolint:unused // through spmv.Holder

// The alias keeps the embedded field private.
type handle[T ops.Scalar] = spmv.Handle[T] //nolint:unused // as above

// adopt returns the matrix that takes over arrays that are known to be valid.
func adopt[T ops.Scalar](csr spmv.CSR[T]) *Matrix[T] {
	a := new(Matrix[T])
	spmv.Hold(a, csr)
	return a
}

// stored returns the matrix's memory, which may have been freed.
func (a *Matrix[T]) stored() *spmv.Matrix[T] {
	return spmv.Need("sparse", "the matrix", a)
}

// Dims returns the numbers of rows and columns.
func (a *Matrix[T]) Dims() (r, c int) { return a.stored().Rows, a.stored().Cols }

// NNZ returns the number of stored entries.
func (a *Matrix[T]) NNZ() int { return a.stored().Val.Len() }

// Device returns the device that holds the matrix.
func (a *Matrix[T]) Device() ops.Device { return a.stored().Device() }

// To returns a copy of the matrix on a device.
func (a *Matrix[T]) To(dev ops.Device) *Matrix[T] {
	return adopt(a.use("sparse.To").To(need.Device("sparse.To", dev)))
}

// Apply sets y to a·x. The two must not share memory. [Matrix.Times] makes a new y.
func (a *Matrix[T]) Apply(y, x *ops.Vector[T]) {
	const op = "sparse.Apply"
	m := a.use(op)
	if y == nil {
		panic(op + ": y is nil; pass a vector for the result, or write y := A.Times(x)")
	}
	need.Sized(op, "y", y, m.Device(), m.Rows)
	need.Sized(op, "x", x, m.Device(), m.Cols)
	if device.Overlap(y, x) {
		panic(op + ": y and x share memory")
	}
	m.Product(device.Of(y), device.Of(x))
}

// Times returns the new vector a·x.
func (a *Matrix[T]) Times(x *ops.Vector[T]) *ops.Vector[T] {
	const op = "sparse.Times"
	m := a.use(op)
	src, y := need.Sized(op, "x", x, m.Device(), m.Cols), device.Make[T](m.Device(), m.Rows)
	m.Product(y, src)
	return newvec.Over(y)
}

// Diagonal returns a new vector with the entries (i, i).
func (a *Matrix[T]) Diagonal() *ops.Vector[T] {
	return newvec.Over(a.use("sparse.Diagonal").Diagonal())
}

// IsSymmetric reports whether the matrix equals its conjugate transpose, but
// for differences that rounding can explain.
func (a *Matrix[T]) IsSymmetric() bool {
	m := a.use("sparse.IsSymmetric")
	return m.Rows == m.Cols && m.Survey().Asymmetric == nil
}

// Storage converts the matrix for products, if that has not happened yet, and
// describes the result, such as "7 symmetric bands".
func (a *Matrix[T]) Storage() string { return a.use("sparse.Storage").Storage() }

// String gives the matrix's size, type and device.
func (a *Matrix[T]) String() string {
	text := fmt.Sprintf("%d×%d sparse matrix of %T on %v, %d entries", a.stored().Rows, a.stored().Cols, T(0),
		a.Device(), a.NNZ())
	if a.stored().Val.Freed() {
		return text + ", freed"
	}
	return text
}

// checkLive panics if a, which the operation op calls name, is nil or has been freed.
func (a *Matrix[T]) checkLive(op, name string) {
	spmv.Need(op, name, a)
	operand.Check(op, name, a.stored().Val, a.Device(), a.NNZ())
}

// use returns the stored matrix for the operation op.
func (a *Matrix[T]) use(op string) *spmv.Matrix[T] {
	a.checkLive(op, "the matrix")
	return a.stored()
}

// Free releases the matrix's memory at once. It is optional, and may be called again.
func (a *Matrix[T]) Free() {
	if a != nil {
		a.stored().Free()
	}
}
