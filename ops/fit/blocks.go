package fit

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/gopherlab/gopherlab/internal/kernels/simd"
	"github.com/gopherlab/gopherlab/internal/parallel"
)

// blockRows of all columns stay in a core's cache while it works on them.
const blockRows = 2048

// overBlocks returns the sums of what f gives for the blocks of n rows, on all cores. Each keeps
// to the rows for which it has evaluated the model.
func overBlocks(n int, f func(lo, hi int) [2]float64) (sums [2]float64) {
	if n <= blockRows {
		return f(0, n)
	}
	parts := make([][2]float64, (n+blockRows-1)/blockRows)
	parallel.ForShares(n, blockRows, func(lo, hi int) { parts[lo/blockRows] = f(lo, hi) })
	for _, part := range parts {
		sums[0], sums[1] = sums[0]+part[0], sums[1]+part[1]
	}
	return sums
}

// subtract sets dst to factor·(x - y), and returns the sum of the squares of x - y.
func subtract(dst []float64, factor float64, x, y []float64) float64 {
	return overBlocks(len(dst), func(lo, hi int) [2]float64 {
		part := dst[lo:hi]
		simd.Axpy(part, -1, y[lo:hi], x[lo:hi])
		squares := dot(part, part)
		if factor != 1 {
			simd.Scale(part, factor, part)
		}
		return [2]float64{squares}
	})[0]
}

func dot(x, y []float64) float64 {
	if len(x) < 256 { // where the vector code takes longer to start than to run
		return floats.Dot(x, y)
	}
	return real(simd.Dot(x, y))
}

func norm(x []float64) float64 { return lengthOf(x, dot(x, x)) }

// lengthOf returns the norm of x from the sum of its squares, unless that has left the range of floats.
func lengthOf(x []float64, squares float64) float64 {
	if squares > 1e-280 && squares < 1e280 {
		return math.Sqrt(squares)
	}
	return floats.Norm(x, 2)
}

// triangularize returns the R of the columns, and the parts of b along their Q. It overwrites both.
// The triangles of blocks of rows, one above the other, have the same R as the rows have.
func triangularize(columns [][]float64, b []float64) (r *mat.Dense, along []float64) {
	n, rows := len(columns), max(blockRows, 8*len(columns))
	if len(b) <= rows {
		return orthogonalize(columns), project(columns, b)
	}
	height := n * ((len(b) + rows - 1) / rows)
	stacked, stackedB := make([][]float64, n), make([]float64, height)
	for k := range stacked {
		stacked[k] = make([]float64, height)
	}
	parallel.ForShares(len(b), rows, func(lo, hi int) {
		block, at := make([][]float64, n), lo/rows*n
		for k := range block {
			block[k] = columns[k][lo:hi]
		}
		r := orthogonalize(block)
		for k := range block {
			mat.Col(stacked[k][at:at+n], k, r)
		}
		copy(stackedB[at:], project(block, b[lo:hi]))
	})
	return triangularize(stacked, stackedB)
}
