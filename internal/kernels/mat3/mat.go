// Package mat3 is the algebra of complex 3×3 matrices: as Go values, as the
// device header su3.cuh, and applied to whole arrays on either device.
// Programs use it through package su3.
//
// Methods compute in double precision, whatever T is, and round once. The long
// ones pass their work to functions that are not generic, since the compiler
// does not inline this package's helpers into other packages' instances.
package mat3

import (
	"math"
	"unsafe"
)

// Complex is the type of a matrix entry.
type Complex interface{ complex64 | complex128 }

// Real is the type of half a matrix entry.
type Real interface{ float32 | float64 }

// Mat is a 3×3 matrix, indexed by row and then column. Its zero value is the
// zero matrix.
type Mat[T Complex] [3][3]T

// Vec is a column of three entries.
type Vec[T Complex] [3]T

// Mat2 is a 2×2 matrix, indexed by row and then column.
type Mat2[T Complex] [2][2]T

// Wide is the matrix in which arithmetic is done.
type Wide = Mat[complex128]

// IsWide reports whether T is complex128.
func IsWide[T Complex]() bool { return unsafe.Sizeof(T(0)) == 16 }

// Widen returns a in double precision: a itself if it is that already, else
// scratch, filled.
func Widen[T Complex](scratch *Wide, a *Mat[T]) *Wide {
	if IsWide[T]() {
		return (*Wide)(unsafe.Pointer(a))
	}
	widen(scratch, (*Mat[complex64])(unsafe.Pointer(a)))
	return scratch
}

func widen(w *Wide, a *Mat[complex64]) {
	if useAVX {
		widenAVX(w, a)
	} else {
		Convert(w, a)
	}
}

// Convert sets dst to a, in the precision of dst.
func Convert[D, S Complex](dst *Mat[D], a *Mat[S]) {
	for i := range 3 {
		dst[i][0], dst[i][1], dst[i][2] = D(a[i][0]), D(a[i][1]), D(a[i][2])
	}
}

// Identity returns the unit matrix.
func Identity[T Complex]() Mat[T] { return Mat[T]{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}} }

// Add returns a + b.
func (a Mat[T]) Add(b Mat[T]) Mat[T] {
	AddTo(&a, &b)
	return a
}

// AddTo adds b to a.
func AddTo[T Complex](a, b *Mat[T]) {
	for i := range 3 {
		a[i][0] += b[i][0]
		a[i][1] += b[i][1]
		a[i][2] += b[i][2]
	}
}

// Sub returns a - b.
func (a Mat[T]) Sub(b Mat[T]) Mat[T] {
	for i := range 3 {
		for j := range 3 {
			a[i][j] -= b[i][j]
		}
	}
	return a
}

// Scale returns s·a.
func (a Mat[T]) Scale(s T) Mat[T] {
	for i := range 3 {
		for j := range 3 {
			a[i][j] *= s
		}
	}
	return a
}

// Mul returns a·b.
func (a Mat[T]) Mul(b Mat[T]) Mat[T] {
	product(&a, &a, &b, Plain)
	return a
}

// MulAdj returns a·b†.
func (a Mat[T]) MulAdj(b Mat[T]) Mat[T] {
	product(&a, &a, &b, AdjointRight)
	return a
}

// AdjMul returns a†·b.
func (a Mat[T]) AdjMul(b Mat[T]) Mat[T] {
	product(&a, &a, &b, AdjointLeft)
	return a
}

// RealMul returns r·b for a real matrix r.
func RealMul[R Real, T Complex](r [3][3]R, b Mat[T]) Mat[T] {
	realMul(&b, &r, &b)
	return b
}

func realMul[R Real, T Complex](c *Mat[T], r *[3][3]R, b *Mat[T]) {
	for j := range 3 {
		x, y, z := complex128(b[0][j]), complex128(b[1][j]), complex128(b[2][j])
		for i := range 3 {
			p, q, s := float64(r[i][0]), float64(r[i][1]), float64(r[i][2])
			c[i][j] = T(complex(p*real(x)+q*real(y)+s*real(z), p*imag(x)+q*imag(y)+s*imag(z)))
		}
	}
}

