package amg

import (
	"slices"

	"github.com/gopherlab/gopherlab/internal/kernels/buildcsr"
	"github.com/gopherlab/gopherlab/internal/kernels/coarsen"
	"github.com/gopherlab/gopherlab/internal/kernels/spalg"
	"github.com/gopherlab/gopherlab/internal/kernels/spmv"
	"github.com/gopherlab/gopherlab/internal/observe"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// Refreshed returns the hierarchy of a new matrix of the same size, with the ways between
// the levels of h, which it takes over. What is left of h is still to be freed.
func (h *Hierarchy[T]) Refreshed(a *spmv.Matrix[T]) *Hierarchy[T] {
	next := &Hierarchy[T]{hermitian: a.Survey().Asymmetric == nil, coarseSize: h.coarseSize, pattern: patternOf(a)}
	same := h.pattern.equals(next.pattern)
	reuse := func(l *level[T]) *spmv.Matrix[T] {
		k := len(next.levels)
		old := &h.levels[k]
		if old.prolong == nil {
			return nil
		}
		l.prolong, l.restrict, l.shares = old.prolong, old.restrict, old.shares
		if !same {
			l.ap = product(l.a.CSR, l.prolong.CSR)
			return spmv.NewMatrix(product(l.restrict.CSR, l.ap))
		}
		l.ap = spalg.Refill(observe.Poll, old.ap, l.a.CSR, l.prolong.CSR)
		return spmv.NewMatrix(spalg.Refill(observe.Poll, h.levels[k+1].a.CSR, l.restrict.CSR, l.ap))
	}
	if size := h.levels[0].size; size > 0 {
		next.descendNodes(a, size, func(l *level[T], _ *buildcsr.CSR[T]) *spmv.Matrix[T] { return reuse(l) })
	} else {
		next.descend(a, func(l *level[T], _ coarsen.Scales[T]) *spmv.Matrix[T] { return reuse(l) })
	}
	for k := range h.levels {
		h.levels[k].prolong = nil
	}
	return next
}

// A pattern is that of a matrix on the CPU, which outlasts it. On a GPU it is
// empty, since products there find their patterns as they go.
type pattern struct {
	rowPtr []int64
	col    []int32
}

func patternOf[T scalar.Type](a *spmv.Matrix[T]) pattern {
	if a.Device().IsGPU() {
		return pattern{}
	}
	return pattern{a.RowPtr.Data(), a.Col.Data()}
}

func (p pattern) equals(q pattern) bool {
	return p.rowPtr != nil && slices.Equal(p.rowPtr, q.rowPtr) && slices.Equal(p.col, q.col)
}
