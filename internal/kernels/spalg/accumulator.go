package spalg

import (
	"math/bits"
	"slices"
	"unsafe"

	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/kernels/buildcsr"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// An accumulator works out one row of a product with b at a time, on the CPU.
type accumulator[T scalar.Type] struct {
	columnSet
	val  []T  // of b
	sums []T  // for each column; zero between rows
	fast bool // gatherFast suits T
}

// A columnSet is the part of an accumulator that deals with columns alone.
type columnSet struct {
	ptr    []int64 // of b
	col    []int32
	stamp  uint32   // counts the visits to rows, of which there are two for each
	stamps []uint32 // for each column, the last visit that met it
	found  []int32  // the columns of the row so far
	// For sorting: a bit for each column, and one for each word of those. All are clear between rows.
	marks, summary []uint64
}

// overread is how many elements past its columns sortFast may read.
const overread = 16

func newAccumulator[T scalar.Type](b buildcsr.CSR[T]) *accumulator[T] {
	_, isDouble := any(b.Val).([]float64)
	set := columnSet{
		ptr: b.RowPtr, col: b.Col, stamps: hostmem.Make[uint32](b.Cols), found: make([]int32, b.Cols+overread),
		marks: make([]uint64, b.Cols>>6+1), summary: make([]uint64, b.Cols>>12+1),
	}
	return &accumulator[T]{set, b.Val, hostmem.Make[T](b.Cols), isDouble && hasFast}
}

// count returns the number of columns that the given rows of b have.
func (s *columnSet) count(rows []int32) (n int) {
	if s.stamp++; hasFast {
		return countFast(rows, unsafe.SliceData(s.ptr), unsafe.SliceData(s.col), unsafe.SliceData(s.stamps), s.stamp)
	}
	for _, row := range rows {
		for _, j := range s.col[s.ptr[row]:s.ptr[row+1]] {
			if s.stamps[j] != s.stamp {
				n++
			}
			s.stamps[j] = s.stamp
		}
	}
	return n
}

// fill sets a row of the product to the sum of the given multiples of rows of b.
func (w *accumulator[T]) fill(col []int32, val []T, rows []int32, scales []T) {
	w.sum(rows, scales)
	w.sortInto(col)
	w.take(col, val)
}

func (w *accumulator[T]) sum(rows []int32, scales []T) {
	if w.stamp++; w.fast {
		gatherFast(rows, unsafe.SliceData(w.ptr), unsafe.SliceData(w.col), unsafe.SliceData(w.stamps), w.stamp,
			unsafe.Pointer(unsafe.SliceData(scales)), unsafe.Pointer(unsafe.SliceData(w.val)),
			unsafe.Pointer(unsafe.SliceData(w.sums)), &w.found[0])
	} else {
		w.gather(rows, scales)
	}
}

// take moves the sums of some columns to val.
func (w *accumulator[T]) take(col []int32, val []T) {
	sums, val := w.sums, val[:len(col)]
	for k, j := range col {
		val[k], sums[j] = sums[j], 0
	}
}

// gather adds multiples of rows of b to the sums, and lists their columns in found.
func (w *accumulator[T]) gather(rows []int32, scales []T) {
	n, stamp := 0, w.stamp
	for k, row := range rows {
		from, to := w.ptr[row], w.ptr[row+1]
		col, stamps, found := w.col[from:to], w.stamps, w.found
		scale, val, sums := scales[k], w.val[from:to][:len(col)], w.sums[:len(stamps)]
		for e, j := range col {
			found[n] = j
			n += int((uint64(stamps[j]) - uint64(stamp)) >> 63) // one if it is new, without a branch
			stamps[j] = stamp
			sums[j] += scale * val[e]
		}
	}
}

// sortInto sorts the columns that have been found, which are as many as sorted
// holds. It avoids a general sort, whose every branch is a coin toss.
func (s *columnSet) sortInto(sorted []int32) {
	const longestRanked, longestRankedFast = 14, 96
	switch columns := s.found[:len(sorted)]; {
	case hasFast && len(columns) > 0 && len(columns) <= longestRankedFast:
		sortFast(&sorted[0], columns)
	case len(columns) <= longestRanked:
		sortByRank(sorted, columns)
	default:
		s.sortByMarks(sorted, columns)
	}
}

// sortByRank puts each column after as many as are smaller.
func sortByRank(sorted, columns []int32) {
	for _, j := range columns {
		rank := uint32(0)
		for _, other := range columns {
			rank += uint32(other-j) >> 31
		}
		sorted[rank] = j
	}
}

// sortByMarks sets the bit of each column and reads the bits in order, unless they lie too far apart.
func (s *columnSet) sortByMarks(sorted, columns []int32) {
	const wordsAColumn = 32
	first, last := int(slices.Min(columns)>>12), int(slices.Max(columns)>>12)
	if last-first > wordsAColumn*len(columns) {
		copy(sorted, columns)
		slices.Sort(sorted)
		return
	}
	for _, j := range columns {
		s.marks[j>>6] |= 1 << (j & 63)
		s.summary[j>>12] |= 1 << (j >> 6 & 63)
	}
	for k := first; k <= last; k++ {
		for words := s.summary[k]; words != 0; words &= words - 1 {
			m := k<<6 | bits.TrailingZeros64(words)
			for marks := s.marks[m]; marks != 0; marks &= marks - 1 {
				sorted[0], sorted = int32(m<<6|bits.TrailingZeros64(marks)), sorted[1:]
			}
			s.marks[m] = 0
		}
		s.summary[k] = 0
	}
}
