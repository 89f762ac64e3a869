package quad

import (
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/tensor"
	"github.com/gopherlab/gopherlab/internal/newvec"
	"github.com/gopherlab/gopherlab/internal/operand"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/internal/need"
)

// Limits of an interpolator.
const (
	MaxOrder  = 8
	MaxPoints = 16 // per axis
)

// A Layout orders the components of vectors at the points.
type Layout int

// The layouts.
const (
	ByNodes Layout = iota // an element's points for one component, then for the next
	ByVDim                // the components of one point, then of the next
)

// An interpolator is what RT and L2 share.
type interpolator[T ops.Real] struct {
	name    string
	dim     int
	basis   *tensor.Basis
	kernels sync.Map // tensor.Spec to *tensor.Kernel[T]
}

func (p *interpolator[T]) init(kind string, dim, order int, points []float64) {
	if dim < 2 || dim > 3 || order < 0 || order > MaxOrder {
		panic(fmt.Sprintf("quad.New%s: dimension %d and order %d, need 2 or 3, and 0 to %d", kind, dim, order, MaxOrder))
	}
	if len(points) < 1 || len(points) > MaxPoints || slices.ContainsFunc(points, func(x float64) bool { return math.IsNaN(x - x) }) {
		panic(fmt.Sprintf("quad.New%s: points %v, need 1 to %d finite ones", kind, points, MaxPoints))
	}
	closed, open := GaussLobatto(order+2).Points, GaussLegendre(order+1).Points
	b := &tensor.Basis{
		Points: slices.Clone(points),
		Closed: tensor.Table{Points: len(points), Nodes: len(closed)},
		Open:   tensor.Table{Points: len(points), Nodes: len(open)},
		Slope:  tensor.Table{Points: len(open), Nodes: len(closed)},
	}
	b.Closed.Values, _ = Lagrange(closed, points)
	b.Open.Values, _ = Lagrange(open, points)
	_, b.Slope.Values = Lagrange(closed, open)
	p.name, p.dim, p.basis = "quad."+kind, dim, b
}

// String describes the interpolator in one line.
func (p *interpolator[T]) String() string {
	return fmt.Sprintf("%s of %T in %dD: order %d, points per axis %d", p.name, T(0), p.dim, p.basis.Open.Nodes-1, len(p.basis.Points))
}

func gaussPoints(kind string, q1d int) []float64 {
	if q1d < 1 || q1d > MaxPoints {
		panic(fmt.Sprintf("quad.New%s: %d points per axis, need 1 to %d", kind, q1d, MaxPoints))
	}
	return GaussLegendre(q1d).Points
}

// Basis returns the one-dimensional tables, for reading by compute primitives.
func (p *interpolator[T]) Basis() *tensor.Basis { return p.basis }

// Points returns the number of points in one element.
func (p *interpolator[T]) Points() int {
	points, _, _ := p.spec(tensor.Spec{From: tensor.Scalar}).Sizes()
	return points
}

func (p *interpolator[T]) spec(s tensor.Spec) tensor.Spec {
	s.Dim, s.Basis = p.dim, p.basis
	return s
}

func (p *interpolator[T]) dofs(form tensor.Form) int {
	_, dofs, _ := p.spec(tensor.Spec{From: form}).Sizes()
	return dofs
}

// run checks the arguments of a method and runs its kernel.
func (p *interpolator[T]) run(method string, s tensor.Spec, layout Layout, dst, src, geometry *ops.Vector[T]) *ops.Vector[T] {
	op := p.name + "." + method
	fail := func(format string, args ...any) { panic(op + ": " + fmt.Sprintf(format, args...)) }
	if layout != ByNodes && layout != ByVDim {
		fail("layout %d, need ByNodes or ByVDim", layout)
	}
	s = p.spec(s)
	s.Interleaved = layout == ByVDim
	dstSize, srcSize, geometrySize := s.Sizes()
	if src == nil || geometrySize > 0 && geometry == nil {
		fail("an input is nil")
	}
	elements, dev := src.Len()/srcSize, src.Device()
	if src.Len()%srcSize != 0 {
		fail("the input has %d entries, which is no multiple of the %d of an element", src.Len(), srcSize)
	}
	need.Sized(op, "the input", src, dev, src.Len())
	var g device.Array[T]
	if geometrySize > 0 {
		g = device.Of(geometry)
		operand.Check(op, "the geometry", g, dev, elements*geometrySize)
	}
	if dst == nil {
		dst = newvec.Make[T](dev, elements*dstSize)
	}
	need.Sized(op, "the destination", dst, dev, elements*dstSize)
	if device.Overlap(dst, src) || device.Of(dst).Overlaps(g) {
		fail("the destination overlaps an input")
	}
	k, ok := p.kernels.Load(s)
	if !ok {
		k, _ = p.kernels.LoadOrStore(s, tensor.New[T](s))
	}
	k.(*tensor.Kernel[T]).Run(device.Of(dst), device.Of(src), g)
	return dst
}
