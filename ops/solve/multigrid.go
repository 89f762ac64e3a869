package solve

import (
	"fmt"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/spmv"
	"github.com/gopherlab/gopherlab/internal/newvec"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/solve/internal/amg"
)

// Multigrid is [AMG] with what is known about a system of several fields, such as elasticity.
type Multigrid struct {
	// Block is the number of unknowns at each point, which must follow one another.
	// If 0, it is found from the pattern of a symmetric matrix.
	Block int
	// NearNull is the vectors that cost almost no energy, such as the shifts and turns
	// of an elastic body. If nil, they are a constant in each field.
	NearNull *Space
}

// String returns "AMG".
func (Multigrid) String() string { return AMG.String() }

func (Multigrid) isPreconditioner() {}

func (Multigrid) kind() Kind { return AMG }

func multigrid[T ops.Scalar](a *spmv.Matrix[T], how Multigrid, use lifetime) (*Built[T], error) {
	s := amg.System[T]{Size: max(how.Block, 1)}
	if how.Block < 0 || a.Rows%s.Size != 0 {
		return nil, fmt.Errorf("the %d rows cannot be cut into blocks of %d", a.Rows, how.Block)
	}
	if how.Block == 0 && (how.NearNull != nil || a.Survey().Asymmetric == nil) {
		s.Size = amg.FindNodes(a.CSR)
	}
	if how.NearNull != nil {
		model := newvec.Make[T](a.Device(), a.Rows)
		defer model.Free()
		basis, err := basisOf(how.NearNull, model)
		if err != nil {
			return nil, err
		}
		defer basis.Free()
		s.Near, s.Count = make([]T, a.Rows*len(basis)), len(basis)
		for k, vector := range basis {
			for i, v := range device.Of(vector).OnHost() {
				s.Near[i*s.Count+k] = v
			}
		}
	}
	return cycling(a, amg.Build(a, s), use), nil
}

// cycling returns the preconditioner that is one cycle of a's hierarchy.
func cycling[T ops.Scalar](a *spmv.Matrix[T], h *amg.Hierarchy[T], use lifetime) *Built[T] {
	if a.Device().IsGPU() {
		h.Chain(use == manySolves)
	}
	p := fromSteps(a, h.Cycle, h.Free)
	p.again = func(next *spmv.Matrix[T]) (*Built[T], error) {
		if err := checkDiagonal(next); err != nil {
			return nil, err
		}
		return cycling(next, h.Refreshed(next), fewSolves), nil
	}
	if use != oneSolve && h.FitsOneKernel() {
		p.steps = h.Cycle
	}
	return p
}
