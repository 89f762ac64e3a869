package fem

import (
	"fmt"

	"github.com/gopherlab/gopherlab/kernels"
	"github.com/gopherlab/gopherlab/kernels/tensor"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/quad"
)

// An RT is the Raviart–Thomas space of one order: vector fields whose normal component is
// continuous across faces. Order 0 has one dof for each face, its flux.
type RT[T ops.Real] struct{ space[T] }

// NewRT returns the space of an order from 0 to [quad.MaxOrder] on the default device.
func NewRT[T ops.Real](m *Mesh, order int) *RT[T] {
	s := newSpace[T]("fem.NewRT", m, order, tensor.Flux)
	local, dofs := m.number(order)
	s.dofs, s.numbers = int(dofs), newRestriction(s.dev, local, int(dofs))
	return &RT[T]{s}
}

// WithPoints returns the same space with q1d points per axis in its integrals, in place of order+3.
// With order+1 points the mass operator is singular.
func (s *RT[T]) WithPoints(q1d int) *RT[T] { return &RT[T]{s.withPoints(q1d)} }

// L2 returns the scalar space of the same order, which is the pressure's in a mixed problem.
func (s *RT[T]) L2() *L2[T] {
	p := &L2[T]{s.space}
	p.form, p.numbers = tensor.Scalar, nil
	p.dofs = p.elementDofs()
	return p
}

// Project returns the dofs of the field that matches f at the nodes, as MFEM's ProjectCoefficient does.
func (s *RT[T]) Project(f func(p Vec) Vec) *ops.Vector[T] {
	m, dofs := s.mesh, kernels.HostSlice[T](s.dofs)
	for c, nodes := range s.nodes() {
		m.walk(nodes, positions|jacobians, func(el *element) {
			for q, number := range s.numbers.local[(el.number*m.dim+c)*el.points:][:el.points] {
				x, y, z := el.jacobian(q)
				for range c {
					x, y, z = y, z, x
				}
				v := m.inPlane(f(el.position(q)))
				dof, sign := dofOf(number)
				dofs[dof] = T(sign * v.Dot(y.Cross(z)))
			}
		})
	}
	return s.place(dofs)
}

// Load returns the integral of f · v for each basis function v.
func (s *RT[T]) Load(f func(p Vec) Vec) *ops.Vector[T] {
	return s.load(s.atPoints(s.mesh.dim, positions, func(out []T, el *element, q int, w float64) {
		v := s.mesh.inPlane(f(el.position(q)))
		for c := range el.dim {
			out[c*el.points] = T(w * v.Dot(el.vec(el.dx[c], q)))
		}
	}))
}

// BoundaryLoad returns the integral of g v · n for each basis function v, over the boundaries
// with these attributes, or over the whole boundary if none is given.
func (s *RT[T]) BoundaryLoad(g func(p Vec) float64, attributes ...int) *ops.Vector[T] {
	return s.place(s.boundaryLoad(g, s.mesh.sidesOf("fem.RT.BoundaryLoad", attributes)))
}

func (s *RT[T]) boundaryLoad(g func(p Vec) float64, sides []int32) []T {
	m, rule := s.mesh, quad.GaussLegendre(s.q1d)
	b := kernels.HostSlice[T](s.dofs)
	weights := m.cube(rule.Weights)[1:].products()
	toNodes := transpose(lagrange(legendre(s.order+1), rule.Points))
	for which := range 2 * m.dim {
		elements, values := []int{}, []float64(nil)
		for _, side := range sides {
			if e, own := m.split(side); own == which {
				elements = append(elements, e)
			}
		}
		m.walkOver(elements, m.onFace(which, rule.Points), positions, func(el *element) {
			for q, w := range weights {
				values = append(values, w*g(el.position(q)))
			}
		})
		onFace := power(s.order+1, m.dim-1)
		nodal := make([]float64, len(elements)*onFace)
		tensor.Interpolate(nodal, values, []tensor.Table{toNodes, toNodes}[:m.dim-1])
		for i, v := range nodal {
			side := int32(2*m.dim*elements[i/onFace] + which)
			dof, sign := dofOf(outward(side) * s.numbers.local[m.sideDof(s.order, side, i%onFace)])
			b[dof] += T(sign * v)
		}
	}
	return b
}

func transpose(t tensor.Table) tensor.Table {
	values := make([]float64, len(t.Values))
	for k, v := range t.Values {
		values[k/t.Points+k%t.Points*t.Nodes] = v
	}
	return tensor.Table{Points: t.Nodes, Nodes: t.Points, Values: values}
}

// BoundaryDofs returns the dofs on the boundaries with these attributes, or on the whole boundary
// if none is given.
func (s *RT[T]) BoundaryDofs(attributes ...int) []int {
	return s.dofsOn(s.mesh.sidesOf("fem.RT.BoundaryDofs", attributes))
}

func (s *space[T]) dofsOn(sides []int32) (dofs []int) {
	for _, side := range sides {
		for k := range power(s.order+1, s.mesh.dim-1) {
			dof, _ := dofOf(s.numbers.local[s.mesh.sideDof(s.order, side, k)])
			dofs = append(dofs, dof)
		}
	}
	return dofs
}

