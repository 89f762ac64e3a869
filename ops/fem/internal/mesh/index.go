package mesh

import (
	"cmp"
	"slices"
	"sort"

	"github.com/gopherlab/gopherlab/internal/hostmem"
)

// A Key holds four vertex numbers, two to a word.
type Key struct{ high, low uint64 }

// NewKey returns the key of four numbers, the first of which must not be negative.
func NewKey(a, b, c, d int32) Key {
	return Key{uint64(a)<<32 | uint64(uint32(b)), uint64(c)<<32 | uint64(uint32(d))}
}

func (k Key) below(l Key) bool { return k.high < l.high || k.high == l.high && k.low < l.low }

// An index finds the edges, faces or elements that have the same vertices. It counts them into
// buckets by their first vertex, and sorts each bucket, which takes a fraction of the time and
// memory of a map.
type index struct {
	firsts []int32 // for each item, the first that has its key
	keyOf  func(item int32) Key
	order  []int32 // the items by key, and then by number
	starts []int32 // of the buckets in order
	shift  int     // from the high word of a key to its bucket
}

type keyed struct {
	Key
	item int32
}

// newIndex indexes n items, whose vertices are among these.
func newIndex(n int, vertices []int32, keyOf func(item int32) Key) *index {
	x := &index{firsts: hostmem.Undefined[int32](n), keyOf: keyOf, order: hostmem.Undefined[int32](n),
		shift: 32}
	last := int(slices.Max(vertices))
	for ; last > n; last /= 2 {
		x.shift++
	}
	buckets, next := x.firsts, hostmem.Make[int32](last+3)
	InRuns(n, 1<<13, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			buckets[i] = int32(keyOf(int32(i)).high >> x.shift)
		}
	})
	for _, b := range buckets {
		next[b+2]++
	}
	for b := range next[1:] {
		next[b+1] += next[b]
	}
	for i, b := range buckets {
		x.order[next[b+1]] = int32(i)
		next[b+1]++
	}
	x.starts = next[:last+2]
	InRuns(last+1, 1<<11, func(lo, hi int) {
		var items []keyed
		for b := lo; b < hi; b++ {
			items = x.sort(x.order[x.starts[b]:x.starts[b+1]], items[:0])
		}
	})
	return x
}

// sort sorts a bucket and sets its firsts. It works in items, which it returns.
func (x *index) sort(bucket []int32, items []keyed) []keyed {
	short := len(bucket) <= 48
	for i, item := range bucket {
		k := keyed{x.keyOf(item), item}
		for items = append(items, k); short && i > 0 && k.below(items[i-1].Key); i-- {
			items[i] = items[i-1]
		}
		items[i] = k
	}
	if !short {
		slices.SortFunc(items, func(a, b keyed) int {
			return cmp.Or(cmp.Compare(a.high, b.high), cmp.Compare(a.low, b.low), cmp.Compare(a.item, b.item))
		})
	}
	first := 0
	for i, k := range items {
		if k.Key != items[first].Key {
			first = i
		}
		bucket[i], x.firsts[k.item] = k.item, items[first].item
	}
	return items
}

// find returns the first item with a key.
func (x *index) find(k Key) (item int32, ok bool) {
	b := int(k.high >> x.shift)
	if b+1 >= len(x.starts) {
		return 0, false
	}
	bucket := x.order[x.starts[b]:x.starts[b+1]]
	i := sort.Search(len(bucket), func(i int) bool { return !x.keyOf(bucket[i]).below(k) })
	if i == len(bucket) || x.keyOf(bucket[i]) != k {
		return 0, false
	}
	return bucket[i], true
}

// Firsts returns, for each of n items whose vertices are among these, the first item that has its key.
func Firsts(n int, vertices []int32, keyOf func(item int32) Key) []int32 {
	return newIndex(n, vertices, keyOf).firsts
}
