package vec

import (
	"runtime"
	"unsafe"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/simd"
	"github.com/gopherlab/gopherlab/internal/parallel"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// inPieces calls loop on matching pieces of arrays on the CPU. It is apart from
// launched so that a call on a GPU does not allocate a loop.
func inPieces[D, S any](dst device.Array[D], x, y device.Array[S], loop func(dst []D, x, y []S)) {
	d, xs, ys := dst.Data(), x.Data(), y.Data()
	if len(d) <= grain {
		loop(d, xs, ys)
		return
	}
	parallel.For(len(d), pieceLength(d, xs, ys), func(lo, hi int) { loop(d[lo:hi], piece(xs, lo, hi), piece(ys, lo, hi)) })
}

// pieceLength returns how many elements a core takes at a time. Where the operands
// are too large to stay in the caches, that is enough to be written past them.
func pieceLength[D, S any](dst []D, x, y []S) int {
	const sharedCache, cacheOfCore = 32 << 20, 4 << 20 // generous figures, in bytes
	size := int(unsafe.Sizeof(dst[0]))
	bytes := len(dst)*size + (len(x)+len(y))*int(unsafe.Sizeof(x[0]))
	if bytes < sharedCache || bytes < cacheOfCore*runtime.GOMAXPROCS(0) {
		return grain
	}
	return simd.Uncached / size
}

func piece[T any](s []T, lo, hi int) []T {
	if s == nil {
		return nil
	}
	return s[lo:hi]
}

// Fill sets every element of dst to a.
func Fill[T scalar.Type](dst device.Array[T], a T) {
	if none := (device.Array[T]{}); !launched(fill, a, 0, dst, none, none) {
		inPieces(dst, none, none, func(dst, _, _ []T) { simd.Fill(dst, a) })
	}
}

// Scale sets dst to a·x.
func Scale[T scalar.Type](dst device.Array[T], a T, x device.Array[T]) {
	if none := (device.Array[T]{}); !launched(scale, a, 0, dst, x, none) {
		inPieces(dst, x, none, func(dst, x, _ []T) { simd.Scale(dst, a, x) })
	}
}

// Axpy sets dst to a·x + y.
func Axpy[T scalar.Type](dst device.Array[T], a T, x, y device.Array[T]) {
	if !launched(axpy, a, 0, dst, x, y) {
		inPieces(dst, x, y, func(dst, x, y []T) { simd.Axpy(dst, a, x, y) })
	}
}

// Axpby sets dst to a·x + b·y. If b is 0, y is not read.
func Axpby[T scalar.Type](dst device.Array[T], a T, x device.Array[T], b T, y device.Array[T]) {
	if b == 0 {
		Scale(dst, a, x)
	} else if !launched(axpby, a, b, dst, x, y) {
		inPieces(dst, x, y, func(dst, x, y []T) { simd.Axpby(dst, a, x, b, y) })
	}
}

// Axy sets dst to a·x·y, element by element.
func Axy[T scalar.Type](dst device.Array[T], a T, x, y device.Array[T]) {
	const cached = 512 // elements that are still in the first cache for the second pass
	switch {
	case launched(axy, a, 0, dst, x, y):
	case a == 1:
		inPieces(dst, x, y, simd.Mul[T])
	default:
		inPieces(dst, x, y, func(dst, x, y []T) {
			for lo := 0; lo < len(dst); lo += cached {
				part := dst[lo:min(lo+cached, len(dst))]
				simd.Mul(part, x[lo:], y[lo:])
				simd.Scale(part, a, part)
			}
		})
	}
}

// Conj sets dst to the complex conjugate of x.
func Conj[T scalar.Type](dst, x device.Array[T]) {
	if none := (device.Array[T]{}); !launched(conj, 0, 0, dst, x, none) {
		inPieces(dst, x, none, func(dst, x, _ []T) { simd.Conj(dst, x) })
	}
}

// Convert sets dst to x. D is complex if S is.
func Convert[D, S scalar.Type](dst device.Array[D], x device.Array[S]) {
	if none := (device.Array[S]{}); !launched(convert, 0, 0, dst, x, none) {
		inPieces(dst, x, none, func(dst []D, x, _ []S) { simd.Convert(dst, x) })
	}
}

// RealPart sets dst to the real part of x.
func RealPart[R scalar.Real, T scalar.Type](dst device.Array[R], x device.Array[T]) {
	if none := (device.Array[T]{}); !launched(convert, 0, 0, dst, x, none) {
		inPieces(dst, x, none, func(dst []R, x, _ []T) { simd.Part(dst, x, 0) })
	}
}

// ImagPart sets dst to the imaginary part of x.
func ImagPart[R scalar.Real, T scalar.Type](dst device.Array[R], x device.Array[T]) {
	if !scalar.IsComplex[T]() {
		Fill(dst, 0)
	} else if none := (device.Array[T]{}); !launched(imagPart, 0, 0, dst, x, none) {
		inPieces(dst, x, none, func(dst []R, x, _ []T) { simd.Part(dst, x, 1) })
	}
}

// Abs2 sets dst to the squared modulus of x.
func Abs2[R scalar.Real, T scalar.Type](dst device.Array[R], x device.Array[T]) {
	if none := (device.Array[T]{}); !launched(abs2, 0, 0, dst, x, none) {
		inPieces(dst, x, none, func(dst []R, x, _ []T) { simd.Abs2(dst, x) })
	}
}

// Join sets dst to re + i·im.
func Join[C scalar.Complex, R scalar.Real](dst device.Array[C], re, im device.Array[R]) {
	if !launched(join, 0, 0, dst, re, im) {
		inPieces(dst, re, im, simd.Join[C, R])
	}
}
