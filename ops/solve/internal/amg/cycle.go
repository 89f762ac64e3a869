package amg

import (
	"math"

	"github.com/gopherlab/gopherlab/internal/kernels/fuse"
)

// sweeps returns the factors of the two weighted Jacobi sweeps on either side
// of a coarse correction. For real eigenvalues they make the Chebyshev
// polynomial for [0.15, 1]. That one grows off the real axis, where plain
// damping is safe.
func (h *Hierarchy[T]) sweeps() (first, second float64) {
	if !h.hermitian {
		return 1.4, 1.4
	}
	const middle, radius = (1 + 0.15) / 2, (1 - 0.15) / 2
	return 1 / (middle + radius/math.Sqrt2), 1 / (middle - radius/math.Sqrt2)
}

// Cycle returns the function that states one V-cycle from a guess of zero:
// x ≈ A⁻¹·b. If A is Hermitian and definite, then so is this map.
func (h *Hierarchy[T]) Cycle(m *fuse.Machine[T], x, b fuse.Vec) (state func()) {
	return func() { h.cycle(m, h.levels, x, b) }
}

func (h *Hierarchy[T]) cycle(m *fuse.Machine[T], levels []level[T], x, b fuse.Vec) {
	if h.chain != nil && len(levels) == len(h.levels)-h.chainFrom {
		m.Product(x, h.chain, b)
		return
	}
	if len(levels) == 1 && h.inverse != nil {
		m.Product(x, h.inverse, b)
		return
	}
	l, other := levels[0], m.Temp(x.Len())
	if l.sweptUp != nil {
		h.shortCycle(m, levels, x, other, b)
		return
	}
	smoothers := h.fieldSmoothers
	if l.blocks != nil {
		smoothers = h.nodeSmoothers
	}
	before, after := smoothers(m, l, x, other, b)
	before()
	if l.prolong == nil {
		m.Combine(x, other.Plain())
	} else {
		coarseB, coarseX := m.Temp(l.restrict.Rows), m.Temp(l.restrict.Rows)
		l.residual(m, x, b, other)
		m.Product(coarseB, l.restrict, x)
		h.cycle(m, levels[1:], coarseX, coarseB)
		m.Product(x, l.prolong, coarseX)
		m.Combine(x, x.Plain(), other.Plain())
	}
	after()
}

// shortCycle is the same map as cycle, in four passes instead of six.
func (h *Hierarchy[T]) shortCycle(m *fuse.Machine[T], levels []level[T], x, other, b fuse.Vec) {
	l := levels[0]
	first, second := h.sweeps()
	w, next, coarseB, coarseX := m.Bind(l.weight), m.Temp(x.Len()), m.Temp(l.restrict.Rows), m.Temp(l.restrict.Rows)
	weighed := func(v fuse.Vec, factor float64) fuse.Term { return fuse.Times(w, v).By(fuse.Const(factor)) }
	m.Product(x, l.a, fuse.Times(w, b))
	m.Combine(x, b.Plain(), x.By(fuse.Const(-first))) // the residual after one sweep
	m.Combine(other, weighed(b, first), weighed(x, second))
	m.Product(coarseB, l.sweptDown, x)
	h.cycle(m, levels[1:], coarseX, coarseB)
	m.Product(next, l.sweptUp, coarseX)
	m.Combine(next, next.Plain(), other.Plain())
	l.residual(m, x, b, other)
	m.Combine(next, next.Plain(), weighed(x, second))
	l.residual(m, x, b, next)
	m.Combine(x, next.Plain(), weighed(x, first))
}

func (l level[T]) residual(m *fuse.Machine[T], dst, b, guess fuse.Vec) {
	m.Product(dst, l.a, guess)
	m.Combine(dst, b.Plain(), dst.By(fuse.Const(-1)))
}

// fieldSmoothers returns the functions that state the sweeps from zero into other, and those on x.
func (h *Hierarchy[T]) fieldSmoothers(m *fuse.Machine[T], l level[T], x, other, b fuse.Vec) (before, after func()) {
	w := m.Bind(l.weight)
	sweep := func(dst, guess fuse.Vec, factor float64) {
		l.residual(m, dst, b, guess)
		m.Combine(dst, guess.Plain(), fuse.Times(w, dst).By(fuse.Const(factor)))
	}
	first, second := h.sweeps()
	before = func() { // From zero, two sweeps take one product.
		m.Product(other, l.a, fuse.Times(w, b))
		m.Combine(other, b.By(fuse.Const(first+second)), other.By(fuse.Const(-first*second)))
		m.Combine(other, fuse.Times(w, other).Plain())
	}
	return before, func() {
		sweep(other, x, second)
		sweep(x, other, first)
	}
}

// nodeFactors returns those of a system's sweeps, whose larger aggregates need a polynomial of higher degree.
// shrink is one over the radius of the eigenvalues.
func (h *Hierarchy[T]) nodeFactors(shrink float64) (factors []float64) {
	const degree, lowest = 3, 0.1 // Chebyshev's, from that share of the radius up
	for k := range degree {
		factor := 1.3
		if h.hermitian {
			factor = 2 / (1 + lowest + (1-lowest)*math.Cos(math.Pi*(float64(k)+0.5)/degree))
		}
		factors = append(factors, shrink*factor)
	}
	return factors
}

// nodeSmoothers is fieldSmoothers for a system.
func (h *Hierarchy[T]) nodeSmoothers(m *fuse.Machine[T], l level[T], x, other, b fuse.Vec) (before, after func()) {
	r, step, shrink, factors := m.Temp(x.Len()), m.Temp(x.Len()), m.Input(complex(1/l.radius, 0)), h.nodeFactors(1)
	factor := func(k int) *fuse.Scalar { return shrink.Mul(fuse.Const(factors[k])) }
	sweeps := func(guess fuse.Vec, from int) {
		for k := from; k < len(factors); k++ {
			l.residual(m, r, b, guess)
			m.Product(step, l.blocks, r)
			m.Combine(guess, guess.Plain(), step.By(factor(k)))
		}
	}
	before = func() {
		m.Product(other, l.blocks, b)
		m.Combine(other, other.By(factor(0)))
		sweeps(other, 1)
	}
	return before, func() { sweeps(x, 0) }
}
