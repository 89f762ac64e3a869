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
	w, ceiling := Convert[complex128](a), math.MaxFloat32
	if IsWide[T]() {
		ceiling = math.MaxFloat64
	}
	if !invert(&w, inverseLimit[T](), ceiling) {
		return a, ErrSingular
	}
	return Convert[T](w), nil
}

// inverseLimit is the size of a scaled inverse from which entries of type T no longer determine it.
func inverseLimit[T Complex]() float64 {
	if IsWide[T]() {
		return 0x1p50
	}
	return 0x1p22
}

// invert replaces a by its inverse, and reports whether that is regular and has no part above the ceiling.
func invert(a *Wide, limit, ceiling float64) bool {
	var rows, cols [3]float64
	for i := range 3 {
		s := toUnit(a[i][0], a[i][1], a[i][2])
		rows[i], a[i][0], a[i][1], a[i][2] = s, Times(s, a[i][0]), Times(s, a[i][1]), Times(s, a[i][2])
	}
	for j := range 3 {
		s := toUnit(a[0][j], a[1][j], a[2][j])
		cols[j], a[0][j], a[1][j], a[2][j] = s, Times(s, a[0][j]), Times(s, a[1][j]), Times(s, a[2][j])
	}
	eliminate(a)
	regular, largest := sum1(a) < limit, uint32(0)
	for i := range 3 {
		for j := range 3 {
			a[i][j] = Times(rows[j], Times(cols[i], a[i][j]))
			largest = max(largest, magnitude(a[i][j]))
		}
	}
	return regular && largest < magnitude(complex(ceiling, 0))
}

// eliminate inverts a in place. A zero pivot leaves NaN. No index depends on the entries,
// so that a kernel keeps a in registers.
func eliminate(a *Wide) {
	var swapped [3][3]bool
	for k := range 3 {
		row := &a[k]
		for i := k + 1; i < 3; i++ {
			swapped[k][i] = abs1(a[i][k]) > abs1(row[k])
			if swapped[k][i] {
				*row, a[i] = a[i], *row
			}
		}
		reciprocal := Times(1/abs2(row[k]), Conj(row[k]))
		p, q := (k+1)%3, (k+2)%3
		row[k], row[p], row[q] = reciprocal, row[p]*reciprocal, row[q]*reciprocal
		for _, i := range [2]int{p, q} {
			f := -a[i][k]
			a[i][k], a[i][p], a[i][q] = f*reciprocal, MulAdd(a[i][p], f, row[p]), MulAdd(a[i][q], f, row[q])
		}
	}
	for _, pair := range [3][2]int{{1, 2}, {0, 2}, {0, 1}} {
		if j, k := pair[0], pair[1]; swapped[j][k] {
			for i := range 3 {
				a[i][j], a[i][k] = a[i][k], a[i][j]
			}
		}
	}
}

// magnitude returns the high word of the larger part of z, without the sign.
// Such words are ordered like the magnitudes, with NaN last.
func magnitude(z complex128) uint32 {
	return max(uint32(math.Float64bits(real(z))>>32)&math.MaxInt32, uint32(math.Float64bits(imag(z))>>32)&math.MaxInt32)
}

// toUnit returns the power of two that takes the largest part of x, y and z to [1, 2).
func toUnit(x, y, z complex128) float64 {
	exponent := max(magnitude(x), magnitude(y), magnitude(z)) >> 20
	return math.Float64frombits(uint64(2046-min(max(exponent, 1), 2045)) << 52)
}
