package direct

import (
	"cmp"
	"math"
	"slices"

	"github.com/gopherlab/gopherlab/internal/kernels/buildcsr"
	"github.com/gopherlab/gopherlab/ops/solve/internal/order"
)

// A scaling brings the entries of a matrix to at most about 1, by powers of two, which do not round.
type scaling struct {
	row, col []float64
	colOf    []int32 // the column of each row's best pivot
	sign     float64 // of the diagonal, if a definite matrix could have it; else 0
}

// scale returns the scaling that makes the diagonal 1 if that is large enough, and
// otherwise looks for the largest entries that a diagonal could be made of.
func scale[W Wide](a *buildcsr.CSR[W]) scaling {
	s := scaling{row: make([]float64, a.Rows), colOf: make([]int32, a.Rows)}
	for i := range a.Rows {
		d := a.At(i, i)
		if d == 0 {
			return scaleByMatching(a)
		}
		if sign := math.Copysign(1, realPart(d)); i == 0 {
			s.sign = sign
		} else if sign != s.sign {
			s.sign = 0
		}
		s.row[i], s.colOf[i] = powerOfTwo(-math.Logb(size(d))/2), int32(i)
	}
	const largest = 10
	for i, own := range s.row {
		values := a.Values(i)
		for k, j := range a.Columns(i) {
			if size(values[k])*own*s.row[j] > largest {
				return scaleByMatching(a)
			}
		}
	}
	s.col = s.row
	return s
}

func scaleByMatching[W Wide](a *buildcsr.CSR[W]) (s scaling) {
	sizes := make([]float64, len(a.Val))
	for k, v := range a.Val {
		sizes[k] = size(v)
	}
	s.colOf, s.row, s.col = order.Match(a.RowPtr, a.Col, sizes)
	// Along a chain the scales can grow beyond any number.
	const widest = 300
	if slices.Max(s.col)-slices.Min(s.col) > widest {
		s.row, s.col = scaleRows(a)
		return s
	}
	for i := range s.row {
		s.row[i], s.col[i] = powerOfTwo(s.row[i]), powerOfTwo(s.col[i])
	}
	return s
}

// scaleRows leaves the columns as they are.
func scaleRows[W Wide](a *buildcsr.CSR[W]) (row, col []float64) {
	row = make([]float64, a.Rows)
	for i := range row {
		for _, v := range a.Values(i) {
			row[i] = max(row[i], size(v))
		}
		row[i] = powerOfTwo(-math.Logb(cmp.Or(row[i], 1)))
	}
	return row, slices.Repeat([]float64{1}, a.Rows)
}

// equilibrate brings the largest entry of each row, and then of each column, near 1.
func equilibrate[W Wide](a *buildcsr.CSR[W]) scaling {
	room := make([]float64, 2*a.Rows)
	s := scaling{row: room[:a.Rows], col: room[a.Rows:]}
	// Sizes order as their bits do, which need no branch.
	larger := func(p, q float64) float64 { return math.Float64frombits(max(math.Float64bits(p), math.Float64bits(q))) }
	reciprocal := func(x float64) float64 {
		return powerOfTwo(min(max(1023-float64(math.Float64bits(x)>>52), -500),
			500))
	}
	for i := range s.row {
		values, largest := a.Values(i), 0.0
		for _, v := range values {
			largest = larger(largest, size(v))
		}
		s.row[i] = reciprocal(largest)
		for k, j := range a.Columns(i) {
			s.col[j] = larger(s.col[j], size(values[k])*s.row[i])
		}
	}
	for j, largest := range s.col {
		s.col[j] = reciprocal(largest)
	}
	return s
}

// powerOfTwo rounds the exponent, and keeps it within a float's range.
func powerOfTwo(exponent float64) float64 {
	return math.Float64frombits(uint64(min(max(int(exponent+1023.5), 23), 2023)) << 52)
}

// scaled returns the values of a under s.
func scaled[W Wide](a *buildcsr.CSR[W], s scaling) []W {
	values := make([]W, len(a.Val))
	for i, own := range s.row {
		for k := a.RowPtr[i]; k < a.RowPtr[i+1]; k++ {
			values[k] = times(times(a.Val[k], own), s.col[a.Col[k]])
		}
	}
	return values
}
