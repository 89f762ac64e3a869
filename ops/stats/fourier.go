package stats

import (
	"math"
	"math/bits"
	"math/cmplx"

	"github.com/gopherlab/gopherlab/kernels"
	"github.com/gopherlab/gopherlab/kernels/simd"
)

// lagSums replaces real numbers x, whose count m is a power of two and at least 4,
// by numbers whose real parts are m · Σ x[k]·x[k+t], for each lag t.
//
// It takes x as a polynomial modulo tᵐ - i, evaluates that at the m roots, and
// interpolates the squared moduli. Negative lags wrap into the imaginary parts, so
// this needs no padding, and no reordering either. Gonum's transform takes ten
// times as long.
func lagSums(x []complex128) {
	roots := make([]complex128, len(x)/2)
	roots[0] = 1
	for n := 1; n < len(roots); n *= 2 {
		simd.Scale(roots[n:2*n], turn(0.25/float64(n)), roots[:n])
	}
	s := spectrum{roots: roots}
	for level := range bits.Len(uint(len(roots))) {
		s.twists[level] = turn(0.125 / float64(int(1)<<level))
	}
	s.square(x, 0, 0)
}

func turn(part float64) complex128 { return cmplx.Rect(1, 2*math.Pi*part) }

// A spectrum has the factors of a transform. Part j of a level is the polynomial
// modulo t²ⁿ - w², for w = twists[level]·roots[j]. It splits into the parts 2j and
// 2j+1 of the next level, which are modulo tⁿ - w and tⁿ + w.
type spectrum struct {
	roots  []complex128
	twists [64]complex128
}

// square does the work of lagSums for part j of a level.
func (s *spectrum) square(x []complex128, level, j int) {
	const vectorFrom, parallelFrom = 32, 1 << 13
	w := s.twists[level] * s.roots[j]
	if len(x) == 4 {
		squareFour((*[4]complex128)(x), w, s.twists[level+1]*s.roots[2*j])
		return
	}
	lo, hi := x[:len(x)/2], x[len(x)/2:]
	if len(lo) < vectorFrom {
		for k, a := range lo {
			b := w * hi[k]
			lo[k], hi[k] = a+b, a-b
		}
	} else {
		simd.Axpy(lo, w, hi, lo)
		simd.Axpy(hi, -2*w, hi, lo)
	}
	if len(lo) < parallelFrom {
		s.square(lo, level+1, 2*j)
		s.square(hi, level+1, 2*j+1)
	} else {
		kernels.For(2, 1, func(half, _ int) { s.square(x[half*len(x)/2:][:len(x)/2], level+1, 2*j+half) })
	}
	if w = cmplx.Conj(w); len(lo) < vectorFrom {
		for k, a := range lo {
			lo[k], hi[k] = a+hi[k], w*(a-hi[k])
		}
	} else {
		simd.Axpy(lo, 1, hi, lo)
		simd.Axpby(hi, -2*w, hi, w, lo)
	}
}

// squareFour is square for the last two levels. w splits x, and v its first half.
func squareFour(x *[4]complex128, w, v complex128) {
	power := func(z complex128) float64 { return real(z)*real(z) + imag(z)*imag(z) }
	pair := func(a, b, v complex128) (float64, complex128) {
		p, q := power(a+v*b), power(a-v*b)
		return p + q, complex(real(v)*(p-q), imag(v)*(q-p))
	}
	c, d := w*x[2], w*x[3]
	p0, p1 := pair(x[0]+c, x[1]+d, v)
	q0, q1 := pair(x[0]-c, x[1]-d, complex(-imag(v), real(v)))
	x[0], x[1] = complex(p0+q0, 0), p1+q1
	x[2], x[3] = complex(real(w)*(p0-q0), imag(w)*(q0-p0)), cmplx.Conj(w)*(p1-q1)
}
