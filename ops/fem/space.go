package fem

import (
	"fmt"
	"math"

	"github.com/gopherlab/gopherlab/internal/operand"
	"github.com/gopherlab/gopherlab/kernels"
	"github.com/gopherlab/gopherlab/kernels/tensor"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/quad"
)

// A space is what RT and L2 share.
type space[T ops.Real] struct {
	mesh       *Mesh
	dev        ops.Device
	order, q1d int
	form       tensor.Form
	dofs       int
	numbers    *restriction // nil if the dofs are those of the elements
}

func newSpace[T ops.Real](op string, m *Mesh, order int, form tensor.Form) space[T] {
	if order < 0 || order > quad.MaxOrder {
		panic(fmt.Sprintf("%s: order %d, need 0 to %d", op, order, quad.MaxOrder))
	}
	s := space[T]{mesh: m, dev: ops.Default(), order: order, q1d: order + 3, form: form}
	if s.dofs = s.elementDofs(); s.dofs >= math.MaxInt32 {
		panic(fmt.Sprintf("%s: the elements have %d dofs, the limit is %d", op, s.dofs, math.MaxInt32-1))
	}
	return s
}

// Mesh returns the mesh of the space.
func (s *space[T]) Mesh() *Mesh { return s.mesh }

// Order returns the order of the space.
func (s *space[T]) Order() int { return s.order }

// Points returns the number of Gauss–Legendre points per axis in the space's integrals.
func (s *space[T]) Points() int { return s.q1d }

// Dofs returns the length of the space's vectors, boundary dofs included.
func (s *space[T]) Dofs() int { return s.dofs }

// String describes the space in one line.
func (s *space[T]) String() string {
	family := "RT"
	if s.form == tensor.Scalar {
		family = "L2"
	}
	return fmt.Sprintf("%s space of order %d, %d dofs of %T on %v, on a %s", family, s.order, s.dofs, T(0), s.dev, s.mesh.summary())
}

// Zeros returns a vector of the space.
func (s *space[T]) Zeros() *ops.Vector[T] { return ops.Adopt(kernels.Zeros[T](s.dev, s.dofs)) }

func (s *space[T]) withPoints(q1d int) space[T] {
	if q1d <= s.order || q1d > quad.MaxPoints {
		panic(fmt.Sprintf("fem: %d points per axis for order %d, need %d to %d", q1d, s.order, s.order+1, quad.MaxPoints))
	}
	other := *s
	other.q1d = q1d
	return other
}

// nodes returns the nodes of each component.
func (s *space[T]) nodes() []grid {
	open := s.mesh.cube(legendre(s.order + 1))
	if s.form == tensor.Scalar {
		return []grid{open}
	}
	all := make([]grid, s.mesh.dim)
	for c := range all {
		all[c] = open.with(c, lobatto(s.order+2))
	}
	return all
}

// elementDofs returns the length of a vector in which each element has its own dofs.
func (s *space[T]) elementDofs() int {
	n := power(s.order+1, s.mesh.dim)
	if s.form == tensor.Flux {
		n = s.mesh.dim * n / (s.order + 1) * (s.order + 2)
	}
	return s.mesh.Elements() * n
}

func (s *space[T]) kernel(spec tensor.Spec) *tensor.Kernel[T] {
	spec.Dim, spec.Basis = s.mesh.dim, quad.NewRT[T](s.mesh.dim, s.order, s.q1d).Basis()
	return tensor.New[T](spec)
}

// check panics unless v is a vector of n entries on the space's device.
func (s *space[T]) check(op, name string, v *ops.Vector[T], n int) {
	if v == nil {
		panic(op + ": " + name + " is nil")
	}
	operand.Check(op, name, v.Array(), s.dev, n)
}

func (s *space[T]) checkPair(op string, y, x *ops.Vector[T], rows, cols int) {
	s.check(op, "the destination", y, rows)
	s.check(op, "the input", x, cols)
	if y.Array().Overlaps(x.Array()) {
		panic(op + ": the destination overlaps the input")
	}
}

func (s *space[T]) place(values []T) *ops.Vector[T] { return ops.Adopt(kernels.Place(s.dev, values)) }

// atPoints returns, on the device, width numbers for each quadrature point. fill is given the
// point's weight, and sets out[k·el.points] for each k < width.
func (s *space[T]) atPoints(width int, what needs, fill func(out []T, el *element, q int, w float64)) kernels.Array[T] {
	m, rule := s.mesh, quad.GaussLegendre(s.q1d)
	weights := m.cube(rule.Weights).products()
	all := kernels.HostSlice[T](m.Elements() * width * len(weights))
	m.walk(m.cube(rule.Points), what|jacobians, func(el *element) {
		out := all[el.number*width*el.points:]
		for q, w := range weights {
			fill(out[q:], el, q, w)
		}
	})
	return kernels.Place(s.dev, all)
}

// load returns the sum over the points of each basis function times values, which it frees.
func (s *space[T]) load(values kernels.Array[T]) *ops.Vector[T] {
	defer values.Free()
	local := kernels.Make[T](s.dev, s.elementDofs())
	s.kernel(tensor.Spec{To: s.form}).Run(local, values, kernels.Array[T]{})
	if s.numbers == nil {
		return ops.Adopt(local)
	}
	defer local.Free()
	b := kernels.Make[T](s.dev, s.dofs)
	tensor.Pick(b, local, s.numbers.scatter, kernels.Array[T]{}, -1)
	return ops.Adopt(b)
}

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
	dofs := kernels.HostSlice[T](s.dofs)
	s.mesh.walk(s.nodes()[0], positions, func(el *element) {
		for q := range el.points {
			dofs[el.number*el.points+q] = T(f(el.position(q)))
		}
	})
	return s.place(dofs)
}

// Load returns the integral of f times each basis function. A nil f is 1.
func (s *L2[T]) Load(f func(p Vec) float64) *ops.Vector[T] { return s.load(s.volumes(f)) }

// Mass returns the operator of (c p, q). A nil c is 1.
func (s *L2[T]) Mass(c func(p Vec) float64) *Operator[T] {
	return newOperator(&s.space, term[T]{s.kernel(tensor.Spec{From: tensor.Scalar, Op: tensor.Scale, To: tensor.Scalar}), s.volumes(c)})
}

// volumes returns c times the volume that belongs to each quadrature point.
func (s *L2[T]) volumes(c coefficient) kernels.Array[T] {
	return s.atPoints(1, c.needs(), func(out []T, el *element, q int, w float64) {
		out[0] = T(w * el.det(q) * c.at(el, q))
	})
}

// Field returns a copy, on the host, of the field with dofs x.
func (s *L2[T]) Field(x *ops.Vector[T]) *ScalarField {
	s.check("fem.L2.Field", "x", x, s.dofs)
	return s.field(x.Array().OnHost())
}

func (s *L2[T]) field(dofs []T) *ScalarField {
	values := kernels.HostSlice[float64](s.dofs)
	for i, v := range dofs {
		values[i] = float64(v)
	}
	return &ScalarField{field: field{s.mesh, s.order, s.q1d, []polynomial{{values, s.nodes()[0]}}}}
}

// A coefficient is a user's function, or nil for 1.
type coefficient func(p Vec) float64

func (c coefficient) needs() needs {
	if c == nil {
		return concurrently
	}
	return positions
}

func (c coefficient) at(el *element, q int) float64 {
	if c == nil {
		return 1
	}
	return c(el.position(q))
}
