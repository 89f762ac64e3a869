package mat3

import (
	"errors"
	"math"
)

// Project returns the matrix of SU(3) that belongs to a: the unitary factor
// of its polar decomposition, divided by the principal cube root of that
// factor's determinant. The projection of g·a·h is g·Project(a)·h for g and h
// in SU(3). A singular matrix is returned itself, with [ErrSingular].
func (a Mat[T]) Project() (Mat[T], error) {
	x := Convert[complex128](a)
	if !project(&x, inverseLimit[T]()) {
		return a, ErrSingular
	}
	return Convert[T](x), nil
}

func project(x *Wide, limit float64) bool {
	scale := 1.0 // so that the sums of x and of its inverse stay in range
	if size := sum1(x); size > 0x1p960 {
		scale = 0x1p-64
	} else if size < 0x1p-960 {
		scale = 0x1p64
	}
	*x = Stretch(scale, *x)
	// Newton's iteration with Higham's scaling needs at most about ten steps.
	change := 1.0
	for step := 0; change > 1e-8 && step < 100; step++ {
		y := *x
		if !invert(&y, limit, math.MaxFloat64) && step == 0 {
			return false
		}
		balance := math.Sqrt(sum1(&y)) / math.Sqrt(sum1(x))
		p, q := Stretch(0.5*balance, *x), Stretch(0.5/balance, y.Adj())
		difference := p.Sub(q)
		*x, change = p.Add(q), sum1(&difference)
	}
	det := x.Det()
	sin, cos := math.Sincos(math.Atan2(imag(det), real(det)) * (-1.0 / 3))
	*x = x.Scale(complex(cos, sin))
	return !math.IsNaN(change)
}

// Reunitarize makes the first two rows of a orthonormal and completes them to a matrix
// of SU(3). It removes rounding errors from such a matrix, and turns rows of independent
// normal entries into a Haar-random one.
func Reunitarize(a Wide) Wide {
	u, v := normalized(a[0]), a[1]
	overlap := MulAdd(MulAdd(v[0]*Conj(u[0]), v[1], Conj(u[1])), v[2], Conj(u[2]))
	for j := range 3 {
		v[j] = MulAdd(v[j], -overlap, u[j])
	}
	return Complete(Wide{u, normalized(v)})
}

func normalized(v [3]complex128) [3]complex128 {
	s := 1 / math.Sqrt(abs2(v[0])+abs2(v[1])+abs2(v[2]))
	return [3]complex128{Times(s, v[0]), Times(s, v[1]), Times(s, v[2])}
}

// Complete returns the matrix of SU(3) that has the first two rows of a.
func Complete[T Complex](a Mat[T]) Mat[T] {
	c := cofactors(&a)
	a[2] = [3]T{Conj(c[0]), Conj(c[1]), Conj(c[2])}
	return a
}

// Defect returns the distance of a from SU(3): the Frobenius norm of a†a - 1
// plus |det a - 1|.
func (a Mat[T]) Defect() float64 {
	w := Convert[complex128](a)
	gram := w.AdjMul(w) // which is Hermitian
	sum := 2 * (abs2(gram[0][1]) + abs2(gram[0][2]) + abs2(gram[1][2]))
	for i := range 3 {
		sum += (real(gram[i][i]) - 1) * (real(gram[i][i]) - 1)
	}
	return math.Sqrt(sum) + math.Sqrt(abs2(w.Det()-1))
}

// ErrNotSpecial reports a matrix that should be in SU(3).
var ErrNotSpecial = errors.New("matrix is not in SU(3) to 1e-4")

// IsSpecial reports whether a counts as being in SU(3).
func IsSpecial[T Complex](a Mat[T]) bool { return a.Defect() <= 1e-4 }
