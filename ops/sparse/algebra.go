package sparse

import (
	"fmt"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/buildcsr"
	"github.com/gopherlab/gopherlab/internal/kernels/spalg"
	"github.com/gopherlab/gopherlab/internal/kernels/spmv"
	"github.com/gopherlab/gopherlab/internal/observe"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/internal/need"
)

// Identity returns the n×n unit matrix on the default device.
func Identity[T ops.Scalar](n int) *Matrix[T] {
	checkOrder("sparse.Identity", n)
	return adopt(spalg.Identity[T](ops.Default(), n))
}

// Diag returns the square matrix with d on its diagonal, on the device of d.
func Diag[T ops.Scalar](d *ops.Vector[T]) *Matrix[T] {
	checkOrder("sparse.Diag", need.Vector("sparse.Diag", "d", d).Len())
	a := spalg.Identity[T](d.Device(), d.Len())
	a.Val.CopyFrom(device.Of(d))
	return adopt(a)
}

func checkOrder(op string, n int) {
	if err := buildcsr.CheckDims(int64(n), int64(n)); err != nil {
		panic(op + ": " + err.Error())
	}
}

// Axpby returns the new matrix a·x + b·y, such as the I + dt·L of an implicit
// time step. It stores an entry wherever x or y does.
func Axpby[T ops.Scalar](a T, x *Matrix[T], b T, y *Matrix[T]) *Matrix[T] {
	checkPair("sparse.Axpby", x, y, func(p, q *spmv.Matrix[T]) bool { return p.Rows == q.Rows && p.Cols == q.Cols })
	observe.Poll()
	return adopt(spalg.Axpby(a, x.stored().CSR, b, y.stored().CSR))
}

// Mul returns the new matrix x·y. Entries that cancel stay stored.
func Mul[T ops.Scalar](x, y *Matrix[T]) *Matrix[T] {
	checkPair("sparse.Mul", x, y, func(p, q *spmv.Matrix[T]) bool { return p.Cols == q.Rows })
	return adopt(spalg.Product(observe.Poll, x.stored().CSR, y.stored().CSR))
}

// Adjoint returns a new matrix, the transpose of a, conjugated if it is complex.
func (a *Matrix[T]) Adjoint() *Matrix[T] {
	return adopt(spalg.Adjoint(a.use("sparse.Adjoint").CSR))
}

func checkPair[T ops.Scalar](op string, x, y *Matrix[T], fit func(p, q *spmv.Matrix[T]) bool) {
	x.checkLive(op, "x")
	y.checkLive(op, "y")
	if p, q := x.stored(), y.stored(); !fit(p, q) {
		panic(fmt.Sprintf("%s: the sizes %d×%d and %d×%d do not fit", op, p.Rows, p.Cols, q.Rows, q.Cols))
	}
	if x.Device() != y.Device() {
		panic(fmt.Sprintf("%s: x is on %v, but y is on %v", op, x.Device(), y.Device()))
	}
}
