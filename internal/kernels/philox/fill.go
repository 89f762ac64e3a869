package philox

import (
	"unsafe"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/kernels/each"
	"github.com/gopherlab/gopherlab/internal/parallel"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// A Law is a standard distribution. One block gives four of its values in
// single precision and two in double.
type Law int

// The laws.
const (
	Uniform     Law = iota // on [0, 1)
	Normal                 // of mean 0 and deviation 1
	Exponential            // of mean 1
)

// An Affine takes a law's value v to v·Scale + Offset. A uniform one is then
// multiplied by Gain and limited to Top. Element 0 of each field is for the
// even numbers of a fill, such as real parts, and element 1 for the odd ones.
type Affine[R scalar.Real] struct{ Offset, Scale, Top, Gain [2]R }

func (m Affine[R]) swapped() Affine[R] {
	swap := func(p [2]R) [2]R { return [2]R{p[1], p[0]} }
	return Affine[R]{swap(m.Offset), swap(m.Scale), swap(m.Top), swap(m.Gain)}
}

const (
	grain = 1 << 12 // blocks that one core takes at a time
	batch = 256     // blocks that are made and then transformed, within the first cache
)

// Fill sets the real numbers that make up dst, of type R, to the values of a
// law from number skip on, which is within the first block of s.
func Fill[R scalar.Real, T scalar.Type](dst device.Array[T], s Stream, skip int, law Law, m Affine[R]) {
	if skip%2 == 1 {
		m = m.swapped()
	}
	if each.Translates(dst.Device()) {
		fillByKernel(device.ColumnOf(dst), s, skip, law, m)
		return
	}
	per := 16 / int(unsafe.Sizeof(R(0)))
	out := hostmem.Cast[R](dst.Data())
	var edge [4]R
	if skip > 0 {
		m.draw(edge[:per], s, 0, law)
		out = out[copy(out, edge[skip:per]):]
		s.Start++
	}
	whole := len(out) / per
	parallel.For(whole, grain, func(lo, hi int) {
		for ; lo < hi; lo += batch {
			m.draw(out[lo*per:min(lo+batch, hi)*per], s, uint64(lo), law)
		}
	})
	if tail := out[whole*per:]; len(tail) > 0 {
		m.draw(edge[:per], s, uint64(whole), law)
		copy(tail, edge[:])
	}
}

// draw fills out, a whole number of blocks, from block i on. The words are put
// where their values go, and changed in place.
func (m *Affine[R]) draw(out []R, s Stream, i uint64, law Law) {
	s.Blocks(hostmem.Cast[uint32](out), i)
	out = out[m.vectorTransform(out, law):]
	for _, w := range hostmem.Cast[Block](out) {
		v := m.values(w, law)
		out = out[copy(out, v[:16/unsafe.Sizeof(v[0])]):]
	}
}

// values returns those of a block: four in single precision, and else the first two.
//
//nolint:unconvert // the conversions keep products from being fused
func (m *Affine[R]) values(w Block, law Law) (v [4]R) {
	if scalar.IsSingle[R]() {
		v[0], v[1] = standard32[R](w[0], w[1], law)
		v[2], v[3] = standard32[R](w[2], w[3], law)
	} else {
		v[0], v[1] = standard64[R](w, law)
	}
	for j, x := range v {
		v[j] = R(x*m.Scale[j%2]) + m.Offset[j%2]
		if law == Uniform {
			if v[j] = R(v[j] * m.Gain[j%2]); v[j] > m.Top[j%2] {
				v[j] = m.Top[j%2]
			}
		}
	}
	return v
}

func standard32[R scalar.Real](a, b uint32, law Law) (R, R) {
	switch law {
	case Uniform:
		return R(Unit32(a)), R(Unit32(b))
	case Exponential:
		return R(Exponential32(a)), R(Exponential32(b))
	}
	x, y := Normal32(a, b)
	return R(x), R(y)
}

func standard64[R scalar.Real](w Block, law Law) (R, R) {
	switch law {
	case Uniform:
		return R(Unit64(w[0], w[1])), R(Unit64(w[2], w[3]))
	case Exponential:
		return R(Exponential64(w[0], w[1])), R(Exponential64(w[2], w[3]))
	}
	x, y := Normal64(w)
	return R(x), R(y)
}

// Integer is any of Go's integer types.
type Integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64
}

// Integers sets dst[i] to an integer in [low, low+span) from block i of s.
func Integers[R scalar.Real](dst device.Array[R], s Stream, low int64, span uint64) {
	if each.Translates(dst.Device()) {
		integersByKernel(dst, s, low, span)
		return
	}
	HostIntegers(dst.Data(), s, low, span)
}

// HostIntegers is [Integers] for a slice.
func HostIntegers[E scalar.Real | Integer](dst []E, s Stream, low int64, span uint64) {
	parallel.For(len(dst), grain, func(lo, hi int) {
		var values [batch]uint64
		for ; lo < hi; lo += batch {
			out := dst[lo:min(lo+batch, hi)]
			s.integers(values[:len(out)], uint64(lo), span)
			for j, v := range values[:len(out)] {
				out[j] = E(low + int64(v))
			}
		}
	})
}

// integers sets dst, at most a batch, to integers in [0, n) from block i on. It is not
// generic, so that Below is inlined whichever package asks for it.
func (s Stream) integers(dst []uint64, i, n uint64) {
	var blocks [batch]Block
	s.Blocks(hostmem.Cast[uint32](blocks[:len(dst)]), i)
	for j := range blocks[:len(dst)] {
		dst[j] = below(blocks[j], n)
	}
}

func below(w Block, n uint64) uint64 { return Below(join(w[0], w[1]), join(w[2], w[3]), n) }
