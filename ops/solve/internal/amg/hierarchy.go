// Package amg is multigrid by smoothed aggregation (Vaněk, Mandel and Brezina,
// Computing 56, 1996), written once over the primitives of either device.
package amg

import (
	"math/cmplx"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/buildcsr"
	"github.com/gopherlab/gopherlab/internal/kernels/coarsen"
	"github.com/gopherlab/gopherlab/internal/kernels/spalg"
	"github.com/gopherlab/gopherlab/internal/kernels/spmv"
	"github.com/gopherlab/gopherlab/internal/observe"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

const (
	// denseRows is the most rows of a level that is inverted outright.
	denseRows = 128
	// strength is the share of its rows' largest couplings that a strong one has.
	strength = 0.25
	// dominance is the ratio of a diagonal to the rest of its row above which sweeps suffice.
	dominance = 5
)

// A Hierarchy is a matrix with its coarser versions.
type Hierarchy[T scalar.Type] struct {
	levels     []level[T]
	inverse    *spmv.Matrix[T] // of the last level, if that is small and has one
	hermitian  bool
	coarseSize int           // of the nodes below the first level of a system
	pattern    spalg.Pattern // of the first level

	chain     *spmv.Matrix[T] // the cycle of the levels from chainFrom on, or nil
	chainFrom int
}

// A level is a matrix, with the ways to the next level and back if there is one.
type level[T scalar.Type] struct {
	a                 *spmv.Matrix[T]
	prolong, restrict *spmv.Matrix[T]
	ap                spalg.Pattern // of A·P, for a refresh

	weight device.Array[T] // the smoother of a single field
	shortcut[T]
	sweptUp, sweptDown *spmv.Matrix[T] // P and R with one sweep folded in, or nil

	size   int                   // of the nodes of a system; 0 for a single field
	blocks *spmv.Matrix[T]       // its smoother: the inverses of the nodes' own blocks
	radius float64               // above the eigenvalues of blocks·A
	shares *spmv.Matrix[float64] // takes the mass to the next level, on the host
}

// noise is the rounding error of a row, as a share of its mass: the magnitudes that went into it.
func noise[T scalar.Type]() float64 { return 4 * scalar.Epsilon[T]() }

// Build returns the hierarchy of a finite square matrix with no zero on its
// diagonal. The hierarchy goes on using a.
func Build[T scalar.Type](a *spmv.Matrix[T], s System[T]) *Hierarchy[T] {
	if a.Rows > denseRows {
		coarsen.Prepare[T](a.Device())
		spmv.PrepareSliced[T](a.Device())
		spalg.PrepareProduct[T](a.Device())
		spalg.PrepareSort[T](a.Device())
	}
	h := &Hierarchy[T]{hermitian: a.Survey().Asymmetric == nil, pattern: spalg.PatternOf(a.CSR)}
	if s.isScalar() {
		h.descend(a, h.coarsen)
		return h
	}
	s = s.withConstants(a.Rows)
	h.coarseSize = s.Count
	h.descendNodes(a, s.Size, func(l *level[T], host *buildcsr.CSR[T]) *spmv.Matrix[T] {
		if s = l.coarsenNodes(host, s, h.hermitian); l.prolong == nil {
			return nil
		}
		return l.project(product(l.a.CSR, l.prolong.CSR))
	})
	return h
}

// descend adds the levels of a single field. coarser returns the matrix below one, or nil.
func (h *Hierarchy[T]) descend(a *spmv.Matrix[T], coarser func(*level[T], coarsen.Scales[T]) *spmv.Matrix[T]) {
	mass := device.Zeros[T](a.Device(), a.Rows)
	defer func() { mass.Free() }()
	for {
		scales := coarsen.Measure(a.CSR, mass, noise[T](), dominance)
		l := level[T]{a: a, weight: scales.Weight}
		if a.Rows <= denseRows {
			sizes := make([]float64, a.Rows)
			for i, m := range mass.OnHost() {
				sizes[i] = cmplx.Abs(scalar.Widen(m))
			}
			h.inverse = invert(a.CSR, sizes)
		} else {
			a = coarser(&l, scales)
		}
		scales.Unit.Free()
		if h.levels = append(h.levels, l); l.prolong == nil {
			return
		}
		fine := mass
		mass = device.Make[T](a.Device(), a.Rows)
		l.restrict.Product(mass, fine)
		fine.Free()
	}
}

// descendNodes is descend for a system.
func (h *Hierarchy[T]) descendNodes(a *spmv.Matrix[T], size int,
	coarser func(*level[T], *buildcsr.CSR[T]) *spmv.Matrix[T]) {
	for mass := device.Zeros[float64](device.CPU, a.Rows); ; {
		l, host := level[T]{a: a, size: size}, a.Host()
		if l.weighNodes(&host, mass); a.Rows <= denseRows {
			h.inverse = invert(a.CSR, mass.Data())
		} else {
			a = coarser(&l, &host)
		}
		if h.levels = append(h.levels, l); l.prolong == nil {
			return
		}
		fine := mass
		mass, size = device.Make[float64](device.CPU, a.Rows), h.coarseSize
		l.shares.Product(mass, fine)
	}
}

// damping returns the weight of the Jacobi step that smooths the prolongator of
// the level being built: about 4/3 over the largest eigenvalue that matters.
// The ℓ1 weights overstate that eigenvalue more on the coarse levels.
func (h *Hierarchy[T]) damping() float64 {
	switch {
	case !h.hermitian:
		return 1.45
	case len(h.levels) == 0:
		return 1.6
	}
	return 1.9
}

// coarsen sets the prolongator P and the restriction R of a level, and returns
// the matrix of the next, or nil if another level would not help.
func (h *Hierarchy[T]) coarsen(l *level[T], scales coarsen.Scales[T]) *spmv.Matrix[T] {
	a := l.a.CSR
	smoother := polled(coarsen.Smoother(a, scales, strength, h.damping()))
	defer smoother.Free()
	groups := polled(coarsen.Aggregate(a, smoother))
	defer groups.Free()
	if groups.Cols == 0 || groups.Cols > a.Rows/10*9 {
		return nil
	}
	t, fits := smoothedTransfer(a, smoother, groups, h.hermitian)
	if !fits {
		t.free()
		t = transfer[T]{groups.To(a.Device()), polled(spalg.Adjoint(groups)), product(a, groups)}
	}
	l.prolong, l.restrict = spmv.NewMatrix(t.p), spmv.NewMatrix(t.r)
	return l.project(t.ap)
}

// project returns R·A·P, given A·P, which it uses up.
func (l *level[T]) project(ap spmv.CSR[T]) *spmv.Matrix[T] {
	defer ap.Free()
	l.ap = spalg.PatternOf(ap)
	return spmv.NewMatrix(product(l.restrict.CSR, ap))
}

// polled lets an observer stop the set-up after the step that made v.
func polled[V any](v V) V {
	observe.Poll()
	return v
}

// Free releases all but the matrix that the hierarchy was built from.
func (h *Hierarchy[T]) Free() {
	for k, l := range h.levels {
		if l.weight.Free(); k > 0 {
			l.a.Free()
		}
		if l.freeShortcut(); l.sweptUp != nil {
			device.FreeAll(l.sweptUp, l.sweptDown)
		}
		if l.blocks != nil {
			l.blocks.Free()
		}
		if l.prolong != nil {
			device.FreeAll(l.prolong, l.restrict)
		}
	}
	for _, m := range []*spmv.Matrix[T]{h.inverse, h.chain} {
		if m != nil {
			m.Free()
		}
	}
}
