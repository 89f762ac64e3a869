package space

import (
	"runtime"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/kernels/each"
	"github.com/gopherlab/gopherlab/internal/kernels/spmv"
	"github.com/gopherlab/gopherlab/internal/observe"
	"github.com/gopherlab/gopherlab/internal/parallel"
	"github.com/gopherlab/gopherlab/ops"
)

// A pattern lists, for each node of one space, the nodes of another that share an element with it, in ascending order.
type pattern struct {
	starts  device.Array[int64]
	columns device.Array[int32]
	// offsets(trial dof, test dof, element) is where that entry stands in its row, modulo 256.
	offsets device.Array[uint8]
}

// pattern returns that of the rows of s and the columns of trial, which it finds once. Taking the columns in their
// order leaves no row to sort. Each core takes a range of them, first to count and then to write.
func (s *Space) pattern(trial *Space) *pattern {
	if p, ok := s.patterns.Load(trial.Numbering); ok {
		return p.(*pattern)
	}
	const mostParts, fewestColumns = 8, 1 << 13
	w := &patternWriter{test: s, trial: trial, starts: hostmem.Make[int64](s.Nodes + 1)}
	for _, d := range trial.domains(Everywhere) {
		w.domains, w.incidences = append(w.domains, d), append(w.incidences, trial.incidence(d))
	}
	w.parts = make([][]cursor, min(runtime.GOMAXPROCS(0), mostParts, trial.Nodes/fewestColumns+1))
	for k := range w.parts {
		w.parts[k] = hostmem.Make[cursor](s.Nodes + 1)
	}
	w.visit((*patternWriter).count)
	for row := range s.Nodes {
		length := int32(0)
		for _, cursors := range w.parts {
			cursors[row+1], length = cursor{offset: length - 1}, length+cursors[row+1].offset
		}
		w.starts[row+1] = w.starts[row] + int64(length)
	}
	w.columns = hostmem.Undefined[int32](int(w.starts[s.Nodes]))
	w.offsets = hostmem.Undefined[uint8](s.ElementDofs() * trial.Stride)
	w.visit((*patternWriter).write)
	p, _ := s.patterns.LoadOrStore(trial.Numbering,
		&pattern{device.Place(s.Dev, w.starts), device.Place(s.Dev, w.columns), device.Place(s.Dev, w.offsets)})
	return p.(*pattern)
}

type patternWriter struct {
	test, trial *Space
	domains     []*domain
	incidences  []*incidence // of the trial space
	parts       [][]cursor   // of each range of columns, by one more than the row
	starts      []int64
	columns     []int32
	offsets     []uint8
}

// A cursor has one more than the column that a row has met last, and its place there or the count so far.
type cursor struct{ last, offset int32 }

// meet moves on unless the column is the last one, without a branch that the processor would guess wrong.
func (c *cursor) meet(column int32) {
	c.last, c.offset = column+1, c.offset+int32(uint32(c.last-column-1)>>31)
}

// visit calls step for each block of elements and each part, on some of that part's columns at a time.
func (w *patternWriter) visit(step func(w *patternWriter, cursors []cursor, block int, column int32)) {
	const round = 1 << 14 // columns between two polls
	share := (w.trial.Nodes + len(w.parts) - 1) / len(w.parts)
	for first := 0; first < share; first += round {
		observe.Poll()
		parallel.For(len(w.parts), 1, func(lo, hi int) {
			for k := lo; k < hi; k++ {
				for column := k*share + first; column < min(k*share+min(first+round, share), w.trial.Nodes); column++ {
					for block := range w.domains {
						step(w, w.parts[k], block, int32(column))
					}
				}
			}
		})
	}
}

func (w *patternWriter) count(cursors []cursor, block int, column int32) {
	in, members, numbers := w.incidences[block], w.domains[block].members, w.test.Numbers()
	rows, columns, stride := w.test.Elements[block].Dofs(), uint32(w.trial.Elements[block].Dofs()), w.test.Stride
	for _, at := range in.list[in.starts[column]:in.starts[column+1]] {
		for _, number := range numbers[int(members[uint32(at)/columns])*stride:][:rows] {
			cursors[max(number, -number)].meet(column)
		}
	}
}

func (w *patternWriter) write(cursors []cursor, block int, column int32) {
	in, members, numbers := w.incidences[block], w.domains[block].members, w.test.Numbers()
	rows, columns, stride := w.test.Elements[block].Dofs(), uint32(w.trial.Elements[block].Dofs()), w.test.Stride
	starts, all, offsets, step := w.starts, w.columns, w.offsets, w.trial.Stride
	for _, at := range in.list[in.starts[column]:in.starts[column+1]] {
		first := int(members[uint32(at)/columns]) * stride
		place := first*step + int(uint32(at)%columns)
		for _, number := range numbers[first:][:rows] {
			row := max(number, -number)
			c := &cursors[row]
			c.meet(column)
			all[starts[row-1]+int64(c.offset)], offsets[place] = column, uint8(c.offset)
			place += step
		}
	}
}

// empty returns the matrix of zeros that has the pattern, with a block of some size in place of each entry.
func empty[T ops.Real](p *pattern, trial *Space, rows int) spmv.CSR[T] {
	dev, nodes, cols := trial.Dev, p.starts.Len()-1, trial.Components
	entries := p.columns.Len() * rows * cols
	a := spmv.CSR[T]{Rows: nodes * rows, Cols: trial.Dofs(), RowPtr: device.Zeros[int64](dev, nodes*rows+1),
		Col: device.Make[int32](dev, entries), Val: device.Zeros[T](dev, entries)}
	if rows*cols == 1 {
		a.RowPtr.CopyFrom(p.starts)
		a.Col.CopyFrom(p.columns)
		return a
	}
	each.Range(dev, nodes, 1<<10, translated17(func(lo, hi int) {
		starts, columns, rowPtr, col := p.starts.Data(), p.columns.Data(), a.RowPtr.Data(), a.Col.Data()
		for node := lo; node < hi; node++ {
			at := int(starts[node]) * rows * cols
			for r := range rows {
				for _, column := range columns[starts[node]:starts[node+1]] {
					for c := range cols {
						col[at+c] = column*int32(cols) + int32(c)
					}
					at += cols
				}
				rowPtr[node*rows+r+1] = int64(at)
			}
		}
	}, &p, &a, &rows, &cols))
	return a
}
