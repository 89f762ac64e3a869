package spalg

import (
	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/each"
	"github.com/gopherlab/gopherlab/internal/kernels/spmv"
)

// Most of a GPU's loops give a thread to each entry, so that long rows do not hold them up.

// loopGrain is how much of such a loop a core would take at a time.
const loopGrain = 1 << 14

// A rowIndex finds the row of an entry by a short search, since it knows that of one in every window.
type rowIndex struct {
	rowPtr device.Array[int64]
	known  device.Array[int64]
	from   int
}

const window = 64

// indexRows returns the index for the entries [from, to), which its maker frees.
func indexRows(rowPtr device.Array[int64], from, to int) rowIndex {
	known := device.Make[int64](rowPtr.Device(), (to-from)/window+2)
	each.Range(rowPtr.Device(), known.Len(), loopGrain, translated1(func(lo, hi int) {
		for w := lo; w < hi; w++ {
			known.Data()[w] = int64(spmv.RowOf(rowPtr.Data(), int64(min(from+w*window, to-1))))
		}
	}, &known, &rowPtr, &from, &to))
	return rowIndex{rowPtr, known, from}
}

func (x rowIndex) Free() { x.known.Free() }

// rowOf returns the row of entry k.
func (x rowIndex) rowOf(k int) int {
	known := x.known.Data()[uint(k-x.from)/window:]
	return int(known[0]) + spmv.RowOf(x.rowPtr.Data()[known[0]:known[1]+2], int64(k))
}

// seek returns where column j stands or would stand in row i, and whether it does. It first tries
// the row's guess-th place.
func seek(rowPtr []int64, col []int32, i int, j int32, guess int64) (at int64, stored bool) {
	from, to := rowPtr[i], rowPtr[i+1]
	if from+guess < to && col[from+guess] == j {
		return from + guess, true
	}
	at = spmv.FirstAtLeast(col, from, to, j)
	return at, at < to && col[at] == j
}
