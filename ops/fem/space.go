package fem

import (
	"cmp"
	"fmt"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/tensor"
	"github.com/gopherlab/gopherlab/internal/newvec"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/fem/internal/ref"
	"github.com/gopherlab/gopherlab/ops/fem/internal/space"
	"github.com/gopherlab/gopherlab/ops/internal/need"
)

// maxOrder limits continuous elements, and the others on meshes that have simplices. RT and L2 on quadrilaterals
// and hexahedra go up to 8.
const maxOrder = 4

// functions is what all spaces share. U is what a weak form sees of one of them at a point.
type functions[T ops.Real, U any] struct {
	mesh *Mesh
	core space.Side[U]
}

func newSpace(op string, m *Mesh, family ref.Family, order int, vector bool) *space.Space {
	if m == nil {
		panic(op + ": the mesh is nil")
	}
	least, most, components := 0, maxOrder, 1
	if family == ref.H1 {
		least = 1
	} else if m.core.Cubes() {
		most = tensor.MaxOrder
	}
	if order < least || order > most {
		panic(fmt.Sprintf("%s: order %d, need %d to %d", op, order, least, most))
	}
	if vector {
		components = m.Dim()
	}
	return space.New(op, m.core, ops.Default(), family, order, components)
}

func scalars[T ops.Real](m *Mesh, s *space.Space) functions[T, Scalar] {
	return functions[T, Scalar]{m, space.ScalarSide(s)}
}

// Mesh returns the mesh of the space.
func (s *functions[T, U]) Mesh() *Mesh { return s.mesh }

// Order returns the order of the space.
func (s *functions[T, U]) Order() int { return s.core.Order }

// Points returns the number of Gauss–Legendre points per axis that WithPoints has set, or else order+3. That is
// what RT and L2 use on quadrilaterals and hexahedra; other spaces choose a rule for each integral.
func (s *functions[T, U]) Points() int { return cmp.Or(s.core.Points, s.core.Order+3) }

// Dofs returns the length of the space's vectors, boundary dofs included.
func (s *functions[T, U]) Dofs() int { return s.core.Dofs() }

// String describes the space in one line.
func (s *functions[T, U]) String() string {
	family := string(s.core.Family)
	if s.core.Components > 1 {
		family = "vector " + family
	}
	return fmt.Sprintf("%s space of order %d, %d dofs of %T on %v, on a %s", family, s.Order(), s.Dofs(), T(0),
		s.core.Dev, s.mesh.summary())
}

// Zeros returns a vector of the space.
func (s *functions[T, U]) Zeros() *ops.Vector[T] { return zeros[T](s.core.Dev, s.Dofs()) }

func zeros[T ops.Real](dev ops.Device, n int) *ops.Vector[T] {
	return newvec.Zeros[T](dev, n)
}

func (s *functions[T, U]) withPoints(q1d int) functions[T, U] {
	if q1d <= s.Order() || q1d > tensor.MaxPoints {
		panic(fmt.Sprintf("fem: %d points per axis for order %d, need %d to %d", q1d, s.Order(), s.Order()+1,
			tensor.MaxPoints))
	}
	other := *s
	other.core.Space = new(*s.core.Space)
	other.core.Points = q1d
	return other
}

// op names a method of the space, for messages.
func (s *functions[T, U]) op(method string) string {
	if s.core.Components > 1 {
		return "fem.VectorH1." + method
	}
	return fmt.Sprintf("fem.%s.%s", s.core.Family, method)
}

// check panics unless v is a vector of n entries on a device.
func check[T ops.Real](op, name string, v *ops.Vector[T], dev ops.Device, n int) {
	if v == nil {
		panic(op + ": " + name + " is nil")
	}
	need.Sized(op, name, v, dev, n)
}

func checkPair[T ops.Real](op string, y, x *ops.Vector[T], dev ops.Device, rows, cols int) {
	check(op, "the destination", y, dev, rows)
	check(op, "the input", x, dev, cols)
	if device.Overlap(y, x) {
		panic(op + ": the destination overlaps the input")
	}
}

// place returns values from the host as a vector on the space's device.
func (s *functions[T, U]) place(values []float64) *ops.Vector[T] {
	same, ok := any(values).([]T)
	if !ok {
		same = space.Convert[T](values, 0)
	}
	return newvec.Place(s.core.Dev, same)
}

// download returns a copy on the host of the dofs x, for a field.
func (s *functions[T, U]) download(x *ops.Vector[T]) []float64 {
	check(s.op("Field"), "x", x, s.core.Dev, s.Dofs())
	return space.Convert(device.Of(x).OnHost(), 0.0)
}

func (s *functions[T, U]) project(f func(p Vec) Vec) *ops.Vector[T] {
	required(s.op("Project"), f == nil)
	return s.place(s.core.Project(f))
}

func (s *functions[T, U]) projectScalar(f func(p Vec) float64) *ops.Vector[T] {
	required(s.op("Project"), f == nil)
	return s.project(func(p Vec) Vec { return Vec{X: f(p)} })
}

func (s *functions[T, U]) load(where space.Where, f space.Given) *ops.Vector[T] {
	b := s.Zeros()
	space.AddLoad(s.core.Space, b, where, f)
	return b
}

func (s *functions[T, U]) on(method string, attributes []int) space.Where {
	return space.On(s.mesh.core.SidesOf(s.op(method), attributes))
}

func (s *functions[T, U]) product(where space.Where, part space.Part, c func(p Vec) float64) *Operator[T] {
	return newOperator(s.core.Space, space.Product[T](s.core.Space, s.core.Space, where, part, space.Scalar(c)))
}

// Form returns the operator of the integral of a(q, u, v) over the mesh, where u is the unknown function and v
// the test function. a must be linear in each of the two.
func (s *functions[T, U]) Form(a func(q Point, u, v U) float64) *Operator[T] {
	required(s.op("Form"), a == nil)
	return newOperator(s.core.Space, space.Weak[T](s.op("Form"), s.core, s.core, space.Everywhere, a))
}

// BoundaryForm is Form over the boundaries with these attributes, or over the whole boundary if none is given.
func (s *functions[T, U]) BoundaryForm(a func(q Point, u, v U) float64, attributes ...int) *Operator[T] {
	required(s.op("BoundaryForm"), a == nil)
	return newOperator(s.core.Space, space.Weak[T](s.op("BoundaryForm"), s.core, s.core,
		s.on("BoundaryForm", attributes), a))
}

// LoadForm returns the integral of l(q, v) over the mesh for each basis function v. l must be linear in v.
func (s *functions[T, U]) LoadForm(l func(q Point, v U) float64) *ops.Vector[T] {
	return s.loadForm("LoadForm", space.Everywhere, l)
}

// BoundaryLoadForm is LoadForm over the boundaries with these attributes, or over the whole boundary if none is given.
func (s *functions[T, U]) BoundaryLoadForm(l func(q Point, v U) float64, attributes ...int) *ops.Vector[T] {
	return s.loadForm("BoundaryLoadForm", s.on("BoundaryLoadForm", attributes), l)
}

func (s *functions[T, U]) loadForm(method string, where space.Where, l func(q Point, v U) float64) *ops.Vector[T] {
	required(s.op(method), l == nil)
	b := s.Zeros()
	space.AddWeakLoad(s.op(method), s.core, b, where, l)
	return b
}
