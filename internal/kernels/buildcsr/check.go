package buildcsr

import (
	"fmt"
	"math"
	"slices"

	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/parallel"
)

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

// Narrow returns indices that must be below n in 32 bits; name is what an error
// calls them. If they have 32 bits already, they are not copied.
func Narrow[I int | int32 | int64](name string, indices []I, n int) ([]int32, error) {
	out, isNarrow := any(indices).([]int32)
	if !isNarrow {
		out = hostmem.Undefined[int32](len(indices))
	}
	fits := parallel.Partials(len(out), 8*grain, func(lo, hi int) bool {
		var signs int64 // of each index, and of the room above it
		dst, last := out[lo:hi], int64(n-1)
		for k, i := range indices[lo:hi][:len(dst)] {
			dst[k] = int32(i)
			signs |= int64(i) | (last - int64(i))
		}
		return signs >= 0
	})
	if slices.Contains(fits, false) {
		k := slices.IndexFunc(indices, func(i I) bool { return uint64(i) >= uint64(n) })
		return nil, fmt.Errorf("%s[%d] = %d is out of range: it must be at least 0 and below %d", name, k, indices[k], n)
	}
	return out, nil
}

// CheckOffsets refuses row offsets that do not suit the given counts of rows and
// entries; name is what the error calls them.
func CheckOffsets(name string, ptr []int64, rows, entries int) error {
	switch {
	case len(ptr) != rows+1:
		return fmt.Errorf("%s has %d elements; want %d, one more than the %d rows", name, len(ptr), rows+1, rows)
	case ptr[0] != 0:
		return fmt.Errorf("%s[0] = %d; want 0, as indices count from 0", name, ptr[0])
	case int(ptr[rows]) != entries:
		return fmt.Errorf("%s ends at %d, but there are %d entries", name, ptr[rows], entries)
	}
	for i, end := range ptr[1:] {
		if end < ptr[i] {
			return fmt.Errorf("%s decreases from %d to %d at element %d", name, ptr[i], end, i+1)
		}
	}
	return nil
}
