package fem

import (
	"fmt"
	"math"
	"sync/atomic"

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
	numbers    *restriction                            // nil if the dofs are those of the elements
	local      []int32                                 // numbers.gather on the host
	shape      *atomic.Pointer[kernels.Array[float64]] // the mesh's nodes on the device, once they have been needed
}

func newSpace[T ops.Real](op string, m *Mesh, order int, form tensor.Form) space[T] {
	if m == nil {
		panic(op + ": the mesh is nil")
	}
	if order < 0 || order > quad.MaxOrder {
		panic(fmt.Sprintf("%s: order %d, need 0 to %d", op, order, quad.MaxOrder))
	}
	s := space[T]{mesh: m, dev: ops.Default(), order: order, q1d: order + 3, form: form, shape: new(atomic.Pointer[kernels.Array[float64]])}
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

// part returns the part of a vector of all elements that belongs to those from lo to hi.
func (s *space[T]) part(all kernels.Array[T], lo, hi int) kernels.Array[T] {
	size := all.Len() / s.mesh.Elements()
	return all.Slice(lo*size, hi*size)
}

// inSlabs computes a quantity at the quadrature points, on the device, for one slab of elements after
// another. If use is nil it returns all of it; otherwise it only hands each slab to use.
func (s *space[T]) inSlabs(q tensor.Quantity, f formula, use func(lo, hi int, values kernels.Array[T])) kernels.Array[T] {
	m, rule := s.mesh, quad.GaussLegendre(s.q1d)
	if s.shape.Load() == nil {
		s.shape.Store(new(kernels.Place(s.dev, m.nodes)))
	}
	g, nodes, kept := geometry[T](m, s.dev, q, rule), s.shape.Load(), m.Elements()
	defer g.Free()
	if use != nil {
		kept = m.slabOf(power(s.q1d, m.dim))
	}
	values := kernels.Make[T](s.dev, kept*g.Size())
	m.inSlabs(m.cube(rule.Points), f, func(lo, hi int, given []float64) {
		var placed kernels.Array[float64]
		if len(given) > 0 {
			placed = kernels.Place(s.dev, given)
			defer placed.Free()
		}
		slab := values.Slice(lo%kept*g.Size(), (lo%kept+hi-lo)*g.Size())
		if g.Run(slab, nodes.Slice(lo*m.perElement(), hi*m.perElement()), placed); use != nil {
			use(lo, hi, slab)
		}
	})
	if use != nil {
		values.Free()
	}
	return values
}

// atPoints returns a quantity at all quadrature points.
func (s *space[T]) atPoints(q tensor.Quantity, f formula) kernels.Array[T] {
	return s.inSlabs(q, f, nil)
}

// load sets local to the sum over each element's points of its basis functions times a quantity.
func (s *space[T]) load(local kernels.Array[T], q tensor.Quantity, f formula) {
	toNodes := s.kernel(tensor.Spec{To: s.form})
	s.inSlabs(q, f, func(lo, hi int, values kernels.Array[T]) {
		toNodes.Run(s.part(local, lo, hi), values, kernels.Array[T]{})
	})
}
