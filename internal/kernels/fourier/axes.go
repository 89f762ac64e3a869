package fourier

import (
	"math/cmplx"

	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/parallel"
)

const (
	grain      = 1 << 13 // entries that are worth a core
	tileSize   = 1 << 14 // entries that fit the second cache twice over
	leastWidth = 4       // entries in a line of the cache
	mostWidth  = 128
)

// eachTile transforms the columns of a stack of matrices with n rows of inner entries, a few at a
// time. It gives store the results, as rows of w entries, with the index in x of the first.
func eachTile(p plan, x []complex128, n, inner int, store func(tile []complex128, start, w int)) {
	width := min(inner, max(leastWidth, min(mostWidth, tileSize/n)))
	across := (inner + width - 1) / width
	parallel.For(len(x)/(n*inner)*across, max(1, grain/2/(n*width)), func(lo, hi int) {
		work := borrow(n * width)
		defer work.release()
		for t := lo; t < hi; t++ {
			column := t % across * width
			start, w := t/across*n*inner+column, min(width, inner-column)
			tile := work.data[:n*w]
			for j := range n {
				copy(row(tile, j, w), x[start+j*inner:])
			}
			p.apply(tile, tile, w)
			store(tile, start, w)
		}
	})
}

// along transforms one axis, whose n entries lie inner apart.
func along(p plan, dst, x []complex128, n, inner int) {
	if inner == 1 || n*inner <= grain/2 {
		eachLine(len(x)/(n*inner), n*inner, func(i int) { p.apply(row(dst, i, n*inner), row(x, i, n*inner), inner) })
		return
	}
	eachTile(p, x, n, inner, func(tile []complex128, start, w int) {
		for j := range n {
			copy(dst[start+j*inner:], row(tile, j, w))
		}
	})
}

func eachLine(lines, length int, do func(i int)) {
	parallel.For(lines, max(1, grain/2/length), func(lo, hi int) {
		for i := lo; i < hi; i++ {
			do(i)
		}
	})
}

// alongAll transforms some axes, the first of which has its entries inner apart.
func alongAll(dst, x []complex128, inner int, shape []int, inverse bool) {
	for _, n := range shape {
		along(planFor(n, inverse), dst, x, n, inner)
		x, inner = dst, inner*n
	}
}

var halfTurns cache[int, []complex128]

// untanglers returns the factors that part the transforms of the even and the odd entries of n.
func untanglers(n int) []complex128 {
	return halfTurns.get(n, n, func() []complex128 {
		return tabulate(n/4+1, func(k int) complex128 { return minusI(root(k, n, false)) })
	})
}

// realLines transforms each n entries of x into n/2+1 of dst. An even number of reals is
// transformed as half as many complex numbers.
func realLines(dst []complex128, x []float64, n int) {
	h := n / 2
	if n%2 == 1 {
		oddLines(len(x)/n, n, false, func(i int, z []complex128) {
			for j, v := range x[i*n:][:n] {
				z[j] = complex(v, 0)
			}
		}, func(i int, z []complex128) { copy(row(dst, i, h+1), z) })
		return
	}
	p, w, pairs := planFor(h, false), untanglers(n), hostmem.Cast[complex128](x)
	eachLine(len(x)/n, h, func(i int) {
		z := row(dst, i, h+1)
		p.apply(z[:h], row(pairs, i, h), 1)
		z[0], z[h] = complex(real(z[0])+imag(z[0]), 0), complex(real(z[0])-imag(z[0]), 0)
		untangle(z, z, w, 0.5, 1)
	})
}

// inverseRealLines undoes realLines, times n·scale. It takes the first entry of a line of x for
// real, and also the last if n is even.
func inverseRealLines(dst []float64, x []complex128, n int, scale float64) {
	h := n / 2
	if n%2 == 1 {
		oddLines(len(dst)/n, n, true, func(i int, z []complex128) {
			for k, v := range row(x, i, h+1) {
				z[k], z[(n-k)%n] = v, cmplx.Conj(v)
			}
		}, func(i int, z []complex128) {
			for j, v := range z {
				dst[i*n+j] = scale * real(v)
			}
		})
		return
	}
	p, w, pairs := planFor(h, true), untanglers(n), hostmem.Cast[complex128](dst)
	eachLine(len(dst)/n, h, func(i int) {
		in, z := row(x, i, h+1), row(pairs, i, h)
		z[0] = times(scale, complex(real(in[0])+real(in[h]), real(in[0])-real(in[h])))
		untangle(z, in, w, scale, -1)
		p.apply(z, z, 1)
	})
}

// untangle combines the entries k and len(x)-1-k, for all but the ends. sign is -1 to undo that.
func untangle(dst, x, w []complex128, scale, sign float64) {
	h := len(x) - 1
	if h/2 <= grain { // as for each line of a grid, where a closure would cost as much
		untanglePart(dst, x, w, scale, sign, 0, h/2)
		return
	}
	parallel.For(h/2, grain, func(lo, hi int) { untanglePart(dst, x, w, scale, sign, lo, hi) })
}

func untanglePart(dst, x, w []complex128, scale, sign float64, lo, hi int) {
	h := len(x) - 1
	if pairs := (min(hi, (h-1)/2) - lo) / 2; hasFast && pairs > 0 {
		untangleFast(&dst[lo+1], &x[lo+1], &w[lo+1], h-2*(lo+1), pairs, scale, sign)
		lo += 2 * pairs
	}
	for k := lo + 1; k <= hi; k++ {
		a, b := times(scale, x[k]), times(scale, cmplx.Conj(x[h-k]))
		even, odd := a+b, complex(real(w[k]), sign*imag(w[k]))*(a-b)
		dst[k], dst[h-k] = even+odd, cmplx.Conj(even-odd)
	}
}

func oddLines(lines, n int, inverse bool, load, store func(i int, z []complex128)) {
	p := planFor(n, inverse)
	eachLine(lines, n, func(i int) {
		work := borrow(n)
		defer work.release()
		load(i, work.data)
		p.apply(work.data, work.data, 1)
		store(i, work.data)
	})
}
