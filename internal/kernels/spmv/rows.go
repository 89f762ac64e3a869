package spmv

import (
	"github.com/gopherlab/gopherlab/internal/kernels/buildcsr"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// rowwise is the CPU's layout for any matrix: CSR as it is.
type rowwise[T scalar.Type] struct{ buildcsr.CSR[T] }

func (rowwise[T]) String() string { return "compressed rows" }
func (rowwise[T]) free()          {}

// Product sets dst to the rows of a·x from lo on.
func (a rowwise[T]) Product(dst []T, lo int, x []T) {
	done := a.productWide(dst, lo, x)
	a.productPlain(dst[done:], lo+done, x)
}

func (a rowwise[T]) productPlain(dst []T, lo int, x []T) {
	start := a.RowPtr[lo]
	for i, end := range a.RowPtr[lo+1:][:len(dst)] {
		col, val := a.Col[start:end], a.Val[start:end]
		var even, odd T // two chains of additions overlap in the processor
		k := 1
		for ; k < len(col); k += 2 {
			even += val[k-1] * x[col[k-1]]
			odd += val[k] * x[col[k]]
		}
		if k == len(col) {
			even += val[k-1] * x[col[k-1]]
		}
		dst[i], start = even+odd, end
	}
}
