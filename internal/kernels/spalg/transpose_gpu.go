package spalg

import (
	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/each"
	"github.com/gopherlab/gopherlab/internal/kernels/spmv"
	"github.com/gopherlab/gopherlab/internal/kernels/vec"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// adjointOnGPU sorts the entries, unless their pattern is symmetric, as that of a mesh is.
func adjointOnGPU[T scalar.Type](a spmv.CSR[T]) spmv.CSR[T] {
	PrepareSort[T](a.Device())
	index := indexRows(a.RowPtr, 0, a.Val.Len())
	defer index.Free()
	if a.Rows == a.Cols {
		if t, found := mirrored(a, index); found {
			return t
		}
	}
	return adjointBySort(a, index)
}

// mirrored looks each entry's mirror image up in a square matrix, and gives up once one is missing.
func mirrored[T scalar.Type](a spmv.CSR[T], index rowIndex) (t spmv.CSR[T], found bool) {
	dev, n := a.Device(), a.Val.Len()
	t, missing := undefined[T](dev, a.Rows, a.Cols, n), device.Zeros[int32](dev, 1)
	defer missing.Free()
	each.Range(dev, n, n+1, translated18(func(lo, hi int) {
		a, t, missing := a.Data(), t.Data(), missing.Data()
		for k := lo; k < hi && missing[0] == 0; k++ {
			i, j := index.rowOf(k), a.Col[k]
			// On a mesh it is as far from the end of its row as the entry is from the start of its own.
			if at, stored := seek(a.RowPtr, a.Col, int(j), int32(i), a.RowPtr[i+1]-1-int64(k)); stored {
				t.Col[k], t.Val[k] = j, scalar.Conj(a.Val[at])
			} else {
				missing[0] = 1
			}
		}
	}, (*T)(nil), &a, &t, &missing, &index))
	if missing.At(0) != 0 {
		t.Free()
		return t, false
	}
	t.RowPtr.CopyFrom(a.RowPtr)
	return t, true
}

// adjointBySort orders the entries by column.
func adjointBySort[T scalar.Type](a spmv.CSR[T], index rowIndex) spmv.CSR[T] {
	dev, n, passes := a.Device(), a.Val.Len(), digits(a.Cols)
	row := listRows(index, n)
	l := list[T]{a.Col, row, a.Val}.byDigit(passes[0])
	row.Free()
	l = l.byDigits(passes[1:])
	defer l.row.Free()
	t := spmv.CSR[T]{Rows: a.Cols, Cols: a.Rows, RowPtr: device.Make[int64](dev, a.Cols+1), Col: l.col, Val: l.val}
	findRows(t.RowPtr, l.row, device.Array[int64]{})
	if scalar.IsComplex[T]() {
		vec.Conj(t.Val, t.Val)
	}
	return t
}

// listRows returns the row of each of the first n entries.
func listRows(index rowIndex, n int) device.Array[int32] {
	rows := device.Make[int32](index.rowPtr.Device(), n)
	each.Range(rows.Device(), n, loopGrain, translated19(func(lo, hi int) {
		for k := lo; k < hi; k++ {
			rows.Data()[k] = int32(index.rowOf(k))
		}
	}, &rows, &index))
	return rows
}
