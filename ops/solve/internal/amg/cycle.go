package amg

import (
	"math"

	"github.com/gopherlab/gopherlab/kernels/seq"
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
func (h *Hierarchy[T]) Cycle(m *seq.Machine[T], x, b seq.Vec) (state func()) {
	return func() { h.cycle(m, h.levels, x, b) }
}

func (h *Hierarchy[T]) cycle(m *seq.Machine[T], levels []level[T], x, b seq.Vec) {
	if len(levels) == 1 && h.inverse != nil {
		m.Product(x, h.inverse, b)
		return
	}
	l := levels[0]
	w, other := m.Bind(l.weight), m.Temp(x.Len())
	residual := func(dst, guess seq.Vec) {
		m.Product(dst, l.a, guess)
		m.Combine(dst, b.Plain(), dst.By(seq.Const(-1)))
	}
	sweep := func(dst, guess seq.Vec, factor float64) {
		residual(dst, guess)
		m.Combine(dst, guess.Plain(), seq.Times(w, dst).By(seq.Const(factor)))
	}
	first, second := h.sweeps()

	// From zero, two sweeps take one product.
	m.Product(other, l.a, seq.Times(w, b))
	m.Combine(other, b.By(seq.Const(first+second)), other.By(seq.Const(-first*second)))
	m.Combine(other, seq.Times(w, other).Plain())

	if l.prolong == nil {
		m.Combine(x, other.Plain())
	} else {
		coarseB, coarseX := m.Temp(l.restrict.Rows), m.Temp(l.restrict.Rows)
		residual(x, other)
		m.Product(coarseB, l.restrict, x)
		h.cycle(m, levels[1:], coarseX, coarseB)
		m.Product(x, l.prolong, coarseX)
		m.Combine(x, x.Plain(), other.Plain())
	}
	sweep(other, x, second)
	sweep(x, other, first)
}
