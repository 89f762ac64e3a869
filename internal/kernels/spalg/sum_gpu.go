package spalg

import (
	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/each"
	"github.com/gopherlab/gopherlab/internal/kernels/spmv"
	"github.com/gopherlab/gopherlab/internal/kernels/vec"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// axpbyByEntries is a GPU's sum, for an x with at least as many entries as y. The conversions keep
// products from being fused with sums, so that equal and opposite ones cancel.
func axpbyByEntries[T scalar.Type](a T, x spmv.CSR[T], b T, y spmv.CSR[T]) spmv.CSR[T] {
	dev := x.Device()
	if x.Val.Len() == y.Val.Len() && samePattern(x.RowPtr, y.RowPtr, x.Col, y.Col) {
		s := withPatternOf(x)
		each.Range(dev, s.Val.Len(), loopGrain, translated10(func(lo, hi int) {
			for k := lo; k < hi; k++ {
				s.Val.Data()[k] = T(a*x.Val.Data()[k]) + T(b*y.Val.Data()[k]) //nolint:unconvert // they round
			}
		}, (*T)(nil), &s, &a, &x, &b, &y))
		return s
	}
	ofY := indexRows(y.RowPtr, 0, y.Val.Len())
	extras := countExtras(x.RowPtr, x.Col, ofY, y.Col)
	defer device.FreeAll(ofY, extras)
	if extras.Len() > 0 {
		return addWithExtras(a, x, b, y, ofY, extras)
	}
	s := withPatternOf(x)
	vec.Scale(s.Val, a, x.Val)
	each.Range(dev, y.Val.Len(), loopGrain, translated11(func(lo, hi int) {
		y, s := y.Data(), s.Data()
		for m := lo; m < hi; m++ {
			i := ofY.rowOf(m)
			k, _ := seek(s.RowPtr, s.Col, i, y.Col[m], int64(m)-y.RowPtr[i])
			s.Val[k] += T(b * y.Val[m]) //nolint:unconvert // it rounds
		}
	}, (*T)(nil), &y, &s, &ofY, &b))
	return s
}

// withPatternOf returns a copy of a with undefined values.
func withPatternOf[T scalar.Type](a spmv.CSR[T]) spmv.CSR[T] {
	dev := a.Device()
	a.RowPtr, a.Col, a.Val = a.RowPtr.To(dev), a.Col.To(dev), device.Make[T](dev, a.Val.Len())
	return a
}

// samePattern compares two with equal numbers of rows and of entries.
func samePattern(xPtr, yPtr device.Array[int64], xCol, yCol device.Array[int32]) bool {
	n := max(xPtr.Len(), xCol.Len())
	return each.Max(xPtr.Device(), n, loopGrain, translated12(func(lo, hi int) (differs int64) {
		for k := lo; k < hi; k++ {
			if k < xCol.Len() && xCol.Data()[k] != yCol.Data()[k] || k < xPtr.Len() && xPtr.Data()[k] != yPtr.Data()[k] {
				differs = 1
			}
		}
		return differs
	}, &xCol, &yCol, &xPtr, &yPtr)) == 0
}

// addWithExtras is the sum if y has extra entries, in whose places x has none.
func addWithExtras[T scalar.Type](a T, x spmv.CSR[T], b T, y spmv.CSR[T], ofY rowIndex,
	extras device.Array[int64]) spmv.CSR[T] {
	dev, ofX := x.Device(), indexRows(x.RowPtr, 0, x.Val.Len())
	defer ofX.Free()
	s := undefined[T](dev, x.Rows, x.Cols, x.Val.Len()+Offsets(extras))
	each.Range(dev, x.Val.Len(), loopGrain, translated13(func(lo, hi int) {
		x, y, s, before := x.Data(), y.Data(), s.Data(), extras.Data()
		for k := lo; k < hi; k++ {
			j, v, i := x.Col[k], T(a*x.Val[k]), ofX.rowOf(k) //nolint:unconvert // it rounds
			m, stored := seek(y.RowPtr, y.Col, i, j, int64(k)-x.RowPtr[i])
			if stored {
				v += T(b * y.Val[m]) //nolint:unconvert // it rounds
			}
			s.Col[k+int(before[m])], s.Val[k+int(before[m])] = j, v
		}
	}, (*T)(nil), &x, &y, &s, &extras, &a, &ofX, &b))
	each.Range(dev, max(y.Val.Len(), x.Rows+1), loopGrain, translated14(func(lo, hi int) {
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

// countExtras returns 1 for each entry of y that is extra and 0 for the others, with one more
// element; or nothing if none is.
func countExtras(xPtr device.Array[int64], xCol device.Array[int32], y rowIndex,
	yCol device.Array[int32]) (extras device.Array[int64]) {
	dev := yCol.Device()
	found := device.Zeros[int32](dev, 1)
	defer found.Free()
	mark := translated15(func(lo, hi int) {
		for m := lo; m < hi; m++ {
			i := y.rowOf(m)
			switch _, stored := seek(xPtr.Data(), xCol.Data(), i, yCol.Data()[m], int64(m)-y.rowPtr.Data()[i]); {
			case stored:
			case extras.Len() > 0:
				extras.Data()[m] = 1
			case found.Data()[0] == 0:
				found.Data()[0] = 1
			}
		}
	}, &y, &xPtr, &xCol, &yCol, &extras, &found)
	if each.Range(dev, yCol.Len(), yCol.Len()+1, mark); found.At(0) != 0 {
		extras = device.Zeros[int64](dev, yCol.Len()+1)
		each.Range(dev, yCol.Len(), loopGrain, mark)
	}
	return extras
}
