package fourier

import (
	"math/cmplx"
	"slices"

	"github.com/gopherlab/gopherlab/internal/kernels/simd"
	"github.com/gopherlab/gopherlab/internal/parallel"
)

// A split transforms a long sequence as a matrix: its columns, and then those of the twiddled
// transpose. Both steps work on tiles that stay in the cache, on all cores.
type split struct {
	rows, columns int
	first, second plan
	// The k-th root of unity is coarse[k>>fineBits] times an entry of fine.
	coarse []complex128
	fine   *[1 << fineBits]complex128
}

const fineBits = 9

func newSplit(n int, radices []int, inverse bool) *split {
	rows, columns := 1, 1
	for _, r := range slices.Backward(radices) {
		if rows <= columns {
			rows *= r
		} else {
			columns *= r
		}
	}
	return &split{
		rows: rows, columns: columns, first: planFor(rows, inverse), second: planFor(columns, inverse),
		coarse: tabulate(n>>fineBits+1, func(k int) complex128 { return root(k<<fineBits, n, inverse) }),
		fine:   (*[1 << fineBits]complex128)(tabulate(1<<fineBits, func(k int) complex128 { return root(k, n, inverse) })),
	}
}

func (s *split) apply(dst, x []complex128, width int) {
	turned := dst
	if &dst[0] == &x[0] {
		work := borrow(len(x))
		defer work.release()
		turned = work.data
	}
	eachTile(s.first, x, s.rows, s.columns*width, func(tile []complex128, start, w int) {
		for c := range w {
			column, q := (start+c)/width, (start+c)%width
			out := turned[column*s.rows*width+q:]
			for k := range s.rows {
				power := column * k
				out[k*width] = tile[k*w+c] * (s.coarse[power>>fineBits] * s.fine[power&(1<<fineBits-1)])
			}
		}
	})
	along(s.second, dst, turned, s.columns, s.rows*width)
}

// A chirp transforms any length as a convolution of a convenient one, after L. Bluestein.
type chirp struct {
	factors, filter   []complex128
	forward, backward plan
}

func newChirp(n int, inverse bool) *chirp {
	m := FastLength(2*n - 1)
	c := &chirp{
		factors: tabulate(n, func(k int) complex128 { return root(k*k%(2*n), 2*n, inverse) }),
		filter:  make([]complex128, m), forward: planFor(m, false), backward: planFor(m, true),
	}
	for k, f := range c.factors {
		c.filter[k] = times(1/float64(m), cmplx.Conj(f))
		c.filter[(m-k)%m] = c.filter[k]
	}
	c.forward.apply(c.filter, c.filter, 1)
	return c
}

func (c *chirp) apply(dst, x []complex128, width int) {
	a, b := borrow(len(c.filter)*width), borrow(len(c.filter)*width)
	defer a.release()
	defer b.release()
	scaleRows(a.data, c.factors, x, width)
	clear(a.data[len(x):])
	c.forward.apply(b.data, a.data, width)
	scaleRows(b.data, c.filter, b.data, width)
	c.backward.apply(a.data, b.data, width)
	scaleRows(dst, c.factors, a.data, width)
}

// scaleRows multiplies entry j of each sequence by factors[j].
func scaleRows(dst, factors, x []complex128, width int) {
	parallel.For(len(factors), grain, func(lo, hi int) {
		if width == 1 {
			simd.Mul(dst[lo:hi], factors[lo:hi], x[lo:hi])
			return
		}
		for j := lo; j < hi; j++ {
			out, f := row(dst, j, width), factors[j]
			for q, z := range row(x, j, width) {
				out[q] = f * z
			}
		}
	})
}
