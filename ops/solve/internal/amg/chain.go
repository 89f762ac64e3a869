package amg

import (
	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/coarsen"
	"github.com/gopherlab/gopherlab/internal/kernels/spalg"
	"github.com/gopherlab/gopherlab/internal/kernels/spmv"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// On small levels a GPU spends its time in waiting between passes, not in them.
// So their part of a cycle is one chain of products, with as few passes as can be.

const (
	chainEntries     = 1_000_000 // the most in the matrix of a level in the chain
	foldedTerms      = 6_000_000 // the most multiplications in a product that folds a level
	oneKernelEntries = 3_000_000 // above which a level's passes are faster as kernels of their own
)

// A shortcut is what a single field's level has in a chain.
type shortcut[T scalar.Type] struct {
	// sweeps is the matrix M of both Jacobi sweeps, which take x to x + M·(b − A·x).
	sweeps spmv.CSR[T]
	// down is R·(I − A·M) and up is (I − M·A)·P. With these a cycle goes down and up a
	// level in one pass each, and does its sweeps on the side. They are empty if not folded.
	down, up spmv.CSR[T]
}

func (s shortcut[T]) freeShortcut() { device.FreeAll(s.sweeps, s.down, s.up) }

// Chain joins the small levels for a GPU. Folding them takes about as long as a few solves, and saves a third of each.
func (h *Hierarchy[T]) Chain(fold bool) {
	for k := range h.levels {
		if h.levels[k].a.Val.Len() > chainEntries {
			h.chainFrom = k + 1
		}
	}
	for ; h.chainFrom < len(h.levels); h.chainFrom++ {
		c := new(spmv.Chain[T])
		if h.link(c, h.levels[h.chainFrom:], spmv.Input, fold); c.Fits() {
			h.chain = c.Matrix()
			if fold && h.hermitian && h.chainFrom == 1 && h.FitsOneKernel() {
				h.foldOneSweep(&h.levels[0])
			}
			return
		}
		h.levels[h.chainFrom].freeShortcut()
	}
}

// link is [Hierarchy.cycle] in a chain, and returns x.
func (h *Hierarchy[T]) link(c *spmv.Chain[T], levels []level[T], b spmv.Link, fold bool) spmv.Link {
	if len(levels) == 1 && h.inverse != nil {
		return c.Times(h.inverse.CSR, b)
	}
	l := &levels[0]
	if l.blocks == nil && l.sweeps.Rows == 0 {
		h.shorten(l, fold)
	}
	smoother, factors := l.sweeps, []float64{1}
	if l.blocks != nil {
		smoother, factors = l.blocks.CSR, h.nodeFactors(1/l.radius)
	}
	smooth := func(x spmv.Link) spmv.Link {
		for _, factor := range factors {
			r := b
			if x != (spmv.Link{}) {
				r = c.Add(b, -1, l.a.CSR, x)
			}
			x = c.Add(x, factor, smoother, r)
		}
		return x
	}
	x := smooth(spmv.Link{})
	switch {
	case l.prolong == nil:
		return smooth(x)
	case l.up.Rows > 0:
		return c.Add(smooth(x), 1, l.up, h.link(c, levels[1:], c.Times(l.down, b), fold))
	}
	coarseB := c.Times(l.restrict.CSR, c.Add(b, -1, l.a.CSR, x))
	return smooth(c.Add(x, 1, l.prolong.CSR, h.link(c, levels[1:], coarseB, fold)))
}

// shorten works out the shortcut of a level.
func (h *Hierarchy[T]) shorten(l *level[T], fold bool) {
	first, second := h.sweeps()
	a := l.a.CSR
	l.sweeps = coarsen.TwoSweeps(a, l.weight, first, second)
	if !fold || l.prolong == nil {
		return
	}
	ap, ra := product(a, l.prolong.CSR), spmv.CSR[T]{}
	if !h.hermitian {
		ra = product(l.restrict.CSR, a)
	}
	defer device.FreeAll(ap, ra)
	if spalg.Terms(l.sweeps, ap) > foldedTerms || !h.hermitian && spalg.Terms(ra, l.sweeps) > foldedTerms {
		return
	}
	lessProduct := func(from, left, right spmv.CSR[T]) spmv.CSR[T] {
		change := product(left, right)
		defer change.Free()
		return spalg.Axpby(1, from, -1, change)
	}
	if l.up = lessProduct(l.prolong.CSR, l.sweeps, ap); h.hermitian {
		l.down = spalg.Adjoint(l.up)
	} else {
		l.down = lessProduct(l.restrict.CSR, ra, l.sweeps)
	}
}

// foldOneSweep takes the sweep next to the coarse correction into the transfers of the level above
// the chain. Taking both would make them too wide there.
func (h *Hierarchy[T]) foldOneSweep(l *level[T]) {
	_, second := h.sweeps()
	ap, weights := product(l.a.CSR, l.prolong.CSR), spalg.Identity[T](l.a.Device(), l.a.Rows)
	weights.Val.CopyFrom(l.weight)
	change := product(weights, ap)
	defer device.FreeAll(ap, weights, change)
	l.sweptUp = spmv.NewMatrix(spalg.Axpby(1, l.prolong.CSR, scalar.Narrow[T](complex(-second, 0)), change))
	l.sweptDown = spmv.NewMatrix(spalg.Adjoint(l.sweptUp.CSR))
}

// FitsOneKernel reports whether a solve gains by having the whole cycle in its own kernel.
// A large level fills a GPU by itself, and each level above the chain adds seconds to the compile.
func (h *Hierarchy[T]) FitsOneKernel() bool {
	top := h.levels[0]
	return h.chain != nil && (h.chainFrom == 0 || h.chainFrom == 1 && top.blocks == nil &&
		top.a.Val.Len() <= oneKernelEntries)
}
