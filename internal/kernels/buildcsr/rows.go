package buildcsr

import (
	"slices"

	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/parallel"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// Canonical sorts each row by column and adds up duplicates. It uses a up.
func (a CSR[T]) Canonical() CSR[T] {
	// Each task packs its rows where they start, and returns their lengths if any has shrunk.
	lengths := parallel.Partials(a.Rows, grain, a.tidy)
	if !slices.ContainsFunc(lengths, func(l []int32) bool { return l != nil }) {
		return a
	}
	ptr := hostmem.Make[int64](a.Rows + 1)
	for i := range a.Rows {
		if ptr[i+1] = ptr[i] + a.RowPtr[i+1] - a.RowPtr[i]; lengths[i/grain] != nil {
			ptr[i+1] = ptr[i] + int64(lengths[i/grain][i%grain])
		}
	}
	n := int(ptr[a.Rows])
	tight := CSR[T]{a.Rows, a.Cols, ptr, hostmem.Undefined[int32](n), hostmem.Undefined[T](n)}
	parallel.For(a.Rows, grain, func(lo, hi int) {
		copy(tight.Col[ptr[lo]:ptr[hi]], a.Col[a.RowPtr[lo]:])
		copy(tight.Val[ptr[lo]:ptr[hi]], a.Val[a.RowPtr[lo]:])
	})
	return tight
}

// tidy sorts the rows [lo, hi), adds up their duplicates and closes the gaps
// between them. It returns their new lengths, or nil if those have not changed.
func (a CSR[T]) tidy(lo, hi int) (lengths []int32) {
	var s rowSorter[T]
	at := a.RowPtr[lo]
	for i := lo; i < hi; i++ {
		col, val := a.Columns(i), a.Values(i)
		n := len(col)
		if !rises(col) {
			s.sort(col, val)
			n = addDuplicates(col, val)
		}
		if n < len(col) && lengths == nil {
			lengths = make([]int32, 0, hi-lo)
			for before := lo; before < i; before++ {
				lengths = append(lengths, int32(len(a.Columns(before))))
			}
		}
		if lengths != nil {
			lengths = append(lengths, int32(n))
			copy(a.Col[at:], col[:n])
			copy(a.Val[at:], val[:n])
		}
		at += int64(n)
	}
	return lengths
}

// IsCanonical reports whether the columns of every row are sorted and distinct.
func (a CSR[T]) IsCanonical() bool {
	return !slices.Contains(parallel.Partials(a.Rows, grain, func(lo, hi int) bool {
		for i := lo; i < hi; i++ {
			if !rises(a.Columns(i)) {
				return false
			}
		}
		return true
	}), false)
}

// rises reports whether columns are sorted and distinct.
func rises(col []int32) bool {
	last := int32(-1)
	for _, j := range col {
		if j <= last {
			return false
		}
		last = j
	}
	return true
}

// A rowSorter holds scratch space for sorting long rows.
type rowSorter[T scalar.Type] struct {
	keys []uint64
	val  []T
}

// sort orders a row by column, stably.
func (s *rowSorter[T]) sort(col []int32, val []T) {
	const short = 48
	switch {
	case len(col) <= short:
		for k := 1; k < len(col); k++ {
			c, v, at := col[k], val[k], k
			for ; at > 0 && col[at-1] > c; at-- {
				col[at], val[at] = col[at-1], val[at-1]
			}
			col[at], val[at] = c, v
		}
	case !slices.IsSorted(col):
		s.keys, s.val = s.keys[:0], append(s.val[:0], val...)
		for k, c := range col {
			s.keys = append(s.keys, uint64(c)<<33|uint64(k))
		}
		slices.Sort(s.keys)
		for k, key := range s.keys {
			col[k], val[k] = int32(key>>33), s.val[key&(1<<33-1)]
		}
	}
}

// addDuplicates merges equal columns of a sorted row, and returns its new length.
func addDuplicates[T scalar.Type](col []int32, val []T) int {
	n := min(len(col), 1)
	for k := 1; k < len(col); k++ {
		if col[k] == col[n-1] {
			val[n-1] += val[k]
			continue
		}
		col[n], val[n] = col[k], val[k]
		n++
	}
	return n
}
