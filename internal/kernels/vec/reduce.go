package vec

import (
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/gopherlab/gopherlab/internal/cuda"
	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/kernels/simd"
	"github.com/gopherlab/gopherlab/internal/parallel"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// The operations of reduce.cu.
var (
	sumOf      = operation{name: "Sum"}
	sumAbs     = operation{name: "SumAbs"}
	sumSquares = operation{name: "SumSquares"}
	dot        = operation{name: "Dot"}
	dotU       = operation{name: "DotU"}
	maximum    = operation{name: "Max"}
	minimum    = operation{name: "Min"}
	maxAbs     = operation{name: "MaxAbs"}
)

// maxBlocks fixes the order of a reduction on every GPU.
const maxBlocks = 132 * 16

// A workspace is what the reductions on one GPU share.
type workspace struct {
	sync.Mutex
	partials device.Array[complex128]
	result   *cuda.Mailbox[complex128]
	finished device.Array[uint32]
}

var workspaces sync.Map // *device.Device to *workspace

func workspaceOf(dev *device.Device) *workspace {
	w, ok := workspaces.Load(dev)
	if !ok {
		w, _ = workspaces.LoadOrStore(dev, &workspace{
			partials: device.Make[complex128](dev, maxBlocks),
			result:   cuda.NewMailbox[complex128](device.Context(dev)),
			finished: device.Zeros[uint32](dev, 1),
		})
	}
	return w.(*workspace)
}

// reduce runs op, or on the CPU combines what
// loop gives for the pieces of the arrays. Without elements it returns 0.
func reduce[T scalar.Type](op *operation, scale float64, x, y device.Array[T], loop func(x, y []T) complex128, combine func(a, b complex128) complex128) complex128 {
	if x.Len() == 0 {
		return 0
	}
	dev := x.Device()
	if !dev.IsGPU() {
		xs, ys := x.Data(), y.Data()
		if len(xs) <= grain {
			return loop(xs, ys)
		}
		return pairwise(parallel.Partials(len(xs), grain, func(lo, hi int) complex128 { return loop(xs[lo:hi], piece(ys, lo, hi)) }), combine)
	}
	k := kernel[T](op, dev, "vec/reduce.cu", func() string {
		return "reduce<" + op.name + strings.Repeat(","+scalar.CName[T](), present(x, y)) + ">"
	})
	w := workspaceOf(dev)
	w.Lock()
	defer w.Unlock()
	k.LaunchWith(shape(min(tiles[T](x.Len()), maxBlocks)), func(args *cuda.Arguments) {
		cuda.Put(args, x.Len())
		cuda.Put(args, scale)
		putArrays(args, w.partials)
		putArrays(args, w.finished)
		cuda.Put(args, w.result.DeviceAddr(device.Context(dev)))
		putArrays(args, x, y)
	})
	return w.result.Read()
}

func pairwise(terms []complex128, combine func(a, b complex128) complex128) complex128 {
	if len(terms) == 1 {
		return terms[0]
	}
	return combine(pairwise(terms[:len(terms)/2], combine), pairwise(terms[len(terms)/2:], combine))
}

func plus(a, b complex128) complex128    { return a + b }
func larger(a, b complex128) complex128  { return complex(max(real(a), real(b)), 0) }
func smaller(a, b complex128) complex128 { return complex(min(real(a), real(b)), 0) }

// measure is reduce for one array and a real result.
func measure[T scalar.Type](op *operation, scale float64, x device.Array[T], loop func([]T) float64, combine func(a, b complex128) complex128) float64 {
	return real(reduce(op, scale, x, device.Array[T]{}, func(x, _ []T) complex128 { return complex(loop(x), 0) }, combine))
}

// Sum returns the sum of x.
func Sum[T scalar.Type](x device.Array[T]) complex128 {
	return reduce(&sumOf, 1, x, device.Array[T]{}, func(x, _ []T) complex128 { return simd.Sum(x) }, plus)
}

// Dot returns the sum of conj(x)·y.
func Dot[T scalar.Type](x, y device.Array[T]) complex128 {
	return reduce(&dot, 1, x, y, simd.Dot[T], plus)
}

// DotU returns the sum of x·y.
func DotU[T scalar.Type](x, y device.Array[T]) complex128 {
	return reduce(&dotU, 1, x, y, simd.DotU[T], plus)
}

// Min returns the smallest element, or NaN if there is one.
func Min[R scalar.Real](x device.Array[R]) R {
	return R(measure(&minimum, 1, x, simd.Min[R], smaller))
}

// Max returns the largest element, or NaN if there is one.
func Max[R scalar.Real](x device.Array[R]) R {
	return R(measure(&maximum, 1, x, simd.Max[R], larger))
}

// Norm1 returns the sum of the moduli.
func Norm1[T scalar.Type](x device.Array[T]) float64 {
	return measure(&sumAbs, 1, x, simd.SumAbs[T], plus)
}

// NormInf returns the largest modulus.
func NormInf[T scalar.Type](x device.Array[T]) float64 {
	return measure(&maxAbs, 1, x, simd.MaxAbs[T], larger)
}

// Norm2 returns the Euclidean norm. Where the squares overflow, or are so small
// that digits are lost, it takes a second pass with scaled elements.
func Norm2[T scalar.Type](x device.Array[T]) float64 {
	sum := measure(&sumSquares, 1, x, simd.SumSquares[T], plus)
	var scale float64
	switch {
	case scalar.IsSingle[T](): // whose squares are all in range
		return math.Sqrt(sum)
	case sum < 0x1p-900:
		scale = 0x1p600
	case math.IsInf(sum, 1):
		scale = 0x1p-600
	default:
		return math.Sqrt(sum)
	}
	return math.Sqrt(measure(&sumSquares, scale, x, func(x []T) (sum float64) {
		var scaled [512]float64
		for part := range slices.Chunk(hostmem.Cast[float64](x), len(scaled)) {
			simd.Scale(scaled[:len(part)], scale, part)
			sum += simd.SumSquares(scaled[:len(part)])
		}
		return sum
	}, plus)) / scale
}
