// Package stencil builds finite-difference matrices on square and cubic grids.
package stencil

import (
	"math"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/inkernel"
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
	if scalar.IsSingle[T]() {
		fill[float32](a, g, k, v)
	} else {
		fill[float64](a, g, k, v)
	}
	return a
}

// fill writes the entries of a, each of which is one or two R.
func fill[R scalar.Real, T scalar.Type](a spmv.CSR[T], g Grid, k, v device.Array[float64]) {
	rowPtr, columns, values, parts := a.RowPtr, a.Col, device.As[R](device.ColumnOf(a.Val)), 1
	if scalar.IsComplex[T]() {
		a.Val.Clear()
		parts = 2
	}
	each.Range(a.Device(), a.Rows, 1<<13, translated1(func(lo, hi int) {
		ptr, col, val := rowPtr.Data(), columns.Data(), values.Data()
		for row, at := lo, g.entriesBefore(lo, g.position(lo)); row < hi; {
			r := g.runAt(row, hi)
			for i := range r.rows {
				ptr[row+1+i] = int64(at + (i+1)*r.width)
			}
			fillRun(&r, col[at:], val[at*parts:], parts, k.Data(), v.Data())
			if row, at = row+r.rows, at+r.rows*r.width; inkernel.OnGPU() {
				break // which spares it a loop
			}
		}
	}, &rowPtr, &columns, (*R)(nil), &values, &g, &parts, &k, &v))
}

const longestRun = 32

// A run is rows along the first axis whose neighbours lie inside the grid on the same sides.
// The CPU takes it a face at a time, and a GPU's thread has a single row.
type run struct {
	Grid
	first, rows int
	width       int // the entries in a row
	at          [3]int
}

// runAt returns the run that starts at row, and ends at end or before.
func (g Grid) runAt(row, end int) run {
	r := run{Grid: g, first: row, rows: 1, width: 1, at: g.position(row)}
	if r.at[0] > 0 && !inkernel.OnGPU() {
		r.rows = max(1, min(g.N-1-r.at[0], end-row, longestRun))
	}
	for axis, p := range r.at {
		if axis < g.Dim {
			r.width += min(p, 1) + min(g.N-1-p, 1)
		}
	}
	return r
}

// fillRun writes the entries of a run, by rising column.
func fillRun[R scalar.Real](r *run, col []int32, val []R, parts int, k, v []float64) {
	var diagonal, weights [longestRun]float64
	rows, width, stride, own, next := r.rows, r.width, r.strides(), 0, 0
	put := func(entry, offset int, sign float64, of *[longestRun]float64) {
		for i := range rows {
			col[entry+i*width], val[(entry+i*width)*parts] = int32(r.first+offset+i), R(sign*of[i])
		}
	}
	for s := -3; s <= 3; s++ {
		if s == 0 {
			own, next = next, next+1
		} else if axis, side := max(s, -s)-1, min(max(s, -1), 1); axis < r.Dim {
			offset, inside := side*stride[axis], uint(r.at[axis]+side) < uint(r.N)
			r.weigh(&weights, axis, side, offset, inside, k, v)
			for i := range rows {
				diagonal[i] += weights[i]
			}
			if inside {
				put(next, offset, -1, &weights)
				next++
			}
		}
	}
	put(own, 0, 1, &diagonal)
}

// weigh sets the couplings of the run's rows to their neighbours on the side −1 or 1 of an axis.
func (r *run) weigh(weights *[longestRun]float64, axis, side, offset int, inside bool, k, v []float64) {
	rows, first := r.rows, r.first
	for i := range rows {
		switch {
		case len(k) == 0:
			weights[i] = r.Diffusivity
		case inside:
			weights[i] = harmonicMean(k[first+i], k[first+i+offset])
		default:
			weights[i] = k[first+i]
		}
	}
	if len(v) == 0 {
		return
	}
	dim, inward, intervals := r.Dim, -float64(side), float64(r.N+1)
	for i := range rows {
		if inflow := inward * v[(first+i)*dim+axis]; !(inflow <= 0) { // a NaN goes on
			weights[i] += inflow / intervals
		}
	}
}

// harmonicMean has the same bits in either order, and cannot overflow.
func harmonicMean(a, b float64) float64 {
	p, q := math.Float64bits(a), math.Float64bits(b) // which order as positive numbers do
	small, large := math.Float64frombits(min(p, q)), math.Float64frombits(max(p, q))
	return small * (2 / (1 + small/large))
}
