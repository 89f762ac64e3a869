// Package stencil builds finite-difference matrices on square and cubic grids.
package stencil

import (
	"math"

	"github.com/gopherlab/gopherlab/internal/cuda"
	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/simd"
	"github.com/gopherlab/gopherlab/internal/kernels/spmv"
	"github.com/gopherlab/gopherlab/internal/parallel"
	"github.com/gopherlab/gopherlab/internal/scalar"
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
func Build[T scalar.Type](dev *device.Device, g Grid, k, v device.Array[float64]) spmv.CSR[T] {
	rows := g.Rows()
	entries := g.entriesBefore(rows)
	a := spmv.CSR[T]{Rows: rows, Cols: rows, Val: device.Make[T](dev, entries), Col: device.Make[int32](dev, entries), RowPtr: device.Zeros[int64](dev, rows+1)}
	if dev.IsGPU() {
		device.Kernel(dev, "stencil/stencil.cu", scalar.Instance[T]("build")).
			Launch(cuda.Cover(rows, 256), a.RowPtr, a.Col, a.Val, rows, g, k, k.Len() > 0, v, v.Len() > 0)
		return a
	}
	rowPtr, col, val := a.RowPtr.Data(), a.Col.Data(), a.Val.Data()
	parallel.For(rows, 1<<13, func(lo, hi int) {
		var weights [7 * longestRun]float64
		for row, from := lo, g.entriesBefore(lo); row < hi; {
			r := g.runAt(row, hi)
			to := from + r.rows*r.width
			r.fillPattern(rowPtr[row+1:], col[from:to], from)
			r.fillValues(weights[:to-from], k.Data(), v.Data())
			simd.Convert(val[from:to], weights[:to-from])
			row, from = row+r.rows, to
		}
	})
	return a
}

const longestRun = 256

// A run is rows along the first axis whose neighbours lie inside the grid on the same sides.
type run struct {
	Grid
	first, rows int
	width       int     // the entries in a row
	faces       [7]face // by rising column, with the point itself at Dim
}

// A face leads from a point to its neighbour on the side −1 or 1 of an axis.
type face struct {
	axis, side, offset int
	inside             bool
}

// runAt returns the run that starts at row, and ends at end or before.
func (g Grid) runAt(row, end int) run {
	r, stride := run{Grid: g, first: row, rows: 1}, g.strides()
	position := [3]int{row % g.N, row / g.N % g.N, row / g.N / g.N}
	if position[0] > 0 {
		r.rows = max(1, min(g.N-1-position[0], end-row, longestRun))
	}
	for s := -g.Dim; s <= g.Dim; s++ {
		axis, side := max(s, -s, 1)-1, min(max(s, -1), 1)
		f := face{axis, side, side * stride[axis], uint(position[axis]+side) < uint(g.N)}
		if r.faces[g.Dim+s] = f; f.inside {
			r.width++
		}
	}
	return r
}

// fillPattern sets the ends of the run's rows and their columns, which begin at the entry from.
func (r *run) fillPattern(ends []int64, col []int32, from int) {
	for i := range ends[:r.rows] {
		ends[i] = int64(from + (i+1)*r.width)
	}
	for _, f := range r.faces[:2*r.Dim+1] {
		if f.inside {
			for at, j, width := 0, int32(r.first+f.offset), r.width; at < len(col); at, j = at+width, j+1 {
				col[at] = j
			}
			col = col[1:]
		}
	}
}

// fillValues sets the entries of the run's rows, face by face.
func (r *run) fillValues(val, k, v []float64) {
	if len(k)+len(v) == 0 && r.rows > 1 { // all rows are alike
		one := *r
		one.rows = 1
		one.fillValues(val, nil, nil)
		for done := r.width; done < len(val); done *= 2 {
			copy(val[done:], val[:done])
		}
		return
	}
	var room [2][longestRun]float64
	weights, diagonal, width := room[0][:r.rows], room[1][:r.rows], r.width
	var onDiagonal []float64
	for _, f := range r.faces[:2*r.Dim+1] {
		if f.side == 0 {
			onDiagonal, val = val, val[1:]
			continue
		}
		r.weigh(weights, f, k, v)
		simd.Axpy(diagonal, 1, weights, diagonal)
		if f.inside {
			for i, w := range weights {
				val[i*width] = -w
			}
			val = val[1:]
		}
	}
	for i, d := range diagonal {
		onDiagonal[i*width] = d
	}
}

// weigh sets the couplings of the run's rows through a face.
func (r *run) weigh(weights []float64, f face, k, v []float64) {
	switch {
	case len(k) == 0:
		simd.Fill(weights, r.Diffusivity)
	case !f.inside:
		copy(weights, k[r.first:])
	default:
		own, other := k[r.first:][:len(weights)], k[r.first+f.offset:][:len(weights)]
		for i := range weights {
			weights[i] = harmonicMean(own[i], other[i])
		}
	}
	if len(v) > 0 {
		along, dim, inward, intervals := v[r.first*r.Dim+f.axis:], r.Dim, -float64(f.side), float64(r.N+1)
		for i := range weights {
			if inflow := inward * along[i*dim]; !(inflow <= 0) {
				weights[i] += inflow / intervals
			}
		}
	}
}

// harmonicMean has the same bits in either order, and cannot overflow.
func harmonicMean(a, b float64) float64 {
	p, q := math.Float64bits(a), math.Float64bits(b) // which order as positive numbers do
	small, large := math.Float64frombits(min(p, q)), math.Float64frombits(max(p, q))
	return small * (2 / (1 + small/large))
}
