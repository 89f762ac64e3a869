package spalg

import (
	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/each"
	"github.com/gopherlab/gopherlab/internal/kernels/spmv"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

var (
	// sortedTerms is the most terms of a product that are sorted at a time.
	sortedTerms = 1 << 27
	// fewTerms is as many as are sorted in the time that teams take for their longest rows.
	fewTerms = 1 << 23
)

// addMissingRows completes c, which it uses up, with the rows of a·b that are
// empty in it. It lists their terms, sorts them and adds them up.
func addMissingRows[T scalar.Type](c, a, b spmv.CSR[T]) spmv.CSR[T] {
	PrepareSort[T](a.Device())
	index := indexRows(a.RowPtr, 0, a.Val.Len())
	rowOf := listRows(index, a.Val.Len())
	firstTerm := countMissing(c.RowPtr, rowOf, a.Col, b.RowPtr)
	defer device.FreeAll(index, rowOf, firstTerm)
	for from, total := 0, Offsets(firstTerm); from < total; from += sortedTerms {
		terms := listTerms(a, b, rowOf, firstTerm, from, min(from+sortedTerms, total))
		before, more := c, terms.compress(c.Rows, c.Cols)
		if c = more; before.Val.Len() > 0 {
			c = Axpby(1, before, 1, more)
			more.Free()
		}
		before.Free()
	}
	return c
}

// countMissing returns the number of terms of each entry of a whose row c lacks, and one more element.
func countMissing(cPtr device.Array[int64], rowOf, aCol device.Array[int32],
	bPtr device.Array[int64]) device.Array[int64] {
	terms := device.Zeros[int64](aCol.Device(), aCol.Len()+1)
	each.Range(aCol.Device(), aCol.Len(), loopGrain, translated16(func(lo, hi int) {
		cPtr, bPtr := cPtr.Data(), bPtr.Data()
		for k := lo; k < hi; k++ {
			if i, j := int(rowOf.Data()[k]), int(aCol.Data()[k]); cPtr[i] == cPtr[i+1] {
				terms.Data()[k] = bPtr[j+1] - bPtr[j]
			}
		}
	}, &cPtr, &bPtr, &rowOf, &aCol, &terms))
	return terms
}

// listTerms lists the terms [from, to) of a·b, of which entry k of a has those from firstTerm[k] on.
func listTerms[T scalar.Type](a, b spmv.CSR[T], rowOf device.Array[int32], firstTerm device.Array[int64], from,
	to int) list[T] {
	terms, index := newList[T](a.Device(), to-from), indexRows(firstTerm, from, to)
	defer index.Free()
	each.Range(a.Device(), to-from, loopGrain, translated17(func(lo, hi int) {
		a, b := a.Data(), b.Data()
		for t := lo; t < hi; t++ {
			k := index.rowOf(from + t)
			e := b.RowPtr[a.Col[k]] + int64(from+t) - firstTerm.Data()[k]
			terms.row.Data()[t], terms.col.Data()[t], terms.val.Data()[t] = rowOf.Data()[k], b.Col[e], a.Val[k]*b.Val[e]
		}
	}, (*T)(nil), &a, &b, &index, &from, &firstTerm, &terms, &rowOf))
	return terms
}
