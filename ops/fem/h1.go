package fem

import (
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/fem/internal/ref"
	"github.com/gopherlab/gopherlab/ops/fem/internal/space"
)

// An H1 is the space of continuous scalars that are polynomials of one order on each element. Its dofs are the
// values at the nodes, of which the vertices come first, in their order.
type H1[T ops.Real] struct{ functions[T, Scalar] }

// NewH1 returns the space of an order from 1 to 4 on the default device.
func NewH1[T ops.Real](m *Mesh, order int) *H1[T] {
	return &H1[T]{scalars[T](m, newSpace("fem.NewH1", m, ref.H1, order, false))}
}

// WithPoints returns the same space with rules of degree 2·q1d-1 in all its integrals.
func (s *H1[T]) WithPoints(q1d int) *H1[T] { return &H1[T]{s.withPoints(q1d)} }

// Project returns the dofs of the field that equals f at the nodes.
func (s *H1[T]) Project(f func(p Vec) float64) *ops.Vector[T] { return s.projectScalar(f) }

// Load returns the integral of f times each basis function. A nil f is 1.
func (s *H1[T]) Load(f func(p Vec) float64) *ops.Vector[T] {
	return s.load(space.Everywhere, space.Scalar(f))
}

// BoundaryLoad is [H1.Load] over the boundaries with these attributes, or over the whole boundary if none is given.
func (s *H1[T]) BoundaryLoad(g func(p Vec) float64, attributes ...int) *ops.Vector[T] {
	return s.load(s.on("BoundaryLoad", attributes), space.Scalar(g))
}

// Mass returns the operator of (c u, v). A nil c is 1.
func (s *H1[T]) Mass(c func(p Vec) float64) *Operator[T] {
	return s.product(space.Everywhere, space.Scalars, c)
}

// Stiffness returns the operator of (k ∇u, ∇v). A nil k is 1.
func (s *H1[T]) Stiffness(k func(p Vec) float64) *Operator[T] {
	return s.product(space.Everywhere, space.Vectors, k)
}

// BoundaryDofs returns the dofs on the boundaries with these attributes, or on the whole boundary if none is given.
func (s *H1[T]) BoundaryDofs(attributes ...int) []int { return s.boundaryDofs(attributes) }

// Interior returns the dofs that are left when those on the boundaries with these attributes, or on the whole
// boundary if none is given, are held at zero.
func (s *H1[T]) Interior(attributes ...int) *Interior[T] { return s.interior(attributes) }

// Field returns a copy, on the host, of the field with dofs x.
func (s *H1[T]) Field(x *ops.Vector[T]) *ScalarField {
	return newScalarField(s.mesh, s.core.Space, s.download(x))
}

// A VectorH1 is the space of vectors whose two or three components are each in [H1]. Component c at node i is
// dof dim·i + c.
type VectorH1[T ops.Real] struct{ functions[T, Vector] }

// NewVectorH1 returns the space of an order from 1 to 4 on the default device.
func NewVectorH1[T ops.Real](m *Mesh, order int) *VectorH1[T] {
	s := newSpace("fem.NewVectorH1", m, ref.H1, order, true)
	return &VectorH1[T]{functions[T, Vector]{m, space.VectorSide(s)}}
}

// WithPoints returns the same space with rules of degree 2·q1d-1 in all its integrals.
func (s *VectorH1[T]) WithPoints(q1d int) *VectorH1[T] { return &VectorH1[T]{s.withPoints(q1d)} }

// Project returns the dofs of the field that equals f at the nodes.
func (s *VectorH1[T]) Project(f func(p Vec) Vec) *ops.Vector[T] { return s.project(f) }

// Load returns the integral of f · v for each basis function v.
func (s *VectorH1[T]) Load(f func(p Vec) Vec) *ops.Vector[T] {
	required("fem.VectorH1.Load", f == nil)
	return s.load(space.Everywhere, space.Vector(s.mesh.core, f))
}

// BoundaryLoad is [VectorH1.Load] over the boundaries with these attributes, or over the whole boundary if none is
// given.
func (s *VectorH1[T]) BoundaryLoad(g func(p Vec) Vec, attributes ...int) *ops.Vector[T] {
	required("fem.VectorH1.BoundaryLoad", g == nil)
	return s.load(s.on("BoundaryLoad", attributes), space.Vector(s.mesh.core, g))
}

// Mass returns the operator of (c u, v). A nil c is 1.
func (s *VectorH1[T]) Mass(c func(p Vec) float64) *Operator[T] {
	return s.product(space.Everywhere, space.Scalars, c)
}

// Constraint returns the mixed operator of the integral of b(q, u, p), for u in this space and p in Q, which must be
// on the same mesh. b must be linear in each of the two.
func (s *VectorH1[T]) Constraint(Q ScalarSpace[T], b func(q Point, u Vector, p Scalar) float64) *Divergence[T] {
	const op = "fem.VectorH1.Constraint"
	required(op, b == nil)
	test := Q.scalars()
	if test.Mesh != s.core.Mesh || test.Dev != s.core.Dev {
		panic(op + ": the two spaces must be on the same mesh and device")
	}
	return newDivergence(space.Weak[T](op, s.core, test, space.Everywhere, b))
}

// RigidMotions returns the translations and rotations, three in 2D and six in 3D, which strain nothing. Multigrid
// for elasticity needs them.
func (s *VectorH1[T]) RigidMotions() []*ops.Vector[T] { return rigidMotions[T](s.core.Space) }

// A ScalarSpace is an [H1] or an [L2].
type ScalarSpace[T ops.Real] interface {
	// Zeros returns a vector of the space.
	Zeros() *ops.Vector[T]
	scalars() space.Side[Scalar]
}

func (s *H1[T]) scalars() space.Side[Scalar] { return s.core } //nolint:unused // it is called through ScalarSpace

// BoundaryDofs returns the dofs of all components on the boundaries with these attributes, or on the whole boundary
// if none is given.
func (s *VectorH1[T]) BoundaryDofs(attributes ...int) []int { return s.boundaryDofs(attributes) }

// Interior is [H1.Interior] for all components.
func (s *VectorH1[T]) Interior(attributes ...int) *Interior[T] { return s.interior(attributes) }

// Field returns a copy, on the host, of the field with dofs x.
func (s *VectorH1[T]) Field(x *ops.Vector[T]) *VectorField {
	return newVectorField(s.mesh, s.core.Space, s.download(x))
}
