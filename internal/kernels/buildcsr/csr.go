// Package buildcsr turns entries in host memory, in any order and with
// duplicates, into compressed rows with sorted and distinct columns.
// It uses every core, and its result does not depend on how many there are.
package buildcsr

import (
	"slices"

	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/parallel"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// grain is the least count of rows or indices that is worth a core.
const grain = 1 << 13

// CSR is a matrix in compressed rows, in host memory.
type CSR[T scalar.Type] struct {
	Rows, Cols int
	RowPtr     []int64
	Col        []int32
	Val        []T
}

// Columns returns the columns of the entries of row i.
func (a *CSR[T]) Columns(i int) []int32 { return a.Col[a.RowPtr[i]:a.RowPtr[i+1]] }

// Values returns the entries of row i.
func (a *CSR[T]) Values(i int) []T { return a.Val[a.RowPtr[i]:a.RowPtr[i+1]] }

// Find returns the entry in row i and column j, and whether it is stored.
func (a *CSR[T]) Find(i, j int) (v T, stored bool) {
	lo, end := a.RowPtr[i], a.RowPtr[i+1]
	if end-lo > 16 { // in a shorter row a scan is faster
		k, _ := slices.BinarySearch(a.Col[lo:end], int32(j))
		lo, end = lo+int64(k), min(lo+int64(k)+1, end)
	}
	for k, col := range a.Col[lo:end] {
		if int(col) == j {
			return a.Val[int(lo)+k], true
		}
	}
	return 0, false
}

// At returns the entry in row i and column j, which is 0 if it is not stored.
func (a *CSR[T]) At(i, j int) T {
	v, _ := a.Find(i, j)
	return v
}

// Triplets lists the entries of a. The list shares its columns and values with a.
func (a CSR[T]) Triplets() Triplets[T] {
	row := hostmem.Undefined[int32](len(a.Col))
	parallel.For(a.Rows, grain, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			for k := a.RowPtr[i]; k < a.RowPtr[i+1]; k++ {
				row[k] = int32(i)
			}
		}
	})
	return Triplets[T]{row, a.Col, a.Val}
}

// Dense returns all entries of a, row by row.
func (a CSR[T]) Dense() []T {
	dense := hostmem.Undefined[T](a.Rows * a.Cols)
	parallel.For(a.Rows, 1+(1<<17)/(a.Cols+1), func(lo, hi int) {
		for i := lo; i < hi; i++ {
			row, val := dense[i*a.Cols:][:a.Cols], a.Values(i)
			clear(row)
			for k, j := range a.Columns(i) {
				row[j] = val[k]
			}
		}
	})
	return dense
}
