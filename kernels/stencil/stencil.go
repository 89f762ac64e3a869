// Package stencil builds finite-difference matrices on square and cubic grids.
package stencil

import (
	"github.com/gopherlab/gopherlab/cuda"
	"github.com/gopherlab/gopherlab/kernels"
	"github.com/gopherlab/gopherlab/kernels/spmv"
)

// A Grid has N points along each of Dim axes, the first running fastest, inside
// a boundary on which the solution is zero. It is passed to a kernel as it is.
type Grid struct {
	Dim, N      int
	Diffusivity float64 // wherever no coefficient is given
}

// Rows returns the number of points.
func (g Grid) Rows() int { return g.strides()[g.Dim] }

func (g Grid) strides() [4]int { return [4]int{1, g.N, g.N * g.N, g.N * g.N * g.N} }

// entriesBefore counts the entries of the rows before row: a full stencil for
// each, less one for each neighbour that lies on the boundary.
func (g Grid) entriesBefore(row int) int {
	if row == 0 {
		return 0
	}
	count, stride := (2*g.Dim+1)*row, g.strides()
	for axis := range g.Dim {
		s, period := stride[axis], stride[axis+1]
		count -= row/period*2*s + min(row%period, s) + max(row%period-(period-s), 0)
	}
	return count
}

// Build returns h² times −∇·(k∇u) + v·∇u, upwinded. The coefficient k has one
// value for each point and the velocity v has Dim; either may be empty.
func Build[T kernels.Scalar](dev *kernels.Device, g Grid, k, v kernels.Array[float64]) spmv.CSR[T] {
	rows := g.Rows()
	entries := g.entriesBefore(rows)
	a := spmv.CSR[T]{Rows: rows, Cols: rows, Val: kernels.Make[T](dev, entries), Col: kernels.Make[int32](dev, entries), RowPtr: kernels.Zeros[int64](dev, rows+1)}
	if dev.IsGPU() {
		dev.Kernel("stencil/stencil.cu", "build<"+kernels.CName[T]()+">").
			Launch(cuda.Cover(rows, 256), a.RowPtr, a.Col, a.Val, rows, g, k, k.Len() > 0, v, v.Len() > 0)
		return a
	}
	kernels.For(rows, 1<<13, func(lo, hi int) { fillRows(a, g, k.Data(), v.Data(), lo, hi) })
	return a
}

func fillRows[T kernels.Scalar](a spmv.CSR[T], g Grid, k, v []float64, lo, hi int) {
	rowPtr, col, val := a.RowPtr.Data(), a.Col.Data(), a.Val.Data()
	stride, at := g.strides(), g.entriesBefore(lo)
	position := [3]int{lo % g.N, lo / g.N % g.N, lo / g.N / g.N}
	for row := lo; row < hi; row++ {
		diagonal, diagonalAt := 0.0, 0
		for s := -g.Dim; s <= g.Dim; s++ { // neighbours by rising column
			if s == 0 {
				diagonalAt, at = at, at+1
				continue
			}
			axis, side := max(s, -s)-1, min(max(s, -1), 1)
			inside, other := uint(position[axis]+side) < uint(g.N), row+side*stride[axis]
			weight := g.Diffusivity
			if len(k) > 0 {
				if weight = k[row]; inside {
					weight = harmonicMean(weight, k[other])
				}
			}
			if len(v) > 0 {
				weight += max(-float64(side)*v[row*g.Dim+axis], 0) / float64(g.N+1)
			}
			if diagonal += weight; inside {
				col[at], val[at] = int32(other), kernels.Narrow[T](complex(-weight, 0))
				at++
			}
		}
		col[diagonalAt], val[diagonalAt] = int32(row), kernels.Narrow[T](complex(diagonal, 0))
		rowPtr[row+1] = int64(at)
		for axis := range position {
			if position[axis]++; position[axis] < g.N {
				break
			}
			position[axis] = 0
		}
	}
}

// harmonicMean has the same bits in either order, and cannot overflow.
func harmonicMean(a, b float64) float64 {
	small, large := min(a, b), max(a, b)
	return small * (2 / (1 + small/large))
}
