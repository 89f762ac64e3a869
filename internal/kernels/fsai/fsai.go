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
	"github.com/gopherlab/gopherlab/internal/kernels/each"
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
	g, scale = choosePattern(a), device.Make[T](dev, a.Rows)
	tiny := 64 * scalar.Epsilon[T]()
	if dev.IsGPU() {
		lanes := max(4, 1<<bits.Len(uint(g.LongestRow())))
		device.Kernel(dev, "fsai/fsai.cu", scalar.Instance[T]("solveRows", fmt.Sprint(lanes))).
			Launch(cuda.Cover(a.Rows*lanes, 128), g.RowPtr, g.Col, g.Val, scale, a.Rows, a.RowPtr, a.Col, a.Val, tiny)
		return g, scale
	}
	m, out, scales := a.Host(), g.Host(), scale.Data()
	parallel.For(a.Rows, spalg.Grain(a), func(lo, hi int) {
		var local [MaxRow][MaxRow]T
		var room [MaxRow]int32
		var row [MaxRow]T
		for i := lo; i < hi; i++ {
			pattern := append(append(room[:0], out.Columns(i)...), int32(i))
			gather(&local, &m, pattern)
			scales[i] = 1 / solve(row[:len(pattern)], &local, tiny)
			copy(out.Values(i), row[:])
		}
	})
	return g, scale
}

// choosePattern returns a factor with its columns, but undefined entries.
func choosePattern[T scalar.Type](a spmv.CSR[T]) spmv.CSR[T] {
	dev, lengths := a.Device(), device.Zeros[int64](a.Device(), a.Rows+1)
	each.Range(dev, a.Rows, spalg.Grain(a), translated1(func(lo, hi int) {
		m, length := a.Data(), lengths.Data()
		for i := lo; i < hi; i++ {
			length[i] = min(spmv.FirstAtLeast(m.Col, m.RowPtr[i], m.RowPtr[i+1], int32(i))-m.RowPtr[i], MaxRow-1)
		}
	}, (*T)(nil), &a, &lengths))
	g := spalg.Allocate[T](a.Cols, lengths)
	each.Range(dev, a.Rows, spalg.Grain(a), translated2(func(lo, hi int) {
		m, out := a.Data(), g.Data()
		for i := lo; i < hi; i++ {
			choose(out.Columns(i), m.Columns(i), m.Values(i), int32(i))
		}
	}, (*T)(nil), &a, &g))
	return g
}

// choose fills pattern with the columns of the largest entries left of the diagonal in row i.
func choose[T scalar.Type](pattern, col []int32, val []T, i int32) {
	if col[len(pattern)] == i {
		for c := range pattern {
			pattern[c] = col[c]
		}
		return
	}
	below := int(spmv.FirstAtLeast(col, 0, int64(len(col)), i))
	from, last := max(below-candidates, 0), len(pattern)-1
	for c := range pattern {
		pattern[c] = int32(from + c) // the entry's place, for now
	}
	least, bar := smallest(pattern, val)
	for k := from + len(pattern); k < below; k++ {
		if size(val[k]) >= bar {
			for c := least; c < last; c++ {
				pattern[c] = pattern[c+1]
			}
			pattern[last] = int32(k)
			least, bar = smallest(pattern, val)
		}
	}
	for c, k := range pattern {
		pattern[c] = col[k]
	}
}

// smallest returns the first of some places whose entry is smallest, and that size.
func smallest[T scalar.Type](places []int32, val []T) (at int, least float64) {
	for c, k := range places {
		if s := size(val[k]); c == 0 || s < least {
			at, least = c, s
		}
	}
	return at, least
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
