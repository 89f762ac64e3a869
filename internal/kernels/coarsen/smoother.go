// Package coarsen has the steps that make one level of an aggregation
// multigrid from the matrix of the level above.
package coarsen

import (
	"math"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/kernels/buildcsr"
	"github.com/gopherlab/gopherlab/internal/kernels/spalg"
	"github.com/gopherlab/gopherlab/internal/kernels/spmv"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// Scales describes the rows of a square matrix.
type Scales[T scalar.Type] struct {
	// Weight is the ℓ1-Jacobi weight: one over the sum of a row's magnitudes,
	// divided by the sign of its diagonal. If the matrix is Hermitian and
	// definite, then diag(Weight)·A has its eigenvalues in (0, 1].
	Weight device.Array[T]
	// Unit is 1/√|aᵢᵢ|, or zero for a row that needs no coarse level.
	Unit device.Array[float64]
}

// Measure returns the scales of a. A row whose diagonal exceeds the sum of the
// rest by the factor dominance needs no coarse level.
//
// mass[i] is the sum of the magnitudes that went into row i, and Measure raises
// it to the sum of those in the row. A diagonal below noise·mass[i] is rounding
// error, and its row gets the weight zero.
func Measure[T scalar.Type](a spmv.CSR[T], mass device.Array[T], noise, dominance float64) Scales[T] {
	dev := a.Device()
	s := Scales[T]{device.Make[T](dev, a.Rows), device.Make[float64](dev, a.Rows)}
	if dev.IsGPU() {
		g := newGraph(a)
		defer g.long.Free()
		g.launch("smoother.cu", "measure", s.Weight, s.Unit, mass, noise, dominance)
		return s
	}
	val, weight, unit, masses := a.Val.Data(), s.Weight.Data(), s.Unit.Data(), mass.Data()
	eachRowSized(a, func(i int, first int64, col []int32, sizes []float64) {
		at, sum := -1, 0.0
		for k, size := range sizes {
			if sum += size; int(col[k]) == i {
				at = k
			}
		}
		carried := magnitude(masses[i])
		masses[i] = scalar.Narrow[T](complex(max(carried, sum), 0))
		weight[i], unit[i] = 0, 0
		if at >= 0 && sizes[at] > noise*carried {
			z, size := scalar.Widen(val[int(first)+at]), sizes[at]
			if weight[i] = scalar.Narrow[T](complex(real(z)/size/sum, -imag(z)/size/sum)); size <= dominance*(sum-size) {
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
func Smoother[T scalar.Type](a spmv.CSR[T], s Scales[T], theta, omega float64) spmv.CSR[T] {
	dev := a.Device()
	bars, lengths := device.Make[float64](dev, a.Rows), device.Zeros[int64](dev, a.Rows+1)
	defer bars.Free()
	if dev.IsGPU() {
		g := newGraph(a)
		defer g.long.Free()
		g.launch("smoother.cu", "setBars", bars, s.Unit, theta)
		g.launch("smoother.cu", "countStrong", lengths, s.Unit, bars)
		m := spalg.Allocate[T](a.Cols, lengths)
		g.launch("smoother.cu", "fillSmoother", m.RowPtr, m.Col, m.Val, s.Unit, bars, s.Weight, omega)
		return m
	}
	unit, bar, count, kept := s.Unit.Data(), bars.Data(), lengths.Data(), hostmem.Make[uint8](a.Val.Len())
	eachRowSized(a, func(i int, _ int64, col []int32, sizes []float64) { bar[i] = theta * peak(unit, i, col, sizes) })
	eachRowSized(a, func(i int, first int64, col []int32, sizes []float64) {
		if bar[i] > 0 {
			count[i] = markKept(kept[first:], unit, bar, i, col, sizes)
		}
	})
	m := spalg.Allocate[T](a.Cols, lengths)
	out, weight, minusOmega := m.Host(), s.Weight.Data(), scalar.Narrow[T](complex(-omega, 0))
	eachRange(a, func(rows *buildcsr.CSR[T], lo, hi int) {
		for i := lo; i < hi; i++ {
			if count[i] < count[i+1] {
				fillRow(&out, rows, i, kept[rows.RowPtr[i]:], unit, minusOmega*weight[i])
			}
		}
	})
	return m
}

// peak returns the largest coupling of row i, given its columns and magnitudes.
// Like markKept it compares bits, which order as positive numbers do, so that no
// branch depends on the data.
func peak(unit []float64, i int, col []int32, sizes []float64) float64 {
	var largest uint64
	own, sizes := unit[i], sizes[:len(col)]
	for k, j := range col {
		c := math.Float64bits(sizes[k] * (own * unit[j]))
		if int(j) == i {
			c = 0
		}
		largest = max(largest, c)
	}
	return math.Float64frombits(largest)
}

// markKept sets kept to 1 for the entries of row i that the smoother has, and returns their number.
func markKept(kept []uint8, unit, bar []float64, i int, col []int32, sizes []float64) (n int64) {
	ownUnit, ownBar := unit[i], math.Float64bits(bar[i])
	kept, sizes, bar = kept[:len(col)], sizes[:len(col)], bar[:len(unit)]
	for k, j := range col {
		least := max(ownBar, math.Float64bits(bar[j]))
		if int(j) == i {
			least = 1
		}
		keep := (least - 1 - math.Float64bits(sizes[k]*(ownUnit*unit[j]))) >> 63
		kept[k], n = uint8(keep), n+int64(keep)
	}
	return n
}

// fillRow fills row i of the smoother m of a, with the given factor −ω·Weight.
func fillRow[T scalar.Type](m, a *buildcsr.CSR[T], i int, kept []uint8, unit []float64, factor T) {
	col, outCol := a.Columns(i), m.Columns(i)
	val, outVal, kept := a.Values(i)[:len(col)], m.Values(i)[:len(outCol)], kept[:len(col)]
	var weak T
	at, diagonalAt := 0, -1
	for k, j := range col {
		if kept[k] != 0 {
			if int(j) == i {
				diagonalAt = at
			}
			outCol[at], outVal[at] = j, factor*val[k]
			at++
		} else if unit[j] > 0 {
			weak += val[k]
		}
	}
	if diagonalAt >= 0 {
		outVal[diagonalAt] += 1 + factor*weak
	}
}
