package mat3

import (
	"fmt"
	"math"
)

// GellMann returns λₖ for k from 1 to 8, normalised to tr λₖλₗ = 2δₖₗ.
func GellMann[T Complex](k int) Mat[T] {
	if k < 1 || k > 8 {
		panic(fmt.Sprintf("su3.GellMann: index %d is not in 1..8", k))
	}
	var coefficients [8]float64
	coefficients[k-1] = 1
	return Convert[T](hermitian(coefficients))
}

// hermitian returns Σ cₖ·λₖ₊₁.
func hermitian(c [8]float64) Wide {
	const third = 0.57735026918962576451 // 1/√3
	eight := third * c[7]
	return Wide{
		{complex(eight+c[2], 0), complex(c[0], 0-c[1]), complex(c[3], 0-c[4])}, // 0-c is never -0
		{complex(c[0], c[1]), complex(eight-c[2], 0), complex(c[5], 0-c[6])},
		{complex(c[3], c[4]), complex(c[5], c[6]), complex(0-2*eight, 0)},
	}
}

// An Algebra is a traceless anti-Hermitian matrix, kept as the three entries above its
// diagonal, and the imaginary parts of the first two on it.
type Algebra [4]complex128

// AlgebraOf returns the traceless anti-Hermitian part of a.
func AlgebraOf(a Wide) Algebra {
	mean := imag(a.Trace()) * (1.0 / 3)
	above := func(i, j int) complex128 { return Times(0.5, a[i][j]-Conj(a[j][i])) }
	return Algebra{above(0, 1), above(0, 2), above(1, 2), complex(imag(a[0][0])-mean, imag(a[1][1])-mean)}
}

// FromGenerators returns Σ cₖ·iλₖ₊₁/2.
func FromGenerators(c [8]float64) Algebra { return AlgebraOf(hermitian(c).Scale(0.5i)) }

// Matrix returns x as a matrix.
func (x Algebra) Matrix() Wide {
	p, q := real(x[3]), imag(x[3])
	return Wide{
		{complex(0, p), x[0], x[1]},
		{-Conj(x[0]), complex(0, q), x[2]},
		{-Conj(x[1]), -Conj(x[2]), complex(0, -p-q)},
	}
}

// Times returns s·x.
func (x Algebra) Times(s float64) Algebra {
	return Algebra{Times(s, x[0]), Times(s, x[1]), Times(s, x[2]), Times(s, x[3])}
}

// Plus returns x + y.
func (x Algebra) Plus(y Algebra) Algebra {
	return Algebra{x[0] + y[0], x[1] + y[1], x[2] + y[2], x[3] + y[3]}
}

// Inner returns -tr(x·y).
func (x Algebra) Inner(y Algebra) float64 {
	sum := (real(x[3])*imag(y[3]) + imag(x[3])*real(y[3])) * 0.5
	for k := range x {
		sum = sum + real(x[k])*real(y[k]) + imag(x[k])*imag(y[k])
	}
	return 2 * sum
}

// TracelessAntiHermitian returns (a - a†)/2 less a third of its trace: the
// part of a that lies in the Lie algebra of SU(3).
func (a Mat[T]) TracelessAntiHermitian() Mat[T] {
	return Convert[T](AlgebraOf(Convert[complex128](a)).Matrix())
}

// Exp returns the exponential of any matrix, by scaling and squaring. The
// Cayley–Hamilton theorem reduces the Taylor series to three coefficients. The
// relative error grows in proportion to the norm of a, from that of rounding at norm 1.
func (a Mat[T]) Exp() Mat[T] { return Convert[T](exponential(Convert[complex128](a), false)) }

// Exp returns the exponential of x, in fewer operations than that of its matrix takes.
func (x Algebra) Exp() Wide { return exponential(x.Matrix(), true) }

// taylor has 1/k!, up to where the series of a matrix of norm 1 reaches rounding.
var taylor = [...]float64{
	1, 1, 1. / 2, 1. / 6, 1. / 24, 1. / 120, 1. / 720, 1. / 5040, 1. / 40320, 1. / 362880, 1. / 3628800,
	1. / 39916800, 1. / 479001600, 1. / 6227020800, 1. / 87178291200, 1. / 1307674368000, 1. / 20922789888000,
	1. / 355687428096000, 1. / 6402373705728000,
}

// exponential makes use of it if x is known to be inAlgebra.
func exponential(x Wide, inAlgebra bool) Wide {
	var mean complex128
	if !inAlgebra {
		mean = Times(1.0/3, x.Trace())
		x[0][0], x[1][1], x[2][2] = x[0][0]-mean, x[1][1]-mean, x[2][2]-mean
	}
	halvings := int(math.Float64bits(sum1(&x))>>52&0x7ff) - 1023
	if halvings > 1023 { // x is not finite
		halvings = 0
	}
	if halvings > 0 {
		shrink := math.Float64frombits(uint64(1024-halvings)<<52) * 0.5
		x, mean = Stretch(shrink, x), Times(shrink, mean)
	}
	square := x.Mul(x)
	if inAlgebra { // it is Hermitian
		square[1][0], square[2][0], square[2][1] = Conj(square[0][1]), Conj(square[0][2]), Conj(square[1][2])
		for i := range 3 {
			square[i][i] = complex(real(square[i][i]), 0)
		}
	}
	c := series(Times(0.5, square.Trace()), x.Det(), inAlgebra)
	if !inAlgebra {
		sin, cos := math.Sincos(imag(mean))
		factor := Times(math.Exp(real(mean)), complex(cos, sin))
		c = Vec[complex128]{factor * c[0], factor * c[1], factor * c[2]}
	}
	for i := range 3 {
		for j := range 3 {
			x[i][j] = MulAdd(c[1]*x[i][j], c[2], square[i][j])
		}
		x[i][i] += c[0]
	}
	for ; halvings > 0; halvings-- {
		x = x.Mul(x)
	}
	return x
}

// series returns the coefficients of 1, x and x² in exp(x), by Horner's rule modulo x³ = p·x + det.
// In the algebra, p is real and det is imaginary.
func series(p, det complex128, inAlgebra bool) (c Vec[complex128]) {
	last := len(taylor) - 1
	c = Vec[complex128]{complex(taylor[last-2], 0), complex(taylor[last-1], 0), complex(taylor[last], 0)}
	for k := last - 3; k >= 0; k-- {
		if top := c[2]; inAlgebra {
			one := complex(taylor[k]-imag(det)*imag(top), imag(det)*real(top))
			c = Vec[complex128]{one, c[0] + Times(real(p), top), c[1]}
		} else {
			c = Vec[complex128]{MulAdd(complex(taylor[k], 0), top, det), MulAdd(c[0], top, p), c[1]}
		}
	}
	return c
}
