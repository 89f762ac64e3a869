package solve

import (
	"fmt"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/fuse"
	"github.com/gopherlab/gopherlab/internal/newvec"
	"github.com/gopherlab/gopherlab/internal/operand"
	"github.com/gopherlab/gopherlab/kernels/jit"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/internal/need"
)

// Rows returns the operator on n unknowns for which the kernel row gives entry i of A·x.
// Unlike the function of [Func], it runs within the solver's own loop, as a stored matrix does.
//
//	A := solve.Rows(n, func(x *ops.Vector[float64], i int) float64 {
//		return 3*x.At(i) - x.At((i+1)%n) - x.At((i+n-1)%n)
//	})
func Rows[T ops.Scalar](n int, row func(x *ops.Vector[T], i int) T) Operator[T] {
	return newRows("solve.Rows", row == nil, []int{n}, func(y, x *ops.Vector[T]) (any, plainRow) {
		body := translated1(func(i int) { y.Set(i, row(x, i)) }, &y, &row, &x)
		return body, func(i, _, _ int) { body(i) }
	})
}

// Rows2 is [Rows] for unknowns that are an nx×ny grid.
func Rows2[T ops.Scalar](nx, ny int, row func(x *ops.Grid2[T], i, j int) T) Operator[T] {
	return newRows("solve.Rows2", row == nil, []int{nx, ny}, func(dst, src *ops.Vector[T]) (any, plainRow) {
		y, x := dst.Grid2(nx, ny), src.Grid2(nx, ny)
		body := translated2(func(i, j int) { y.Set(i, j, row(x, i, j)) }, &y, &row, &x)
		return body, func(i, j, _ int) { body(i, j) }
	})
}

// Rows3 is [Rows] for unknowns that are an nx×ny×nz grid.
func Rows3[T ops.Scalar](nx, ny, nz int, row func(x *ops.Grid3[T], i, j, k int) T) Operator[T] {
	return newRows("solve.Rows3", row == nil, []int{nx, ny, nz}, func(dst, src *ops.Vector[T]) (any, plainRow) {
		y, x := dst.Grid3(nx, ny, nz), src.Grid3(nx, ny, nz)
		body := translated3(func(i, j, k int) { y.Set(i, j, k, row(x, i, j, k)) }, &y, &row, &x)
		return body, body
	})
}

type plainRow = func(i, j, k int)

// rows is an operator that is a kernel.
type rows[T ops.Scalar] struct {
	op     string
	n      int
	kernel fuse.Kernel[T]
}

func newRows[T ops.Scalar](op string, isNil bool, extents []int, body func(y, x *ops.Vector[T]) (any, plainRow)) *rows[T] {
	if isNil {
		panic(op + ": the kernel is nil")
	}
	r, size := &rows[T]{op: op, n: 1}, [3]int{1, 1, 1}
	for axis, extent := range extents {
		if extent < 0 || extent > 0 && r.n > 1<<60/extent {
			panic(fmt.Sprintf("%s: the size %v is negative or too large", op, extents))
		}
		size[axis], r.n = extent, r.n*extent
	}
	r.kernel = func(y, x device.Array[T]) (jit.Loop, func(lo, hi, j, k int)) {
		operand.Check(op, "x", x, x.Device(), r.n)
		operand.Check(op, "y", y, x.Device(), r.n)
		kernel, plain := body(newvec.Over(y), newvec.Over(x))
		return jit.Loop{Op: op, Body: kernel, Size: size, Rank: len(extents), Default: x.Device}, func(lo, hi, j, k int) {
			for i := lo; i < hi; i++ {
				plain(i, j, k)
			}
		}
	}
	return r
}

func (r *rows[T]) Dims() (int, int) { return r.n, r.n }

func (r *rows[T]) Apply(y, x *ops.Vector[T]) {
	dst, src := need.Vector(r.op, "y", y), need.Vector(r.op, "x", x)
	if dst.Overlaps(src) {
		panic(r.op + ": y and x share memory")
	}
	jit.Loop.Run(r.kernel(dst, src))
}

// FromOperator returns the preconditioner that applies m, which stands for an inverse of A.
// A sparse matrix or the result of [Rows] runs within the solver's own loop.
func FromOperator[T ops.Scalar](m Operator[T]) *Built[T] {
	p := newBuilt(inverse[T]{name: "custom", n: order("solve.FromOperator", m), apply: m.Apply, varies: true})
	if entries := entriesOf(m); entries != nil {
		p.dev = entries.Device()
	}
	p.steps = func(machine *fuse.Machine[T], z, r fuse.Vec) func() {
		return func() { stateProduct(machine, m, z, r) }
	}
	return p
}
