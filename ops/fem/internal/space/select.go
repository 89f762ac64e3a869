package space

import (
	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/each"
	"github.com/gopherlab/gopherlab/internal/kernels/spalg"
	"github.com/gopherlab/gopherlab/internal/kernels/spmv"
	"github.com/gopherlab/gopherlab/internal/newmat"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/sparse"
)

// Select returns the matrix of some rows and columns of a square one, without the entries that are zero. numbers
// has the new number of each, in ascending order, or else -1. Of the n new rows, those that nothing becomes are empty.
func Select[T ops.Real](a *sparse.Matrix[T], numbers []int32, n int) *sparse.Matrix[T] {
	from, dev, placed := spmv.Of(a).CSR, a.Device(), device.Place(a.Device(), numbers)
	lengths := device.Zeros[int64](dev, n+1)
	each.Range(dev, from.Rows, from.Grain(), translated23(func(lo, hi int) {
		starts, col, val := from.RowPtr.Data(), from.Col.Data(), from.Val.Data()
		numbers, lengths := placed.Data(), lengths.Data()
		for i := lo; i < hi; i++ {
			if numbers[i] < 0 {
				continue
			}
			length := int64(0)
			for k := starts[i]; k < starts[i+1]; k++ {
				if numbers[col[k]] >= 0 && (val[k] != 0 || int(col[k]) == i) {
					length++
				}
			}
			lengths[numbers[i]] = length
		}
	}, &from, (*T)(nil), &placed, &lengths))
	to := spalg.Allocate[T](n, lengths)
	each.Range(dev, from.Rows, from.Grain(), translated24(func(lo, hi int) {
		starts, col, val, numbers := from.RowPtr.Data(), from.Col.Data(), from.Val.Data(), placed.Data()
		firsts, columns, values := to.RowPtr.Data(), to.Col.Data(), to.Val.Data()
		for i := lo; i < hi; i++ {
			if numbers[i] < 0 {
				continue
			}
			for k, at := starts[i], firsts[numbers[i]]; k < starts[i+1]; k++ {
				if numbers[col[k]] >= 0 && (val[k] != 0 || int(col[k]) == i) {
					columns[at], values[at] = numbers[col[k]], val[k]
					at++
				}
			}
		}
	}, &from, (*T)(nil), &placed, &to))
	return newmat.Over(to)
}

// Multiply sets y = a x from the rows as they are. For one product, that is faster than finding their best storage.
func Multiply[T ops.Real](y *ops.Vector[T], a *sparse.Matrix[T], x *ops.Vector[T]) {
	csr, dst, src := spmv.Of(a).CSR, device.Of(y), device.Of(x)
	each.Range(a.Device(), csr.Rows, csr.Grain(), translated25(func(lo, hi int) {
		starts, col, val, y, x := csr.RowPtr.Data(), csr.Col.Data(), csr.Val.Data(), dst.Data(), src.Data()
		for i := lo; i < hi; i++ {
			var sum T
			for k := starts[i]; k < starts[i+1]; k++ {
				sum += val[k] * x[col[k]]
			}
			y[i] = sum
		}
	}, &csr, (*T)(nil), &dst, &src))
}
