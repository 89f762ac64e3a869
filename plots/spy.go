package plots

import (
	"fmt"

	"gonum.org/v1/plot/vg"

	"github.com/gopherlab/gopherlab/internal/kernels/spmv"
	"github.com/gopherlab/gopherlab/internal/observe"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/sparse"
)

// Spy draws where a matrix has stored entries, with the first row on top. In a
// large matrix, shade shows their density, and a lone entry stays visible.
func Spy[T ops.Scalar](a *sparse.Matrix[T]) *Figure {
	rows, cols := a.Dims()
	csr := spmv.Of(a).CSR
	return spy(rows, cols, pattern{csr.RowPtr.Download(), csr.Col.Download()})
}

func spy(rows, cols int, p pattern) *Figure {
	f := indexGrid(cols, rows).figure(p)
	f.downward = true
	return f.XLabel("column").YLabel("row").fit()
}

// A pattern is the structure of a matrix in compressed rows.
type pattern struct {
	rowPtr []int64
	col    []int32
}

func (m pattern) note() string { return fmt.Sprint("stored entries: ", len(m.col)) }

func (m pattern) draw(v view, p pen) {
	if p.Color == v.ink {
		p.Color = rgb(v.series[0])
	}
	// An entry leaves a gap to its neighbours, but is no smaller than can be seen.
	cell := v.at(1, 0).Sub(v.at(0, 1))
	half := vg.Point{X: max(0.42*cell.X, 0.4), Y: max(0.42*cell.Y, 0.4)}
	ink := newBitmap(v)
	for row := range len(m.rowPtr) - 1 {
		if row%65536 == 0 {
			observe.Poll()
		}
		at := v.at(0, float64(row))
		for _, col := range m.col[m.rowPtr[row]:m.rowPtr[row+1]] {
			at.X = v.onPage(position{x: v.normX(float64(col))}).X
			ink.block(at.Sub(half), at.Add(half))
		}
	}
	palest := 0.5
	if min(cell.X, cell.Y) > 1 { // entries do not pile up
		palest = 1
	}
	ink.draw(p.Color, palest)
}
