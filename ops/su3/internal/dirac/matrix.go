package dirac

import (
	"sync"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/inkernel"
	"github.com/gopherlab/gopherlab/internal/newvec"
	"github.com/gopherlab/gopherlab/ops"
)

// A Matrix is M = A − κ·D, with the clover term A and the hopping term D, antiperiodic in time.
type Matrix[T ops.Complex] struct {
	lattice
	kappa   float64
	links   *ops.Grid2[rows[T]]     // by place and direction
	clover  *ops.Grid2[triangle[T]] // by place and pair of spins; nil for 1
	factors *ops.Grid2[triangle[T]] // of clover, if the matrix splits

	lock   sync.Mutex
	narrow *Matrix[complex64] // made by the first solve in mixed precision
	growth float64            // found by the first slow solve; see pastCritical
}

// New returns the matrix for links that lie as in a file.
func New[T ops.Complex](links *ops.Vector[T], dims [4]int, kappa, csw float64) *Matrix[T] {
	m := &Matrix[T]{lattice: newLattice[T](dims), kappa: kappa}
	m.links = newvec.Make[rows[T]](links.Device(), 4*m.sites()).Grid2(m.sites(), 4)
	ni, nj, nk := m.shape(whole())
	for mu := range 4 {
		ops.For3(ni, nj, nk, translated7(func(i, j, k int) {
			inkernel.Brief()
			s := m.site(whole(), i, j, k)
			var r rows[T]
			for e := range 6 {
				r[e/3][e%3] = links.At((int(s.number)*4+mu)*9 + e)
			}
			m.links.Set(m.place(s), mu, r)
		}, &m, (*T)(nil), &links, &mu))
	}
	if csw != 0 {
		m.clover = m.cloverTerms(csw)
		if m.sorted == 1 {
			m.factors = factored(m.clover)
		}
	}
	return m
}

// Device returns the device that holds m.
func (m *Matrix[T]) Device() ops.Device { return m.links.Device() }

// Len returns the length of a field on all sites.
func (m *Matrix[T]) Len() int { return Components * m.sites() }

// Splits reports whether the odd sites can be eliminated.
func (m *Matrix[T]) Splits() bool { return m.sorted == 1 && (m.clover == nil || m.factors != nil) }

// Freed reports whether Free has been called.
func (m *Matrix[T]) Freed() bool { return device.Of(m.links.Vector()).Freed() }

// Free releases the memory.
func (m *Matrix[T]) Free() {
	m.lock.Lock()
	defer m.lock.Unlock()
	m.links.Free()
	for _, terms := range []*ops.Grid2[triangle[T]]{m.clover, m.factors} {
		if terms != nil {
			terms.Free()
		}
	}
	if m.narrow != nil {
		m.narrow.Free()
	}
}

// Apply sets y to M·x.
func (m *Matrix[T]) Apply(y, x *ops.Vector[T]) { m.pass(whole(), y, x, -m.kappa, x).run() }

// ApplyAdjoint sets y to M†·x.
func (m *Matrix[T]) ApplyAdjoint(y, x *ops.Vector[T]) {
	p := m.pass(whole(), y, x, -m.kappa, x)
	p.gammaSign = -1
	p.run()
}

// Hop sets y to D·x.
func (m *Matrix[T]) Hop(y, x *ops.Vector[T]) {
	p := m.pass(whole(), y, nil, 1, x)
	p.clover = nil
	p.run()
}

// HopTwice sets y = own + sign·K·x on the even sites, for K = κ²·A⁻¹·D·A⁻¹·D, by way of a field on the odd ones.
// own may be nil for zero, and y may be either of the others.
func (m *Matrix[T]) HopTwice(y, own *ops.Vector[T], sign float64, x, odd *ops.Vector[T]) {
	m.pass(half(1), odd, nil, m.kappa, x).run()
	m.pass(half(0), y, own, sign*m.kappa, odd).run()
}

// single returns what a solve needs of m, in single precision.
func (m *Matrix[T]) single() *Matrix[complex64] {
	m.lock.Lock()
	defer m.lock.Unlock()
	if m.narrow != nil {
		return m.narrow
	}
	n := &Matrix[complex64]{lattice: newLattice[complex64](m.dims()), kappa: m.kappa}
	links := ops.Map(nil, m.links.Vector(), translated8(func(r rows[T]) rows[complex64] { return convertRows[complex64](r) }, (*T)(nil)))
	n.links = links.Grid2(m.sites(), 4)
	if m.factors != nil {
		n.factors = singleTerms(m.factors)
	} else if m.clover != nil {
		n.clover = singleTerms(m.clover)
	}
	m.narrow = n
	return n
}

func singleTerms[T ops.Complex](terms *ops.Grid2[triangle[T]]) *ops.Grid2[triangle[complex64]] {
	return ops.Map(nil, terms.Vector(), translated9(func(a triangle[T]) (b triangle[complex64]) {
		for k, z := range a {
			b[k] = complex64(z)
		}
		return b
	})).Grid2(terms.Dims())
}
