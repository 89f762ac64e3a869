package sparse

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/kernels/buildcsr"
	"github.com/gopherlab/gopherlab/internal/kernels/spalg"
	"github.com/gopherlab/gopherlab/internal/kernels/spmv"
	"github.com/gopherlab/gopherlab/internal/newvec"
	"github.com/gopherlab/gopherlab/internal/operand"
	"github.com/gopherlab/gopherlab/internal/parallel"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/internal/need"
)

// At returns the entry in row i and column j. On a GPU each call is a few transfers.
func (a *Matrix[T]) At(i, j int) T {
	m := a.use("sparse.At")
	if uint(i) >= uint(m.Rows) || uint(j) >= uint(m.Cols) {
		panic(fmt.Sprintf("sparse.At: entry (%d, %d) of a %d×%d matrix", i, j, m.Rows, m.Cols))
	}
	ends := m.RowPtr.Slice(i, i+2).OnHost()
	if k, stored := slices.BinarySearch(m.Col.Slice(int(ends[0]), int(ends[1])).OnHost(), int32(j)); stored {
		return m.Val.At(int(ends[0]) + k)
	}
	return 0
}

// Sub returns the matrix of the given rows and columns of a, in that order. Nil stands for all.
func (a *Matrix[T]) Sub(rows, cols []int) *Matrix[T] {
	m := a.use("sparse.Sub")
	if rows == nil && cols == nil {
		return a.To(a.Device())
	}
	if rows != nil {
		pick := picker[T](a.Device(), "rows", rows, m.Rows)
		defer pick.Free()
		if a = Mul(pick, a); cols == nil {
			return a
		}
		defer a.Free()
	}
	pick := picker[T](a.Device(), "cols", cols, m.Cols)
	spread := pick.Adjoint()
	defer device.FreeAll(pick, spread)
	return Mul(a, spread)
}

// picker returns the matrix that takes the given entries of a vector of length n.
func picker[T ops.Scalar](dev ops.Device, name string, indices []int, n int) *Matrix[T] {
	col, err := buildcsr.Narrow(name, indices, n)
	if err != nil {
		panic("sparse.Sub: " + err.Error())
	}
	p := spalg.Identity[T](dev, len(col))
	p.Cols = n
	p.Col.Write(col)
	return adopt(p)
}

// Kron returns the Kronecker product, in which each entry of x has become that multiple of y.
// On a grid whose first index runs fastest, x acts along the second axis and y along the first.
func Kron[T ops.Scalar](x, y *Matrix[T]) *Matrix[T] {
	checkPair("sparse.Kron", x, y, func(_, _ *spmv.Matrix[T]) bool {
		return buildcsr.CheckDims(int64(x.stored().Rows)*int64(y.stored().Rows),
			int64(x.stored().Cols)*int64(y.stored().Cols)) == nil
	})
	p, q, entries := x.stored().Host(), y.stored().Host(), x.NNZ()*y.NNZ()
	k := buildcsr.CSR[T]{
		Rows: p.Rows * q.Rows, Cols: p.Cols * q.Cols, RowPtr: hostmem.Make[int64](p.Rows*q.Rows + 1),
		Col: hostmem.Undefined[int32](entries), Val: hostmem.Undefined[T](entries),
	}
	parallel.For(k.Rows, 1<<12, func(lo, hi int) {
		for row := lo; row < hi; row++ {
			i, m := row/q.Rows, row%q.Rows
			outer, inner, col := p.Values(i), q.Values(m), q.Columns(m)
			at := p.RowPtr[i]*int64(len(q.Val)) + int64(len(outer))*q.RowPtr[m]
			for s, j := range p.Columns(i) {
				for t, v := range inner {
					k.Col[at], k.Val[at] = j*int32(q.Cols)+col[t], outer[s]*v
					at++
				}
			}
			k.RowPtr[row+1] = at
		}
	})
	return adopt(spmv.Place(x.Device(), k))
}

