// Package amg is multigrid by smoothed aggregation (Vaněk, Mandel and Brezina,
// Computing 56, 1996), written once over the primitives of either device.
package amg

import (
	"github.com/gopherlab/gopherlab/kernels"
	"github.com/gopherlab/gopherlab/kernels/coarsen"
	"github.com/gopherlab/gopherlab/kernels/spalg"
	"github.com/gopherlab/gopherlab/kernels/spmv"
	"github.com/gopherlab/gopherlab/ops/observe"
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
type Hierarchy[T kernels.Scalar] struct {
	levels    []level[T]
	inverse   *spmv.Matrix[T] // of the last level, if that is small and has one
	hermitian bool
}

// A level is a matrix, with the ways to the next level and back if there is one.
type level[T kernels.Scalar] struct {
	a                 *spmv.Matrix[T]
	weight            kernels.Array[T]
	prolong, restrict *spmv.Matrix[T]
}

// Build returns the hierarchy of a finite square matrix with no zero on its
// diagonal. The hierarchy goes on using a.
func Build[T kernels.Scalar](a *spmv.Matrix[T]) *Hierarchy[T] {
	if a.Rows > denseRows {
		coarsen.Prepare[T](a.Device())
		spmv.PrepareSliced[T](a.Device())
		spalg.PrepareProduct[T](a.Device())
		spalg.PrepareAdjoint[T](a.Device())
	}
	h := &Hierarchy[T]{hermitian: a.Survey().Asymmetric == nil}
	noise := 4 * kernels.Epsilon[T]()
	mass := kernels.Zeros[T](a.Device(), a.Rows)
	defer func() { mass.Free() }()
	for {
		scales := coarsen.Measure(a.CSR, mass, noise, dominance)
		l := level[T]{a: a, weight: scales.Weight}
		if a.Rows <= denseRows {
			h.inverse = invert(a.CSR, mass, noise)
		} else {
			l.prolong, l.restrict, a = h.coarsen(a.CSR, scales)
		}
		scales.Unit.Free()
		if h.levels = append(h.levels, l); l.prolong == nil {
			return h
		}
		fine := mass
		mass = kernels.Make[T](a.Device(), a.Rows)
		l.restrict.Product(mass, fine)
		fine.Free()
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

// coarsen returns the prolongator P, the restriction R and the matrix R·A·P of
// the next level, or nil if another level would not help.
func (h *Hierarchy[T]) coarsen(a spmv.CSR[T], scales coarsen.Scales[T]) (prolong, restrict, coarse *spmv.Matrix[T]) {
	smoother := polled(coarsen.Smoother(a, scales, strength, h.damping()))
	defer smoother.Free()
	groups := polled(coarsen.Aggregate(a, smoother))
	defer groups.Free()
	if groups.Cols == 0 || groups.Cols > a.Rows/10*9 {
		return nil, nil, nil
	}
	t, fits := smoothedTransfer(a, smoother, groups, h.hermitian)
	if !fits {
		t.free()
		t = transfer[T]{groups.To(a.Device()), polled(spalg.Adjoint(groups)), product(a, groups)}
	}
	defer t.ap.Free()
	return spmv.NewMatrix(t.p), spmv.NewMatrix(t.r), spmv.NewMatrix(product(t.r, t.ap))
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
		if l.prolong != nil {
			kernels.FreeAll(l.prolong, l.restrict)
		}
	}
	if h.inverse != nil {
		h.inverse.Free()
	}
}
