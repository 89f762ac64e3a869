package philox

import (
	"math"
	"unsafe"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/inkernel"
	"github.com/gopherlab/gopherlab/internal/kernels/each"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// The formulas, in single and in double precision.
var (
	wholeFills, anyFills [2][Exponential + 1]each.Formula
	integerFills         [2]each.Formula
)

type filling[R scalar.Real] struct {
	out    device.Array[R]
	blocks device.Array[complex128] // the same memory, for one store a block
	stream Stream
	skip   uint8
	affine Affine[R]
}

// fillByKernel is [Fill] with a thread for each block.
func fillByKernel[R scalar.Real](dst device.Column, s Stream, skip int, law Law, m Affine[R]) {
	f, size := filling[R]{out: device.As[R](dst), stream: s, skip: uint8(skip), affine: m}, int(unsafe.Sizeof(R(0)))
	per, n := 16/size, f.out.Len()
	const worthTwoLaunches = 1 << 22
	if skip == 0 && dst.IsAligned(16) && (n%per == 0 || n >= worthTwoLaunches) {
		f.blocks = device.As[complex128](dst)
		each.Run(&wholeFills[size/8][law], dst.Device(), n/per, f, func(f *filling[R]) func(int) {
			return f.kernel(law, func(_receiver *filling[R]) func(i int, v [4]R) {
				return translated1(_receiver.setBlock, (*R)(nil), &_receiver)
			}((f)))
		})
		f.out = f.out.Slice(n-n%per, n)
		f.stream.Start += uint64(n / per)
	}
	if n = f.out.Len(); n > 0 {
		each.Run(&anyFills[size/8][law], dst.Device(), (skip+n+per-1)/per, f, func(f *filling[R]) func(int) {
			return f.kernel(law, func(_receiver *filling[R]) func(i int, v [4]R) {
				return translated2(_receiver.setNumbers, (*R)(nil), &_receiver)
			}((f)))
		})
	}
}

func (f *filling[R]) kernel(law Law, set func(i int, v [4]R)) func(i int) {
	switch law {
	case Uniform:
		return translated3(func(i int) { set(i, f.values(i, Uniform)) }, &set, (*R)(nil), &f)
	case Normal:
		return translated4(func(i int) { set(i, f.values(i, Normal)) }, &set, (*R)(nil), &f)
	}
	return translated5(func(i int) { set(i, f.values(i, Exponential)) }, &set, (*R)(nil), &f)
}

func (f *filling[R]) values(i int, law Law) [4]R {
	inkernel.Whole()
	return f.affine.values(f.stream.Block(uint64(i)), law)
}

func (f *filling[R]) setBlock(i int, v [4]R) {
	half := func(k int) float64 {
		if scalar.IsSingle[R]() {
			return math.Float64frombits(join(math.Float32bits(float32(v[2*k])), math.Float32bits(float32(v[2*k+1]))))
		}
		return float64(v[k])
	}
	f.blocks.Data()[i] = complex(half(0), half(1))
}

func (f *filling[R]) setNumbers(i int, v [4]R) {
	out, per := f.out.Data(), 16/int(unsafe.Sizeof(v[0]))
	for k := range per {
		if at := per*i + k - int(f.skip); at >= 0 && at < len(out) {
			out[at] = v[k]
		}
	}
}

type drawing[R scalar.Real] struct {
	out    device.Array[R]
	stream Stream
	low    int64
	span   uint64
}

func integersByKernel[R scalar.Real](dst device.Array[R], s Stream, low int64, span uint64) {
	formula := &integerFills[unsafe.Sizeof(R(0))/8]
	each.Run(formula, dst.Device(), dst.Len(), drawing[R]{dst, s, low, span}, func(d *drawing[R]) func(int) {
		return translated6(func(i int) {
			inkernel.Whole()
			d.out.Data()[i] = R(d.low + int64(below(d.stream.Block(uint64(i)), d.span)))
		}, (*R)(nil), &d)
	})
}
