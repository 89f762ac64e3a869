package buildcsr

import (
	"math/bits"
	"runtime"
	"slices"
	"sync"

	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/parallel"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// Triplets is a list of entries, with indices from 0.
type Triplets[T scalar.Type] struct {
	Row, Col []int32
	Val      []T
}

// NewTriplets returns an empty list with room for n entries.
func NewTriplets[T scalar.Type](n int) Triplets[T] {
	return Triplets[T]{make([]int32, 0, n), make([]int32, 0, n), make([]T, 0, n)}
}

// Add appends an entry.
func (t *Triplets[T]) Add(i, j int, v T) {
	t.Row, t.Col, t.Val = append(t.Row, int32(i)), append(t.Col, int32(j)), append(t.Val, v)
}

// split cuts lists into parts that are worth a core each.
func split[T scalar.Type](lists []Triplets[T]) (parts []Triplets[T]) {
	const size = 1 << 17
	for _, t := range lists {
		for lo := 0; lo < len(t.Val); lo += size {
			hi := min(lo+size, len(t.Val))
			parts = append(parts, Triplets[T]{t.Row[lo:hi], t.Col[lo:hi], t.Val[lo:hi]})
		}
	}
	return parts
}

// FromTriplets assembles entries whose indices are in range. Duplicates are
// added in the order given. It calls between, which may panic, now and then.
//
// It is a radix sort in two passes, so that random input stays in the cache:
// into a few hundred bands of rows, and then into the rows of each band.
func FromTriplets[T scalar.Type](between func(), rows, cols int, lists ...Triplets[T]) CSR[T] {
	parts := split(lists)
	if inRowOrder(parts) {
		return concatenate(between, rows, cols, parts).Canonical()
	}
	const bandsInATask = 4
	shift := max(bits.Len(uint(rows))-9, 8)
	bands := rows>>shift + 1
	all, start := sortIntoBands(between, parts, shift, bands)
	a := CSR[T]{rows, cols, hostmem.Make[int64](rows + 1), all.Col, all.Val}
	var spare sync.Pool
	Each(between, (bands+bandsInATask-1)/bandsInATask, func(task int) {
		band, ok := spare.Get().(*Triplets[T])
		if !ok {
			band = new(Triplets[T])
		}
		defer spare.Put(band)
		for b := task * bandsInATask; b < min((task+1)*bandsInATask, bands); b++ {
			from, to := start[b], start[b+1]
			*band = Triplets[T]{all.Row[from:to], append(band.Col[:0], all.Col[from:to]...), append(band.Val[:0], all.Val[from:to]...)}
			a.sortIntoRows(*band, b<<shift, min((b+1)<<shift, rows), int64(from))
		}
	})
	return a.Canonical()
}

func inRowOrder[T scalar.Type](parts []Triplets[T]) bool {
	last := int32(0)
	for _, part := range parts {
		if part.Row[0] < last || !slices.IsSorted(part.Row) {
			return false
		}
		last = part.Row[len(part.Row)-1]
	}
	return true
}

// concatenate compresses entries that are in the order of their rows.
func concatenate[T scalar.Type](between func(), rows, cols int, parts []Triplets[T]) CSR[T] {
	ptr, start := hostmem.Make[int64](rows+1), make([]int, len(parts)+1)
	for p, part := range parts {
		start[p+1] = start[p] + len(part.Row)
		for k, i := range part.Row {
			ptr[i+1] = int64(start[p] + k + 1)
		}
	}
	for i := range rows { // an empty row ends where it starts
		ptr[i+1] = max(ptr[i+1], ptr[i])
	}
	a := CSR[T]{rows, cols, ptr, hostmem.Undefined[int32](start[len(parts)]), hostmem.Undefined[T](start[len(parts)])}
	Each(between, len(parts), func(p int) {
		copy(a.Col[start[p]:], parts[p].Col)
		copy(a.Val[start[p]:], parts[p].Val)
	})
	return a
}

// sortIntoBands orders entries by row >> shift, stably, and returns where each band starts.
func sortIntoBands[T scalar.Type](between func(), parts []Triplets[T], shift, bands int) (all Triplets[T], start []int) {
	next := make([][]int, len(parts))
	Each(between, len(parts), func(p int) {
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
	row, col, val := hostmem.Undefined[int32](n), hostmem.Undefined[int32](n), hostmem.Undefined[T](n)
	Each(between, len(parts), func(p int) {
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

// Each calls f for 0 to n-1 on every core, and between, on the caller's
// goroutine, whenever each core has had a few turns.
func Each(between func(), n int, f func(i int)) {
	for first, round := 0, 16*runtime.GOMAXPROCS(0); first < n; first += round {
		between()
		parallel.For(min(round, n-first), 1, func(i, _ int) { f(first + i) })
	}
}
