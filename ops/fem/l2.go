package fem

import (
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/fem/internal/ref"
	"github.com/gopherlab/gopherlab/ops/fem/internal/space"
)

// An L2 is the space of discontinuous scalar polynomials of one degree: the total one in a simplex, and otherwise
// that in each reference coordinate. Its dofs are the values at each element's Gauss–Legendre nodes, as [quad.L2]
// has them, one element after another.
type L2[T ops.Real] struct{ functions[T, Scalar] }

// NewL2 returns the space of an order from 0 to 4, or to 8 if the mesh has no simplices, on the default device.
func NewL2[T ops.Real](m *Mesh, order int) *L2[T] {
	return &L2[T]{scalars[T](m, newSpace("fem.NewL2", m, ref.L2, order, false))}
}

func (s *L2[T]) scalars() space.Side[Scalar] { return s.core } //nolint:unused // it is called through ScalarSpace

// WithPoints returns the same space with rules of degree 2·q1d-1 in all its integrals: q1d points per axis.
func (s *L2[T]) WithPoints(q1d int) *L2[T] { return &L2[T]{s.withPoints(q1d)} }

// Project returns the dofs of the field that equals f at the nodes.
func (s *L2[T]) Project(f func(p Vec) float64) *ops.Vector[T] { return s.projectScalar(f) }

// Load returns the integral of f times each basis function. A nil f is 1.
func (s *L2[T]) Load(f func(p Vec) float64) *ops.Vector[T] {
	return s.load(space.Everywhere, space.Scalar(f))
}

// Mass returns the operator of (c p, q). A nil c is 1.
func (s *L2[T]) Mass(c func(p Vec) float64) *Operator[T] {
	if s.core.Factorised() {
		return newOperator(s.core.Space, space.TensorMass[T](s.core.Space, space.Scalar(c)))
	}
	return s.product(space.Everywhere, space.Scalars, c)
}

// Field returns a copy, on the host, of the field with dofs x.
func (s *L2[T]) Field(x *ops.Vector[T]) *ScalarField {
	return newScalarField(s.mesh, s.core.Space, s.download(x))
}
