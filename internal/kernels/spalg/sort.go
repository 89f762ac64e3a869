package spalg

import (
	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/buildcsr"
	"github.com/gopherlab/gopherlab/internal/kernels/each"
	"github.com/gopherlab/gopherlab/internal/kernels/spmv"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// worthUploading is the count of entries from which a GPU sorts them sooner than the host.
var worthUploading = 1 << 14

// Assemble returns the matrix of some lists of entries in host memory, whose
// indices are in range. Duplicates are added in the order given. It calls
// between, which may panic, now and then.
func Assemble[T scalar.Type](between func(), dev *device.Device, rows, cols int,
	lists ...buildcsr.Triplets[T]) spmv.CSR[T] {
	n := 0
	for _, t := range lists {
		n += len(t.Val)
	}
	if !dev.IsGPU() || n < worthUploading {
		return spmv.Place(dev, buildcsr.FromTriplets(between, rows, cols, lists...))
	}
	PrepareSort[T](dev)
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
	l = l.transposed().byDigits(digits(cols)).transposed().byDigits(digits(rows))
	defer l.free()
	return l.sumRuns(rows, cols)
}

// sumRuns returns the matrix of a sorted list. A run is entries that have the same row and column.
func (l list[T]) sumRuns(rows, cols int) spmv.CSR[T] {
	before, start := findRuns(l.row, l.col)
	defer device.FreeAll(before, start)
	a := undefined[T](l.val.Device(), rows, cols, start.Len()-1)
	findRows(a.RowPtr, l.row, before)
	each.Range(a.Device(), a.Val.Len(), loopGrain, translated5(func(lo, hi int) {
		start, val := start.Data(), l.val.Data()
		for run := lo; run < hi; run++ {
			sum := val[start[run]]
			for k, end := start[run]+1, start[run+1]; k < end; k++ {
				sum += val[k]
			}
			a.Col.Data()[run], a.Val.Data()[run] = l.col.Data()[start[run]], sum
		}
	}, &start, (*T)(nil), &l, &a))
	return a
}

// findRuns returns the number of runs that begin before each place, and where each begins. Both have one more element.
func findRuns(row, col device.Array[int32]) (before, start device.Array[int64]) {
	dev, n := row.Device(), row.Len()
	before = device.Make[int64](dev, n+1)
	each.Range(dev, n, loopGrain, translated6(func(lo, hi int) {
		row, col, begins := row.Data(), col.Data(), before.Data()
		for k := lo; k < hi; k++ {
			if k == 0 || row[k] != row[k-1] || col[k] != col[k-1] {
				begins[k] = 1
			} else {
				begins[k] = 0
			}
		}
	}, &row, &col, &before))
	start = device.Make[int64](dev, Offsets(before)+1)
	each.Range(dev, n+1, loopGrain, translated7(func(lo, hi int) {
		for k, before := lo, before.Data(); k < hi; k++ {
			if k == n || before[k] < before[k+1] {
				start.Data()[before[k]] = int64(k)
			}
		}
	}, &before, &n, &start))
	return before, start
}

// findRows sets rowPtr for a sorted list of rows. Given the result of findRuns, a run makes one entry.
func findRows(rowPtr device.Array[int64], row device.Array[int32], before device.Array[int64]) {
	each.Range(rowPtr.Device(), rowPtr.Len(), loopGrain, translated8(func(lo, hi int) {
		for i := lo; i < hi; i++ {
			k := spmv.FirstAtLeast(row.Data(), 0, int64(row.Len()), int32(i))
			if before.Len() > 0 {
				k = before.Data()[k]
			}
			rowPtr.Data()[i] = k
		}
	}, &row, &before, &rowPtr))
}
