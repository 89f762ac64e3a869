package space

import (
	"math"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/newvec"
	"github.com/gopherlab/gopherlab/internal/observe"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/fem/internal/mesh"
	"github.com/gopherlab/gopherlab/ops/fem/internal/ref"
)

// A Given is a user's coefficient or load. The zero one is none. If it is a kernel it runs on the space's device,
// and otherwise as a formula, on the calling goroutine.
type Given struct {
	mesh.Formula
	scalar func(p Vec) float64
	vector func(p Vec) Vec
	bounds *Bounds
}

// Scalar returns the Given of f, which may be nil.
func Scalar(f func(p Vec) float64) Given {
	if f != nil && ops.IsKernel(f) == nil {
		return Given{Formula: mesh.Scalars(f), scalar: f}
	}
	return Given{Formula: mesh.Scalars(f)}
}

// Reciprocal returns the Given of 1/f, and whether that is a kernel.
func Reciprocal(f func(p Vec) float64) (g Given, isKernel bool) {
	g = Scalar(translated4(func(p Vec) float64 { return 1 / f(p) }, &f))
	return g, g.scalar != nil
}

// Vector returns the Given of f, which may be nil.
func Vector(m *mesh.Mesh, f func(p Vec) Vec) Given {
	if f != nil && ops.IsKernel(f) == nil {
		return Given{Formula: m.Vectors(f), vector: f}
	}
	return Given{Formula: m.Vectors(f)}
}

// Except returns the scalar that has constants in the classes of regions for which they are given. Where they are
// not and there is no function, it is 1. It runs on the host.
func (f Given) Except(m *mesh.Mesh, constants []float64, given []bool) Given {
	return Given{Formula: mesh.Formula{Width: 1, Eval: func(values []float64, el *mesh.Element) {
		class, constant := m.Regions.Class[el.Number], 1.0
		if given[class] {
			constant = constants[class]
		} else if f.Eval != nil {
			f.Eval(values, el)
			return
		}
		for q := range values {
			values[q] = constant
		}
	}}}
}

// Bounds are the extremes of some values, or NaN if one is.
type Bounds struct{ Least, Most float64 }

// Watch returns where the extremes of f's values will be, once it has been used. Without a function they are 1.
func (f *Given) Watch() *Bounds {
	if f.Eval == nil {
		return &Bounds{1, 1}
	}
	f.bounds = &Bounds{math.Inf(1), math.Inf(-1)}
	return f.bounds
}

func (b *Bounds) include(values *ops.Vector[float64]) {
	least := ops.MinOver(values.Len(), translated5(func(i int) [2]float64 { return [2]float64{values.At(i), -values.At(i)} }, &values))
	b.Least, b.Most = min(b.Least, least[0]), max(b.Most, -least[1])
}

// inSlabs calls use with the items from lo to hi of a domain, and f's values(point, entry, item) there on the
// device. Without a function there is one value, for kernels to hold. use may run on any goroutine.
func (s *Space) inSlabs(d *domain, degree int, f Given, use func(lo, hi int, values *ops.Vector[float64])) {
	rule, _ := d.rule(degree)
	b, n := d.part, len(rule.List)
	if then := use; f.bounds != nil {
		use = func(lo, hi int, values *ops.Vector[float64]) {
			f.bounds.include(values)
			then(lo, hi, values)
		}
	}
	fromHost := func(lo, hi int, values []float64) {
		if len(values) == 0 {
			values = []float64{1}
		}
		placed := place(s.Dev, values)
		defer placed.Free()
		use(lo, hi, placed)
	}
	switch {
	case d.sides != nil: // these are few
		values := make([]float64, d.count*n*f.Width)
		if f.Eval != nil {
			s.Mesh.WalkSides(d.sides, rule, mesh.Needs{Given: f.Formula}, func(item int, el *mesh.Element) {
				copy(values[item*n*f.Width:][:n*f.Width], el.Given)
			})
		}
		fromHost(0, d.count, values)
	case f.scalar == nil && f.vector == nil:
		b.InSlabs(rule, f.Formula, fromHost)
	default:
		slab, locate := b.SlabOf(n), s.locator(d, degree, rule)
		x, values := newvec.Make[float64](s.Dev, slab*n*b.Dim),
			newvec.Make[float64](s.Dev, slab*n*f.Width)
		defer x.Free()
		defer values.Free()
		for lo := 0; lo < d.count; lo += slab {
			observe.Poll()
			hi := min(lo+slab, d.count)
			locate(lo, hi, x)
			f.evaluate(values, x, hi-lo, n, b.Dim)
			use(lo, hi, values.Slice(0, (hi-lo)*n*f.Width))
		}
	}
}

// locator returns a function that sets x(point, coordinate, element) for some elements of a block.
func (s *Space) locator(d *domain, degree int, rule ref.Points) func(lo, hi int, x *ops.Vector[float64]) {
	if !s.Dev.IsGPU() { // the mesh's own walk contracts one axis at a time
		locate := d.part.Locator(rule)
		return func(lo, hi int, x *ops.Vector[float64]) { locate(lo, hi, device.Of(x).Data()) }
	}
	g := d.frames(s.Dev, degree)
	return func(lo, hi int, x *ops.Vector[float64]) {
		ops.For2(g.points, hi-lo, translated6(func(q, i int) { store(x, g.position(lo+i, 4*g.nodes*q), i*g.dim*g.points+q, g.dim, g.points) }, &x, &g, &lo))
	}
}

// evaluate runs the kernel at n points of each of some elements.
func (f Given) evaluate(values, x *ops.Vector[float64], elements, n, dim int) {
	if scalar := f.scalar; scalar != nil {
		ops.For2(n, elements, translated7(func(q, i int) { values.Set(i*n+q, scalar(load(x, i*dim*n+q, dim, n))) }, &values, &n, &scalar, &x, &dim))
		return
	}
	vector := f.vector
	ops.For2(n, elements, translated8(func(q, i int) { store(values, vector(load(x, i*dim*n+q, dim, n)), i*dim*n+q, dim, n) }, &values, &vector, &x, &dim, &n))
}

// load returns the vector whose first n coordinates lie stride apart.
func load(from *ops.Vector[float64], at, n, stride int) Vec {
	v := Vec{X: from.At(at)}
	if n > 1 {
		v.Y = from.At(at + stride)
	}
	if n > 2 {
		v.Z = from.At(at + 2*stride)
	}
	return v
}

// store is the reverse of load.
func store(to *ops.Vector[float64], v Vec, at, n, stride int) {
	to.Set(at, v.X)
	if n > 1 {
		to.Set(at+stride, v.Y)
	}
	if n > 2 {
		to.Set(at+2*stride, v.Z)
	}
}
