// Package simd has the serial loops over slices from which the CPU's primitives
// are made. They use AVX2 where there is that, and give the same bits without.
//
// A source is at least as long as the destination, and may be the destination.
// Reductions work in double precision. Nothing here allocates.
package simd

import (
	"unsafe"

	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// Uncached is the size in bytes from which a destination that is not a source is
// written past the caches, which saves reading it first. Work whose results should
// stay in a cache comes in smaller pieces.
const Uncached = 1 << 20

// An operation is an elementwise loop over real numbers. A complex form, for
// numbers in pairs, follows its real one.
type operation int

const (
	scale operation = iota
	scaleComplex
	axpy
	axpyComplex
	axpby
	axpbyComplex
	mul
	mulComplex
	fill
	move
)

// Scale sets dst to a·x.
func Scale[T scalar.Type](dst []T, a T, x []T) { run(scale, dst, x, x, a, 0) }

// Axpy sets dst to a·x + y.
func Axpy[T scalar.Type](dst []T, a T, x, y []T) { run(axpy, dst, x, y, a, 0) }

// Axpby sets dst to a·x + b·y.
func Axpby[T scalar.Type](dst []T, a T, x []T, b T, y []T) { run(axpby, dst, x, y, a, b) }

// Mul sets dst to the entrywise product of x and y.
func Mul[T scalar.Type](dst, x, y []T) { run(mul, dst, x, y, 0, 0) }

// Fill sets every entry of dst to a.
func Fill[T scalar.Type](dst []T, a T) { run(fill, dst, dst, dst, a, a) }

// Copy sets dst to x.
func Copy[T scalar.Type](dst, x []T) {
	if len(hostmem.Cast[byte](dst)) < Uncached {
		copy(dst, x)
		return
	}
	run(move, dst, x, x, 0, 0)
}

func run[T scalar.Type](op operation, dst, x, y []T, a, b T) {
	x, y = x[:len(dst)], y[:len(dst)]
	if scalar.IsSingle[T]() {
		runAs[float32](op, dst, x, y, a, b)
	} else {
		runAs[float64](op, dst, x, y, a, b)
	}
}

// runAs is run for a T that is made of one or two R.
func runAs[R scalar.Real, T scalar.Type](op operation, dst, x, y []T, a, b T) {
	var c [4]R // the parts of a and b
	*(*T)(unsafe.Pointer(&c[0])), *(*T)(unsafe.Pointer(&c[2])) = a, b
	switch paired := unsafe.Sizeof(a) > unsafe.Sizeof(c[0]); {
	case op == fill && !paired:
		c[1] = c[0]
	case op != fill && paired && (op == mul || c[1] != 0 || c[3] != 0):
		op++ // but a real coefficient takes half the work, and leaves an infinite part alone
	}
	d, xs, ys := hostmem.Cast[R](dst), hostmem.Cast[R](x), hostmem.Cast[R](y)
	if done := vectorMap(op, d, xs, ys, &c); done < len(d) {
		portableMap(op, d[done:], xs[done:], ys[done:], &c)
	}
}

// portableMap defines the operations. The conversions forbid fused multiply-adds.
//
//nolint:unconvert // the conversions keep products from being fused
func portableMap[R scalar.Real](op operation, dst, x, y []R, c *[4]R) {
	x, y = x[:len(dst)], y[:len(dst)]
	a, b := c[0], c[2]
	switch op {
	case scale:
		for i := range dst {
			dst[i] = a * x[i]
		}
	case axpy:
		for i := range dst {
			dst[i] = R(a*x[i]) + y[i]
		}
	case axpby:
		for i := range dst {
			dst[i] = R(a*x[i]) + R(b*y[i])
		}
	case mul:
		for i := range dst {
			dst[i] = x[i] * y[i]
		}
	case fill:
		for i := range dst {
			dst[i] = c[i%2]
		}
	case move:
		copy(dst, x)
	default:
		portableComplexMap(op, dst, x, y, c)
	}
}

func portableComplexMap[R scalar.Real](op operation, dst, x, y []R, c *[4]R) {
	for i := 0; i+1 < len(dst); i += 2 {
		re, im := c[0], c[1]
		if op == mulComplex {
			re, im = y[i], y[i+1]
		}
		re, im = times(re, im, x[i], x[i+1])
		switch op {
		case axpyComplex:
			re, im = re+y[i], im+y[i+1]
		case axpbyComplex:
			yre, yim := times(c[2], c[3], y[i], y[i+1])
			re, im = re+yre, im+yim
		}
		dst[i], dst[i+1] = re, im
	}
}

//nolint:unconvert // the conversions keep products from being fused
func times[R scalar.Real](are, aim, bre, bim R) (re, im R) {
	return R(are*bre) - R(aim*bim), R(are*bim) + R(aim*bre)
}
