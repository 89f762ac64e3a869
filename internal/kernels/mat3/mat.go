// Package mat3 is the algebra of complex 3×3 matrices, for plain Go, for kernels in Go, and
// through the header su3.cuh for CUDA C++. Programs use it through package su3.
//
// The CPU computes in double precision, whatever T is, and rounds once. A GPU computes sums and
// products in T, and everything else in double precision.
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

// Wide is a matrix in double precision.
type Wide = Mat[complex128]

// IsWide reports whether T is complex128.
func IsWide[T Complex]() bool { return unsafe.Sizeof(T(0)) == 16 }

// Convert returns a in the precision of D.
func Convert[D, S Complex](a Mat[S]) (c Mat[D]) {
	for i := range 3 {
		c[i][0], c[i][1], c[i][2] = D(a[i][0]), D(a[i][1]), D(a[i][2])
	}
	return c
}

// Identity returns the unit matrix.
func Identity[T Complex]() Mat[T] { return Mat[T]{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}} }

// Add returns a + b.
func (a Mat[T]) Add(b Mat[T]) Mat[T] {
	for i := range 3 {
		a[i][0], a[i][1], a[i][2] = a[i][0]+b[i][0], a[i][1]+b[i][1], a[i][2]+b[i][2]
	}
	return a
}

// Sub returns a - b.
func (a Mat[T]) Sub(b Mat[T]) Mat[T] {
	for i := range 3 {
		a[i][0], a[i][1], a[i][2] = a[i][0]-b[i][0], a[i][1]-b[i][1], a[i][2]-b[i][2]
	}
	return a
}

// Scale returns s·a.
func (a Mat[T]) Scale(s T) Mat[T] {
	for i := range 3 {
		a[i][0], a[i][1], a[i][2] = a[i][0]*s, a[i][1]*s, a[i][2]*s
	}
	return a
}

// Stretch returns s·a for a real s, which takes half the products.
func Stretch(s float64, a Wide) Wide {
	for i := range 3 {
		a[i][0], a[i][1], a[i][2] = Times(s, a[i][0]), Times(s, a[i][1]), Times(s, a[i][2])
	}
	return a
}

// Adj returns the conjugate transpose a†.
func (a Mat[T]) Adj() (c Mat[T]) {
	for i := range 3 {
		c[i][0], c[i][1], c[i][2] = Conj(a[0][i]), Conj(a[1][i]), Conj(a[2][i])
	}
	return c
}

// Trace returns the sum of the diagonal.
func (a Mat[T]) Trace() T {
	return T(complex128(a[0][0]) + complex128(a[1][1]) + complex128(a[2][2]))
}

// Det returns the determinant.
func (a Mat[T]) Det() T {
	w := Convert[complex128](a)
	c := cofactors(&w)
	return T(MulAdd(MulAdd(c[0]*w[2][0], c[1], w[2][1]), c[2], w[2][2]))
}

// cofactors returns the cross product of the first two rows.
func cofactors[T Complex](m *Mat[T]) Vec[T] {
	a, b := &m[0], &m[1]
	return Vec[T]{MulAdd(a[1]*b[2], -a[2], b[1]), MulAdd(a[2]*b[0], -a[0], b[2]), MulAdd(a[0]*b[1], -a[1], b[0])}
}

// Col returns column j, counted from 0.
func (a Mat[T]) Col(j int) Vec[T] { return Vec[T]{a[0][j], a[1][j], a[2][j]} }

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

// Conj returns the complex conjugate.
func Conj[T Complex](z T) T { return T(complex(real(complex128(z)), -imag(complex128(z)))) }

// Times returns s·z.
func Times(s float64, z complex128) complex128 { return complex(s*real(z), s*imag(z)) }

func abs1(z complex128) float64 { return math.Abs(real(z)) + math.Abs(imag(z)) }

func abs2(z complex128) float64 { return real(z)*real(z) + imag(z)*imag(z) }

// sum1 is the sum of the magnitudes of the 18 reals of a.
func sum1(a *Wide) (sum float64) {
	for i := range 3 {
		sum += abs1(a[i][0]) + abs1(a[i][1]) + abs1(a[i][2])
	}
	return sum
}
