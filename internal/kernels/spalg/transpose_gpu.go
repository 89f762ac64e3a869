package spalg

import (
	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/spmv"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// adjointOnGPU sorts the entries, unless their pattern is symmetric, as that of a mesh is.
func adjointOnGPU[T scalar.Type](a spmv.CSR[T]) spmv.CSR[T] {
	dev, n := a.Device(), a.Val.Len()
	PrepareAdjoint[T](dev)
	if a.Rows != a.Cols {
		return adjointBySort(a)
	}
	t, missing := undefined[T](dev, a.Rows, a.Cols, n), device.Zeros[int32](dev, 1)
	defer missing.Free()
	launch[T](dev, "transpose.cu", scalar.Instance[T]("mirror"), forEntries(n), missing, t.Col, t.Val, a.Rows, a)
	if missing.At(0) != 0 {
		t.Free()
		return adjointBySort(a)
	}
	t.RowPtr.CopyFrom(a.RowPtr)
	return t
}

// adjointBySort orders the entries by column.
func adjointBySort[T scalar.Type](a spmv.CSR[T]) spmv.CSR[T] {
	dev, n, passes := a.Device(), a.Val.Len(), digits(a.Cols)
	row := device.Make[int32](dev, n)
	launch[T](dev, "transpose.cu", "listRows", forEntries(n), row, a.RowPtr, a.Rows)
	l := list[T]{a.Col, row, a.Val}.byDigit(passes[0])
	row.Free()
	l = l.byDigits(passes[1:])
	defer l.row.Free()
	t := spmv.CSR[T]{Rows: a.Cols, Cols: a.Rows, RowPtr: device.Make[int64](dev, a.Cols+1), Col: l.col, Val: l.val}
	launch[T](dev, "sort.cu", "findRows", t.Rows+1, t.RowPtr, t.Rows, l.row, n, nil)
	if scalar.IsComplex[T]() {
		launch[T](dev, "transpose.cu", scalar.Instance[T]("conjugate"), n, t.Val, n)
	}
	return t
}
