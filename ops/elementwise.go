package ops

import (
	"fmt"
	"math"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/kernels/vec"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// destination checks dst against x, or makes it if it is nil.
func destination[D, S any](op string, dst *Vector[D], x device.Array[S]) *Vector[D] {
	if dst == nil {
		return undefinedOn[D](x.Device(), x.Len())
	}
	matching(op, "dst", dst, x)
	return dst
}

// shifted reports whether dst and x share entries at different indices.
func shifted[D, S any](dst device.Array[D], x device.Array[S]) bool {
	same, ok := any(x).(device.Array[D])
	return ok && same != dst && same.Overlaps(dst)
}

// unary checks the operands of an operation on one vector, and runs it.
func unary[D, S Scalar](op string, dst *Vector[D], x *Vector[S], run func(dst device.Array[D], x device.Array[S])) *Vector[D] {
	xs := live(op, "x", x)
	dst = destination(op, dst, xs)
	if shifted(dst.data(), xs) {
		xs = xs.To(xs.Device())
		defer xs.Free()
	}
	run(dst.data(), xs)
	return dst
}

// binary is unary for two vectors.
func binary[D, S Scalar](op string, dst *Vector[D], x, y *Vector[S], run func(dst device.Array[D], x, y device.Array[S])) *Vector[D] {
	ys := matching(op, "y", y, live(op, "x", x))
	return unary(op, dst, x, func(dst device.Array[D], xs device.Array[S]) {
		if shifted(dst, ys) {
			ys = ys.To(ys.Device())
			defer ys.Free()
		}
		run(dst, xs, ys)
	})
}

// Fill sets every entry of dst, which must not be nil, to a.
func Fill[T Scalar](dst *Vector[T], a T) *Vector[T] {
	vec.Fill(live("ops.Fill", "dst", dst), a)
	return dst
}

// Copy sets dst to x. Unlike in other operations, they may be on different devices.
func Copy[T Scalar](dst, x *Vector[T]) *Vector[T] {
	xs := live("ops.Copy", "x", x)
	if dst == nil || dst.Device() == xs.Device() {
		return unary("ops.Copy", dst, x, vec.Convert[T, T]) // on a GPU a kernel starts sooner than a transfer
	}
	if live("ops.Copy", "dst", dst).Len() != xs.Len() {
		panic(fmt.Sprintf("ops.Copy: dst has length %d, but %d is needed", dst.Len(), xs.Len()))
	}
	dst.data().CopyFrom(xs)
	return dst
}

// Add sets dst to x + y.
func Add[T Scalar](dst, x, y *Vector[T]) *Vector[T] {
	return binary("ops.Add", dst, x, y, func(dst, x, y device.Array[T]) { vec.Axpy(dst, 1, x, y) })
}

// Sub sets dst to x - y.
func Sub[T Scalar](dst, x, y *Vector[T]) *Vector[T] {
	return binary("ops.Sub", dst, x, y, func(dst, x, y device.Array[T]) { vec.Axpy(dst, -1, y, x) })
}

// Axpy sets dst to a·x + y.
func Axpy[T Scalar](dst *Vector[T], a T, x, y *Vector[T]) *Vector[T] {
	return binary("ops.Axpy", dst, x, y, func(dst, x, y device.Array[T]) { vec.Axpy(dst, a, x, y) })
}

// Axpby sets dst to a·x + b·y. If b is 0, NaN and infinities in y have no effect.
func Axpby[T Scalar](dst *Vector[T], a T, x *Vector[T], b T, y *Vector[T]) *Vector[T] {
	return binary("ops.Axpby", dst, x, y, func(dst, x, y device.Array[T]) { vec.Axpby(dst, a, x, b, y) })
}

// Scale sets dst to a·x.
func Scale[T Scalar](dst *Vector[T], a T, x *Vector[T]) *Vector[T] {
	return unary("ops.Scale", dst, x, func(dst, x device.Array[T]) { vec.Scale(dst, a, x) })
}

// ScaleReal sets dst to a·x for a real a, such as the inverse of a norm,
// whatever the type of x.
func ScaleReal[T Scalar](dst *Vector[T], a float64, x *Vector[T]) *Vector[T] {
	return unary("ops.ScaleReal", dst, x, func(dst, x device.Array[T]) {
		// A factor that single precision cannot hold is applied in steps.
		for scalar.IsSingle[T]() && a != 0 && !math.IsInf(a, 0) && math.Abs(math.Logb(a)) > 126 {
			step := math.Exp2(math.Copysign(64, math.Logb(a)))
			vec.Scale(dst, scalar.Narrow[T](complex(step, 0)), x)
			a, x = a/step, dst
		}
		vec.Scale(dst, scalar.Narrow[T](complex(a, 0)), x)
	})
}

// Mul sets dst to x·y, entry by entry.
func Mul[T Scalar](dst, x, y *Vector[T]) *Vector[T] {
	return binary("ops.Mul", dst, x, y, func(dst, x, y device.Array[T]) { vec.Axy(dst, 1, x, y) })
}

// Axy sets dst to a·x·y, entry by entry.
func Axy[T Scalar](dst *Vector[T], a T, x, y *Vector[T]) *Vector[T] {
	return binary("ops.Axy", dst, x, y, func(dst, x, y device.Array[T]) { vec.Axy(dst, a, x, y) })
}

// Conj sets dst to the complex conjugate of x, which for a real x is x.
func Conj[T Scalar](dst, x *Vector[T]) *Vector[T] { return unary("ops.Conj", dst, x, vec.Conj[T]) }

// RealPart sets dst to the real part of x, as in RealPart[float64](nil, x).
func RealPart[R Real, T Scalar](dst *Vector[R], x *Vector[T]) *Vector[R] {
	return unary("ops.RealPart", dst, x, vec.RealPart[R, T])
}

// ImagPart sets dst to the imaginary part of x, which for a real x is 0.
func ImagPart[R Real, T Scalar](dst *Vector[R], x *Vector[T]) *Vector[R] {
	return unary("ops.ImagPart", dst, x, vec.ImagPart[R, T])
}

// Abs2 sets dst to the squared modulus of x.
func Abs2[R Real, T Scalar](dst *Vector[R], x *Vector[T]) *Vector[R] {
	return unary("ops.Abs2", dst, x, vec.Abs2[R, T])
}

// FromReal sets dst to x + 0i, as in FromReal[complex128](nil, x).
func FromReal[T Scalar, R Real](dst *Vector[T], x *Vector[R]) *Vector[T] {
	return unary("ops.FromReal", dst, x, vec.Convert[T, R])
}

// FromParts sets dst to x + i·y.
func FromParts[C Complex, R Real](dst *Vector[C], x, y *Vector[R]) *Vector[C] {
	return binary("ops.FromParts", dst, x, y, vec.Join[C, R])
}

// Convert sets dst to x in another precision, as in Convert[float32](nil, x).
// It panics if x is complex and dst is not; [RealPart] is for that.
func Convert[D, S Scalar](dst *Vector[D], x *Vector[S]) *Vector[D] {
	if scalar.IsComplex[S]() && !scalar.IsComplex[D]() {
		panic(fmt.Sprintf("ops.Convert: from %T to %T the imaginary parts would be lost; use ops.RealPart", *new(S), *new(D)))
	}
	return unary("ops.Convert", dst, x, vec.Convert[D, S])
}

// Ones returns n ones on the default device.
func Ones[T Scalar](n int) *Vector[T] { return Fill(undefinedOn[T](Default(), n), 1) }

// Linspace returns n evenly spaced numbers from first to last, both included, on the default device.
func Linspace(first, last float64, n int) *Vector[float64] {
	if math.IsInf(last-first, 0) && !math.IsInf(last/2-first/2, 0) {
		halves := Linspace(first/2, last/2, n)
		return Scale(halves, 2, halves)
	}
	s, step := hostmem.Undefined[float64](n), (last-first)/float64(n-1)
	for i := 1; i < n; i++ {
		s[i] = first + float64(float64(i)*step)
	}
	if n > 0 {
		s[n-1] = last
		s[0] = first
	}
	return over(device.Place(Default(), s))
}
