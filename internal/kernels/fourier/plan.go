package fourier

import (
	"math"
	"sync"

	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/parallel"
)

// A plan transforms sequences of one length in one direction, without scaling. It takes width of
// them at once: entry j of sequence q is x[j*width+q]. dst may be x.
type plan interface {
	apply(dst, x []complex128, width int)
}

const (
	largestRadix = 61      // a larger prime factor is quicker as a convolution
	splitFrom    = 1 << 17 // the length from which one sequence is worth several cores
)

type planKey struct {
	n       int
	inverse bool
}

var plans cache[planKey, plan]

func planFor(n int, inverse bool) plan {
	return plans.get(planKey{n, inverse}, n, func() plan {
		radices := factor(n)
		switch {
		case n >= splitFrom && len(radices) > 1 && radices[len(radices)-1] <= n/leastWidth:
			return newSplit(n, radices, inverse)
		case n > 1 && radices[len(radices)-1] > largestRadix:
			return newChirp(n, inverse)
		}
		return newPasses(n, radices, inverse)
	})
}

// factor returns the fours in n, and then its other prime factors in ascending order.
func factor(n int) (radices []int) {
	for ; n%4 == 0; n /= 4 {
		radices = append(radices, 4)
	}
	for p := 2; p*p <= n; p++ {
		for ; n%p == 0; n /= p {
			radices = append(radices, p)
		}
	}
	if n > 1 {
		radices = append(radices, n)
	}
	return radices
}

// FastLength returns the least number from n on that has no prime factor above 5.
func FastLength(n int) int {
	best := math.MaxInt
	for five := 1; five < 5*max(n, 1); five *= 5 {
		for three := five; three < 3*max(n, five); three *= 3 {
			m := three
			for m < n {
				m *= 2
			}
			best = min(best, m)
		}
	}
	return best
}

// root returns exp(-2πik/n), or its conjugate for the inverse. Whole quarter turns are taken
// out first, which keeps them exact and the rest accurate.
func root(k, n int, inverse bool) complex128 {
	quarters := (4*k + n/2) / n
	sin, cos := math.Sincos(math.Pi / 2 * float64(4*k-quarters*n) / float64(n))
	for range quarters % 4 {
		sin, cos = cos, -sin
	}
	if inverse {
		return complex(cos, sin)
	}
	return complex(cos, -sin)
}

// tabulate returns f of 0 to n-1.
func tabulate(n int, f func(k int) complex128) []complex128 {
	table := make([]complex128, n)
	parallel.For(n, grain/4, func(lo, hi int) {
		for k := lo; k < hi; k++ {
			table[k] = f(k)
		}
	})
	return table
}

// A cache keeps tables for the lengths in use, and starts afresh when those add up to too much.
type cache[K comparable, V any] struct {
	sync.Mutex
	values map[K]V
	total  int
}

func (c *cache[K, V]) get(key K, length int, build func() V) V {
	c.Lock()
	v, ok := c.values[key]
	c.Unlock()
	if ok {
		return v
	}
	v = build() // which may ask for other lengths
	c.Lock()
	defer c.Unlock()
	if c.values == nil || c.total > 1<<23+8*length {
		c.values, c.total = map[K]V{}, 0
	}
	c.values[key] = v
	c.total += length
	return v
}

// A scratch is memory for the time of one call.
type scratch struct{ data []complex128 }

// Small and large scratches are kept apart, so that a tile does not take the memory of a whole array.
var scratches [2]sync.Pool

func borrow(n int) *scratch {
	s, ok := scratches[min(n/tileSize/2, 1)].Get().(*scratch)
	if !ok || cap(s.data) < n {
		s = &scratch{hostmem.Undefined[complex128](n)}
	}
	s.data = s.data[:n]
	return s
}

func (s *scratch) release() { scratches[min(len(s.data)/tileSize/2, 1)].Put(s) }
