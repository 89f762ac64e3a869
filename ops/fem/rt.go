package fem

import (
	"fmt"

	"github.com/gopherlab/gopherlab/kernels"
	"github.com/gopherlab/gopherlab/kernels/tensor"
	"github.com/gopherlab/gopherlab/ops"
)

// An RT is the Raviart–Thomas space of one order: vector fields whose normal component is
// continuous across faces. Order 0 has one dof for each face, its flux.
type RT[T ops.Real] struct{ space[T] }

// NewRT returns the space of an order from 0 to [quad.MaxOrder] on the default device.
func NewRT[T ops.Real](m *Mesh, order int) *RT[T] {
	s := newSpace[T]("fem.NewRT", m, order, tensor.Flux)
	local, scatter := m.number(order)
	s.dofs, s.local = len(scatter)/2, local
	s.numbers = &restriction{kernels.Place(s.dev, local), kernels.Place(s.dev, scatter)}
	return &RT[T]{s}
}

// WithPoints returns the same space with q1d points per axis in its integrals, in place of order+3.
// With order+1 points the mass operator is singular.
func (s *RT[T]) WithPoints(q1d int) *RT[T] { return &RT[T]{s.withPoints(q1d)} }

// L2 returns the scalar space of the same order, which is the pressure's in a mixed problem.
func (s *RT[T]) L2() *L2[T] {
	p := &L2[T]{s.space}
	p.form, p.numbers, p.local = tensor.Scalar, nil, nil
	p.dofs = p.elementDofs()
	return p
}

// Project returns the dofs of the field that matches f at the nodes, as MFEM's ProjectCoefficient does.
func (s *RT[T]) Project(f func(p Vec) Vec) *ops.Vector[T] {
	required("fem.RT.Project", f == nil)
	m, dofs := s.mesh, kernels.UndefinedSlice[T](s.dofs)
	for c, nodes := range s.nodes() {
		own := s.ownNodes(c)
		given := formula{m.dim, func(values []float64, el *element) {
			for _, q := range own(el.number) {
				f(el.position(q)).store(values[q:], m.dim, el.points)
			}
		}}
		m.walk(nodes, needs{jacobians: true, given: given}, func(el *element) {
			numbers := s.local[(el.number*m.dim+c)*el.points:]
			for _, q := range own(el.number) {
				dof, sign := dofOf(numbers[q])
				dofs[dof] = T(sign * el.vec(el.given, q).Dot(el.normal(q, c)))
			}
		})
	}
	return s.place(dofs)
}

// ownNodes returns a function that lists the nodes of component c that no later element shares.
func (s *RT[T]) ownNodes(c int) func(e int) []int {
	m, n := s.mesh, s.order+1
	var lists [4][]int // by the set of sides that are left out
	for q := range power(n, m.dim-1) * (n + 1) {
		along := q / power(n, c) % (n + 1)
		for left := range lists {
			if (along > 0 || left&1 == 0) && (along < n || left&2 == 0) {
				lists[left] = append(lists[left], q)
			}
		}
	}
	return func(e int) []int {
		low := int32(2 * (m.dim*e + c))
		left := 0
		for high, l := range m.links[low:][:2] {
			if l.other > low+int32(high) {
				left |= 1 << high
			}
		}
		return lists[left]
	}
}

// Load returns the integral of f · v for each basis function v.
func (s *RT[T]) Load(f func(p Vec) Vec) *ops.Vector[T] {
	required("fem.RT.Load", f == nil)
	local := kernels.Make[T](s.dev, s.elementDofs())
	defer local.Free()
	s.load(local, tensor.Covariant, s.mesh.vectors(f))
	return s.RestrictT(nil, ops.Adopt(local))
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
	return ops.Adopt(s.atPoints(tensor.Jacobian, formula{}))
}

// Corners returns the corners of a straight-sided mesh, as [quad.RT.StraightPhysValues] takes them.
func (s *RT[T]) Corners() *ops.Vector[T] {
	if s.mesh.degree != 1 {
		panic(fmt.Sprintf("fem.RT.Corners: the mesh is curved, of degree %d", s.mesh.degree))
	}
	corners := kernels.UndefinedSlice[T](len(s.mesh.nodes))
	convert(corners, s.mesh.nodes, 0)
	return s.place(corners)
}

// Mass returns the operator of (c u, v). A nil c is 1.
func (s *RT[T]) Mass(c func(p Vec) float64) *Operator[T] {
	return newOperator(&s.space, s.mass(scalars(c)))
}

// GradDiv returns the operator of (a div u, div v) + (c u, v). A nil a or c is 1.
func (s *RT[T]) GradDiv(a, c func(p Vec) float64) *Operator[T] {
	return newOperator(&s.space, s.mass(scalars(c)), s.divDiv(scalars(a)))
}

// Field returns a copy, on the host, of the field with dofs x.
func (s *RT[T]) Field(x *ops.Vector[T]) *VectorField {
	s.check("fem.RT.Field", "x", x, s.dofs)
	return s.field(x.Array())
}

func (s *RT[T]) field(x kernels.Array[T]) *VectorField {
	m, dofs := s.mesh, x.OnHost()
	f := &VectorField{field{mesh: m, order: s.order, q1d: s.q1d}}
	for c, nodes := range s.nodes() {
		n := nodes.size()
		values := kernels.UndefinedSlice[float64](m.Elements() * n)
		m.inChunks(n, func(lo, hi int) {
			for e := lo; e < hi; e++ {
				for k, number := range s.local[(e*m.dim+c)*n:][:n] {
					dof, sign := dofOf(number)
					values[e*n+k] = sign * float64(dofs[dof])
				}
			}
		})
		f.parts = append(f.parts, polynomial{values, nodes})
	}
	return f
}
