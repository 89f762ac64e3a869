package spalg

import (
	"github.com/gopherlab/gopherlab/kernels"
	"github.com/gopherlab/gopherlab/kernels/assemble"
	"github.com/gopherlab/gopherlab/kernels/spmv"
)

// worthUploading is the count of entries from which a GPU sorts them sooner than the host.
var worthUploading = 1 << 14

// Assemble returns the matrix of some lists of entries in host memory, whose
// indices are in range. Duplicates are added in the order given. It calls
// between, which may panic, now and then.
func Assemble[T kernels.Scalar](between func(), dev *kernels.Device, rows, cols int, lists ...assemble.Triplets[T]) spmv.CSR[T] {
	n := 0
	for _, t := range lists {
		n += len(t.Val)
	}
	if !dev.IsGPU() || n < worthUploading {
		return spmv.Place(dev, assemble.FromTriplets(between, rows, cols, lists...))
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

// A list is entries in any order, on a GPU.
type list[T kernels.Scalar] struct {
	row, col kernels.Array[int32]
	val      kernels.Array[T]
}

func newList[T kernels.Scalar](dev *kernels.Device, n int) list[T] {
	return list[T]{kernels.Make[int32](dev, n), kernels.Make[int32](dev, n), kernels.Make[T](dev, n)}
}

func (l list[T]) free() { kernels.FreeAll(l.row, l.col, l.val) }

// transposed shares its memory with l.
func (l list[T]) transposed() list[T] { return list[T]{l.col, l.row, l.val} }

// digitBits is how much of an index one pass of a sort takes, as in sort.cu.
const digitBits = 8

// byDigit returns a new list, ordered stably by the digit of the rows that starts at the bit shift.
func (l list[T]) byDigit(shift int) list[T] {
	const tile = 8 * threads // as in sort.cu
	dev, n := l.val.Device(), l.val.Len()
	tiles := (n + tile - 1) / tile
	out, starts := newList[T](dev, n), kernels.Make[int64](dev, tiles<<digitBits)
	defer starts.Free()
	launch[T](dev, "sort.cu", "countDigits", tiles*threads, starts, l.row, n, shift)
	scan(starts)
	launch[T](dev, "sort.cu", kernels.Instance[T]("moveByDigit"), tiles*threads, out.row, out.col, out.val, starts, l.row, l.col, l.val, n, shift)
	return out
}

// byRow uses l up, which is in order as far as the bits below shift go, and orders it stably by row.
func (l list[T]) byRow(rows, shift int) list[T] {
	for ; (rows-1)>>shift > 0; shift += digitBits {
		before := l
		l = l.byDigit(shift)
		before.free()
	}
	return l
}

// compress uses l up, and returns the matrix of its entries.
func (l list[T]) compress(rows, cols int) spmv.CSR[T] {
	dev, n := l.val.Device(), l.val.Len()
	l = l.transposed().byRow(cols, 0).transposed().byRow(rows, 0)
	defer l.free()
	before := kernels.Make[int64](dev, n+1)
	defer before.Free()
	launch[T](dev, "sort.cu", "markRuns", n+1, before, l.row, l.col, n)
	runs := Offsets(before)
	a, start := undefined[T](dev, rows, cols, runs), kernels.Make[int64](dev, runs+1)
	defer start.Free()
	launch[T](dev, "sort.cu", "findRows", rows+1, a.RowPtr, rows, l.row, n, before)
	launch[T](dev, "sort.cu", "findRuns", n+1, start, before, n)
	launch[T](dev, "sort.cu", kernels.Instance[T]("sumRuns"), runs, a.Col, a.Val, runs, start, l.col, l.val)
	return a
}
