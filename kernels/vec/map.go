package vec

import (
	"runtime"
	"strings"
	"unsafe"

	"github.com/gopherlab/gopherlab/cuda"
	"github.com/gopherlab/gopherlab/kernels"
	"github.com/gopherlab/gopherlab/kernels/simd"
)

// The operations of map.cu.
var (
	fill     = operation{name: "Fill"}
	convert  = operation{name: "Convert"}
	scale    = operation{name: "Scale"}
	conj     = operation{name: "Conj"}
	realPart = operation{name: "RealPart"}
	imagPart = operation{name: "ImagPart"}
	abs2     = operation{name: "Abs2"}
	axpy     = operation{name: "Axpy"}
	axpby    = operation{name: "Axpby"}
	axy      = operation{name: "Axy"}
	join     = operation{name: "Join"}
)

// elementwise runs op with the coefficients a and b, or on the CPU calls loop on
// matching pieces of the arrays. Sources that op does not have are the zero Array.
func elementwise[D, S kernels.Scalar](op *operation, a, b D, dst kernels.Array[D], x, y kernels.Array[S], loop func(dst []D, x, y []S)) {
	if !dst.Device().IsGPU() {
		d, xs, ys := dst.Data(), x.Data(), y.Data()
		if len(d) <= grain {
			loop(d, xs, ys)
			return
		}
		kernels.For(len(d), pieceLength(d, xs, ys), func(lo, hi int) { loop(d[lo:hi], piece(xs, lo, hi), piece(ys, lo, hi)) })
		return
	}
	// A real coefficient takes half the work, and leaves an infinite part alone.
	switch wa, wb := kernels.Widen(a), kernels.Widen(b); {
	case imag(wa) != 0 || imag(wb) != 0 || op == &fill:
		launch(op, a, b, dst, x, y)
	case kernels.IsSingle[D]():
		launch(op, float32(real(wa)), float32(real(wb)), dst, x, y)
	default:
		launch(op, real(wa), real(wb), dst, x, y)
	}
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

func launch[C, D, S kernels.Scalar](op *operation, a, b C, dst kernels.Array[D], x, y kernels.Array[S]) {
	dev, sources := dst.Device(), present(x, y)
	k := kernel[C, D, S](op, dev, "vec/map.cu", func() string {
		return "map<" + op.name + "," + kernels.CName[C]() + "," + kernels.CName[D]() + strings.Repeat(","+kernels.CName[S](), sources) + ">"
	})
	k.LaunchWith(shape(tiles[D, S](dst.Len())), func(args *cuda.Arguments) {
		cuda.Put(args, dst.Len())
		cuda.Put(args, a)
		cuda.Put(args, b)
		putArrays(args, dst)
		putArrays(args, x, y)
	})
}

func unary[D, S kernels.Scalar](op *operation, dst kernels.Array[D], x kernels.Array[S], loop func(dst []D, x []S)) {
	elementwise(op, 0, 0, dst, x, kernels.Array[S]{}, func(dst []D, x, _ []S) { loop(dst, x) })
}

// Fill sets every element of dst to a.
func Fill[T kernels.Scalar](dst kernels.Array[T], a T) {
	var none kernels.Array[T]
	elementwise(&fill, a, 0, dst, none, none, func(dst, _, _ []T) { simd.Fill(dst, a) })
}

// Scale sets dst to a·x.
func Scale[T kernels.Scalar](dst kernels.Array[T], a T, x kernels.Array[T]) {
	elementwise(&scale, a, 0, dst, x, kernels.Array[T]{}, func(dst, x, _ []T) { simd.Scale(dst, a, x) })
}

// Axpy sets dst to a·x + y.
func Axpy[T kernels.Scalar](dst kernels.Array[T], a T, x, y kernels.Array[T]) {
	elementwise(&axpy, a, 0, dst, x, y, func(dst, x, y []T) { simd.Axpy(dst, a, x, y) })
}

// Axpby sets dst to a·x + b·y. If b is 0, y is not read.
func Axpby[T kernels.Scalar](dst kernels.Array[T], a T, x kernels.Array[T], b T, y kernels.Array[T]) {
	if b == 0 {
		Scale(dst, a, x)
		return
	}
	elementwise(&axpby, a, b, dst, x, y, func(dst, x, y []T) { simd.Axpby(dst, a, x, b, y) })
}

// Axy sets dst to a·x·y, element by element.
func Axy[T kernels.Scalar](dst kernels.Array[T], a T, x, y kernels.Array[T]) {
	const cached = 512 // elements that are still in the first cache for the second pass
	elementwise(&axy, a, 0, dst, x, y, func(dst, x, y []T) {
		if a == 1 {
			simd.Mul(dst, x, y)
			return
		}
		for lo := 0; lo < len(dst); lo += cached {
			part := dst[lo:min(lo+cached, len(dst))]
			simd.Mul(part, x[lo:], y[lo:])
			simd.Scale(part, a, part)
		}
	})
}

// Conj sets dst to the complex conjugate of x.
func Conj[T kernels.Scalar](dst, x kernels.Array[T]) { unary(&conj, dst, x, simd.Conj[T]) }

// Convert sets dst to x. D is complex if S is.
func Convert[D, S kernels.Scalar](dst kernels.Array[D], x kernels.Array[S]) {
	unary(&convert, dst, x, simd.Convert[D, S])
}

// RealPart sets dst to the real part of x.
func RealPart[R kernels.Real, T kernels.Scalar](dst kernels.Array[R], x kernels.Array[T]) {
	unary(&realPart, dst, x, func(dst []R, x []T) { simd.Part(dst, x, 0) })
}

// ImagPart sets dst to the imaginary part of x.
func ImagPart[R kernels.Real, T kernels.Scalar](dst kernels.Array[R], x kernels.Array[T]) {
	if !kernels.IsComplex[T]() {
		Fill(dst, 0)
		return
	}
	unary(&imagPart, dst, x, func(dst []R, x []T) { simd.Part(dst, x, 1) })
}

// Abs2 sets dst to the squared modulus of x.
func Abs2[R kernels.Real, T kernels.Scalar](dst kernels.Array[R], x kernels.Array[T]) {
	unary(&abs2, dst, x, simd.Abs2[R, T])
}

// Join sets dst to re + i·im.
func Join[C kernels.Complex, R kernels.Real](dst kernels.Array[C], re, im kernels.Array[R]) {
	elementwise(&join, 0, 0, dst, re, im, simd.Join[C, R])
}
