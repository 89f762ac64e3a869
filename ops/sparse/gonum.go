package sparse

import (
	"github.com/gopherlab/gopherlab/kernels/assemble"
	"github.com/gopherlab/gopherlab/kernels/spalg"
	"github.com/gopherlab/gopherlab/kernels/spmv"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/observe"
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
		if err := assemble.CheckDims(int64(rows), int64(cols)); err != nil {
			return a, err
		}
		return spalg.Assemble(observe.Poll, dev, rows, cols, nonZeros(m)...), nil
	})
}

// nonZeros lists the entries of m that are not zero, by the fastest way that m offers.
func nonZeros[T ops.Scalar](m Table[T]) []assemble.Triplets[T] {
	rows, cols := m.Dims()
	var t assemble.Triplets[T]
	add := func(i, j int, v T) {
		if v != 0 {
			t.Add(i, j, v)
		}
	}
	switch source := m.(type) {
	case interface{ DoNonZero(func(i, j int, v T)) }:
		source.DoNonZero(add)
	case interface{ RawRowView(i int) []T }:
		return nonZerosOfRows(rows, cols, source.RawRowView)
	default:
		for i := range rows {
			observe.Poll()
			for j := range cols {
				add(i, j, m.At(i, j))
			}
		}
	}
	return []assemble.Triplets[T]{t}
}

// nonZerosOfRows is nonZeros on all cores, for a matrix whose rows lie in memory.
func nonZerosOfRows[T ops.Scalar](rows, cols int, view func(i int) []T) []assemble.Triplets[T] {
	grain := 1 + (1<<17)/(cols+1)
	lists := make([]assemble.Triplets[T], (rows+grain-1)/grain)
	assemble.Each(observe.Poll, len(lists), func(task int) {
		var t assemble.Triplets[T]
		for i := task * grain; i < min((task+1)*grain, rows); i++ {
			for j, v := range view(i) {
				if v != 0 {
					t.Add(i, j, v)
				}
			}
		}
		lists[task] = t
	})
	return lists
}
