package fem

import (
	"github.com/gopherlab/gopherlab/kernels"
	"github.com/gopherlab/gopherlab/kernels/tensor"
	"github.com/gopherlab/gopherlab/ops"
)

// An L2 is the space of discontinuous scalar polynomials of one degree in each reference
// coordinate. Its dofs are the values at each element's Gauss–Legendre nodes, as [quad.L2] has them.
type L2[T ops.Real] struct{ space[T] }

// NewL2 returns the space of an order from 0 to [quad.MaxOrder] on the default device.
func NewL2[T ops.Real](m *Mesh, order int) *L2[T] {
	return &L2[T]{newSpace[T]("fem.NewL2", m, order, tensor.Scalar)}
}

// WithPoints returns the same space with q1d points per axis in its integrals, in place of order+3.
func (s *L2[T]) WithPoints(q1d int) *L2[T] { return &L2[T]{s.withPoints(q1d)} }

// Project returns the dofs of the field that equals f at the nodes.
func (s *L2[T]) Project(f func(p Vec) float64) *ops.Vector[T] {
	required("fem.L2.Project", f == nil)
	dofs := kernels.UndefinedSlice[T](s.dofs)
	s.mesh.inSlabs(s.nodes()[0], scalars(f), func(lo, _ int, values []float64) { convert(dofs[s.dofs/s.mesh.Elements()*lo:], values, 0) })
	return s.place(dofs)
}

// convert sets dst to src plus a constant, in another precision.
func convert[D, S ops.Real](dst []D, src []S, plus D) {
	kernels.For(len(src), 1<<15, func(lo, hi int) {
		for i, v := range src[lo:hi] {
			dst[lo+i] = D(v) + plus
		}
	})
}

// Load returns the integral of f times each basis function. A nil f is 1.
func (s *L2[T]) Load(f func(p Vec) float64) *ops.Vector[T] {
	b := kernels.Make[T](s.dev, s.dofs)
	s.load(b, tensor.Volume, scalars(f))
	return ops.Adopt(b)
}

// Mass returns the operator of (c p, q). A nil c is 1.
func (s *L2[T]) Mass(c func(p Vec) float64) *Operator[T] {
	spec := tensor.Spec{From: tensor.Scalar, Op: tensor.Scale, To: tensor.Scalar}
	return newOperator(&s.space, s.term(spec, s.atPoints(tensor.Volume, scalars(c))))
}

// Field returns a copy, on the host, of the field with dofs x.
func (s *L2[T]) Field(x *ops.Vector[T]) *ScalarField {
	s.check("fem.L2.Field", "x", x, s.dofs)
	return s.field(x.Array(), 0)
}

// field returns the field with these dofs, plus a constant.
func (s *L2[T]) field(dofs kernels.Array[T], plus float64) *ScalarField {
	values := kernels.UndefinedSlice[float64](s.dofs)
	convert(values, dofs.OnHost(), plus)
	return &ScalarField{field: field{s.mesh, s.order, s.q1d, []polynomial{{values, s.nodes()[0]}}}}
}
