package philox

import (
	"unsafe"

	"github.com/gopherlab/gopherlab/internal/cuda"
	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/parallel"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// A Law is a standard distribution. One block gives four of its values in
// single precision and two in double.
type Law int

// The laws. fill.cu has them by name.
const (
	Uniform     Law = iota // on [0, 1)
	Normal                 // of mean 0 and deviation 1
	Exponential            // of mean 1
)

// fillKernels are those of each law, in single and double precision.
var fillKernels = [...][2]string{
	Uniform:     {"fill<Uniform,float>", "fill<Uniform,double>"},
	Normal:      {"fill<Normal,float>", "fill<Normal,double>"},
	Exponential: {"fill<Exponential,float>", "fill<Exponential,double>"},
}

// An Affine takes a law's value v to v·Scale + Offset. A uniform one is then
// multiplied by Gain and limited to Top. Element 0 of each field is for the
// even numbers of a fill, such as real parts, and element 1 for the odd ones.
type Affine[R scalar.Real] struct{ Offset, Scale, Top, Gain [2]R }

func (m Affine[R]) swapped() Affine[R] {
	swap := func(p [2]R) [2]R { return [2]R{p[1], p[0]} }
	return Affine[R]{swap(m.Offset), swap(m.Scale), swap(m.Top), swap(m.Gain)}
}

const (
	grain   = 1 << 12 // blocks that one core takes at a time
	batch   = 256     // blocks that are made and then transformed, within the first cache
	threads = 256     // as in fill.cu
)

// Fill sets the real numbers that make up dst, of type R, to the values of a
// law from number skip on, which is within the first block of s.
func Fill[R scalar.Real, T scalar.Type](dst device.Array[T], s Stream, skip int, law Law, m Affine[R]) {
	if skip%2 == 1 {
		m = m.swapped()
	}
	size := int(unsafe.Sizeof(R(0)))
	per, n := 16/size, dst.Len()*int(unsafe.Sizeof(*new(T)))/size
	if dev := dst.Device(); dev.IsGPU() {
		blocks := (skip + n + per - 1) / per
		each := min(1+blocks>>18, 16)
		shape := device.CoverEarly((blocks+each-1)/each, threads)
		device.Kernel(dev, "philox/fill.cu", fillKernels[law][size/8]).LaunchWith(shape, func(args *cuda.Arguments) {
			cuda.Put(args, dst.DeviceAddr(device.Context(dev)))
			cuda.Put(args, n)
			cuda.Put(args, s)
			cuda.Put(args, int32(skip))
			cuda.Put(args, m)
			cuda.Put(args, int32(each))
		})
		return
	}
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
//
//nolint:unconvert // the conversions keep products from being fused
func (m *Affine[R]) draw(out []R, s Stream, i uint64, law Law) {
	s.Blocks(hostmem.Cast[uint32](out), i)
	out = out[m.vectorTransform(out, law):]
	words := hostmem.Cast[uint32](out)
	if scalar.IsSingle[R]() {
		standard32(words, law)
	} else {
		standard64(words, law)
	}
	for j, v := range out {
		v = R(v*m.Scale[j%2]) + m.Offset[j%2]
		if law == Uniform {
			if v *= m.Gain[j%2]; v > m.Top[j%2] {
				v = m.Top[j%2]
			}
		}
		out[j] = v
	}
}

func standard32(words []uint32, law Law) {
	out := hostmem.Cast[float32](words)
	for j := 0; j < len(out); j += 2 {
		a, b := words[j], words[j+1]
		switch law {
		case Uniform:
			out[j], out[j+1] = Unit32(a), Unit32(b)
		case Normal:
			out[j], out[j+1] = Normal32(a, b)
		case Exponential:
			out[j], out[j+1] = Exponential32(a), Exponential32(b)
		}
	}
}

func standard64(words []uint32, law Law) {
	out := hostmem.Cast[float64](words)
	for j := 0; j < len(out); j += 2 {
		w := Block(words[2*j:])
		switch law {
		case Uniform:
			out[j], out[j+1] = Unit64(w[0], w[1]), Unit64(w[2], w[3])
		case Normal:
			out[j], out[j+1] = Normal64(w)
		case Exponential:
			out[j], out[j+1] = Exponential64(w[0], w[1]), Exponential64(w[2], w[3])
		}
	}
}

// Integer is any of Go's integer types.
type Integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64
}

// Integers sets dst[i] to an integer in [low, low+span) from block i of s.
func Integers[R scalar.Real](dst device.Array[R], s Stream, low int64, span uint64) {
	if dev := dst.Device(); dev.IsGPU() {
		device.Kernel(dev, "philox/fill.cu", scalar.Instance[R]("integers")).Launch(cuda.Cover(dst.Len(), threads), dst, dst.Len(), s, low, span)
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
		dst[j] = Below(join(blocks[j][0], blocks[j][1]), join(blocks[j][2], blocks[j][3]), n)
	}
}
