package fem

import (
	"github.com/gopherlab/gopherlab/kernels"
	"github.com/gopherlab/gopherlab/kernels/tensor"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/quad"
)

// A trace lists the dofs on some sides, side by side.
type trace struct {
	sides       []int32
	local, dofs []int32 // among those of the elements, and of the space
}

func (s *space[T]) trace(sides []int32) trace {
	table := s.mesh.dofTable(s.order)
	n := len(sides) * len(table.places[0])
	t := trace{sides, make([]int32, 0, n), make([]int32, 0, n)}
	for _, side := range sides {
		_, own := s.mesh.split(side)
		for _, place := range table.places[own] {
			local := table.first(side) + place
			dof, _ := dofOf(s.local[local])
			t.local, t.dofs = append(t.local, int32(local)), append(t.dofs, int32(dof))
		}
	}
	return t
}

// BoundaryDofs returns the dofs on the boundaries with these attributes, or on the whole boundary
// if none is given.
func (s *RT[T]) BoundaryDofs(attributes ...int) []int {
	t := s.trace(s.mesh.sidesOf("fem.RT.BoundaryDofs", attributes))
	dofs := make([]int, len(t.dofs))
	for i, dof := range t.dofs {
		dofs[i] = int(dof)
	}
	return dofs
}

// BoundaryLoad returns the integral of g v · n for each basis function v, over the boundaries
// with these attributes, or over the whole boundary if none is given.
func (s *RT[T]) BoundaryLoad(g func(p Vec) float64, attributes ...int) *ops.Vector[T] {
	const op = "fem.RT.BoundaryLoad"
	required(op, g == nil)
	var owners, others []int32
	for _, side := range s.mesh.sidesOf(op, attributes) {
		if s.mesh.owns(side) {
			owners = append(owners, side)
		} else {
			others = append(others, side)
		}
	}
	b := s.Zeros()
	if s.loadSides(b.Array(), g, owners); others != nil { // the second sides of periodic faces
		opposite := s.Zeros()
		defer opposite.Free()
		s.loadSides(opposite.Array(), g, others)
		ops.Sub(b, b, opposite)
	}
	return b
}

// loadSides sets the entries of b on the sides to the integral of g v · n, with the normal of the
// first side of each face.
func (s *RT[T]) loadSides(b kernels.Array[T], g func(p Vec) float64, sides []int32) {
	m, rule, t := s.mesh, quad.GaussLegendre(s.q1d), s.trace(sides)
	basis := lagrange(legendre(s.order+1), rule.Points)
	weighted := tensor.Table{Points: basis.Nodes, Nodes: basis.Points, Values: make([]float64, len(basis.Values))}
	for k, v := range basis.Values {
		weighted.Values[k/s.q1d+k%s.q1d*basis.Nodes] = v * rule.Weights[k%s.q1d]
	}
	toNodes := tensor.NewProduct([]tensor.Table{weighted, weighted}[:m.dim-1]...)
	given, sums, values := make([]float64, len(sides)*toNodes.Nodes), make([]float64, len(t.dofs)), make([]T, len(t.dofs))
	m.walkSides(sides, rule.Points, needs{given: scalars(g)}, func(place int, el *element) {
		copy(given[place*el.points:], el.given[:el.points])
	})
	toNodes.Apply(sums, given)
	convert(values, sums, 0)
	put(b, t.dofs, values)
}

// projectOn is [RT.Project] for the dofs of a trace on the boundary. The others are zero.
func (s *RT[T]) projectOn(t trace, f func(p Vec) Vec) *ops.Vector[T] {
	m, values, x := s.mesh, make([]T, len(t.dofs)), s.Zeros()
	m.walkSides(t.sides, legendre(s.order+1), needs{jacobians: true, given: m.vectors(f)}, func(place int, el *element) {
		_, own := m.split(t.sides[place])
		for q := range el.points {
			values[place*el.points+q] = T(float64(outward(t.sides[place])) * el.vec(el.given, q).Dot(el.normal(q, own/2)))
		}
	})
	put(x.Array(), t.dofs, values)
	return x
}

// Fix prescribes the normal component on the boundaries with these attributes, or on the whole
// boundary if none is given, to be that of x. It returns the system to solve in place of A x = b,
// whose rows and columns for those dofs are the identity's. A, b and x do not change.
func (a *Operator[T]) Fix(b, x *ops.Vector[T], attributes ...int) (*Operator[T], *ops.Vector[T]) {
	const op = "fem.Operator.Fix"
	s := a.space
	if s.numbers == nil {
		panic(op + ": an L2 space has no boundary dofs")
	}
	s.check(op, "b", b, s.dofs)
	s.check(op, "x", x, s.dofs)
	t := s.trace(s.mesh.exterior(op, attributes))
	lifted, rhs := s.Zeros(), s.Zeros()
	defer lifted.Free()
	copyOn(t, lifted.Array(), x.Array())
	a.Apply(rhs, lifted)
	ops.Sub(rhs, b, rhs)
	copyOn(t, rhs.Array(), x.Array())
	fixed := *a
	fixed.numbers = a.numbers.without(t)
	return &fixed, rhs
}

// copyOn copies the dofs of a trace.
func copyOn[T ops.Real](t trace, dst, src kernels.Array[T]) {
	if len(t.dofs) == 0 {
		return
	}
	dev, numbers := dst.Device(), make([]int32, len(t.dofs))
	for i, dof := range t.dofs {
		numbers[i] = dof + 1
	}
	values := kernels.Make[T](dev, len(numbers))
	tensor.Pick(values, src, kernels.Place(dev, numbers), kernels.Array[T]{}, 1)
	tensor.Put(dst, values, kernels.Place(dev, t.dofs))
}
