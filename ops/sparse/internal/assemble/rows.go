package assemble

import (
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/gopherlab/gopherlab/kernels"
)

// grain is the least count of rows or indices that is worth a core.
const grain = 1 << 13

// Narrow copies indices that must be below n; name is what an error calls them.
func Narrow[I int | int32 | int64](name string, indices []I, n int) ([]int32, error) {
	out := kernels.HostSlice[int32](len(indices))
	outside := func(i I) bool { return uint64(i) >= uint64(n) }
	var bad atomic.Bool
	kernels.For(len(out), grain, func(lo, hi int) {
		for k, i := range indices[lo:hi] {
			if out[lo+k] = int32(i); outside(i) {
				bad.Store(true)
			}
		}
	})
	if bad.Load() {
		k := slices.IndexFunc(indices, outside)
		return nil, fmt.Errorf("%s[%d] = %d is out of range: it must be at least 0 and below %d", name, k, indices[k], n)
	}
	return out, nil
}

// Offsets copies the row offsets of a matrix with the given counts of rows and
// entries, if they are valid; name is what an error calls them.
func Offsets[I int | int64](name string, ptr []I, rows, entries int) ([]int64, error) {
	switch {
	case len(ptr) != rows+1:
		return nil, fmt.Errorf("%s has %d elements; want %d, one more than the %d rows", name, len(ptr), rows+1, rows)
	case ptr[0] != 0:
		return nil, fmt.Errorf("%s[0] = %d; want 0, as indices count from 0", name, ptr[0])
	case int(ptr[rows]) != entries:
		return nil, fmt.Errorf("%s ends at %d, but there are %d entries", name, ptr[rows], entries)
	}
	out := make([]int64, rows+1)
	for i := 1; i <= rows; i++ {
		if out[i] = int64(ptr[i]); ptr[i] < ptr[i-1] {
			return nil, fmt.Errorf("%s decreases from %d to %d at element %d", name, ptr[i-1], ptr[i], i)
		}
	}
	return out, nil
}

// Canonical sorts each row by column and adds up duplicates. It uses a up.
func (a CSR[T]) Canonical() CSR[T] {
	ptr := kernels.HostSlice[int64](a.Rows + 1)
	kernels.For(a.Rows, grain, func(lo, hi int) {
		var s rowSorter[T]
		for i := lo; i < hi; i++ {
			col, val := a.Columns(i), a.Values(i)
			s.sort(col, val)
			ptr[i+1] = int64(addDuplicates(col, val))
		}
	})
	for i := range a.Rows {
		ptr[i+1] += ptr[i]
	}
	n := ptr[a.Rows]
	if n == a.RowPtr[a.Rows] {
		return a
	}
	tight := CSR[T]{a.Rows, a.Cols, ptr, kernels.HostSlice[int32](int(n)), kernels.HostSlice[T](int(n))}
	kernels.For(a.Rows, grain, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			copy(tight.Columns(i), a.Columns(i))
			copy(tight.Values(i), a.Values(i))
		}
	})
	return tight
}

// A rowSorter holds scratch space for sorting long rows.
type rowSorter[T kernels.Scalar] struct {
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
func addDuplicates[T kernels.Scalar](col []int32, val []T) int {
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

// Triplets lists the entries of a. The list shares its columns and values with a.
func (a CSR[T]) Triplets() Triplets[T] {
	row := kernels.HostSlice[int32](len(a.Col))
	kernels.For(a.Rows, grain, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			for k := a.RowPtr[i]; k < a.RowPtr[i+1]; k++ {
				row[k] = int32(i)
			}
		}
	})
	return Triplets[T]{row, a.Col, a.Val}
}

// Dense returns all entries of a, row by row.
func (a CSR[T]) Dense() []T {
	dense := kernels.HostSlice[T](a.Rows * a.Cols)
	for i := range a.Rows {
		for k, j := range a.Columns(i) {
			dense[i*a.Cols+int(j)] = a.Values(i)[k]
		}
	}
	return dense
}

// Find returns the entry in row i and column j, and whether it is stored.
func (a CSR[T]) Find(i, j int) (v T, stored bool) {
	k, stored := slices.BinarySearch(a.Columns(i), int32(j))
	if stored {
		v = a.Values(i)[k]
	}
	return v, stored
}