// Adj returns the conjugate transpose a†.
func (a Mat[T]) Adj() Mat[T] {
	Adjoint(&a, &a)
	return a
}

// Adjoint sets c, which may be a, to a†.
func Adjoint[T Complex](c, a *Mat[T]) {
	c[0][0], c[1][1], c[2][2] = T(conj(a[0][0])), T(conj(a[1][1])), T(conj(a[2][2]))
	c[0][1], c[1][0] = T(conj(a[1][0])), T(conj(a[0][1]))
	c[0][2], c[2][0] = T(conj(a[2][0])), T(conj(a[0][2]))
	c[1][2], c[2][1] = T(conj(a[2][1])), T(conj(a[1][2]))
}

// Trace returns the sum of the diagonal.
func (a Mat[T]) Trace() T {
	return T(complex128(a[0][0]) + complex128(a[1][1]) + complex128(a[2][2]))
}

// Det returns the determinant.
func (a Mat[T]) Det() T { return det(&a) }

func det[T Complex](a *Mat[T]) T {
	var scratch Wide
	w := Widen(&scratch, a)
	x, y, z := cross(&w[0], &w[1])
	return T(x*w[2][0] + y*w[2][1] + z*w[2][2])
}

// Col returns column j, counted from 0.
func (a Mat[T]) Col(j int) Vec[T] { return Vec[T]{a[0][j], a[1][j], a[2][j]} }

// MulVec returns a·v.
func (a Mat[T]) MulVec(v Vec[T]) (c Vec[T]) {
	x, y, z := complex128(v[0]), complex128(v[1]), complex128(v[2])
	for i := range 3 {
		c[i] = T(complex128(a[i][0])*x + complex128(a[i][1])*y + complex128(a[i][2])*z)
	}
	return c
}

// Outer returns the matrix a·b†.
func (a Vec[T]) Outer(b Vec[T]) (c Mat[T]) {
	outer(&c, &a, &b)
	return c
}

func outer[T Complex](c *Mat[T], a, b *Vec[T]) {
	x, y, z := conj(b[0]), conj(b[1]), conj(b[2])
	for i := range 3 {
		s := complex128(a[i])
		c[i][0], c[i][1], c[i][2] = T(s*x), T(s*y), T(s*z)
	}
}

// Mul returns a·b.
func (a Mat2[T]) Mul(b Mat2[T]) (c Mat2[T]) {
	for i := range 2 {
		for j := range 2 {
			c[i][j] = T(complex128(a[i][0])*complex128(b[0][j]) + complex128(a[i][1])*complex128(b[1][j]))
		}
	}
	return c
}

// Reals returns the entries row by row, each real part before its imaginary part.
func (a Mat[T]) Reals() (r [18]float64) {
	for k := range 9 {
		z := complex128(a[k/3][k%3])
		r[2*k], r[2*k+1] = real(z), imag(z)
	}
	return r
}

// FromReals is the inverse of [Mat.Reals].
func FromReals[T Complex, R Real](r [18]R) (a Mat[T]) {
	for k := range 9 {
		a[k/3][k%3] = T(complex(float64(r[2*k]), float64(r[2*k+1])))
	}
	return a
}

func conj[T Complex](z T) complex128 { return complex(real(complex128(z)), -imag(complex128(z))) }

func times(s float64, z complex128) complex128 { return complex(s*real(z), s*imag(z)) }

func abs1(z complex128) float64 { return math.Abs(real(z)) + math.Abs(imag(z)) }

func abs2(z complex128) float64 { return real(z)*real(z) + imag(z)*imag(z) }

func cross(a, b *[3]complex128) (x, y, z complex128) {
	return a[1]*b[2] - a[2]*b[1], a[2]*b[0] - a[0]*b[2], a[0]*b[1] - a[1]*b[0]
}

// sum1 is the sum of the magnitudes of the 18 reals of a.
func sum1(a *Wide) (sum float64) {
	for i := range 3 {
		sum += abs1(a[i][0]) + abs1(a[i][1]) + abs1(a[i][2])
	}
	return sum
}
