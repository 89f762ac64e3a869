package amg

import (
	"github.com/gopherlab/gopherlab/internal/kernels/buildcsr"
	"github.com/gopherlab/gopherlab/internal/kernels/coarsen"
	"github.com/gopherlab/gopherlab/internal/kernels/spalg"
	"github.com/gopherlab/gopherlab/internal/kernels/spmv"
	"github.com/gopherlab/gopherlab/internal/observe"
)

// Refreshed returns the hierarchy of a new matrix of the same size, with the ways between
// the levels of h, which it takes over. What is left of h is still to be freed.
func (h *Hierarchy[T]) Refreshed(a *spmv.Matrix[T]) *Hierarchy[T] {
	next := &Hierarchy[T]{hermitian: a.Survey().Asymmetric == nil, coarseSize: h.coarseSize,
		pattern: spalg.PatternOf(a.CSR)}
	same := h.pattern.Equals(next.pattern)
	reuse := func(l *level[T]) *spmv.Matrix[T] {
		k := len(next.levels)
		old := &h.levels[k]
		if old.prolong == nil {
			return nil
		}
		l.prolong, l.restrict, l.shares = old.prolong, old.restrict, old.shares
		if !same {
			return l.project(product(l.a.CSR, l.prolong.CSR))
		}
		l.ap = old.ap
		ap := spalg.Refill(observe.Poll, l.ap, l.a.CSR, l.prolong.CSR)
		return spmv.NewMatrix(spalg.Refill(observe.Poll, spalg.PatternOf(h.levels[k+1].a.CSR), l.restrict.CSR, ap))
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
