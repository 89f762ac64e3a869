package spalg

import (
	"math/bits"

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
		return assemble.FromTriplets(between, rows, cols, lists...).Place(dev)
	}
	prepareSort[T](dev)
	all, at := newList[T](dev, n), 0
	for _, t := range lists {
		row, col, end := kernels.Upload(dev, t.Row), kernels.Upload(dev, t.Col), at+len(t.Val)
		launch[T](dev, "sort.cu", "joinIndices", end-at, all.keys.Slice(at, end), row, col, end-at, indexBits(cols))
		all.val.Slice(at, end).Write(t.Val)
		kernels.FreeAll(row, col)
		at = end
	}
	return all.compress(rows, cols)
}

func prepareSort[T kernels.Scalar](dev *kernels.Device) {
	dev.Prepare("spalg/sort.cu", "joinIndices", "countDigits", kernels.Instance[T]("moveByDigit"), "markRuns", "findRuns", kernels.Instance[T]("sumRuns"))
	prepareOffsets(dev)
}

// A list is values with keys, on a GPU.
type list[T kernels.Scalar] struct {
	keys kernels.Array[uint64]
	val  kernels.Array[T]
}

func newList[T kernels.Scalar](dev *kernels.Device, n int) list[T] {
	return list[T]{kernels.Make[uint64](dev, n), kernels.Make[T](dev, n)}
}

func (l list[T]) free() { kernels.FreeAll(l.keys, l.val) }

// indexBits returns the bits that hold any index below n.
func indexBits(n int) int { return bits.Len(uint(max(n, 1) - 1)) }

// sorted uses l up, and orders it stably by the bytes of the keys that hold their lowest keyBits.
func (l list[T]) sorted(keyBits int) list[T] {
	const radix, tile = threads, 8 * threads // as in sort.cu
	dev, n := l.keys.Device(), l.keys.Len()
	prepareSort[T](dev)
	tiles := (n + tile - 1) / tile
	other, starts := newList[T](dev, n), kernels.Make[int64](dev, radix*tiles)
	defer starts.Free()
	for shift := 0; shift < keyBits; shift += indexBits(radix) {
		launch[T](dev, "sort.cu", "countDigits", tiles*threads, starts, l.keys, n, shift)
		scan(starts)
		launch[T](dev, "sort.cu", kernels.Instance[T]("moveByDigit"), tiles*threads, other.keys, other.val, starts, l.keys, l.val, n, shift)
		l, other = other, l
	}
	other.free()
	return l
}

// compress uses l up, and returns the matrix of its entries. A key is the row
// followed by the indexBits of the column.
func (l list[T]) compress(rows, cols int) spmv.CSR[T] {
	dev, n, colBits := l.keys.Device(), l.keys.Len(), indexBits(cols)
	l = l.sorted(indexBits(rows) + colBits)
	defer l.free()
	before := kernels.Make[int64](dev, n+1)
	defer before.Free()
	launch[T](dev, "sort.cu", "markRuns", n+1, before, l.keys, n)
	runs := Offsets(before)
	a, start := undefined[T](dev, rows, cols, runs), kernels.Make[int64](dev, runs+1)
	defer start.Free()
	launch[T](dev, "sort.cu", "findRuns", max(n, rows)+1, start, a.RowPtr, before, l.keys, n, rows, colBits)
	launch[T](dev, "sort.cu", kernels.Instance[T]("sumRuns"), runs, a.Col, a.Val, runs, start, l.keys, l.val, colBits)
	return a
}
