package amg

import (
	"math"
	"math/cmplx"
	"slices"

	"github.com/gopherlab/gopherlab/internal/kernels/simd"
	"github.com/gopherlab/gopherlab/internal/kernels/spmv"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// A dense is a small square matrix, row by row, whose row i has a rounding
// error of about noise·mass[i].
type dense struct {
	entries []complex128
	mass    []float64
	noise   float64
}

// A nullPair is a left and a right null vector, without their trailing zeros.
type nullPair struct {
	left, right []complex128
	sign        complex128 // of the diagonal
}

// invert returns the inverse of a small matrix, with every entry stored. Null
// vectors are first given an eigenvalue of the diagonal's size, so that the
// result is definite, solves consistent systems, and adds no large constant.
// It returns nil if that overflows, as it can far from a diffusion problem.
func invert[T scalar.Type](a spmv.CSR[T], mass []float64) *spmv.Matrix[T] {
	n := a.Rows
	d := dense{make([]complex128, n*n), mass, noise[T]()}
	simd.Convert(d.entries, a.Host().Dense())
	inverse, nulls := d.eliminate()
	if len(nulls) > 0 {
		for _, null := range nulls {
			d.lift(null)
		}
		inverse, _ = d.eliminate()
	}
	full := fullRows[T](n, n, n)
	for k, v := range inverse {
		full.Col[k], full.Val[k] = int32(k%n), scalar.Narrow[T](v)
	}
	if slices.ContainsFunc(full.Val, func(v T) bool { return v*0 != 0 }) {
		return nil
	}
	return spmv.NewMatrix(spmv.Place(a.Device(), full))
}

// eliminate inverts d by the method of Gauss and Jordan.
//
// Pivot k is the energy of a vector that is one at k and spreads over the rows
// before it. If that is within the rounding error of the rows under the vector,
// it is a null vector, and the diagonal entry stands in for the pivot.
func (d dense) eliminate() (inverse []complex128, nulls []nullPair) {
	// Rounding to a file's six digits can tip a singular matrix into an indefinite one.
	const printedNoise = 1e-6
	n, inverse := len(d.mass), slices.Clone(d.entries)
	m := slices.Collect(slices.Chunk(inverse, max(n, 1)))
	for k := range m {
		right := slices.Repeat([]complex128{1}, k+1)
		for i := range k {
			right[i] = -m[i][k]
		}
		pivot, diagonal, under := m[k][k], d.entries[k*n+k], d.weigh(right)
		var reciprocal complex128
		switch size := cmplx.Abs(pivot); {
		case size > d.noise*under && (size > printedNoise*under || real(pivot/diagonal) > 0):
			reciprocal = 1 / pivot
		case cmplx.Abs(diagonal) > d.noise*d.mass[k]:
			reciprocal = 1 / diagonal
			nulls = append(nulls, nullPair{append(slices.Clone(m[k][:k]), 1), right,
				diagonal / complex(cmplx.Abs(diagonal), 0)})
		}
		exchange(m, k, reciprocal)
	}
	return inverse, nulls
}

// exchange is step k of an inversion in place, given the reciprocal of its pivot.
func exchange(m [][]complex128, k int, reciprocal complex128) {
	pivotRow := m[k]
	pivotRow[k] = 1
	simd.Scale(pivotRow, reciprocal, pivotRow)
	for i, row := range m {
		if factor := row[k]; i != k && factor != 0 {
			row[k] = 0
			simd.Axpy(row, -factor, pivotRow, row)
		}
	}
}

// weigh returns the sum of mass·|v|².
func (d dense) weigh(v []complex128) (sum float64) {
	for i, x := range v {
		sum += d.mass[i] * real(x*cmplx.Conj(x))
	}
	return sum
}

// lift adds the matrix of rank one that takes a null pair out of the null space.
func (d dense) lift(p nullPair) {
	leftWeight, rightWeight := math.Sqrt(d.weigh(p.left)), math.Sqrt(d.weigh(p.right))
	for i, l := range p.left {
		factor := p.sign * cmplx.Conj(l) * complex(d.mass[i]/leftWeight, 0)
		for j, r := range p.right {
			d.entries[i*len(d.mass)+j] += factor * cmplx.Conj(r) * complex(d.mass[j]/rightWeight, 0)
		}
	}
}
