// Package stencil builds finite-difference matrices on square and cubic grids.
package stencil

import (
	"math"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/each"
	"github.com/gopherlab/gopherlab/internal/kernels/spmv"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// A Grid has N points along each of Dim axes, the first running fastest, inside
// a boundary on which the solution is zero. There are fewer than 2³¹ in all.
type Grid struct {
	Dim, N      int
	Diffusivity float64 // wherever no coefficient is given
}

// Rows returns the number of points.
func (g Grid) Rows() int { return g.strides()[g.Dim] }

func (g Grid) strides() [4]int { return [4]int{1, g.N, g.N * g.N, g.N * g.N * g.N} }

// position returns the coordinates of a point. A GPU divides 32 bits much faster than 64.
func (g Grid) position(row int) [3]int {
	line, plane := uint32(row)/uint32(g.N), uint32(row)/uint32(g.N)/uint32(g.N)
	return [3]int{row - int(line)*g.N, int(line) - int(plane)*g.N, int(plane)}
}

// entriesBefore counts the entries of the rows before one at a position: a full
// stencil for each, less one for each neighbour that lies on the boundary.
func (g Grid) entriesBefore(row int, p [3]int) int {
	count, stride := (2*g.Dim+1)*row, g.strides()
	periods, within := [3]int{p[1] + g.N*p[2], p[2], 0}, 0
	for axis := range 3 {
		if s := stride[axis]; axis < g.Dim {
			within += p[axis] * s
			count -= periods[axis]*2*s + min(within, s) + max(within-(stride[axis+1]-s), 0)
		}
	}
	return count
}

// Build returns h² times −∇·(k∇u) + v·∇u, upwinded. The coefficient k has one
// value for each point and the velocity v has Dim; either may be empty.
func Build[T scalar.Type](dev *device.Device, g Grid, k, v device.Array[float64]) spmv.CSR[T] {
	rows := g.Rows()
	entries := (2*g.Dim+1)*rows - 2*g.Dim*rows/max(g.N, 1)
	a := spmv.CSR[T]{Rows: rows, Cols: rows, RowPtr: device.Zeros[int64](dev, rows+1),
		Col: device.Make[int32](dev, entries), Val: device.Make[T](dev, entries)}
	each.Range(dev, rows, 1<<13, translated1(func(lo, hi int) {
		out, f, p := a.Data(), faces{g, k.Data(), v.Data()}, g.position(lo)
		at, width := g.entriesBefore(lo, p), 0
		for row := lo; row < hi; row++ {
			if row > lo && len(f.k)+len(f.v) == 0 && 1 < p[0] && p[0] < g.N-1 { // it is like the row before
				col, val := out.Col[at-width:at+width], out.Val[at-width:at+width]
				for e := range width {
					col[width+e], val[width+e] = col[e]+1, val[e]
				}
			} else {
				width = fillRow(out.Col[at:], out.Val[at:], &f, row, p)
			}
			at += width
			out.RowPtr[row+1] = int64(at)
			if p[0]++; p[0] == g.N && row+1 < hi {
				p = g.position(row + 1)
			}
		}
	}, (*T)(nil), &a, &g, &k, &v))
	return a
}

// faces has what the couplings of a grid's points depend on.
type faces struct {
	Grid
	k, v []float64
}

// fillRow writes the entries of the point at p, by rising column, and returns their number.
func fillRow[T scalar.Type](col []int32, val []T, f *faces, row int, p [3]int) (n int) {
	diagonal, diagonalAt, stride := 0.0, 0, f.strides()
	for s := -3; s <= 3; s++ {
		if s == 0 {
			diagonalAt, n = n, n+1
		} else if axis, side := max(s, -s)-1, min(max(s, -1), 1); axis < f.Dim {
			other, inside := row+side*stride[axis], uint(p[axis]+side) < uint(f.N)
			weight := f.Diffusivity
			if len(f.k) > 0 {
				if weight = f.k[row]; inside {
					weight = harmonicMean(weight, f.k[other])
				}
			}
			if len(f.v) > 0 {
				if inflow := -float64(side) * f.v[row*f.Dim+axis]; !(inflow <= 0) { // a NaN goes on
					weight += inflow / float64(f.N+1)
				}
			}
			if diagonal += weight; inside {
				col[n], val[n] = int32(other), scalar.Narrow[T](complex(-weight, 0))
				n++
			}
		}
	}
	col[diagonalAt], val[diagonalAt] = int32(row), scalar.Narrow[T](complex(diagonal, 0))
	return n
}

// harmonicMean has the same bits in either order, and cannot overflow.
func harmonicMean(a, b float64) float64 {
	p, q := math.Float64bits(a), math.Float64bits(b) // which order as positive numbers do
	small, large := math.Float64frombits(min(p, q)), math.Float64frombits(max(p, q))
	return small * (2 / (1 + small/large))
}
