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
	if dim < 2 || dim > 3 || order < 0 || order > tensor.MaxOrder {
		panic(fmt.Sprintf("quad.New%s: dimension %d and order %d, need 2 or 3, and 0 to %d", kind, dim, order, tensor.MaxOrder))
	}
	if len(points) < 1 || len(points) > tensor.MaxPoints || slices.ContainsFunc(points, func(x float64) bool { return math.IsNaN(x - x) }) {
		panic(fmt.Sprintf("quad.New%s: points %v, need 1 to %d finite ones", kind, points, tensor.MaxPoints))
	}
	p.name, p.dim = "quad."+kind, dim
	p.basis = tensor.NewBasis(GaussLobatto(order+2).Points, GaussLegendre(order+1).Points, slices.Clone(points))
}

// String describes the interpolator in one line.
func (p *interpolator[T]) String() string {
	return fmt.Sprintf("%s of %T in %dD: order %d, points per axis %d", p.name, T(0), p.dim, p.basis.Open.Nodes-1, len(p.basis.Points))
}

func gaussPoints(kind string, q1d int) []float64 {
	if q1d < 1 || q1d > tensor.MaxPoints {
		panic(fmt.Sprintf("quad.New%s: %d points per axis, need 1 to %d", kind, q1d, tensor.MaxPoints))
	}
	return GaussLegendre(q1d).Points
}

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
	k.(*tensor.Kernel[T]).Run(dst, src, g)
	return dst
}
