package fem

import (
	"fmt"
	"slices"

	"github.com/gopherlab/gopherlab/internal/newvec"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/fem/internal/ref"
	"github.com/gopherlab/gopherlab/ops/fem/internal/space"
)

// An RT is the Raviart–Thomas space of one order: vector fields whose normal component is
// continuous across faces. Order 0 has one dof for each face, its flux.
type RT[T ops.Real] struct{ functions[T, Flux] }

// NewRT returns the space of an order from 0 to 4, or to 8 if the mesh has no simplices, on the default device.
func NewRT[T ops.Real](m *Mesh, order int) *RT[T] {
	s := newSpace("fem.NewRT", m, ref.RT, order, false)
	return &RT[T]{functions[T, Flux]{m, space.FluxSide(s)}}
}

// WithPoints returns the same space with rules of degree 2·q1d-1 in all its integrals: q1d points per axis.
// With order+1 points the mass operator is singular.
func (s *RT[T]) WithPoints(q1d int) *RT[T] { return &RT[T]{s.withPoints(q1d)} }

// L2 returns the scalar space of the same order, which is the pressure's in a mixed problem.
func (s *RT[T]) L2() *L2[T] { return &L2[T]{scalars[T](s.mesh, s.core.L2())} }

// Project returns the dofs of the field that matches f at the nodes, as MFEM's ProjectCoefficient does.
func (s *RT[T]) Project(f func(p Vec) Vec) *ops.Vector[T] { return s.project(f) }

// Load returns the integral of f · v for each basis function v.
func (s *RT[T]) Load(f func(p Vec) Vec) *ops.Vector[T] {
	required("fem.RT.Load", f == nil)
	return s.load(space.Everywhere, space.Vector(s.mesh.core, f))
}

// BoundaryLoad returns the integral of g v · n for each basis function v, over the boundaries
// with these attributes, or over the whole boundary if none is given.
func (s *RT[T]) BoundaryLoad(g func(p Vec) float64, attributes ...int) *ops.Vector[T] {
	const op = "fem.RT.BoundaryLoad"
	required(op, g == nil)
	t, sums := s.core.Trace(s.mesh.core.SidesOf(op, attributes)), map[int32]float64{}
	loads := s.core.FluxLoad(t, g)
	for i, load := range loads { // a periodic face may be there with both sides
		if !s.mesh.core.Owns(t.Sides[i/(len(loads)/len(t.Sides))]) {
			load = -load
		}
		sums[t.Nodes[i]] += load
	}
	dofs, values, b := slices.Compact(slices.Sorted(slices.Values(t.Nodes))), []T(nil), s.Zeros()
	for _, dof := range dofs {
		values = append(values, T(sums[dof]))
	}
	space.Put(b, dofs, values)
	return b
}

// BoundaryDofs returns the dofs on the boundaries with these attributes, or on the whole boundary
// if none is given.
func (s *RT[T]) BoundaryDofs(attributes ...int) []int { return s.boundaryDofs(attributes) }

// Mass returns the operator of (c u, v). A nil c is 1.
func (s *RT[T]) Mass(c func(p Vec) float64) *Operator[T] {
	if s.core.Factorised() {
		return newOperator(s.core.Space, space.TensorMass[T](s.core.Space, space.Scalar(c)))
	}
	return s.product(space.Everywhere, space.Vectors, c)
}

// GradDiv returns the operator of (a div u, div v) + (c u, v). A nil a or c is 1.
func (s *RT[T]) GradDiv(a, c func(p Vec) float64) *Operator[T] {
	if s.core.Factorised() {
		return newOperator(s.core.Space, space.TensorGradDiv[T](s.core.Space, space.Scalar(a), space.Scalar(c)))
	}
	return s.Mass(c).Plus(s.product(space.Everywhere, space.Scalars, a))
}

// Divergence returns the operator of (div u, q), for q in [RT.L2].
func (s *RT[T]) Divergence() *Divergence[T] {
	V, P := s.core.Space, s.core.L2()
	form := func() *space.Form[T] { return space.Product[T](P, V, space.Everywhere, space.Scalars, space.Given{}) }
	if !V.Factorised() {
		return newDivergence(form())
	}
	b := space.NewTensorDivergence[T](V)
	return &Divergence[T]{P.Dofs(), V, b.Apply, b.ApplyT, form}
}

// Field returns a copy, on the host, of the field with dofs x.
func (s *RT[T]) Field(x *ops.Vector[T]) *VectorField {
	return newVectorField(s.mesh, s.core.Space, s.download(x))
}

// onlyCubes returns the space for an operation that has a meaning only on quadrilaterals and hexahedra.
func (s *RT[T]) onlyCubes(op string) *space.Space {
	if !s.core.Factorised() {
		panic(fmt.Sprintf("%s: package quad takes only quadrilaterals and hexahedra, and this is a %s", op,
			s.mesh.summary()))
	}
	return s.core.Space
}

// Restrict returns the dofs of each quadrilateral or hexahedron, as [quad.RT] takes them.
func (s *RT[T]) Restrict(dst, x *ops.Vector[T]) *ops.Vector[T] {
	V := s.onlyCubes("fem.RT.Restrict")
	if dst == nil {
		dst = newvec.Make[T](V.Dev, V.ElementDofs())
	}
	checkPair("fem.RT.Restrict", dst, x, V.Dev, V.ElementDofs(), V.Dofs())
	space.Restrict(V, dst, x)
	return dst
}

// RestrictT is the transpose of [RT.Restrict]: it sums the dofs of the elements.
func (s *RT[T]) RestrictT(dst, local *ops.Vector[T]) *ops.Vector[T] {
	V := s.onlyCubes("fem.RT.RestrictT")
	if dst == nil {
		dst = s.Zeros()
	}
	checkPair("fem.RT.RestrictT", dst, local, V.Dev, V.Dofs(), V.ElementDofs())
	space.RestrictT(V, dst, local)
	return dst
}

// Jacobians returns J at the quadrature points, as [quad.RT] takes it.
func (s *RT[T]) Jacobians() *ops.Vector[T] {
	return newvec.Over(space.AtPoints[T](s.onlyCubes("fem.RT.Jacobians"), space.Jacobian, space.Given{}))
}

// Corners returns the corners of a straight-sided mesh, as [quad.RT.StraightPhysValues] takes them.
func (s *RT[T]) Corners() *ops.Vector[T] {
	m := s.onlyCubes("fem.RT.Corners").Mesh
	if m.Degree != 1 {
		panic(fmt.Sprintf("fem.RT.Corners: the mesh is curved, of degree %d", m.Degree))
	}
	return newvec.Place(s.core.Dev, space.Convert[T](m.Blocks[0].Coords, 0))
}
