package sparse

import (
	"fmt"

	"github.com/gopherlab/gopherlab/kernels"
	"github.com/gopherlab/gopherlab/kernels/simd"
	"github.com/gopherlab/gopherlab/kernels/spalg"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/observe"
	"github.com/gopherlab/gopherlab/ops/sparse/internal/assemble"
)

// Identity returns the n×n unit matrix on the default device.
func Identity[T ops.Scalar](n int) *Matrix[T] {
	checkOrder("sparse.Identity", n)
	ones := kernels.HostSlice[T](n)
	simd.Fill(ones, 1)
	return diagonal(ops.Default(), ones)
}

// Diag returns the square matrix with d on its diagonal, on the device of d.
func Diag[T ops.Scalar](d *ops.Vector[T]) *Matrix[T] {
	checkOrder("sparse.Diag", d.Len())
	return diagonal(d.Device(), d.Host())
}

func checkOrder(op string, n int) {
	if err := assemble.CheckDims(int64(n), int64(n)); err != nil {
		panic(op + ": " + err.Error())
	}
}

func diagonal[T ops.Scalar](dev ops.Device, d []T) *Matrix[T] {
	n := len(d)
	a := assemble.CSR[T]{Rows: n, Cols: n, RowPtr: kernels.HostSlice[int64](n + 1), Col: kernels.HostSlice[int32](n), Val: d}
	for i := range n {
		a.RowPtr[i+1], a.Col[i] = int64(i+1), int32(i)
	}
	return place(dev, a)
}

// Axpby returns the new matrix a·x + b·y, such as the I + dt·L of an implicit
// time step. It stores an entry wherever x or y does. The host does the sums.
func Axpby[T ops.Scalar](a T, x *Matrix[T], b T, y *Matrix[T]) *Matrix[T] {
	checkPair("sparse.Axpby", x, y, x.stored.Rows == y.stored.Rows && x.stored.Cols == y.stored.Cols)
	p, q, grain := x.onHost(), y.onHost(), x.Arrays().Grain()
	sum := assemble.CSR[T]{Rows: p.Rows, Cols: p.Cols, RowPtr: kernels.HostSlice[int64](p.Rows + 1)}
	kernels.For(p.Rows, grain, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			sum.RowPtr[i] = unionLen(p.Columns(i), q.Columns(i))
		}
	})
	entries := spalg.Offsets(kernels.Wrap(sum.RowPtr))
	observe.Poll()
	sum.Col, sum.Val = kernels.HostSlice[int32](entries), kernels.HostSlice[T](entries)
	kernels.For(p.Rows, grain, func(lo, hi int) { addRows(&sum, a, &p, b, &q, lo, hi) })
	return place(x.Device(), sum)
}

// unionLen counts the columns that are in either of two sorted rows.
func unionLen(x, y []int32) int64 {
	count := len(x) + len(y)
	for m, n := 0, 0; m < len(x) && n < len(y); {
		switch {
		case x[m] < y[n]:
			m++
		case y[n] < x[m]:
			n++
		default:
			m, n, count = m+1, n+1, count-1
		}
	}
	return int64(count)
}

// addRows fills the rows [lo, hi) of sum, whose lengths are set, with a·x + b·y.
func addRows[T ops.Scalar](sum *assemble.CSR[T], a T, x *assemble.CSR[T], b T, y *assemble.CSR[T], lo, hi int) {
	col, val, m, n := sum.Col, sum.Val, x.RowPtr[lo], y.RowPtr[lo]
	for i := lo; i < hi; i++ {
		xEnd, yEnd := x.RowPtr[i+1], y.RowPtr[i+1]
		for k, end := sum.RowPtr[i], sum.RowPtr[i+1]; k < end; k++ {
			switch {
			case n == yEnd || m < xEnd && x.Col[m] < y.Col[n]:
				col[k], val[k] = x.Col[m], a*x.Val[m]
				m++
			case m == xEnd || y.Col[n] < x.Col[m]:
				col[k], val[k] = y.Col[n], b*y.Val[n]
				n++
			default:
				col[k], val[k] = x.Col[m], a*x.Val[m]+b*y.Val[n]
				m, n = m+1, n+1
			}
		}
	}
}

// Mul returns the new matrix x·y. Entries that cancel stay stored.
func Mul[T ops.Scalar](x, y *Matrix[T]) *Matrix[T] {
	checkPair("sparse.Mul", x, y, x.stored.Cols == y.stored.Rows)
	return Adopt(spalg.Product(x.Arrays(), y.Arrays()))
}

// Adjoint returns a new matrix, the transpose of a, conjugated if it is complex.
func (a *Matrix[T]) Adjoint() *Matrix[T] { return Adopt(spalg.Adjoint(a.Arrays())) }

func checkPair[T ops.Scalar](op string, x, y *Matrix[T], fit bool) {
	if !fit {
		panic(fmt.Sprintf("%s: the sizes %d×%d and %d×%d do not fit", op, x.stored.Rows, x.stored.Cols, y.stored.Rows, y.stored.Cols))
	}
	if x.Device() != y.Device() {
		panic(fmt.Sprintf("%s: x is on %v, but y is on %v", op, x.Device(), y.Device()))
	}
}
