package philox

import (
	"math"
	"unsafe"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/inkernel"
	"github.com/gopherlab/gopherlab/internal/kernels/each"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// fillByKernel is [Fill] with a thread for each block.
func fillByKernel[R scalar.Real](dst device.Column, s Stream, skip int, law Law, m Affine[R]) {
	f := filling[R]{out: device.As[R](dst), stream: s, skip: skip, affine: m}
	if skip == 0 && dst.IsAligned(16) {
		f.wide = device.As[complex128](dst)
	}
	per := 16 / int(unsafe.Sizeof(R(0)))
	dev, blocks := dst.Device(), (skip+f.out.Len()+per-1)/per
	switch law {
	case Uniform:
		each.Index(dev, blocks, translated1(func(i int) { f.block(i, Uniform) }, (*R)(nil), &f))
	case Normal:
		each.Index(dev, blocks, translated2(func(i int) { f.block(i, Normal) }, (*R)(nil), &f))
	case Exponential:
		each.Index(dev, blocks, translated3(func(i int) { f.block(i, Exponential) }, (*R)(nil), &f))
	}
}

type filling[R scalar.Real] struct {
	out    device.Array[R]
	wide   device.Array[complex128] // out as whole blocks, which are then one store each; or empty
	stream Stream
	skip   int
	affine Affine[R]
}

func (f *filling[R]) block(i int, law Law) {
	inkernel.Whole()
	v, out, wide := f.affine.values(f.stream.Block(uint64(i)), law), f.out.Data(), f.wide.Data()
	if i < len(wide) {
		half := func(k int) float64 {
			if scalar.IsSingle[R]() {
				return math.Float64frombits(join(math.Float32bits(float32(v[2*k])), math.Float32bits(float32(v[2*k+1]))))
			}
			return float64(v[k])
		}
		wide[i] = complex(half(0), half(1))
		return
	}
	per := 16 / int(unsafe.Sizeof(v[0]))
	for k := range per {
		if at := per*i + k - f.skip; at >= 0 && at < len(out) {
			out[at] = v[k]
		}
	}
}

func integersByKernel[R scalar.Real](dst device.Array[R], s Stream, low int64, span uint64) {
	each.Index(dst.Device(), dst.Len(), translated4(func(i int) {
		inkernel.Whole()
		dst.Data()[i] = R(low + int64(below(s.Block(uint64(i)), span)))
	}, (*R)(nil), &dst, &low, &s, &span))
}
