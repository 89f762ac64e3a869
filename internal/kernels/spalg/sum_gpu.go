package spalg

import (
	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/each"
	"github.com/gopherlab/gopherlab/internal/kernels/spmv"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// axpbyByEntries is a GPU's sum. An entry of y is extra if x has none in its place.
func axpbyByEntries[T scalar.Type](a T, x spmv.CSR[T], b T, y spmv.CSR[T]) spmv.CSR[T] {
	dev, ofX, ofY := x.Device(), indexRows(x.RowPtr, 0, x.Val.Len()), indexRows(y.RowPtr, 0, y.Val.Len())
	extras := countExtras(ofX, ofY, x.Col, y.Col)
	defer device.FreeAll(ofX, ofY, extras)
	entries := x.Val.Len()
	if extras.Len() > 0 {
		entries += Offsets(extras)
	}
	s := undefined[T](dev, x.Rows, x.Cols, entries)
	each.Range(dev, x.Val.Len(), loopGrain, translated10(func(lo, hi int) {
		x, y, s, before := x.Data(), y.Data(), s.Data(), extras.Data()
		for k := lo; k < hi; k++ {
			i, j, v := ofX.rowOf(k), x.Col[k], T(a*x.Val[k]) //nolint:unconvert // as in addRow
			m, stored := seek(y.RowPtr, y.Col, i, j, int64(k)-x.RowPtr[i])
			if stored {
				v += T(b * y.Val[m]) //nolint:unconvert // as in addRow
			}
			at := k
			if len(before) > 0 {
				at += int(before[m])
			}
			s.Col[at], s.Val[at] = j, v
		}
	}, (*T)(nil), &x, &y, &s, &extras, &ofX, &a, &b))
	if extras.Len() == 0 {
		s.RowPtr.CopyFrom(x.RowPtr)
		return s
	}
	each.Range(dev, max(y.Val.Len(), x.Rows+1), loopGrain, translated11(func(lo, hi int) {
		x, y, s, before := x.Data(), y.Data(), s.Data(), extras.Data()
		for m := lo; m < hi; m++ {
			if m <= x.Rows {
				s.RowPtr[m] = x.RowPtr[m] + before[y.RowPtr[m]]
			}
			if m < len(y.Val) && before[m] < before[m+1] {
				i := ofY.rowOf(m)
				at := spmv.FirstAtLeast(x.Col, x.RowPtr[i], x.RowPtr[i+1], y.Col[m]) + before[m]
				s.Col[at], s.Val[at] = y.Col[m], b*y.Val[m]
			}
		}
	}, (*T)(nil), &x, &y, &s, &extras, &ofY, &b))
	return s
}

// countExtras returns 1 for each entry of y that is extra and 0 for the others, with one more element; or nothing if none is.
func countExtras(x, y rowIndex, xCol, yCol device.Array[int32]) (extras device.Array[int64]) {
	dev := yCol.Device()
	found := device.Zeros[int32](dev, 1)
	defer found.Free()
	mark := translated12(func(lo, hi int) {
		for m := lo; m < hi; m++ {
			i := y.rowOf(m)
			switch _, stored := seek(x.rowPtr.Data(), xCol.Data(), i, yCol.Data()[m], int64(m)-y.rowPtr.Data()[i]); {
			case stored:
			case extras.Len() > 0:
				extras.Data()[m] = 1
			case found.Data()[0] == 0:
				found.Data()[0] = 1
			}
		}
	}, &y, &x, &xCol, &yCol, &extras, &found)
	if each.Range(dev, yCol.Len(), yCol.Len()+1, mark); found.At(0) != 0 {
		extras = device.Zeros[int64](dev, yCol.Len()+1)
		each.Range(dev, yCol.Len(), loopGrain, mark)
	}
	return extras
}
