package philox

import (
	"math"
	"math/bits"

	"github.com/gopherlab/gopherlab/internal/scalar"
)

// Unit32 returns a number in [0, 1) with 24 random bits.
func Unit32(w uint32) float32 { return float32(float32(int32(w>>8)) * 0x1p-24) }

// Unit64 returns a number in [0, 1) with 53 random bits.
func Unit64(a, b uint32) float64 { return Unit(join(a, b)) }

// Unit is [Unit64] for both words in one.
func Unit(w uint64) float64 { return float64(float64(int64(w>>11)) * 0x1p-53) }

// Exponential32 returns an exponential number of mean 1.
func Exponential32(w uint32) float32 {
	// The logarithm of an odd number of 31 bits, split as m·2^e with m near 1.
	const root = 0x3F3504F3 // √½
	shifted := int32(math.Float32bits(float32(int32(w>>1|1)))) - root
	m := math.Float32frombits(uint32(shifted&(1<<23-1) + root))
	return minusLog(m, float32(31-shifted>>23), single.log)
}

// Exponential64 returns an exponential number of mean 1.
func Exponential64(a, b uint32) float64 {
	const root = 0x3FE6A09E667F3BCD // √½
	shifted := int64(math.Float64bits(oneToTwo(a, b)-(1-0x1p-53))) - root
	m := math.Float64frombits(uint64(shifted&(1<<52-1) + root))
	return minusLog(m, float64(-(shifted >> 52)), double.log)
}

// Normal32 returns two independent standard normal numbers.
func Normal32(a, b uint32) (x, y float32) {
	return boxMuller(Exponential32(a), float32(int32(b)>>1|1)*float32(math.Pi/4*0x1p-30), b, &single)
}

// Normal64 returns two independent standard normal numbers.
func Normal64(w Block) (x, y float64) {
	return boxMuller(Exponential64(w[0], w[1]), (oneToTwo(w[2], w[3])-1.5)*(math.Pi/2), w[2], &double)
}

// Below returns an integer in [0, n) from the halves of a block. As those are 128
// bits, no value's probability is off by more than one part in 2^64.
func Below(low, high, n uint64) uint64 {
	spill, _ := bits.Mul64(low, n)
	hi, lo := bits.Mul64(high, n)
	_, carry := bits.Add64(lo, spill, 0)
	return hi + carry
}

func join(low, high uint32) uint64 { return uint64(high)<<32 | uint64(low) }

// oneToTwo returns a number in [1, 2) from the high 52 bits of two words.
func oneToTwo(a, b uint32) float64 { return math.Float64frombits(1023<<52 | join(a, b)>>12) }

// minusLog returns -log(m / 2^halvings) for m in [√½, √2).
//
//nolint:unconvert // the conversions keep products from being fused
func minusLog[R scalar.Real](m, halvings R, terms []R) R {
	s := (m - 1) / (m + 1)
	return R(halvings*R(math.Ln2)) - R(s*polynomial(s*s, terms))
}

// boxMuller returns the point at radius √(2·exponential) and an angle within
// ±π/4, moved to one of four quadrants by the two lowest bits of turn.
//
//nolint:unconvert // the conversions keep products from being fused
func boxMuller[R scalar.Real](exponential, angle R, turn uint32, s *series[R]) (x, y R) {
	r := R(math.Sqrt(float64(exponential + exponential)))
	square := R(angle * angle)
	x, y = r*polynomial(square, s.cos), r*R(angle*polynomial(square, s.sin))
	if turn&1 != 0 {
		x = -x
	}
	if turn&2 != 0 {
		x, y = y, x
	}
	return R(x), R(y)
}

//nolint:unconvert // the conversions keep products from being fused
func polynomial[R scalar.Real](x R, terms []R) R {
	sum := terms[len(terms)-1]
	for k := len(terms) - 2; k >= 0; k-- {
		sum = R(sum*x) + terms[k]
	}
	return sum
}

// A series has the Taylor coefficients, in powers of x², of 2·atanh(x)/x,
// sin(x)/x and cos(x), as many as a precision needs.
type series[R scalar.Real] struct{ log, sin, cos []R }

var (
	single = series[float32]{
		log: []float32{2, 2.0 / 3, 2.0 / 5, 2.0 / 7, 2.0 / 9},
		sin: []float32{1, -1.0 / 6, 1.0 / 120, -1.0 / 5040, 1.0 / 362880},
		cos: []float32{1, -1.0 / 2, 1.0 / 24, -1.0 / 720, 1.0 / 40320},
	}
	double = series[float64]{
		log: []float64{2, 2.0 / 3, 2.0 / 5, 2.0 / 7, 2.0 / 9, 2.0 / 11, 2.0 / 13, 2.0 / 15, 2.0 / 17, 2.0 / 19},
		sin: []float64{1, -1.0 / 6, 1.0 / 120, -1.0 / 5040, 1.0 / 362880, -1.0 / 39916800,
			1.0 / 6227020800, -1.0 / 1307674368000, 1.0 / 355687428096000},
		cos: []float64{1, -1.0 / 2, 1.0 / 24, -1.0 / 720, 1.0 / 40320, -1.0 / 3628800,
			1.0 / 479001600, -1.0 / 87178291200, 1.0 / 20922789888000},
	}
)
