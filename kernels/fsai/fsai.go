// Package fsai computes the factor of a factorised sparse approximate inverse
// (Kolotilina and Yeremin, SIAM J. Matrix Anal. Appl. 14(1), 1993).
package fsai

import (
	"fmt"
	"math"
	"slices"

	"github.com/gopherlab/gopherlab/cuda"
	"github.com/gopherlab/gopherlab/kernels"
	"github.com/gopherlab/gopherlab/kernels/spalg"
	"github.com/gopherlab/gopherlab/kernels/spmv"
)

// MaxRow is the most entries in a row of a factor, the diagonal included.
const MaxRow = 16

// Factor returns the lower triangular g, with ones on its diagonal and the
// pattern of a below it, for which g·a vanishes on that pattern, and the
// reciprocals of the diagonal of g·a. Of a longer row than [MaxRow], the largest
// entries are taken. A row whose small system is singular keeps only its one.
// Every diagonal entry of a must be stored and not be zero.
func Factor[T kernels.Scalar](a spmv.CSR[T]) (g spmv.CSR[T], scale kernels.Array[T]) {
	dev := a.Device()
	lengths, scale := kernels.Zeros[int64](dev, a.Rows+1), kernels.Make[T](dev, a.Rows)
	tiny := 64 * kernels.Epsilon[T]()
	if dev.IsGPU() {
		rows, longest := cuda.Cover(a.Rows, 128), kernels.Zeros[int32](dev, 1)
		defer longest.Free()
		dev.Kernel("fsai/fsai.cu", fmt.Sprintf("countRows<%d>", MaxRow)).Launch(rows, lengths, longest, a.Rows, a.RowPtr, a.Col)
		g = spalg.Allocate[T](a.Cols, lengths)
		room := (int(longest.At(0)) + 3) / 4 * 4 // a multiple of four, to compile few kernels
		dev.Kernel("fsai/fsai.cu", fmt.Sprintf("solveRows<%s, %d>", kernels.CName[T](), max(room, 4))).
			Launch(rows, g.RowPtr, g.Col, g.Val, scale, a.Rows, a.RowPtr, a.Col, a.Val, tiny)
		return g, scale
	}
	m, length := rowsOf(a), lengths.Data()
	kernels.For(a.Rows, spalg.Grain(a), func(lo, hi int) {
		for i := lo; i < hi; i++ {
			col, _ := m.row(i)
			below, _ := slices.BinarySearch(col, int32(i))
			length[i] = int64(min(below+1, MaxRow))
		}
	})
	g = spalg.Allocate[T](a.Cols, lengths)
	out, scales := rowsOf(g), scale.Data()
	kernels.For(a.Rows, spalg.Grain(a), func(lo, hi int) {
		var local [MaxRow][MaxRow]T
		for i := lo; i < hi; i++ {
			col, val := out.row(i)
			m.choose(col, i)
			m.gather(&local, col)
			scales[i] = 1 / solve(val, &local, tiny)
		}
	})
	return g, scale
}

// rows is a matrix on the CPU.
type rows[T kernels.Scalar] struct {
	ptr []int64
	col []int32
	val []T
}

func rowsOf[T kernels.Scalar](a spmv.CSR[T]) *rows[T] {
	return &rows[T]{a.RowPtr.Data(), a.Col.Data(), a.Val.Data()}
}

func (m *rows[T]) row(i int) ([]int32, []T) {
	return m.col[m.ptr[i]:m.ptr[i+1]], m.val[m.ptr[i]:m.ptr[i+1]]
}

// choose fills pattern with the columns of the largest entries left of the diagonal, and then i.
func (m *rows[T]) choose(pattern []int32, i int) {
	col, val := m.row(i)
	n := len(pattern) - 1
	copy(pattern, col[:n])
	if col[n] < int32(i) {
		var sizes [MaxRow]float64
		for k := 0; col[k] < int32(i); k++ {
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
func (m *rows[T]) gather(local *[MaxRow][MaxRow]T, pattern []int32) {
	for r, i := range pattern {
		col, val := m.row(int(i))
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
func solve[T kernels.Scalar](g []T, m *[MaxRow][MaxRow]T, tiny float64) T {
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

func size[T kernels.Scalar](v T) float64 {
	z := kernels.Widen(v)
	return math.Abs(real(z)) + math.Abs(imag(z))
}
