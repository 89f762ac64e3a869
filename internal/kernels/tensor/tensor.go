// Package tensor evaluates fields on quadrilaterals and hexahedra by sum factorisation. A [Kernel]
// takes each element's values to the points, does an operation at each point, and either stores
// the result there or takes it back to the nodes. All arrays have the element as their slowest
// index and x as their fastest.
package tensor

import (
	"slices"
	"sync"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// Limits of a kernel.
const (
	MaxOrder  = 8
	MaxPoints = 16 // per axis
)

// A Table holds one-dimensional basis functions: function i at point q is Values[q+Points·i].
type Table struct {
	Points, Nodes int
	Values        []float64
}

// Lagrange returns the value and the slope at x of the polynomial that is 1 at node i and 0 at the others.
func Lagrange(nodes []float64, i int, x float64) (value, slope float64) {
	value = 1
	for j, other := range nodes {
		if j != i {
			factor := (x - other) / (nodes[i] - other)
			value, slope = value*factor, slope*factor+value/(nodes[i]-other)
		}
	}
	return value, slope
}

// NewTable returns the values or the slopes of the Lagrange polynomials of some nodes.
func NewTable(nodes, points []float64, slopes bool) Table {
	t := Table{len(points), len(nodes), make([]float64, len(points)*len(nodes))}
	for k := range t.Values {
		value, slope := Lagrange(nodes, k/len(points), points[k%len(points)])
		if t.Values[k] = value; slopes {
			t.Values[k] = slope
		}
	}
	return t
}

// A Basis holds the tables of a Raviart–Thomas element, and of its scalar partner.
type Basis struct {
	Points       []float64
	Closed, Open Table // at the points; Closed has one node more than Open
	Slope        Table // of the closed functions, at the open nodes
}

// NewBasis returns the tables of closed and open nodes at some points.
func NewBasis(closed, open, points []float64) *Basis {
	return &Basis{points, NewTable(closed, points, false), NewTable(open, points, false), NewTable(closed, open, true)}
}

// A Form says how an array holds a field.
type Form int

// The forms.
const (
	AtPoints   Form = iota // values at the points
	Scalar                 // one component on open nodes
	Flux                   // component c on closed nodes along axis c, and on open nodes otherwise
	Divergence             // a Flux, of which the points see the divergence
	Weights                // no source: the points take the diagonal of the Scale or Symmetric operation
)

// An Op is what happens to the value u at a point. It determines the geometry array, which has the
// point as its fastest index.
type Op int

// The operations.
const (
	Copy      Op = iota // nothing
	Piola               // J u / det J, or u / det J for a scalar; geometry is J(q, r, c)
	PiolaT              // the transpose of Piola
	Magnitude           // the length of the result of Piola
	Straight            // Piola on a multilinear element; geometry is its corners, X(corner, r)
	Scale               // w u; geometry is w(q)
	Symmetric           // W u; geometry is the lower triangle of W, by columns
)

// A Spec describes a kernel. At most one of From and To is AtPoints.
type Spec struct {
	Dim         int
	Basis       *Basis
	From, To    Form
	Op          Op
	Interleaved bool // values at points have the component as their fastest index
	Add         bool // add to the nodes of the destination
}

func (s *Spec) points() int { return s.cube(len(s.Basis.Points)) }

func (s *Spec) cube(n int) int {
	if s.Dim == 2 {
		return n * n
	}
	return n * n * n
}

// components returns the length of the value at a point, before and after the operation.
func (s *Spec) components() (in, out int) {
	switch {
	case s.Op == Magnitude:
		return s.Dim, 1
	case s.From == Flux || s.To == Flux:
		return s.Dim, s.Dim
	}
	return 1, 1
}

// Sizes returns the length of one element's part of each array.
func (s Spec) Sizes() (dst, src, geometry int) {
	in, out := s.components()
	switch s.Op {
	case Piola, PiolaT, Magnitude:
		geometry = s.points() * s.Dim * s.Dim
	case Straight:
		geometry = s.Dim << s.Dim
	case Scale:
		geometry = s.points()
	case Symmetric:
		geometry = s.points() * s.Dim * (s.Dim + 1) / 2
	}
	return s.size(s.To, out), s.size(s.From, in), geometry
}

func (s *Spec) size(f Form, components int) int {
	open := s.Basis.Open.Nodes
	switch f {
	case AtPoints:
		return components * s.points()
	case Weights:
		return 0
	case Scalar:
		return s.cube(open)
	}
	if s.Dim == 2 {
		return 2 * open * (open + 1)
	}
	return 3 * open * open * (open + 1)
}

// Diagonal returns the Spec that computes the diagonal of s, which goes from a form to the same,
// from its geometry. slopes holds the derivatives of the closed functions at the points.
func (s Spec) Diagonal(slopes Table) Spec {
	b := *s.Basis
	if s.To == Divergence {
		s.To, b.Closed = Flux, slopes
	}
	for _, t := range []*Table{&b.Closed, &b.Open} {
		t.Values = slices.Clone(t.Values)
		for k, v := range t.Values {
			t.Values[k] = v * v
		}
	}
	s.From, s.Basis = Weights, &b
	return s
}

// A Kernel runs a Spec on any device.
type Kernel[T scalar.Real] struct {
	Spec
	tables func() *tables[T] // for the CPU
	loaded sync.Map          // *device.Device to launcher
}

// New returns the kernel of a Spec. It is compiled for a GPU when it first runs there.
func New[T scalar.Real](s Spec) *Kernel[T] {
	return &Kernel[T]{Spec: s, tables: sync.OnceValue(func() *tables[T] { return newTables[T](s) })}
}

// Run computes its first argument from the others. All are on one device and have the lengths
// that [Spec.Sizes] gives for one number of elements, and the first overlaps no other.
func (k *Kernel[T]) Run(to, from device.Holder[T], geometry device.Array[T]) {
	dst, src := device.Of(to), device.Of(from)
	size, _, _ := k.Sizes()
	if elements := dst.Len() / size; dst.Device().IsGPU() {
		k.launch(dst, src, geometry, elements)
	} else {
		k.tables().run(k.Spec, dst.Data(), src.Data(), geometry.Data(), elements)
	}
}
