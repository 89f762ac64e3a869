// Package fsai computes the factor of a factorised sparse approximate inverse
// (Kolotilina and Yeremin, SIAM J. Matrix Anal. Appl. 14(1), 1993).
package fsai

import (
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/gopherlab/gopherlab/internal/cuda"
	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/buildcsr"
	"github.com/gopherlab/gopherlab/internal/kernels/spalg"
	"github.com/gopherlab/gopherlab/internal/kernels/spmv"
	"github.com/gopherlab/gopherlab/internal/parallel"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// MaxRow is the most entries in a row of a factor, the diagonal included.
const MaxRow = 16

// candidates is how many entries next to the diagonal compete for a row's places.
const candidates = 512

// Factor returns the g with the pattern of a below its diagonal for which
// (I + g)·a vanishes on that pattern, and the reciprocals of the diagonal of
// (I + g)·a. Of a longer row than [MaxRow], the largest entries are taken. A row
// whose small system is singular holds zeros.
// Every diagonal entry of a must be stored and not be zero.
func Factor[T scalar.Type](a spmv.CSR[T]) (g spmv.CSR[T], scale device.Array[T]) {
	dev := a.Device()
	lengths, scale := device.Zeros[int64](dev, a.Rows+1), device.Make[T](dev, a.Rows)
	tiny := 64 * scalar.Epsilon[T]()
	if dev.IsGPU() {
		return factorOnGPU(a, lengths, scale, tiny), scale
	}
	m, length := a.Host(), lengths.Data()
	parallel.For(a.Rows, spalg.Grain(a), func(lo, hi int) {
		for i := lo; i < hi; i++ {
			below, _ := slices.BinarySearch(m.Columns(i), int32(i))
			length[i] = int64(min(below, MaxRow-1))
		}
	})
	g = spalg.Allocate[T](a.Cols, lengths)
	out, scales := g.Host(), scale.Data()
	parallel.For(a.Rows, spalg.Grain(a), func(lo, hi int) {
		var local [MaxRow][MaxRow]T
		var pattern [MaxRow]int32
		var row [MaxRow]T
		for i := lo; i < hi; i++ {
			n := len(out.Columns(i)) + 1
			choose(pattern[:n], &m, i)
			gather(&local, &m, pattern[:n])
			scales[i] = 1 / solve(row[:n], &local, tiny)
			copy(out.Columns(i), pattern[:])
			copy(out.Values(i), row[:])
		}
	})
	return g, scale
}

func factorOnGPU[T scalar.Type](a spmv.CSR[T], lengths device.Array[int64], scale device.Array[T], tiny float64) spmv.CSR[T] {
	const file, threads = "fsai/fsai.cu", 128
	dev, count, choose := a.Device(), fmt.Sprintf("countRows<%d>", MaxRow), scalar.Instance[T]("choose", fmt.Sprint(MaxRow))
	device.Prepare(dev, file, count, choose)
	longest := device.Zeros[int32](dev, 1)
	defer longest.Free()
	device.Kernel(dev, file, count).Launch(cuda.Cover(a.Rows, threads), lengths, longest, a.Rows, a.RowPtr, a.Col)
	g := spalg.Allocate[T](a.Cols, lengths)
	lanes := max(4, 1<<bits.Len(uint(longest.At(0))))
	device.Kernel(dev, file, choose).Launch(cuda.Cover(a.Rows, threads), g.RowPtr, g.Col, a.Rows, a.RowPtr, a.Col, a.Val, candidates)
	device.Kernel(dev, file, scalar.Instance[T]("solveRows", fmt.Sprint(lanes))).
		Launch(cuda.Cover(a.Rows*lanes, threads), g.RowPtr, g.Col, g.Val, scale, a.Rows, a.RowPtr, a.Col, a.Val, tiny)
	return g
}

// choose fills pattern with the columns of the largest entries left of the diagonal, and then i.
func choose[T scalar.Type](pattern []int32, m *buildcsr.CSR[T], i int) {
	col, val := m.Columns(i), m.Values(i)
	n := len(pattern) - 1
	copy(pattern, col[:n])
	if col[n] < int32(i) {
		var sizes [MaxRow]float64
		below, _ := slices.BinarySearch(col, int32(i))
		from := max(below-candidates, 0)
		col, val = col[from:below], val[from:below]
		for k := range col {
			at := min(k, n)
			pattern[at], sizes[at] = col[k], size(val[k])
			if k >= n {
				least := slices.Index(sizes[:], slices.Min(sizes[:n+1]))
				least = max(least, 0) // a NaN equals nothing
				copy(pattern[least:], pattern[least+1:])
				copy(sizes[least:], sizes[least+1:])
			}
		}
	}
	pattern[n] = int32(i)
}

// gather copies the rows and columns of a pattern into a dense matrix.
func gather[T scalar.Type](local *[MaxRow][MaxRow]T, m *buildcsr.CSR[T], pattern []int32) {
	for r, i := range pattern {
		col, val := m.Columns(int(i)), m.Values(int(i))
		k := 0
		for c, j := range pattern {
			if len(col) > 4*MaxRow {
				k, _ = slices.BinarySearch(col, j)
			}
			for k < len(col) && col[k] < j {
				k++
			}
			if local[r][c] = 0; k < len(col) && col[k] == j {
				local[r][c] = val[k]
			}
		}
	}
}

// solve sets g to the last row of L⁻¹, where m = L·U, and returns U's last
// pivot. If a pivot cancels, it returns what a diagonal m would give.
func solve[T scalar.Type](g []T, m *[MaxRow][MaxRow]T, tiny float64) T {
	n := len(g)
	for k := range n {
		g[k] = m[k][k] // until the elimination is over
	}
	for k := range n {
		if !(size(m[k][k]) > tiny*size(g[k])) {
			diagonal := g[n-1]
			clear(g)
			g[n-1] = 1
			return diagonal
		}
		for r := k + 1; r < n; r++ {
			if m[r][k] == 0 {
				continue
			}
			m[r][k] /= m[k][k]
			for c := k + 1; c < n; c++ {
				m[r][c] -= m[r][k] * m[k][c]
			}
		}
	}
	g[n-1] = 1
	for k := n - 2; k >= 0; k-- {
		g[k] = 0
		for r := k + 1; r < n; r++ {
			g[k] -= g[r] * m[r][k]
		}
	}
	return m[n-1][n-1]
}

func size[T scalar.Type](v T) float64 {
	z := scalar.Widen(v)
	return math.Abs(real(z)) + math.Abs(imag(z))
}
