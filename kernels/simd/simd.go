// Package simd has the serial loops over slices from which the CPU's primitives
// are made. A destination may be one of the sources.
package simd

import (
	"math/cmplx"

	"github.com/gopherlab/gopherlab/kernels"
)

// Axpy sets dst to a·x + y.
func Axpy[T kernels.Scalar](dst []T, a T, x, y []T) {
	for i := range dst {
		dst[i] = a*x[i] + y[i]
	}
}

// Axpby sets dst to a·x + b·y.
func Axpby[T kernels.Scalar](dst []T, a T, x []T, b T, y []T) {
	for i := range dst {
		dst[i] = a*x[i] + b*y[i]
	}
}

// Scale sets dst to a·x.
func Scale[T kernels.Scalar](dst []T, a T, x []T) {
	for i := range dst {
		dst[i] = a * x[i]
	}
}

// Mul sets dst to the entrywise product of x and y.
func Mul[T kernels.Scalar](dst, x, y []T) {
	for i := range dst {
		dst[i] = x[i] * y[i]
	}
}

// Fill sets every entry of dst to a.
func Fill[T kernels.Scalar](dst []T, a T) {
	for i := range dst {
		dst[i] = a
	}
}

// Dot returns the sum of conj(x)·y, in double precision.
func Dot[T kernels.Scalar](x, y []T) (sum complex128) {
	for i := range x {
		sum += cmplx.Conj(kernels.Widen(x[i])) * kernels.Widen(y[i])
	}
	return sum
}

// SumAbs returns the sum of the moduli, in double precision.
func SumAbs[T kernels.Scalar](x []T) (sum float64) {
	for _, v := range x {
		sum += cmplx.Abs(kernels.Widen(v))
	}
	return sum
}

// DotU returns the sum of x·y, in double precision.
func DotU[T kernels.Scalar](x, y []T) (sum complex128) {
	for i := range x {
		sum += kernels.Widen(x[i]) * kernels.Widen(y[i])
	}
	return sum
}

// Sum returns the sum of x, in double precision.
func Sum[T kernels.Scalar](x []T) (sum complex128) {
	for _, v := range x {
		sum += kernels.Widen(v)
	}
	return sum
}

// SumSquares returns the sum of the squared moduli, in double precision.
func SumSquares[T kernels.Scalar](x []T) float64 { return real(Dot(x, x)) }

// MaxAbs returns the largest modulus.
func MaxAbs[T kernels.Scalar](x []T) (m float64) {
	for _, v := range x {
		m = max(m, cmplx.Abs(kernels.Widen(v)))
	}
	return m
}
