package spalg

import (
	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/buildcsr"
	"github.com/gopherlab/gopherlab/internal/kernels/spmv"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// worthUploading is the count of entries from which a GPU sorts them sooner than the host.
var worthUploading = 1 << 14

// Assemble returns the matrix of some lists of entries in host memory, whose
// indices are in range. Duplicates are added in the order given. It calls
// between, which may panic, now and then.
func Assemble[T scalar.Type](between func(), dev *device.Device, rows, cols int, lists ...buildcsr.Triplets[T]) spmv.CSR[T] {
	n := 0
	for _, t := range lists {
		n += len(t.Val)
	}
	if !dev.IsGPU() || n < worthUploading {
		return spmv.Place(dev, buildcsr.FromTriplets(between, rows, cols, lists...))
	}
	prepareSort[T](dev)
	all, at := newList[T](dev, n), 0
	for _, t := range lists {
		end := at + len(t.Val)
		all.row.Slice(at, end).Write(t.Row)
		all.col.Slice(at, end).Write(t.Col)
		all.val.Slice(at, end).Write(t.Val)
		at = end
	}
	return all.compress(rows, cols)
}

// compress uses l up, and returns the matrix of its entries.
func (l list[T]) compress(rows, cols int) spmv.CSR[T] {
	dev, n := l.val.Device(), l.val.Len()
	l = l.transposed().byDigits(digits(cols)).transposed().byDigits(digits(rows))
	defer l.free()
	before := device.Make[int64](dev, n+1)
	defer before.Free()
	launch[T](dev, "sort.cu", "markRuns", n+1, before, l.row, l.col, n)
	runs := Offsets(before)
	a, start := undefined[T](dev, rows, cols, runs), device.Make[int64](dev, runs+1)
	defer start.Free()
	launch[T](dev, "sort.cu", "findRows", rows+1, a.RowPtr, rows, l.row, n, before)
	launch[T](dev, "sort.cu", "findRuns", n+1, start, before, n)
	launch[T](dev, "sort.cu", scalar.Instance[T]("sumRuns"), runs, a.Col, a.Val, runs, start, l.col, l.val)
	return a
}
