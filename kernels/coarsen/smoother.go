// Package coarsen has the steps that make one level of an aggregation
// multigrid from the matrix of the level above.
package coarsen

import (
	"math"

	"github.com/gopherlab/gopherlab/kernels"
	"github.com/gopherlab/gopherlab/kernels/spalg"
	"github.com/gopherlab/gopherlab/kernels/spmv"
)

// Scales describes the rows of a square matrix.
type Scales[T kernels.Scalar] struct {
	// Weight is the ℓ1-Jacobi weight: one over the sum of a row's magnitudes,
	// divided by the sign of its diagonal. If the matrix is Hermitian and
	// definite, then diag(Weight)·A has its eigenvalues in (0, 1].
	Weight kernels.Array[T]
	// Unit is 1/√|aᵢᵢ|, or zero for a row that needs no coarse level.
	Unit kernels.Array[float64]
}

// Measure returns the scales of a. A row whose diagonal exceeds the sum of the
// rest by the factor dominance needs no coarse level.
//
// mass[i] is the sum of the magnitudes that went into row i, and Measure raises
// it to the sum of those in the row. A diagonal below noise·mass[i] is rounding
// error, and its row gets the weight zero.
func Measure[T kernels.Scalar](a spmv.CSR[T], mass kernels.Array[T], noise, dominance float64) Scales[T] {
	dev := a.Device()
	s := Scales[T]{kernels.Zeros[T](dev, a.Rows), kernels.Zeros[float64](dev, a.Rows)}
	if dev.IsGPU() {
		launch(a, "smoother.cu", "measure", s.Weight, s.Unit, mass, noise, dominance)
		return s
	}
	weight, unit, masses := s.Weight.Data(), s.Unit.Data(), mass.Data()
	eachRowSized(a, func(i int, col []int32, val []T, sizes []float64) {
		at, sum := -1, 0.0
		for k, size := range sizes {
			if sum += size; int(col[k]) == i {
				at = k
			}
		}
		carried := magnitude(masses[i])
		masses[i] = kernels.Narrow[T](complex(max(carried, sum), 0))
		if at >= 0 && sizes[at] > noise*carried {
			z, size := kernels.Widen(val[at]), sizes[at]
			if weight[i] = kernels.Narrow[T](complex(real(z)/size/sum, -imag(z)/size/sum)); size <= dominance*(sum-size) {
				unit[i] = 1 / math.Sqrt(size)
			}
		}
	})
	return s
}

// Smoother returns I − ω·diag(Weight)·F, where F is a with its weak couplings
// moved to the diagonal. So its pattern is the graph of strong couplings. Rows
// and columns that need no coarse level are empty, as are rows coupled to those alone.
//
// A coupling is strong if |aᵢⱼ|/√|aᵢᵢ·aⱼⱼ| is at least θ times the largest such
// value in row i and in row j.
func Smoother[T kernels.Scalar](a spmv.CSR[T], s Scales[T], theta, omega float64) spmv.CSR[T] {
	dev := a.Device()
	bars, lengths := kernels.Make[float64](dev, a.Rows), kernels.Zeros[int64](dev, a.Rows+1)
	defer bars.Free()
	if dev.IsGPU() {
		launch(a, "smoother.cu", "setBars", bars, s.Unit, theta)
		launch(a, "smoother.cu", "countStrong", lengths, s.Unit, bars)
		m := spalg.Allocate[T](a.Cols, lengths)
		launch(a, "smoother.cu", "fillSmoother", m.RowPtr, m.Col, m.Val, s.Unit, bars, s.Weight, omega)
		return m
	}
	g, count := &strength{s.Unit.Data(), bars.Data()}, lengths.Data()
	eachRowSized(a, func(i int, col []int32, _ []T, sizes []float64) { g.bar[i] = theta * g.peak(i, col, sizes) })
	eachRowSized(a, func(i int, col []int32, _ []T, sizes []float64) { count[i] = g.countKept(i, col, sizes) })
	m := spalg.Allocate[T](a.Cols, lengths)
	fillSmoother(m, a, g, s.Weight.Data(), kernels.Narrow[T](complex(-omega, 0)))
	return m
}

// strength tells strong couplings from weak ones. Its methods take the columns
// and magnitudes of row i. They compare bits, which order as positive numbers
// do, so that no branch depends on the data.
type strength struct{ unit, bar []float64 }

func (g *strength) coupling(i int, j int32, size float64) uint64 {
	return math.Float64bits(size * (g.unit[i] * g.unit[j]))
}

func (g *strength) peak(i int, col []int32, sizes []float64) float64 {
	var peak uint64
	for k, j := range col {
		c := g.coupling(i, j, sizes[k])
		if int(j) == i {
			c = 0
		}
		peak = max(peak, c)
	}
	return math.Float64frombits(peak)
}

// kept returns 1 if the smoother has an entry where the matrix has one of this size, or else 0.
func (g *strength) kept(i int, j int32, size float64) int64 {
	bar := max(math.Float64bits(g.bar[i]), math.Float64bits(g.bar[j]), 1)
	if int(j) == i {
		bar = 1
	}
	return int64((bar - 1 - g.coupling(i, j, size)) >> 63)
}

func (g *strength) countKept(i int, col []int32, sizes []float64) (n int64) {
	if g.bar[i] == 0 {
		return 0
	}
	for k, j := range col {
		n += g.kept(i, j, sizes[k])
	}
	return n
}

func fillSmoother[T kernels.Scalar](m, a spmv.CSR[T], g *strength, weight []T, minusOmega T) {
	ptr, outCol, outVal := m.RowPtr.Data(), m.Col.Data(), m.Val.Data()
	eachRowSized(a, func(i int, col []int32, val []T, sizes []float64) {
		if ptr[i] == ptr[i+1] {
			return
		}
		var weak T
		at, diagonalAt, factor := ptr[i], int64(-1), minusOmega*weight[i]
		for k, j := range col {
			if g.kept(i, j, sizes[k]) != 0 {
				if int(j) == i {
					diagonalAt = at
				}
				outCol[at], outVal[at] = j, factor*val[k]
				at++
			} else if g.unit[j] > 0 {
				weak += val[k]
			}
		}
		if diagonalAt >= 0 {
			outVal[diagonalAt] += 1 + factor*weak
		}
	})
}
