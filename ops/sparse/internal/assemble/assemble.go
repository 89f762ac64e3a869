// Package assemble turns entries in host memory, in any order and with
// duplicates, into compressed rows with sorted and distinct columns.
// It uses every core, and its result does not depend on how many there are.
package assemble

import (
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/gopherlab/gopherlab/kernels"
	"github.com/gopherlab/gopherlab/ops/observe"
)

// CSR is a matrix in compressed rows.
type CSR[T kernels.Scalar] struct {
	Rows, Cols int
	RowPtr     []int64
	Col        []int32
	Val        []T
}

// Columns returns the columns of the entries of row i.
func (a CSR[T]) Columns(i int) []int32 { return a.Col[a.RowPtr[i]:a.RowPtr[i+1]] }

// Values returns the entries of row i.
func (a CSR[T]) Values(i int) []T { return a.Val[a.RowPtr[i]:a.RowPtr[i+1]] }

// Triplets is a list of entries, with indices from 0.
type Triplets[T kernels.Scalar] struct {
	Row, Col []int32
	Val      []T
}

// NewTriplets returns an empty list with room for n entries.
func NewTriplets[T kernels.Scalar](n int) Triplets[T] {
	return Triplets[T]{make([]int32, 0, n), make([]int32, 0, n), make([]T, 0, n)}
}

// Add appends an entry.
func (t *Triplets[T]) Add(i, j int, v T) {
	t.Row, t.Col, t.Val = append(t.Row, int32(i)), append(t.Col, int32(j)), append(t.Val, v)
}

// Split cuts the list into parts that are worth a core each.
func (t Triplets[T]) Split() []Triplets[T] {
	const size = 1 << 17
	var parts []Triplets[T]
	for lo := 0; lo < len(t.Val); lo += size {
		hi := min(lo+size, len(t.Val))
		parts = append(parts, Triplets[T]{t.Row[lo:hi], t.Col[lo:hi], t.Val[lo:hi]})
	}
	return parts
}

// CheckDims refuses sizes that a matrix cannot have.
func CheckDims(rows, cols int64) error {
	if min(rows, cols) < 0 || max(rows, cols) > math.MaxInt32 {
		return fmt.Errorf("a matrix cannot be %d×%d: each size must be from 0 to %d", rows, cols, math.MaxInt32)
	}
	return nil
}

// CheckClaim refuses a file whose sizes would take gigabytes while it holds next to nothing.
func CheckClaim(rows, cols, entries int64) error {
	const free, perEntry = 1 << 25, 64
	if n := max(rows, cols); n > free && n/perEntry > entries {
		return fmt.Errorf("%d entries are too few for a %d×%d matrix: above %d rows or columns, a file needs one entry for every %d", entries, rows, cols, free, perEntry)
	}
	return nil
}

// FromTriplets assembles entries whose indices are in range. Duplicates are
// added in the order given.
//
// It is a radix sort in two passes, so that random input stays in the cache:
// into a few hundred bands of rows, and then into the rows of each band.
func FromTriplets[T kernels.Scalar](rows, cols int, parts []Triplets[T]) CSR[T] {
	if inRowOrder(parts) {
		return concatenate(rows, cols, parts).Canonical()
	}
	shift := max(bits.Len(uint(rows))-9, 8)
	bands := rows>>shift + 1
	all, start := sortIntoBands(parts, shift, bands)
	a := CSR[T]{rows, cols, kernels.HostSlice[int64](rows + 1), all.Col, all.Val}
	kernels.For(bands, 8, func(lo, hi int) {
		var band Triplets[T]
		for b := lo; b < hi; b++ {
			from, to := start[b], start[b+1]
			band.Row = all.Row[from:to]
			band.Col, band.Val = append(band.Col[:0], all.Col[from:to]...), append(band.Val[:0], all.Val[from:to]...)
			a.sortIntoRows(band, b<<shift, min((b+1)<<shift, rows), int64(from))
		}
	})
	return a.Canonical()
}

func inRowOrder[T kernels.Scalar](parts []Triplets[T]) bool {
	last := int32(0)
	for _, part := range parts {
		if len(part.Row) == 0 {
			continue
		}
		if part.Row[0] < last || !slices.IsSorted(part.Row) {
			return false
		}
		last = part.Row[len(part.Row)-1]
	}
	return true
}

// concatenate compresses entries that are in the order of their rows.
func concatenate[T kernels.Scalar](rows, cols int, parts []Triplets[T]) CSR[T] {
	ptr, start := kernels.HostSlice[int64](rows+1), make([]int, len(parts)+1)
	for p, part := range parts {
		start[p+1] = start[p] + len(part.Row)
		for k, i := range part.Row {
			ptr[i+1] = int64(start[p] + k + 1)
		}
	}
	for i := range rows { // an empty row ends where it starts
		ptr[i+1] = max(ptr[i+1], ptr[i])
	}
	a := CSR[T]{rows, cols, ptr, kernels.HostSlice[int32](start[len(parts)]), kernels.HostSlice[T](start[len(parts)])}
	Each(len(parts), func(p int) {
		copy(a.Col[start[p]:], parts[p].Col)
		copy(a.Val[start[p]:], parts[p].Val)
	})
	return a
}

// sortIntoBands orders entries by row >> shift, stably, and returns where each band starts.
func sortIntoBands[T kernels.Scalar](parts []Triplets[T], shift, bands int) (all Triplets[T], start []int) {
	next := make([][]int, len(parts))
	Each(len(parts), func(p int) {
		count := make([]int, bands)
		for _, i := range parts[p].Row {
			count[i>>shift]++
		}
		next[p] = count
	})
	start = make([]int, bands+1)
	n := 0
	for b := range bands {
		for _, count := range next {
			count[b], n = n, n+count[b]
		}
		start[b+1] = n
	}
	row, col, val := kernels.HostSlice[int32](n), kernels.HostSlice[int32](n), kernels.HostSlice[T](n)
	Each(len(parts), func(p int) {
		part, next := parts[p], next[p]
		for k, i := range part.Row {
			at := next[i>>shift]
			next[i>>shift]++
			row[at], col[at], val[at] = i, part.Col[k], part.Val[k]
		}
	})
	return Triplets[T]{row, col, val}, start
}

// sortIntoRows stores the entries of rows lo to hi from position at, and sets the ends of those rows.
func (a CSR[T]) sortIntoRows(band Triplets[T], lo, hi int, at int64) {
	next := a.RowPtr[1:]
	for _, i := range band.Row {
		next[i]++
	}
	for i := lo; i < hi; i++ {
		next[i], at = at, at+next[i]
	}
	for k, i := range band.Row {
		a.Col[next[i]], a.Val[next[i]] = band.Col[k], band.Val[k]
		next[i]++
	}
}

// Each calls f for 0 to n-1, on every core.
func Each(n int, f func(i int)) {
	observe.Poll()
	kernels.For(n, 1, func(i, _ int) { f(i) })
}
