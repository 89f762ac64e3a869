package fem

import (
	"github.com/gopherlab/gopherlab/kernels"
	"github.com/gopherlab/gopherlab/kernels/tensor"
	"github.com/gopherlab/gopherlab/ops"
)

// A term maps the dofs of elements to themselves. All terms but an operator's first add to the result.
type term[T ops.Real] struct {
	apply    func(y, x kernels.Array[T])
	diagonal func(y kernels.Array[T])
}

// term returns the term of a kernel with these weights at the points.
func (s *space[T]) term(spec tensor.Spec, weights kernels.Array[T]) term[T] {
	kernel := s.kernel(spec)
	return term[T]{
		func(y, x kernels.Array[T]) { kernel.Run(y, x, weights) },
		func(y kernels.Array[T]) { s.diagonalOf(kernel).Run(y, kernels.Array[T]{}, weights) },
	}
}

func (s *space[T]) diagonalOf(k *tensor.Kernel[T]) *tensor.Kernel[T] {
	return tensor.New[T](k.Diagonal(slopes(lobatto(s.order+2), k.Basis.Points)))
}

var massSpec = tensor.Spec{From: tensor.Flux, Op: tensor.Symmetric, To: tensor.Flux}

// mass returns the term of (c u, v).
func (s *RT[T]) mass(c formula) term[T] {
	if s.order == 0 {
		return s.denseMass(c)
	}
	return s.term(massSpec, s.atPoints(tensor.Metric, c))
}

// divDiv returns the term of (a div u, div v). It is never summed into the matrices of denseMass, whose
// digits it would round away.
func (s *RT[T]) divDiv(a formula) term[T] {
	spec := tensor.Spec{From: tensor.Divergence, Op: tensor.Scale, To: tensor.Divergence, Add: true}
	if s.order > 0 {
		return s.term(spec, s.atPoints(tensor.InverseVolume, a))
	}
	// The reference divergence is constant, so one point can have the weights of all.
	weights := kernels.Make[T](s.dev, s.mesh.Elements())
	s.L2().load(weights, tensor.InverseVolume, a)
	return s.WithPoints(1).term(spec, weights)
}

// denseMass returns the mass term of order 0 as a matrix for each element. It takes as long to make as
// a few products, and then takes a fraction of the time of each.
func (s *RT[T]) denseMass(c formula) term[T] {
	size, n, slab := 2*s.mesh.dim, s.elementDofs(), s.mesh.slabOf(power(s.q1d, s.mesh.dim))
	pattern := make([]T, (slab+1)*size) // from an offset on, it is one unit vector on every element
	for i := 0; i < len(pattern); i += size {
		pattern[i] = 1
	}
	kernel, units := s.kernel(massSpec), kernels.Place(s.dev, pattern)
	defer units.Free()
	columns, diagonal, toDiagonal := kernels.Make[T](s.dev, size*n), kernels.Make[T](s.dev, n), s.diagonalOf(kernel)
	s.inSlabs(tensor.Metric, c, func(lo, hi int, weights kernels.Array[T]) {
		for k := range size {
			kernel.Run(columns.Slice(k*n+lo*size, k*n+hi*size), units.Slice(size-k, size-k+(hi-lo)*size), weights)
		}
		toDiagonal.Run(s.part(diagonal, lo, hi), kernels.Array[T]{}, weights)
	})
	return term[T]{func(y, x kernels.Array[T]) { tensor.Dense(y, x, columns) }, func(y kernels.Array[T]) { y.CopyFrom(diagonal) }}
}