// exterior returns the sides with these attributes, all of which must have no neighbour.
func (m *Mesh) exterior(op string, attributes []int) []int32 {
	sides := m.sidesOf(op, attributes)
	for _, side := range sides {
		if m.links[side].other != outside {
			panic(fmt.Sprintf("%s: boundaries %v include a periodic one, where no condition can be set", op, attributes))
		}
	}
	return sides
}

// Restrict returns the dofs of each element, as [quad.RT] takes them.
func (s *RT[T]) Restrict(dst, x *ops.Vector[T]) *ops.Vector[T] {
	if dst == nil {
		dst = ops.Adopt(kernels.Make[T](s.dev, s.elementDofs()))
	}
	s.checkPair("fem.RT.Restrict", dst, x, s.elementDofs(), s.dofs)
	tensor.Pick(dst.Array(), x.Array(), s.numbers.gather, kernels.Array[T]{}, -1)
	return dst
}

// RestrictT is the transpose of [RT.Restrict]: it sums the dofs of the elements.
func (s *RT[T]) RestrictT(dst, local *ops.Vector[T]) *ops.Vector[T] {
	if dst == nil {
		dst = s.Zeros()
	}
	s.checkPair("fem.RT.RestrictT", dst, local, s.dofs, s.elementDofs())
	tensor.Pick(dst.Array(), local.Array(), s.numbers.scatter, kernels.Array[T]{}, -1)
	return dst
}

// Jacobians returns J at the quadrature points, as [quad.RT] takes it.
func (s *RT[T]) Jacobians() *ops.Vector[T] {
	dim := s.mesh.dim
	return ops.Adopt(s.atPoints(dim*dim, concurrently, func(out []T, el *element, q int, _ float64) {
		for c := range dim {
			for r := range dim {
				out[(r+dim*c)*el.points] = T(el.dx[c][q+r*el.points])
			}
		}
	}))
}

// Corners returns the corners of a straight-sided mesh, as [quad.RT.StraightPhysValues] takes them.
func (s *RT[T]) Corners() *ops.Vector[T] {
	if s.mesh.degree != 1 {
		panic(fmt.Sprintf("fem.RT.Corners: the mesh is curved, of degree %d", s.mesh.degree))
	}
	corners := kernels.HostSlice[T](len(s.mesh.nodes))
	for i, x := range s.mesh.nodes {
		corners[i] = T(x)
	}
	return s.place(corners)
}

// Mass returns the operator of (c u, v). A nil c is 1.
func (s *RT[T]) Mass(c func(p Vec) float64) *Operator[T] { return newOperator(&s.space, s.mass(c)) }

// GradDiv returns the operator of (a div u, div v) + (c u, v). A nil a or c is 1.
func (s *RT[T]) GradDiv(a, c func(p Vec) float64) *Operator[T] {
	weights := s.atPoints(1, coefficient(a).needs(), func(out []T, el *element, q int, w float64) {
		out[0] = T(w * coefficient(a).at(el, q) / el.det(q))
	})
	divergences := s.kernel(tensor.Spec{From: tensor.Divergence, Op: tensor.Scale, To: tensor.Divergence, Add: true})
	return newOperator(&s.space, s.mass(c), term[T]{divergences, weights})
}

func (s *RT[T]) mass(c coefficient) term[T] { return s.massOf(c.needs(), c.at) }

// massOf returns the mass term whose coefficient is c at each point of each element.
func (s *RT[T]) massOf(what needs, c func(el *element, q int) float64) term[T] {
	dim := s.mesh.dim
	weights := s.atPoints(dim*(dim+1)/2, what, func(out []T, el *element, q int, w float64) {
		x, y, z := el.jacobian(q)
		scale, n := w*c(el, q)/x.Dot(y.Cross(z)), el.points
		out[0], out[n], out[dim*n] = T(scale*x.Dot(x)), T(scale*x.Dot(y)), T(scale*y.Dot(y))
		if dim == 3 {
			out[2*n], out[4*n], out[5*n] = T(scale*x.Dot(z)), T(scale*y.Dot(z)), T(scale*z.Dot(z))
		}
	})
	return term[T]{s.kernel(tensor.Spec{From: tensor.Flux, Op: tensor.Symmetric, To: tensor.Flux}), weights}
}

// Field returns a copy, on the host, of the field with dofs x.
func (s *RT[T]) Field(x *ops.Vector[T]) *VectorField {
	s.check("fem.RT.Field", "x", x, s.dofs)
	return s.field(x.Array().OnHost())
}

func (s *RT[T]) field(dofs []T) *VectorField {
	m := s.mesh
	f := &VectorField{field{mesh: m, order: s.order, q1d: s.q1d}}
	for c, nodes := range s.nodes() {
		n := nodes.size()
		values := kernels.HostSlice[float64](m.Elements() * n)
		kernels.For(m.Elements(), 1024, func(lo, hi int) {
			for e := lo; e < hi; e++ {
				for k, number := range s.numbers.local[(e*m.dim+c)*n:][:n] {
					dof, sign := dofOf(number)
					values[e*n+k] = sign * float64(dofs[dof])
				}
			}
		})
		f.parts = append(f.parts, polynomial{values, nodes})
	}
	return f
}