// Blocks returns the matrix that is made of rows of matrices, in which nil stands for zeros.
//
//	sparse.Blocks([][]*sparse.Matrix[float64]{{A, B.Adjoint()}, {B, nil}})
func Blocks[T ops.Scalar](blocks [][]*Matrix[T]) *Matrix[T] {
	heights, widths, dev := measureBlocks(blocks)
	whole := buildcsr.CSR[T]{RowPtr: []int64{0}}
	for i, row := range blocks {
		hosts := make([]buildcsr.CSR[T], len(row))
		for j, block := range row {
			if block != nil {
				hosts[j] = block.stored().Host()
				whole.Col, whole.Val = slices.Grow(whole.Col, block.NNZ()), slices.Grow(whole.Val, block.NNZ())
			}
		}
		for r := range heights[i] {
			left := 0
			for j := range hosts {
				if row[j] != nil {
					for _, c := range hosts[j].Columns(r) {
						whole.Col = append(whole.Col, int32(left)+c)
					}
					whole.Val = append(whole.Val, hosts[j].Values(r)...)
				}
				left += widths[j]
			}
			whole.RowPtr = append(whole.RowPtr, int64(len(whole.Val)))
		}
	}
	whole.Rows = len(whole.RowPtr) - 1
	for _, width := range widths {
		whole.Cols += width
	}
	checkOrder("sparse.Blocks", max(whole.Rows, whole.Cols))
	return adopt(spmv.Place(dev, whole))
}

func measureBlocks[T ops.Scalar](blocks [][]*Matrix[T]) (heights, widths []int, dev ops.Device) {
	const op, unknown = "sparse.Blocks", -1
	if len(blocks) > 0 {
		heights, widths = slices.Repeat([]int{unknown}, len(blocks)), slices.Repeat([]int{unknown}, len(blocks[0]))
	}
	for i, row := range blocks {
		if len(row) != len(widths) {
			panic(fmt.Sprintf("%s: row %d has %d blocks, but the first has %d", op, i, len(row), len(widths)))
		}
		for j, block := range row {
			if block == nil {
				continue
			}
			rows, cols := block.Dims()
			if heights[i] != unknown && rows != heights[i] || widths[j] != unknown && cols != widths[j] {
				panic(fmt.Sprintf("%s: block (%d, %d) is %d×%d, but its neighbours make it %d×%d",
					op, i, j, rows, cols, or(heights[i], rows), or(widths[j], cols)))
			}
			heights[i], widths[j], dev = rows, cols, cmp.Or(dev, block.Device())
			operand.Check(op, fmt.Sprintf("block (%d, %d)", i, j), block.stored().Val, dev, block.NNZ())
		}
	}
	if dev == nil || slices.Contains(heights, unknown) || slices.Contains(widths, unknown) {
		panic(op + ": every row and column of blocks needs a matrix, which gives it its size")
	}
	return heights, widths, dev
}

func or(size, otherwise int) int {
	if size < 0 {
		return otherwise
	}
	return size
}

// Fix returns the system a·x = b with Dirichlet values: x[at[k]] = values[k], or values[0] if there
// is just one. The rows and columns of those unknowns keep only their diagonal, so a symmetric matrix
// stays symmetric. The new matrix does not depend on b or the values.
func (a *Matrix[T]) Fix(b *ops.Vector[T], at []int, values ...T) (*Matrix[T], *ops.Vector[T]) {
	const op = "sparse.Fix"
	m := a.use(op)
	need.Sized(op, "b", b, a.Device(), m.Rows)
	if _, err := buildcsr.Narrow("at", at, m.Rows); err != nil {
		panic(op + ": " + err.Error())
	}
	if m.Rows != m.Cols || len(values) != 1 && len(values) != len(at) {
		panic(fmt.Sprintf("%s: a %d×%d matrix with %d values for %d unknowns; it must be square, with one for all or one for each",
			op, m.Rows, m.Cols, len(values), len(at)))
	}
	diagonal := a.Diagonal()
	own, free, kept, known := diagonal.Host(), slices.Repeat([]T{1}, m.Rows), make([]T, m.Rows), make([]T, m.Rows)
	for k, i := range at {
		free[i], kept[i], known[i] = 0, cmp.Or(own[i], 1), values[min(k, len(values)-1)]
	}
	place := func(v []T) *ops.Vector[T] { return newvec.Place(a.Device(), v) }
	mask, pivots, x, rhs := place(free), place(kept), place(known), b.Clone()
	a.Apply(diagonal, x)
	ops.Add(rhs, ops.Mul(rhs, mask, ops.Sub(rhs, b, diagonal)), ops.Mul(x, pivots, x))

	keep, fixed := Diag(mask), Diag(pivots)
	rows := Mul(keep, a)
	both := Mul(rows, keep)
	defer device.FreeAll(diagonal, mask, pivots, x, keep, fixed, rows, both)
	return Axpby(1, both, 1, fixed), rhs
}
