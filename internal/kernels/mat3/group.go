package mat3

import (
	"fmt"
	"math"
	"math/cmplx"
)

// GellMann returns λₖ for k from 1 to 8, normalised to tr λₖλₗ = 2δₖₗ.
func GellMann[T Complex](k int) (a Mat[T]) {
	if k < 1 || k > 8 {
		panic(fmt.Sprintf("su3.GellMann: index %d is not in 1..8", k))
	}
	const s = 0.57735026918962576451 // 1/√3
	Convert(&a, &[]Wide{
		{{0, 1, 0}, {1, 0, 0}, {0, 0, 0}},
		{{0, -1i, 0}, {1i, 0, 0}, {0, 0, 0}},
		{{1, 0, 0}, {0, -1, 0}, {0, 0, 0}},
		{{0, 0, 1}, {0, 0, 0}, {1, 0, 0}},
		{{0, 0, -1i}, {0, 0, 0}, {1i, 0, 0}},
		{{0, 0, 0}, {0, 0, 1}, {0, 1, 0}},
		{{0, 0, 0}, {0, 0, -1i}, {0, 1i, 0}},
		{{s, 0, 0}, {0, s, 0}, {0, 0, -2 * s}},
	}[k-1])
	return a
}

// TracelessAntiHermitian returns (a - a†)/2 less a third of its trace: the
// part of a that lies in the Lie algebra of SU(3).
func (a Mat[T]) TracelessAntiHermitian() Mat[T] {
	AlgebraPart(&a, &a)
	return a
}

// AlgebraPart sets c, which may be a, to a.TracelessAntiHermitian().
func AlgebraPart[T Complex](c, a *Mat[T]) {
	x, y, z := imag(complex128(a[0][0])), imag(complex128(a[1][1])), imag(complex128(a[2][2]))
	mean := (x + y + z) / 3
	c[0][0], c[1][1], c[2][2] = T(complex(0, x-mean)), T(complex(0, y-mean)), T(complex(0, z-mean))
	half := func(z complex128) complex128 { return complex(real(z)/2, imag(z)/2) }
	p := half(complex128(a[0][1]) - conj(a[1][0]))
	q := half(complex128(a[0][2]) - conj(a[2][0]))
	r := half(complex128(a[1][2]) - conj(a[2][1]))
	c[0][1], c[0][2], c[1][2] = T(p), T(q), T(r)
	c[1][0], c[2][0], c[2][1] = T(-conj(p)), T(-conj(q)), T(-conj(r))
}

// expTerms is where the Taylor series of a matrix of norm 1 reaches rounding.
const expTerms = 18

var inverseFactorials = func() (c [expTerms + 1]float64) {
	factorial := 1.0
	for k := range c {
		c[k] = 1 / factorial
		factorial *= float64(k + 1)
	}
	return c
}()

// Exp returns the exponential of any matrix, by scaling and squaring. The
// Cayley–Hamilton theorem reduces the Taylor series to three coefficients. The
// relative error grows in proportion to the norm of a, from that of rounding at norm 1.
func (a Mat[T]) Exp() Mat[T] {
	var x Wide
	Convert(&x, &a)
	exponential(&x)
	Convert(&a, &x)
	return a
}

func exponential(x *Wide) {
	var square Wide
	mean := times(1.0/3, x.Trace())
	for i := range 3 {
		x[i][i] -= mean
	}
	_, halvings := math.Frexp(sum1(x) / 2)
	if halvings > 0 {
		shrink := complex(math.Ldexp(1, -halvings), 0)
		*x, mean = x.Scale(shrink), mean*shrink
	}
	Product(&square, x, x, Plain)
	p, d := times(0.5, square.Trace()), det(x) // x³ = p·x + d
	var c0, c1, c2 complex128
	for k := expTerms; k >= 0; k-- {
		c0, c1, c2 = c2*d+complex(inverseFactorials[k], 0), c0+c2*p, c1
	}
	if mean != 0 {
		factor := cmplx.Exp(mean)
		c0, c1, c2 = factor*c0, factor*c1, factor*c2
	}
	for i := range 3 {
		for j := range 3 {
			x[i][j] = c1*x[i][j] + c2*square[i][j]
		}
		x[i][i] += c0
	}
	for range halvings {
		Product(x, x, x, Plain)
	}
}

