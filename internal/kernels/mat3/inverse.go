package mat3

import (
	"errors"
	"math"
)

// ErrSingular reports a matrix that has no inverse in its precision.
var ErrSingular = errors.New("matrix is singular to working precision, or not finite")

// Inverse returns a⁻¹, by Gauss–Jordan elimination with partial pivoting.
//
// Rows and columns are first scaled to order 1, so the size of the entries
// does not matter. If the inverse of that matrix reaches 2²² in single
// precision or 2⁵⁰ in double, or if a⁻¹ does not fit T, Inverse returns a
// itself and [ErrSingular].
func (a Mat[T]) Inverse() (Mat[T], error) {
	var w Wide
	Convert(&w, &a)
	if !invert(&w, inverseLimit[T]()) || !IsWide[T]() && largest(&w) > math.MaxFloat32 {
		return a, ErrSingular
	}
	Convert(&a, &w)
	return a, nil
}

// inverseLimit is the size of a scaled inverse from which entries of type T no longer determine it.
func inverseLimit[T Complex]() float64 {
	if IsWide[T]() {
		return 0x1p50
	}
	return 0x1p22
}

// invert replaces a by its inverse, and reports whether that is regular.
func invert(a *Wide, limit float64) bool {
	var rows, cols [3]float64
	for i := range 3 {
		s := toUnit(a[i][0], a[i][1], a[i][2])
		rows[i], a[i][0], a[i][1], a[i][2] = s, times(s, a[i][0]), times(s, a[i][1]), times(s, a[i][2])
	}
	for j := range 3 {
		s := toUnit(a[0][j], a[1][j], a[2][j])
		cols[j], a[0][j], a[1][j], a[2][j] = s, times(s, a[0][j]), times(s, a[1][j]), times(s, a[2][j])
	}
	eliminate(a)
	regular := sum1(a) < limit
	for i := range 3 {
		for j := range 3 {
			a[i][j] = times(rows[j], times(cols[i], a[i][j]))
		}
	}
	return regular && largest(a) <= math.MaxFloat64
}

// eliminate inverts a in place. A zero pivot leaves NaN.
func eliminate(a *Wide) {
	var pivots [3]int
	for k := range 3 {
		p := k
		for i := k + 1; i < 3; i++ {
			if abs1(a[i][k]) > abs1(a[p][k]) {
				p = i
			}
		}
		pivots[k] = p
		row := &a[k]
		if p != k {
			*row, a[p] = a[p], *row
		}
		reciprocal := times(1/abs2(row[k]), conj(row[k]))
		row[k] = 1
		x, y, z := row[0]*reciprocal, row[1]*reciprocal, row[2]*reciprocal
		row[0], row[1], row[2] = x, y, z
		for i := range 3 {
			if i != k {
				f := a[i][k]
				a[i][k] = 0
				a[i][0] -= f * x
				a[i][1] -= f * y
				a[i][2] -= f * z
			}
		}
	}
	for k := 1; k >= 0; k-- {
		for i, p := 0, pivots[k]; i < 3; i++ {
			a[i][k], a[i][p] = a[i][p], a[i][k]
		}
	}
}

// magnitude returns the bits of the larger part of z, without the sign.
// Such bits are ordered like the magnitudes, with NaN last.
func magnitude(z complex128) uint64 {
	return max(math.Float64bits(real(z))<<1, math.Float64bits(imag(z))<<1) >> 1
}

// toUnit returns the power of two that takes the largest part of x, y and z to [1, 2).
func toUnit(x, y, z complex128) float64 {
	exponent := max(magnitude(x), magnitude(y), magnitude(z)) >> 52
	return math.Float64frombits((2046 - min(max(exponent, 1), 2045)) << 52)
}

// largest returns the largest magnitude among the reals of a, or NaN.
func largest(a *Wide) float64 {
	var m uint64
	for i := range 3 {
		m = max(m, magnitude(a[i][0]), magnitude(a[i][1]), magnitude(a[i][2]))
	}
	return math.Float64frombits(m)
}
