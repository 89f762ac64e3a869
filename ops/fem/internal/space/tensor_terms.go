package space

import (
	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/tensor"
	"github.com/gopherlab/gopherlab/internal/newvec"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/fem/internal/ref"
)

// A tensorTerm maps the dofs of elements to themselves. All terms but an operator's first add to the result.
type tensorTerm[T ops.Real] struct {
	apply    func(y, x device.Array[T])
	diagonal func(y device.Array[T])
}

// PointsPerAxis returns those of the rule of a space that is [Space.Factorised].
func (s *Space) PointsPerAxis() int { return s.ErrorExactness()/2 + 1 }

func (s *Space) slab() int { return s.Mesh.Blocks[0].SlabOf(ref.Power(s.PointsPerAxis(), s.Mesh.Dim)) }

func tensorBasis(order, points int) *tensor.Basis {
	return tensor.NewBasis(ref.Closed.Along(order+2), ref.Open.Along(order+1), ref.Open.Along(points))
}

func tensorKernel[T ops.Real](s *Space, spec tensor.Spec) *tensor.Kernel[T] {
	spec.Dim, spec.Basis = s.Mesh.Dim, tensorBasis(s.Order, s.PointsPerAxis())
	return tensor.New[T](spec)
}

// inTensorSlabs computes a quantity at the quadrature points, on the device, for one slab of elements after
// another. If use is nil it returns all of it; otherwise it only hands each slab to use.
func inTensorSlabs[T ops.Real](s *Space, q Quantity, f Given,
	use func(lo, hi int, values device.Array[T])) device.Array[T] {
	d, degree := s.volume(0), s.ErrorExactness()
	g, kept := s.gridGeometry(q, d.part.Rule(degree)), d.count
	if use != nil {
		kept = s.slab()
	}
	values := device.Make[T](s.Dev, kept*g.size())
	s.inSlabs(d, degree, f, func(lo, hi int, given *ops.Vector[float64]) {
		slab := values.Slice(lo%kept*g.size(), (lo%kept+hi-lo)*g.size())
		if atGrid(g, newvec.Over(slab), lo, given, f.Eval != nil); use != nil {
			use(lo, hi, slab)
		}
	})
	if use != nil {
		values.Free()
	}
	return values
}

// AtPoints returns a quantity at all quadrature points.
func AtPoints[T ops.Real](s *Space, q Quantity, f Given) device.Array[T] {
	return inTensorSlabs[T](s, q, f, nil)
}

// part returns the part of a vector of all elements that belongs to those from lo to hi.
func part[T ops.Real](s *Space, all device.Array[T], lo, hi int) device.Array[T] {
	size := all.Len() / s.Mesh.Elements()
	return all.Slice(lo*size, hi*size)
}

// tensorLoad sets local to the sum over each element's points of its basis functions times a quantity.
func tensorLoad[T ops.Real](s *Space, local device.Array[T], q Quantity, f Given) {
	spec := tensor.Spec{To: tensor.Scalar}
	if q == covariant {
		spec.To = tensor.Flux
	}
	toNodes := tensorKernel[T](s, spec)
	inTensorSlabs(s, q, f, func(lo, hi int, values device.Array[T]) {
		toNodes.Run(part(s, local, lo, hi), values, device.Array[T]{})
	})
}

// newTensorTerm returns the term of a kernel with these weights at the points.
func newTensorTerm[T ops.Real](s *Space, spec tensor.Spec, weights device.Array[T]) tensorTerm[T] {
	kernel := tensorKernel[T](s, spec)
	return tensorTerm[T]{
		func(y, x device.Array[T]) { kernel.Run(y, x, weights) },
		func(y device.Array[T]) { diagonalOf(s, kernel).Run(y, device.Array[T]{}, weights) },
	}
}

func diagonalOf[T ops.Real](s *Space, k *tensor.Kernel[T]) *tensor.Kernel[T] {
	return tensor.New[T](k.Diagonal(tensor.NewTable(ref.Closed.Along(s.Order+2), k.Basis.Points, true)))
}

// TensorMass returns the operator of (c u, v).
func TensorMass[T ops.Real](s *Space, c Given) *Tensor[T] { return newTensor(s, massTerm[T](s, c)) }

// TensorGradDiv returns the operator of (a div u, div v) + (c u, v).
func TensorGradDiv[T ops.Real](s *Space, a, c Given) *Tensor[T] {
	return newTensor(s, massTerm[T](s, c), divDiv[T](s, a))
}

var massSpec = tensor.Spec{From: tensor.Flux, Op: tensor.Symmetric, To: tensor.Flux}

func massTerm[T ops.Real](s *Space, c Given) tensorTerm[T] {
	switch {
	case s.Family == ref.L2:
		return newTensorTerm(s, tensor.Spec{From: tensor.Scalar, Op: tensor.Scale, To: tensor.Scalar},
			AtPoints[T](s, volume, c))
	case s.Order == 0:
		return denseMass[T](s, c)
	}
	return newTensorTerm(s, massSpec, AtPoints[T](s, metric, c))
}

// divDiv returns the term of (a div u, div v). It is never summed into the matrices of denseMass, whose
// digits it would round away.
func divDiv[T ops.Real](s *Space, a Given) tensorTerm[T] {
	spec := tensor.Spec{From: tensor.Divergence, Op: tensor.Scale, To: tensor.Divergence, Add: true}
	if s.Order > 0 {
		return newTensorTerm(s, spec, AtPoints[T](s, inverseVolume, a))
	}
	// The reference divergence is constant, so one point can have the weights of all.
	weights, single := device.Make[T](s.Dev, s.Mesh.Elements()), *s
	tensorLoad(s, weights, inverseVolume, a)
	single.Points = 1
	return newTensorTerm(&single, spec, weights)
}

// denseMass returns the mass term of order 0 as a matrix for each element. It takes as long to make as
// a few products, and then takes a fraction of the time of each.
func denseMass[T ops.Real](s *Space, c Given) tensorTerm[T] {
	size, n := s.Stride, s.ElementDofs()
	pattern := make([]T, (s.slab()+1)*size) // from an offset on, it is one unit vector on every element
	for i := 0; i < len(pattern); i += size {
		pattern[i] = 1
	}
	kernel, units := tensorKernel[T](s, massSpec), device.Place(s.Dev, pattern)
	defer units.Free()
	columns, diagonal, toDiagonal := device.Make[T](s.Dev, size*n), device.Make[T](s.Dev, n), diagonalOf(s, kernel)
	inTensorSlabs(s, metric, c, func(lo, hi int, weights device.Array[T]) {
		for k := range size {
			kernel.Run(columns.Slice(k*n+lo*size, k*n+hi*size), units.Slice(size-k, size-k+(hi-lo)*size), weights)
		}
		toDiagonal.Run(part(s, diagonal, lo, hi), device.Array[T]{}, weights)
	})
	return tensorTerm[T]{
		func(y, x device.Array[T]) { tensor.Dense(y, x, columns) },
		func(y device.Array[T]) { y.CopyFrom(diagonal) },
	}
}
