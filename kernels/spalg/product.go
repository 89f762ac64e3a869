package spalg

import (
	"slices"
	"sync"

	"github.com/gopherlab/gopherlab/kernels"
	"github.com/gopherlab/gopherlab/kernels/spmv"
)

// Product returns a·b. Entries that cancel stay as zeros.
func Product[T kernels.Scalar](a, b spmv.CSR[T]) spmv.CSR[T] {
	if a.Device().IsGPU() {
		return productOnGPU(a, b)
	}
	// Gustavson's method (ACM TOMS 4(3), 1978), once to count and once to add.
	spare := sync.Pool{New: func() any { return &accumulator[T]{make([]int32, b.Cols), make([]T, b.Cols)} }}
	pass := func(rows func(w *accumulator[T], lo, hi int)) {
		kernels.For(a.Rows, Grain(a), func(lo, hi int) {
			w := spare.Get().(*accumulator[T])
			rows(w, lo, hi)
			spare.Put(w)
		})
	}
	lengths := kernels.Make[int64](kernels.CPU, a.Rows+1)
	pass(func(w *accumulator[T], lo, hi int) { w.count(lengths.Data(), a, b, lo, hi) })
	c := Allocate[T](b.Cols, lengths)
	pass(func(w *accumulator[T], lo, hi int) { w.fill(c, a, b, lo, hi) })
	return c
}

// An accumulator gathers one row of a product at a time.
type accumulator[T kernels.Scalar] struct {
	mark []int32 // for each column, the last row that had it: i+1 while counting, -(i+1) while filling
	sum  []T     // zero between rows
}

func (w *accumulator[T]) count(lengths []int64, a, b spmv.CSR[T], lo, hi int) {
	aPtr, aCol, bPtr, bCol, mark := a.RowPtr.Data(), a.Col.Data(), b.RowPtr.Data(), b.Col.Data(), w.mark
	for i := lo; i < hi; i++ {
		n, stamp := int64(0), int32(i+1)
		for _, k := range aCol[aPtr[i]:aPtr[i+1]] {
			n += markNew(mark, bCol[bPtr[k]:bPtr[k+1]], stamp)
		}
		lengths[i] = n
	}
}

// markNew stamps columns and counts those that had another stamp, without a branch.
func markNew(mark, columns []int32, stamp int32) (n int64) {
	for _, j := range columns {
		n += int64(min(uint32(mark[j]^stamp), 1))
		mark[j] = stamp
	}
	return n
}

func (w *accumulator[T]) fill(c, a, b spmv.CSR[T], lo, hi int) {
	aPtr, aCol, aVal := a.RowPtr.Data(), a.Col.Data(), a.Val.Data()
	bPtr, bCol, bVal := b.RowPtr.Data(), b.Col.Data(), b.Val.Data()
	cPtr, cCol, cVal := c.RowPtr.Data(), c.Col.Data(), c.Val.Data()
	var found []int32
	for i := lo; i < hi; i++ {
		length, n := int(cPtr[i+1]-cPtr[i]), 0
		found = slices.Grow(found[:0], length+1)[:length+1]
		for at := aPtr[i]; at < aPtr[i+1]; at++ {
			from, to := bPtr[aCol[at]], bPtr[aCol[at]+1]
			n = w.add(found, n, int32(-i-1), aVal[at], bCol[from:to], bVal[from:to])
		}
		col, val := cCol[cPtr[i]:cPtr[i+1]], cVal[cPtr[i]:cPtr[i+1]]
		sortInto(col, found[:n])
		for k, j := range col {
			val[k], w.sum[j] = w.sum[j], 0
		}
	}
}

// add adds a multiple of a row, and lists new columns in found from position n.
func (w *accumulator[T]) add(found []int32, n int, stamp int32, scale T, col []int32, val []T) int {
	mark, sum := w.mark, w.sum[:len(w.mark)]
	for k, j := range col[:len(val)] {
		found[n] = j
		n += int(min(uint32(mark[j]^stamp), 1))
		mark[j] = stamp
		sum[j] += scale * val[k]
	}
	return n
}

// sortInto sorts distinct columns. For a short row, counting the smaller ones
// beats a sort whose every branch is a coin toss.
func sortInto(sorted, columns []int32) {
	if len(columns) > 40 {
		copy(sorted, columns)
		slices.Sort(sorted)
		return
	}
	for _, j := range columns {
		rank := uint32(0)
		for _, other := range columns {
			rank += uint32(other-j) >> 31
		}
		sorted[rank] = j
	}
}
