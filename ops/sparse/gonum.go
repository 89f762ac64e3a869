package sparse

import (
	"slices"
	"sync"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/kernels/buildcsr"
	"github.com/gopherlab/gopherlab/internal/kernels/spalg"
	"github.com/gopherlab/gopherlab/internal/kernels/spmv"
	"github.com/gopherlab/gopherlab/internal/observe"
	"github.com/gopherlab/gopherlab/ops"
)

// A Table is any matrix that gives its entries one by one, as gonum's
// mat.Matrix and mat.CMatrix do.
type Table[T ops.Scalar] interface {
	Dims() (r, c int)
	At(i, j int) T
}

// FromGonum returns the entries of m that are not zero, on the default device.
// If m can list them, as gonum's banded types can, the rest are not visited.
func FromGonum[T ops.Scalar](m Table[T]) (*Matrix[T], error) {
	return build("sparse.FromGonum", func(dev ops.Device) (a spmv.CSR[T], err error) {
		rows, cols := m.Dims()
		if err := buildcsr.CheckDims(int64(rows), int64(cols)); err != nil {
			return a, err
		}
		var t buildcsr.Triplets[T]
		add := func(i, j int, v T) {
			if v != 0 {
				t.Add(i, j, v)
			}
		}
		switch source := m.(type) {
		case interface{ DoNonZero(func(i, j int, v T)) }:
			source.DoNonZero(add)
		case interface{ RawRowView(i int) []T }:
			return spmv.Place(dev, compressRows(rows, cols, source.RawRowView)), nil
		default:
			for i := range rows {
				observe.Poll()
				for j := range cols {
					add(i, j, m.At(i, j))
				}
			}
		}
		return spalg.Assemble(observe.Poll, dev, rows, cols, t), nil
	})
}

// compressRows returns the entries that are not zero of a matrix whose rows lie in
// memory. It finds their columns on all cores, and then fetches their values.
func compressRows[T ops.Scalar](rows, cols int, view func(i int) []T) buildcsr.CSR[T] {
	lengths := device.Make[int64](device.CPU, rows+1)
	length, grain := lengths.Data(), 1+(1<<15)/(cols+1)
	columns := make([][]int32, (rows+grain-1)/grain)
	var scratches sync.Pool
	buildcsr.Each(observe.Poll, len(columns), func(task int) {
		room, ok := scratches.Get().(*[]int32)
		if !ok {
			room = new(hostmem.Undefined[int32](min(grain, rows) * cols))
		}
		defer scratches.Put(room)
		found := 0
		for i := task * grain; i < min((task+1)*grain, rows); i++ {
			n := nonZeroColumns((*room)[found:], view(i)[:cols])
			length[i], found = int64(n), found+n
		}
		columns[task] = slices.Clone((*room)[:found])
	})
	a := spalg.Allocate[T](cols, lengths).Host()
	buildcsr.Each(observe.Poll, len(columns), func(task int) {
		copy(a.Col[a.RowPtr[task*grain]:], columns[task])
		for i := task * grain; i < min((task+1)*grain, rows); i++ {
			row, val := view(i), a.Values(i)
			for k, j := range a.Columns(i) {
				val[k] = row[j]
			}
		}
	})
	return a
}

// nonZeroColumns lists where row is not zero, and returns the count. It does not
// branch on an entry, since the processor cannot foresee those.
func nonZeroColumns[T ops.Scalar](col []int32, row []T) (n int) {
	for j, v := range row {
		col[n] = int32(j)
		if v != 0 {
			n++
		}
	}
	return n
}
