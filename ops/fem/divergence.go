package fem

import (
	"fmt"

	"github.com/gopherlab/gopherlab/kernels"
	"github.com/gopherlab/gopherlab/kernels/tensor"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/quad"
)

// A Divergence is the mixed operator B of (div u, q), from an RT space to its [RT.L2].
type Divergence[T ops.Real] struct {
	space             *space[T]
	rows              int
	numbers           *restriction
	forward, backward *tensor.Kernel[T]
	work              *scratch[T]
}

// Divergence returns the operator of (div u, q), which does not depend on the geometry.
func (s *RT[T]) Divergence() *Divergence[T] {
	return s.divergence(s.numbers, &scratch[T]{in: kernels.Make[T](s.dev, s.elementDofs())})
}

func (s *RT[T]) divergence(numbers *restriction, work *scratch[T]) *Divergence[T] {
	// The rule on the open nodes is exact here, so B is the divergence there times the weights.
	n := s.order + 1
	basis := *quad.NewRT[T](s.mesh.dim, s.order, n).Basis()
	basis.Open.Values = make([]float64, n*n)
	for i, w := range quad.GaussLegendre(n).Weights {
		basis.Open.Values[i*(n+1)] = w
	}
	return &Divergence[T]{
		space: &s.space, rows: s.L2().dofs, numbers: numbers, work: work,
		forward:  tensor.New[T](tensor.Spec{Dim: s.mesh.dim, Basis: &basis, From: tensor.Divergence}),
		backward: tensor.New[T](tensor.Spec{Dim: s.mesh.dim, Basis: &basis, To: tensor.Divergence}),
	}
}

// Dims returns the dofs of the L2 space and of the RT space.
func (b *Divergence[T]) Dims() (r, c int) { return b.rows, b.space.dofs }

// Apply sets q = B u.
func (b *Divergence[T]) Apply(q, u *ops.Vector[T]) {
	b.space.checkPair("fem.Divergence.Apply", q, u, b.rows, b.space.dofs)
	b.work.Lock()
	defer b.work.Unlock()
	tensor.Pick(b.work.in, u.Array(), b.numbers.gather, kernels.Array[T]{}, -1)
	b.forward.Run(q.Array(), b.work.in, kernels.Array[T]{})
}

// ApplyT sets u = Bᵀ q.
func (b *Divergence[T]) ApplyT(u, q *ops.Vector[T]) {
	b.space.checkPair("fem.Divergence.ApplyT", u, q, b.space.dofs, b.rows)
	b.work.Lock()
	defer b.work.Unlock()
	b.backward.Run(b.work.in, q.Array(), kernels.Array[T]{})
	tensor.Pick(u.Array(), b.work.in, b.numbers.scatter, kernels.Array[T]{}, -1)
}

// String describes the operator in one line.
func (b *Divergence[T]) String() string {
	rows, cols := b.Dims()
	return fmt.Sprintf("%d×%d matrix-free divergence on %v", rows, cols, b.space.dev)
}
