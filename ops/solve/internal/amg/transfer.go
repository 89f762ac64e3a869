package amg

import (
	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/buildcsr"
	"github.com/gopherlab/gopherlab/internal/kernels/coarsen"
	"github.com/gopherlab/gopherlab/internal/kernels/spalg"
	"github.com/gopherlab/gopherlab/internal/kernels/spmv"
	"github.com/gopherlab/gopherlab/internal/observe"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// A smoothed prolongator P may have widestSpread entries in an average row, and
// A·P may have widestFill times those of A. Meshes stay well below both. A
// network with hubs or far links does not, and its next level would be dense.
const widestSpread, widestFill = 8, 3

// A transfer is a level's prolongator P, its restriction R, and A·P.
type transfer[T scalar.Type] struct{ p, r, ap spmv.CSR[T] }

func (t transfer[T]) free() { device.FreeAll(t.p, t.r, t.ap) }

// smoothedTransfer stops as soon as it finds that the result would fill in too much.
func smoothedTransfer[T scalar.Type](a, smoother, groups spmv.CSR[T], hermitian bool) (t transfer[T], fits bool) {
	if t.p = product(smoother, groups); t.p.Val.Len() > widestSpread*a.Rows || !mayFit(a, t.p) {
		return t, false
	}
	if t.ap = product(a, t.p); t.ap.Val.Len() > widestFill*a.Val.Len() {
		return t, false
	}
	left := t.p
	if !hermitian {
		// Convection in the restriction as well would cost the coarse levels their upwinding.
		coarsen.KeepMutual(smoother, a)
		left = product(smoother, groups)
		defer left.Free()
	}
	t.r = polled(spalg.Adjoint(left))
	// One full row in P and in A·P is enough to make R·A·P dense.
	return t, spalg.Terms(t.r, t.ap) <= 2*widestSpread*widestFill*a.Val.Len()
}

// mayFit reports whether a·p is worth forming, to see whether it is sparse
// enough. Each neighbour of a hub would get all of the hub's row of p, so the
// work can be quadratic even though p itself is sparse.
func mayFit[T scalar.Type](a, p spmv.CSR[T]) bool {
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
func everyRow[T scalar.Type](a spmv.CSR[T], stride int) spmv.CSR[T] {
	pick := buildcsr.CSR[T]{Cols: a.Rows, RowPtr: []int64{0}}
	for i := stride / 2; i < a.Rows; i += stride {
		pick.Rows++
		pick.RowPtr, pick.Col, pick.Val = append(pick.RowPtr, int64(pick.Rows)), append(pick.Col, int32(i)),
			append(pick.Val, 1)
	}
	picker := spmv.Place(a.Device(), pick)
	defer picker.Free()
	return product(picker, a)
}

func product[T scalar.Type](a, b spmv.CSR[T]) spmv.CSR[T] {
	return spalg.Product(observe.Poll, a, b)
}
