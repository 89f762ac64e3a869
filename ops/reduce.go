package ops

import (
	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/vec"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// Sum returns the sum of the entries. Like all reductions, it works in double
// precision, and gives the same bits on any number of cores.
func Sum[T Scalar](x *Vector[T]) T { return scalar.Narrow[T](vec.Sum(live("ops.Sum", "x", x))) }

// Dot returns the inner product, the sum of conj(x)·y.
func Dot[T Scalar](x, y *Vector[T]) T {
	xs := live("ops.Dot", "x", x)
	return scalar.Narrow[T](vec.Dot(xs, matching("ops.Dot", "y", y, xs)))
}

// DotU returns the sum of x·y, with neither conjugated.
func DotU[T Scalar](x, y *Vector[T]) T {
	xs := live("ops.DotU", "x", x)
	return scalar.Narrow[T](vec.DotU(xs, matching("ops.DotU", "y", y, xs)))
}

// Min returns the smallest entry, or NaN if there is one. x must not be empty.
func Min[T Real](x *Vector[T]) T { return vec.Min(filled("ops.Min", x)) }

// Max returns the largest entry, or NaN if there is one. x must not be empty.
func Max[T Real](x *Vector[T]) T { return vec.Max(filled("ops.Max", x)) }

func filled[T Real](op string, x *Vector[T]) device.Array[T] {
	if live(op, "x", x).Len() == 0 {
		panic(op + ": x has length 0")
	}
	return x.data()
}

// Norm1 returns the sum of the moduli.
func Norm1[T Scalar](x *Vector[T]) float64 { return vec.Norm1(live("ops.Norm1", "x", x)) }

// Norm2 returns the Euclidean norm, also where the squares of the entries would
// overflow or vanish.
func Norm2[T Scalar](x *Vector[T]) float64 { return vec.Norm2(live("ops.Norm2", "x", x)) }

// NormInf returns the largest modulus, or NaN if there is one.
func NormInf[T Scalar](x *Vector[T]) float64 { return vec.NormInf(live("ops.NormInf", "x", x)) }
