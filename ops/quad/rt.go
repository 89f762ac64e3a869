package quad

import (
	"github.com/gopherlab/gopherlab/internal/kernels/tensor"
	"github.com/gopherlab/gopherlab/ops"
)

// An RT evaluates Raviart–Thomas fields of one order at one set of points. Methods that end in T
// are exact transposes, from the points to the dofs: they apply no quadrature weights.
type RT[T ops.Real] struct{ interpolator[T] }

// NewRT returns the interpolator for dimension 2 or 3, an order from 0 to 8, and the
// Gauss–Legendre rule with 1 to 16 points per axis.
func NewRT[T ops.Real](dim, order, q1d int) *RT[T] {
	return NewRTAt[T](dim, order, gaussPoints("RT", q1d))
}

// NewRTAt is [NewRT] for any points along an axis, such as those of [GaussLobatto].
func NewRTAt[T ops.Real](dim, order int, points []float64) *RT[T] {
	rt := new(RT[T])
	rt.init("RT", dim, order, points)
	return rt
}

// Dofs returns the number of dofs in one element.
func (rt *RT[T]) Dofs() int { return rt.dofs(tensor.Flux) }

// Values computes the reference field u.
func (rt *RT[T]) Values(dst, x *ops.Vector[T], layout Layout) *ops.Vector[T] {
	return rt.run("Values", tensor.Spec{From: tensor.Flux}, layout, dst, x, nil)
}

// PhysValues computes the physical field J u / det J.
func (rt *RT[T]) PhysValues(dst, x, J *ops.Vector[T], layout Layout) *ops.Vector[T] {
	return rt.run("PhysValues", tensor.Spec{From: tensor.Flux, Op: tensor.Piola}, layout, dst, x, J)
}

// StraightPhysValues is [RT.PhysValues] on straight-sided elements. It computes J from their
// corners X, and so moves about a third of the bytes.
func (rt *RT[T]) StraightPhysValues(dst, x, X *ops.Vector[T], layout Layout) *ops.Vector[T] {
	return rt.run("StraightPhysValues", tensor.Spec{From: tensor.Flux, Op: tensor.Straight}, layout, dst, x, X)
}

// PhysMagnitudes computes the Euclidean length of the physical field.
func (rt *RT[T]) PhysMagnitudes(dst, x, J *ops.Vector[T]) *ops.Vector[T] {
	return rt.run("PhysMagnitudes", tensor.Spec{From: tensor.Flux, Op: tensor.Magnitude}, ByNodes, dst, x, J)
}

// Divergence computes the reference divergence, div u.
func (rt *RT[T]) Divergence(dst, x *ops.Vector[T]) *ops.Vector[T] {
	return rt.run("Divergence", tensor.Spec{From: tensor.Divergence}, ByNodes, dst, x, nil)
}

// PhysDivergence computes the divergence of the physical field, div u / det J.
func (rt *RT[T]) PhysDivergence(dst, x, J *ops.Vector[T]) *ops.Vector[T] {
	return rt.run("PhysDivergence", tensor.Spec{From: tensor.Divergence, Op: tensor.Piola}, ByNodes, dst, x, J)
}

// ValuesT is the transpose of [RT.Values].
func (rt *RT[T]) ValuesT(dst, u *ops.Vector[T], layout Layout) *ops.Vector[T] {
	return rt.run("ValuesT", tensor.Spec{To: tensor.Flux}, layout, dst, u, nil)
}

// PhysValuesT is the transpose of [RT.PhysValues].
func (rt *RT[T]) PhysValuesT(dst, u, J *ops.Vector[T], layout Layout) *ops.Vector[T] {
	return rt.run("PhysValuesT", tensor.Spec{To: tensor.Flux, Op: tensor.PiolaT}, layout, dst, u, J)
}

// DivergenceT is the transpose of [RT.Divergence].
func (rt *RT[T]) DivergenceT(dst, s *ops.Vector[T]) *ops.Vector[T] {
	return rt.run("DivergenceT", tensor.Spec{To: tensor.Divergence}, ByNodes, dst, s, nil)
}

// PhysDivergenceT is the transpose of [RT.PhysDivergence].
func (rt *RT[T]) PhysDivergenceT(dst, s, J *ops.Vector[T]) *ops.Vector[T] {
	return rt.run("PhysDivergenceT", tensor.Spec{To: tensor.Divergence, Op: tensor.PiolaT}, ByNodes, dst, s, J)
}

// An L2 evaluates discontinuous scalar fields of one order at one set of points.
type L2[T ops.Real] struct{ interpolator[T] }

// NewL2 returns the interpolator for polynomials of degree order in each coordinate. Its arguments
// are those of [NewRT].
func NewL2[T ops.Real](dim, order, q1d int) *L2[T] {
	return NewL2At[T](dim, order, gaussPoints("L2", q1d))
}

// NewL2At is [NewL2] for any points along an axis.
func NewL2At[T ops.Real](dim, order int, points []float64) *L2[T] {
	l2 := new(L2[T])
	l2.init("L2", dim, order, points)
	return l2
}

// Dofs returns the number of dofs in one element.
func (l2 *L2[T]) Dofs() int { return l2.dofs(tensor.Scalar) }

// Values computes the field.
func (l2 *L2[T]) Values(dst, x *ops.Vector[T]) *ops.Vector[T] {
	return l2.run("Values", tensor.Spec{From: tensor.Scalar}, ByNodes, dst, x, nil)
}

// ValuesT is the transpose of [L2.Values].
func (l2 *L2[T]) ValuesT(dst, s *ops.Vector[T]) *ops.Vector[T] {
	return l2.run("ValuesT", tensor.Spec{To: tensor.Scalar}, ByNodes, dst, s, nil)
}