// Project returns the matrix of SU(3) that belongs to a: the unitary factor
// of its polar decomposition, divided by the principal cube root of that
// factor's determinant. The projection of g·a·h is g·Project(a)·h for g and h
// in SU(3). A singular matrix is returned itself, with [ErrSingular].
func (a Mat[T]) Project() (Mat[T], error) {
	var x Wide
	Convert(&x, &a)
	if !project(&x, inverseLimit[T]()) {
		return a, ErrSingular
	}
	Convert(&a, &x)
	return a, nil
}

func project(x *Wide, limit float64) bool {
	if size := sum1(x); size > 0x1p960 { // so that the sums of x and of its inverse stay in range
		*x = x.Scale(0x1p-64)
	} else if size < 0x1p-960 {
		*x = x.Scale(0x1p64)
	}
	// Newton's iteration with Higham's scaling needs at most about ten steps.
	change := 1.0
	for step := 0; change > 1e-8 && step < 30; step++ {
		y := *x
		if !invert(&y, limit) && step == 0 {
			return false
		}
		balance := math.Sqrt(sum1(&y)) / math.Sqrt(sum1(x))
		change = 0
		for i := range 3 {
			for j := range 3 {
				p, q := times(0.5*balance, x[i][j]), times(0.5/balance, conj(y[j][i]))
				x[i][j] = p + q
				change += abs1(p - q)
			}
		}
	}
	*x = x.Scale(cmplx.Rect(1, -cmplx.Phase(x.Det())/3))
	return !math.IsNaN(change)
}

// Reunitarize makes the first two rows of each matrix orthonormal and completes
// them to a matrix of SU(3). It removes rounding errors from such a matrix, and
// turns rows of independent normal entries into a Haar-random one.
func Reunitarize(matrices []Wide) {
	// Each step waits for the last, but those of several matrices overlap.
	for k := range matrices {
		normalize(&matrices[k][0])
	}
	for k := range matrices {
		a := &matrices[k]
		overlap := a[1][0]*conj(a[0][0]) + a[1][1]*conj(a[0][1]) + a[1][2]*conj(a[0][2])
		a[1][0], a[1][1], a[1][2] = a[1][0]-overlap*a[0][0], a[1][1]-overlap*a[0][1], a[1][2]-overlap*a[0][2]
	}
	for k := range matrices {
		normalize(&matrices[k][1])
	}
	for k := range matrices {
		Complete(&matrices[k])
	}
}

func normalize(v *[3]complex128) {
	s := 1 / math.Sqrt(abs2(v[0])+abs2(v[1])+abs2(v[2]))
	v[0], v[1], v[2] = times(s, v[0]), times(s, v[1]), times(s, v[2])
}

// Complete sets the third row of a matrix of SU(3) from the first two.
func Complete(a *Wide) {
	x, y, z := cross(&a[0], &a[1])
	a[2][0], a[2][1], a[2][2] = conj(x), conj(y), conj(z)
}

// Defect returns the distance of a from SU(3): the Frobenius norm of a†a - 1
// plus |det a - 1|.
func (a Mat[T]) Defect() float64 {
	var scratch Wide
	return defect(Widen(&scratch, &a))
}

func defect(w *Wide) float64 {
	var gram Wide
	Product(&gram, w, w, AdjointLeft)
	sum := 0.0
	for i := range 3 {
		gram[i][i]--
		sum += abs2(gram[i][0]) + abs2(gram[i][1]) + abs2(gram[i][2])
	}
	return math.Sqrt(sum) + math.Sqrt(abs2(det(w)-1))
}
