package amg

import (
	"math/cmplx"
	"slices"

	"github.com/gopherlab/gopherlab/kernels"
	"github.com/gopherlab/gopherlab/kernels/spmv"
)

// invert returns the inverse of a small matrix with every entry stored, or a
// generalised inverse if the matrix is singular up to noise·mass.
func invert[T kernels.Scalar](a spmv.CSR[T], mass kernels.Array[T], noise float64) spmv.CSR[T] {
	n, ptr, col, val := a.Rows, a.RowPtr.OnHost(), a.Col.OnHost(), a.Val.OnHost()
	dense, masses := make([]complex128, n*n), make([]float64, n)
	for i, m := range mass.OnHost() {
		masses[i] = cmplx.Abs(kernels.Widen(m))
		for k := ptr[i]; k < ptr[i+1]; k++ {
			dense[i*n+int(col[k])] = kernels.Widen(val[k])
		}
	}
	eliminate(slices.Collect(slices.Chunk(dense, max(n, 1))), masses, noise)
	ptr, col, val = make([]int64, n+1), make([]int32, n*n), make([]T, n*n)
	for k, v := range dense {
		ptr[k/n+1], col[k], val[k] = int64(k+1), int32(k%n), kernels.Narrow[T](v)
	}
	dev := a.Device()
	return spmv.CSR[T]{Rows: n, Cols: n, RowPtr: kernels.Place(dev, ptr), Col: kernels.Place(dev, col), Val: kernels.Place(dev, val)}
}

// eliminate inverts m in place by the method of Gauss and Jordan.
//
// Pivot k is the energy of a vector that is one at k and spreads over the rows
// before it. If that is within the rounding error of the entries under the
// vector, the vector is in the null space. Its pivot is then replaced by the
// diagonal entry, which pins that unknown as a reference pressure does and
// keeps a semidefinite matrix's inverse definite.
func eliminate(m [][]complex128, mass []float64, noise float64) {
	// Rounding to a file's six digits can tip a singular matrix into an indefinite one.
	const printedNoise = 1e-6
	diagonal := make([]complex128, len(m))
	for k := range m {
		diagonal[k] = m[k][k]
	}
	for k, pivotRow := range m {
		under := mass[k]
		for i, row := range m[:k] {
			under += mass[i] * real(row[k]*cmplx.Conj(row[k]))
		}
		pivot := pivotRow[k]
		var reciprocal complex128
		switch size := cmplx.Abs(pivot); {
		case size > noise*under && (size > printedNoise*under || real(pivot/diagonal[k]) > 0):
			reciprocal = 1 / pivot
		case cmplx.Abs(diagonal[k]) > noise*mass[k]:
			reciprocal = 1 / diagonal[k]
		}
		pivotRow[k] = 1
		for j := range pivotRow {
			pivotRow[j] *= reciprocal
		}
		for i, row := range m {
			if factor := row[k]; i != k && factor != 0 {
				row[k] = 0
				for j, v := range pivotRow[:len(row)] {
					row[j] -= factor * v
				}
			}
		}
	}
}
