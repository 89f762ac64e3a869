package radix

import (
	"math"
	"math/bits"
	"sync"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/parallel"
)

// The CPU sorts from the leading digit down, since the parts soon fit in its caches. Each digit
// is laid over the ranks that occur in its part, so floats, which crowd together, need few more.

// An entry is a rank, perhaps with its place.
type entry interface{ [1]uint64 | [2]uint64 }

const (
	piece      = 1 << 16 // entries that one core takes at a time
	widest     = 11      // bits of a digit
	fewEntries = 24      // which are quicker to sort by insertion
)

// rooms keeps memory from one sort for the next, since getting new pages takes as long as sorting them.
var rooms sync.Pool

// sortOnCPU sorts n entries, which load makes and store takes, in pieces.
func sortOnCPU[E entry](n int, load, store func(lo int, entries []E)) {
	words := 2 * n * len(*new(E))
	room, ok := rooms.Get().(*[]uint64)
	if !ok || len(*room) < words {
		room = new(hostmem.Undefined[uint64](words))
	}
	defer rooms.Put(room)
	entries, spare := hostmem.Cast[E](*room)[:n], hostmem.Cast[E](*room)[n:2*n]
	parallel.For(n, piece, func(lo, hi int) { load(lo, entries[lo:hi]) })
	sortLarge(entries, spare, entries)
	parallel.For(n, piece, func(lo, hi int) { store(lo, entries[lo:hi]) })
}

// A window is a digit: the leading bits of a rank's distance from the least one.
type window struct {
	least  uint64
	shift  uint
	values int
}

func windowOver(least, greatest uint64, width int) window {
	shift := uint(max(bits.Len64(greatest-least)-width, 0))
	return window{least, shift, int((greatest-least)>>shift) + 1}
}

func (w window) of(rank uint64) uint64 { return (rank - w.least) >> (w.shift & 63) }

func extent[E entry](entries []E) (least, greatest uint64) {
	least = math.MaxUint64
	for i := range entries {
		least, greatest = min(least, entries[i][0]), max(greatest, entries[i][0])
	}
	return least, greatest
}

// sortLarge sorts from into result, which is from or spare, on all cores.
func sortLarge[E entry](from, spare, result []E) {
	n := len(from)
	if n <= piece {
		sortSmall(from, spare, result, make([]int, 4<<widest))
		return
	}
	least, greatest := uint64(math.MaxUint64), uint64(0)
	grain := max(piece, n/256)
	for _, ends := range parallel.Partials(n, grain, func(lo, hi int) (ends [2]uint64) {
		ends[0], ends[1] = extent(from[lo:hi])
		return ends
	}) {
		least, greatest = min(least, ends[0]), max(greatest, ends[1])
	}
	w := windowOver(least, greatest, widest)
	next := parallel.Partials(n, grain, func(lo, hi int) []int { return tally(make([]int, w.values), from[lo:hi], w) })
	starts := make([]int, w.values+1)
	for value := range w.values {
		at := starts[value]
		for _, counts := range next {
			counts[value], at = at, at+counts[value]
		}
		starts[value+1] = at
	}
	parallel.For(n, grain, func(lo, hi int) { deal(spare, from[lo:hi], next[lo/grain], w) })
	if w.shift == 0 {
		parallel.For(n, piece, func(lo, hi int) { copy(result[lo:hi], spare[lo:hi]) })
		return
	}
	parallel.For(w.values, 32, func(first, end int) {
		room := make([]int, 4<<widest)
		for value := first; value < end; value++ {
			if lo, hi := starts[value], starts[value+1]; hi-lo > piece {
				sortLarge(spare[lo:hi], from[lo:hi], result[lo:hi])
			} else {
				sortSmall(spare[lo:hi], from[lo:hi], result[lo:hi], room)
			}
		}
	})
}

// sortSmall is sortLarge on one core. It takes its counts from room, while that lasts.
func sortSmall[E entry](from, spare, result []E, room []int) {
	if len(from) <= fewEntries {
		insert(result, from)
		return
	}
	least, greatest := extent(from)
	if least == greatest {
		copy(result, from)
		return
	}
	w := windowOver(least, greatest, min(bits.Len(uint(len(from)))+1, widest+1))
	if len(room) < w.values {
		room = make([]int, 2*w.values)
	}
	ends := room[:w.values]
	clear(ends)
	at, most := 0, 0
	for value, count := range tally(ends, from, w) {
		ends[value], at, most = at, at+count, max(most, count)
	}
	deal(spare, from, ends, w)
	// Parts with few entries are left to one sort by insertion, in which no entry has far to go.
	done := 0
	if most > fewEntries && w.shift > 0 {
		lo := 0
		for _, hi := range ends {
			if hi-lo > fewEntries {
				insert(result[done:lo], spare[done:lo])
				sortSmall(spare[lo:hi], from[lo:hi], result[lo:hi], room[w.values:])
				done = hi
			}
			lo = hi
		}
	}
	insert(result[done:], spare[done:])
}

func tally[E entry](counts []int, entries []E, w window) []int {
	for i := range entries {
		counts[w.of(entries[i][0])]++
	}
	return counts
}

// deal puts each entry at the next place for its digit.
func deal[E entry](to, entries []E, next []int, w window) {
	for i := range entries {
		at := &next[w.of(entries[i][0])]
		to[*at] = entries[i]
		*at++
	}
}

// insert sorts from into to, which may be the same.
func insert[E entry](to, from []E) {
	to = to[:len(from)]
	for i, e := range from {
		for ; i > 0 && to[i-1][0] > e[0]; i-- {
			to[i] = to[i-1]
		}
		to[i] = e
	}
}

// orderByCounting is [Order] in one pass, for integers with fewer possible values than there are of
// them, as the cells of particles have. For others it does nothing, and returns false.
func orderByCounting[K device.Word](places []int, keys []K, sign K) bool {
	least, greatest := ^K(0), K(0)
	for _, key := range keys {
		least, greatest = min(least, key^sign), max(greatest, key^sign)
	}
	const most = 1 << 20 // values, beyond which their counts leave the cache
	if uint64(greatest-least) >= uint64(min(len(keys), most)) {
		return false
	}
	next, first, at := make([]int, int(greatest-least)+1), least^sign, 0
	for _, key := range keys {
		next[key-first]++
	}
	for value, count := range next {
		next[value], at = at, at+count
	}
	for i, key := range keys {
		places[next[key-first]] = i
		next[key-first]++
	}
	return true
}
