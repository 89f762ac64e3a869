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
	// Gustavson's method (ACM TOMS 4(3), 1978). Each task keeps its rows until all lengths are known.
	spare := sync.Pool{New: func() any {
		return &accumulator[T]{ptr: b.RowPtr.Data(), b: entries[T]{b.Col.Data(), b.Val.Data()}, slots: make([]slot[T], b.Cols), found: make([]int32, b.Cols+1)}
	}}
	lengths, grain := kernels.Make[int64](kernels.CPU, a.Rows+1), Grain(a)
	ptr, col, val, length := a.RowPtr.Data(), a.Col.Data(), a.Val.Data(), lengths.Data()
	parts := kernels.Partials(a.Rows, grain, func(lo, hi int) entries[T] {
		w := spare.Get().(*accumulator[T])
		defer spare.Put(w)
		w.out = entries[T]{w.out.col[:0], w.out.val[:0]}
		for i := lo; i < hi; i++ {
			found := w.gather(int32(i+1), col[ptr[i]:ptr[i+1]], val[ptr[i]:ptr[i+1]])
			w.emit(found)
			length[i] = int64(len(found))
		}
		return entries[T]{slices.Clone(w.out.col), slices.Clone(w.out.val)}
	})
	c := Allocate[T](b.Cols, lengths)
	kernels.For(a.Rows, grain, func(lo, _ int) {
		copy(c.Col.Data()[length[lo]:], parts[lo/grain].col)
		copy(c.Val.Data()[length[lo]:], parts[lo/grain].val)
	})
	return c
}

type entries[T kernels.Scalar] struct {
	col []int32
	val []T
}

// An accumulator adds up one row of a product with b at a time.
type accumulator[T kernels.Scalar] struct {
	ptr    []int64
	b, out entries[T]
	slots  []slot[T] // one for each column
	found  []int32   // the columns of the row so far
}

type slot[T kernels.Scalar] struct {
	sum   T     // zero between rows
	stamp int32 // of the last row that had this column
}

// gather adds up the given multiples of rows of b, and returns the columns that they have.
func (w *accumulator[T]) gather(stamp int32, rows []int32, scales []T) []int32 {
	n := 0
	for k, row := range rows {
		scale, col := scales[k], w.b.col[w.ptr[row]:w.ptr[row+1]]
		val := w.b.val[w.ptr[row]:][:len(col)]
		for e, j := range col {
			s := &w.slots[j]
			w.found[n] = j
			n += int(uint32((s.stamp-stamp)|(stamp-s.stamp)) >> 31) // one if they differ, without a branch
			s.stamp = stamp
			s.sum += scale * val[e]
		}
	}
	return w.found[:n]
}

// emit moves the row that has been gathered to the output.
func (w *accumulator[T]) emit(found []int32) {
	from, to := len(w.out.col), len(w.out.col)+len(found)
	w.out = entries[T]{slices.Grow(w.out.col, len(found))[:to], slices.Grow(w.out.val, len(found))[:to]}
	col, val := w.out.col[from:], w.out.val[from:]
	sortInto(col, found)
	for k, j := range col {
		val[k], w.slots[j].sum = w.slots[j].sum, 0
	}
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
