package spalg

import (
	"runtime"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/buildcsr"
	"github.com/gopherlab/gopherlab/internal/kernels/simd"
	"github.com/gopherlab/gopherlab/internal/kernels/spmv"
	"github.com/gopherlab/gopherlab/internal/parallel"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// Adjoint returns the conjugate transpose of a.
func Adjoint[T scalar.Type](a spmv.CSR[T]) spmv.CSR[T] {
	if a.Device().IsGPU() {
		return adjointOnGPU(a)
	}
	result := undefined[T](device.CPU, a.Cols, a.Rows, a.Val.Len())
	m, t := a.Host(), result.Host()
	// Each core takes a range of columns, from the blocks of rows that reach into it.
	width, reach := shareColumns(&m)
	eachBlock := func(first, end int, do func(lo, hi int)) {
		for b, r := range reach {
			if int(r[0]) < end && int(r[1]) > first {
				do(b*block, min((b+1)*block, a.Rows))
			}
		}
	}
	// The end of each row of t is first its length, and then where its next entry goes.
	t.RowPtr[0] = 0
	starts := append(parallel.Partials(a.Cols, width, func(first, end int) (total int64) {
		next := t.RowPtr[1+first : 1+end]
		clear(next)
		eachBlock(first, end, func(lo, hi int) { countColumns(next, first, m.Col[m.RowPtr[lo]:m.RowPtr[hi]]) })
		return sumBefore(next)
	}), 0)
	sumBefore(starts)
	parallel.For(a.Cols, width, func(first, end int) {
		next, from, to := t.RowPtr[1+first:1+end], starts[first/width], starts[first/width+1]
		col, val := t.Col[from:to], t.Val[from:to]
		eachBlock(first, end, func(lo, hi int) { scatter(col, val, next, first, &m, lo, hi) })
		for j := 0; from > 0 && j < len(next); j++ {
			next[j] += from
		}
		if scalar.IsComplex[T]() {
			simd.Conj(val, val)
		}
	})
	return result
}

// block is how many rows have one entry in the reach of [shareColumns].
const block = 1024

// shareColumns returns how many columns a core takes, and the columns that each block of rows spans.
func shareColumns[T scalar.Type](a *buildcsr.CSR[T]) (width int, reach [][2]int32) {
	// Where blocks span several ranges, each core must pick its entries out of them all,
	// and wrong guesses at that branch cost a few cores more than they gain.
	const enoughForScattered = 6
	cores := min(runtime.GOMAXPROCS(0), len(a.Val)>>16+1)
	width = a.Cols/cores + 1
	reach = parallel.Partials(a.Rows, block, func(lo, hi int) [2]int32 {
		if cores == 1 {
			return [2]int32{0, int32(a.Cols)}
		}
		return columnsOf(a, lo, hi)
	})
	wide := 0
	for _, r := range reach {
		if int(r[1]-r[0]) > width {
			wide++
		}
	}
	if cores < enoughForScattered && 2*wide > len(reach) {
		width = a.Cols + 1
	}
	return width, reach
}

// columnsOf returns the least column of the rows [lo, hi), and one more than the greatest.
func columnsOf[T scalar.Type](a *buildcsr.CSR[T], lo, hi int) [2]int32 {
	first, end := int32(a.Cols), int32(0)
	for i := lo; i < hi; i++ {
		if col := a.Columns(i); len(col) > 0 {
			first, end = min(first, col[0]), max(end, col[len(col)-1]+1)
		}
	}
	return [2]int32{first, end}
}

// countColumns adds to counts, which begins with the column first.
func countColumns(counts []int64, first int, col []int32) {
	for _, j := range col {
		if at := uint(int(j) - first); at < uint(len(counts)) {
			counts[at]++
		}
	}
}

// scatter moves entries of the rows [lo, hi) of a to the places that next has for the columns from first on.
func scatter[T scalar.Type](tCol []int32, tVal []T, next []int64, first int, a *buildcsr.CSR[T], lo, hi int) {
	col := a.Col
	val, tVal, k := a.Val[:len(col)], tVal[:len(tCol)], a.RowPtr[lo]
	for i, end := range a.RowPtr[lo+1 : hi+1] {
		for row := int32(lo + i); k < end; k++ {
			if at := uint(int(col[k]) - first); at < uint(len(next)) {
				place := next[at]
				next[at], tCol[place], tVal[place] = place+1, row, val[k]
			}
		}
	}
}
