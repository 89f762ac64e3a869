package amg

import (
	"github.com/gopherlab/gopherlab/kernels"
	"github.com/gopherlab/gopherlab/kernels/assemble"
	"github.com/gopherlab/gopherlab/kernels/spalg"
	"github.com/gopherlab/gopherlab/kernels/spmv"
	"github.com/gopherlab/gopherlab/ops/observe"
)

// A smoothed prolongator P may have widestSpread entries in an average row, and
// A·P may have widestFill times those of A. Meshes stay well below both. A
// network with hubs or far links does not, and its next level would be dense.
const widestSpread, widestFill = 8, 3

// prolongator returns P and A·P. P is smoothed unless that would fill in too much.
func prolongator[T kernels.Scalar](a, smoother, groups spmv.CSR[T]) (p, ap spmv.CSR[T], smoothed bool) {
	if p = product(smoother, groups); p.Val.Len() <= widestSpread*a.Rows && mayFit(a, p) {
		if ap = product(a, p); ap.Val.Len() <= widestFill*a.Val.Len() {
			return p, ap, true
		}
		ap.Free()
	}
	p.Free()
	return groups.To(a.Device()), product(a, groups), false
}

// mayFit reports whether a·p is worth forming, to see whether it is sparse
// enough. Each neighbour of a hub would get all of the hub's row of p, so the
// work can be quadratic even though p itself is sparse.
func mayFit[T kernels.Scalar](a, p spmv.CSR[T]) bool {
	const worthSampling, stride = 1 << 22, 101
	switch terms := spalg.Terms(a, p); {
	case terms > 2*widestSpread*a.Val.Len():
		return false
	case terms <= max(widestFill*a.Val.Len(), worthSampling):
		return true
	}
	rows := everyRow(a, stride)
	defer rows.Free()
	sample := product(rows, p)
	defer sample.Free()
	return sample.Val.Len() <= (widestFill+1)*rows.Val.Len()
}

// everyRow returns one in so many rows of a.
func everyRow[T kernels.Scalar](a spmv.CSR[T], stride int) spmv.CSR[T] {
	pick := assemble.CSR[T]{Cols: a.Rows, RowPtr: []int64{0}}
	for i := stride / 2; i < a.Rows; i += stride {
		pick.Rows++
		pick.RowPtr, pick.Col, pick.Val = append(pick.RowPtr, int64(pick.Rows)), append(pick.Col, int32(i)), append(pick.Val, 1)
	}
	picker := pick.Place(a.Device())
	defer picker.Free()
	return product(picker, a)
}

func product[T kernels.Scalar](a, b spmv.CSR[T]) spmv.CSR[T] {
	return spalg.Product(observe.Poll, a, b)
}
