package simd

import (
	"math"
	"math/cmplx"

	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// A reduction is a loop that gathers real numbers into lanes.
type reduction int

const (
	dot        reduction = iota
	dotComplex           // also the products with y's parts exchanged, in the second set
	sumAbs
	sumModuli // of pairs, in the first half of the lanes
	sum
	maxValue
	maxNegated
	maxAbs
	maxSquare // of the moduli of pairs, in the first half of the lanes
	sumSquares
)

// width is how many numbers a reduction takes at a time, each into its own lane.
const width = 16

// lanes are two sets of running results. A maximum may mark a NaN in either.
type lanes [2][width]float64

// Sum returns the sum of x.
func Sum[T scalar.Type](x []T) complex128 {
	var l lanes
	gather(&l, sum, x, x)
	even, odd := fold(&l[0])
	if scalar.IsComplex[T]() {
		return complex(even, odd)
	}
	return complex(even+odd, 0)
}

// Dot returns the sum of conj(x)·y.
func Dot[T scalar.Type](x, y []T) complex128 { return product(x, y, 1) }

// DotU returns the sum of x·y.
func DotU[T scalar.Type](x, y []T) complex128 { return product(x, y, -1) }

func product[T scalar.Type](x, y []T, sign float64) complex128 {
	if !scalar.IsComplex[T]() {
		return complex(total(dot, x, y), 0)
	}
	var l lanes
	gather(&l, dotComplex, x, y)
	reRe, imIm := fold(&l[0])
	reIm, imRe := fold(&l[1])
	return complex(reRe+sign*imIm, reIm-sign*imRe)
}

// SumSquares returns the sum of the squared moduli, without any scaling.
func SumSquares[T scalar.Type](x []T) float64 { return total(sumSquares, x, x) }

// SumAbs returns the sum of the moduli.
func SumAbs[T scalar.Type](x []T) float64 {
	if !scalar.IsComplex[T]() {
		return total(sumAbs, x, x)
	}
	return checked(total(sumModuli, x, x), x, func(a, b float64) float64 { return a + b })
}

// MaxAbs returns the largest modulus of x, which is not empty, or NaN.
func MaxAbs[T scalar.Type](x []T) float64 {
	if !scalar.IsComplex[T]() {
		return largest(maxAbs, x)
	}
	return checked(math.Sqrt(largest(maxSquare, x)), x, func(a, b float64) float64 { return max(a, b) })
}

// Max returns the largest entry of x, which is not empty, or NaN.
func Max[R scalar.Real](x []R) float64 { return largest(maxValue, x) }

// Min returns the smallest entry of x, which is not empty, or NaN.
func Min[R scalar.Real](x []R) float64 { return -largest(maxNegated, x) }

// checked returns a result that came from squared moduli, or, if those may have
// left the range, the same from moduli that are computed with care.
func checked[T scalar.Type](quick float64, x []T, combine func(a, b float64) float64) (careful float64) {
	if quick > 0x1p-400 && quick <= math.MaxFloat64 {
		return quick
	}
	for _, v := range x {
		if v != 0 {
			careful = combine(careful, cmplx.Abs(scalar.Widen(v)))
		}
	}
	return careful
}

func total[T scalar.Type](op reduction, x, y []T) float64 {
	var l lanes
	gather(&l, op, x, y)
	even, odd := fold(&l[0])
	return even + odd
}

func largest[T scalar.Type](op reduction, x []T) float64 {
	var l lanes
	m := math.Inf(-1)
	for k := range l[0] {
		l[0][k] = m
	}
	gather(&l, op, x, x)
	for k, v := range l[0] {
		if m = max(m, v); math.IsNaN(l[1][k]) {
			return math.NaN()
		}
	}
	return m
}

// fold returns the sums of the even and of the odd lanes. If it were always inlined, the
// worker would lack it, and a cell with its own instance of a reduction would be linked in full.
//
//go:noinline
func fold(l *[width]float64) (even, odd float64) {
	return ((l[0] + l[2]) + (l[4] + l[6])) + ((l[8] + l[10]) + (l[12] + l[14])),
		((l[1] + l[3]) + (l[5] + l[7])) + ((l[9] + l[11]) + (l[13] + l[15]))
}

func gather[T scalar.Type](l *lanes, op reduction, x, y []T) {
	if y = y[:len(x)]; scalar.IsSingle[T]() {
		gatherReals(l, op, hostmem.Cast[float32](x), hostmem.Cast[float32](y))
	} else {
		gatherReals(l, op, hostmem.Cast[float64](x), hostmem.Cast[float64](y))
	}
}

func gatherReals[R scalar.Real](l *lanes, op reduction, x, y []R) {
	if done := vectorGather(l, op, x, y); done < len(x) {
		portableGather(l, op, x[done:], y[done:])
	}
}

// portableGather defines the reductions. The conversions forbid fused multiply-adds.
func portableGather[R scalar.Real](l *lanes, op reduction, x, y []R) {
	raise := func(lane *float64, v float64) {
		if v > *lane || math.IsNaN(v) {
			*lane = v
		}
	}
	y = y[:len(x)]
	switch op {
	case dot, dotComplex, sumSquares:
		for i, v := range x {
			l[0][i%width] += float64(float64(v) * float64(y[i]))
			if op == dotComplex {
				l[1][i%width] += float64(float64(v) * float64(y[i^1]))
			}
		}
	case sumAbs:
		for i, v := range x {
			l[0][i%width] += math.Abs(float64(v))
		}
	case sum:
		for i, v := range x {
			l[0][i%width] += float64(v)
		}
	case sumModuli, maxSquare:
		for i := range len(x) / 2 {
			re, im, lane := float64(x[2*i]), float64(x[2*i+1]), &l[0][i%(width/2)]
			if square := float64(re*re) + float64(im*im); op == sumModuli {
				*lane += math.Sqrt(square)
			} else {
				raise(lane, square)
			}
		}
	default:
		for i, v := range x {
			switch op {
			case maxNegated:
				v = -v
			case maxAbs:
				v = R(math.Abs(float64(v)))
			}
			raise(&l[0][i%width], float64(v))
		}
	}
}
