package sparse

import (
	"fmt"
	"slices"

	"github.com/gopherlab/gopherlab/kernels"
	"github.com/gopherlab/gopherlab/kernels/simd"
	"github.com/gopherlab/gopherlab/kernels/spalg"
	"github.com/gopherlab/gopherlab/ops"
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
	p, q := x.Arrays(), y.Arrays()
	checkPair("sparse.Axpby", x, y, p.Rows == q.Rows && p.Cols == q.Cols)
	return place(x.Device(), assemble.FromTriplets(p.Rows, p.Cols, slices.Concat(x.times(a).Split(), y.times(b).Split())))
}

// times returns the entries of s·a, for reading.
func (a *Matrix[T]) times(s T) assemble.Triplets[T] {
	csr := a.onHost()
	t := assemble.Triplets[T]{Row: kernels.HostSlice[int32](a.NNZ()), Col: csr.Col, Val: kernels.HostSlice[T](a.NNZ())}
	kernels.For(csr.Rows, 1<<12, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			for k := csr.RowPtr[i]; k < csr.RowPtr[i+1]; k++ {
				t.Row[k], t.Val[k] = int32(i), s*csr.Val[k]
			}
		}
	})
	return t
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
