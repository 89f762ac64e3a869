package spalg

import (
	"sync"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/kernels/buildcsr"
	"github.com/gopherlab/gopherlab/internal/kernels/each"
	"github.com/gopherlab/gopherlab/internal/kernels/spmv"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// Terms returns the number of multiplications in a·b, which bounds its entries.
func Terms[T scalar.Type](a, b spmv.CSR[T]) int { return terms(a.Col, b.RowPtr) }

func terms(aCol device.Array[int32], bPtr device.Array[int64]) int {
	return each.Sum(bPtr.Device(), aCol.Len(), 1<<17, translated4(func(lo, hi int) (n int64) {
		col, ptr := aCol.Data(), bPtr.Data()
		for k := lo; k < hi; k++ {
			n += ptr[int(col[k])+1] - ptr[col[k]]
		}
		return n
	}, &aCol, &bPtr))
}

// likelyTerms is [Terms] if all rows of b are as long as the average.
func likelyTerms[T scalar.Type](a, b spmv.CSR[T]) float64 {
	return float64(a.Val.Len()) * float64(b.Val.Len()) / float64(b.Rows+1)
}

// termsInATask is how much of a product one core takes at a time.
const termsInATask = 1 << 17

// Product returns a·b. Entries that cancel stay as zeros. It calls between,
// which may panic, now and then.
func Product[T scalar.Type](between func(), a, b spmv.CSR[T]) spmv.CSR[T] {
	if a.Device().IsGPU() {
		between()
		PrepareProduct[T](a.Device())
		return productOnGPU(a, b)
	}
	// Gustavson's method (ACM TOMS 4(3), 1978), in one pass to count and one to fill.
	left, eachRange := a.Host(), rangesOf(between, a, b)
	lengths := device.Make[int64](device.CPU, a.Rows+1)
	length := lengths.Data()
	eachRange(func(w *accumulator[T], lo, hi int) {
		for i := lo; i < hi; i++ {
			length[i] = int64(w.count(left.Columns(i)))
		}
	})
	c := Allocate[T](b.Cols, lengths)
	out := c.Host()
	eachRange(func(w *accumulator[T], lo, hi int) {
		for i := lo; i < hi; i++ {
			w.fill(out.Columns(i), out.Values(i), left.Columns(i), left.Values(i))
		}
	})
	return c
}

// A Pattern is that of a matrix on the CPU, which outlasts it. On a GPU it is
// empty, since products there find their patterns as they go.
type Pattern struct {
	rowPtr []int64
	col    []int32
}

// PatternOf shares the memory of a.
func PatternOf[T scalar.Type](a spmv.CSR[T]) Pattern {
	if a.Device().IsGPU() {
		return Pattern{}
	}
	return Pattern{a.RowPtr.Data(), a.Col.Data()}
}

// Equals reports whether the two are the same, and not empty.
func (p Pattern) Equals(q Pattern) bool {
	return p.rowPtr != nil && sameMemory(p.rowPtr, q.rowPtr) && sameMemory(p.col, q.col)
}

// Refill is [Product] on the CPU, but quicker, given the pattern of the result, whose memory it shares.
func Refill[T scalar.Type](between func(), known Pattern, a, b spmv.CSR[T]) spmv.CSR[T] {
	left := a.Host()
	out := buildcsr.CSR[T]{Rows: a.Rows, Cols: b.Cols, RowPtr: known.rowPtr, Col: known.col,
		Val: hostmem.Undefined[T](len(known.col))}
	rangesOf(between, a, b)(func(w *accumulator[T], lo, hi int) {
		for i := lo; i < hi; i++ {
			w.sum(left.Columns(i), left.Values(i))
			w.take(out.Columns(i), out.Values(i))
		}
	})
	return spmv.Place(device.CPU, out)
}

// rangesOf returns the function that shares the rows of a·b among the cores.
func rangesOf[T scalar.Type](between func(), a, b spmv.CSR[T]) func(do func(w *accumulator[T], lo, hi int)) {
	right := b.Host()
	spare := sync.Pool{New: func() any { return newAccumulator(right) }}
	grain := 1 + int(termsInATask*float64(a.Rows)/(likelyTerms(a, b)+float64(a.Rows+1)))
	return func(do func(w *accumulator[T], lo, hi int)) {
		buildcsr.Each(between, (a.Rows+grain-1)/grain, func(task int) {
			w := spare.Get().(*accumulator[T])
			defer spare.Put(w)
			do(w, task*grain, min((task+1)*grain, a.Rows))
		})
	}
}
