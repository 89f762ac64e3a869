package tensor

import (
	"fmt"
	"slices"

	"github.com/gopherlab/gopherlab/internal/cuda"
	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/parallel"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// A Quantity is what a [Geometry] computes at a point from the Jacobian J, the point's weight w,
// and the number c or the vector v that is given there.
type Quantity int

// The quantities.
const (
	Jacobian      Quantity = iota // J, as Piola takes it
	Volume                        // w c det J
	InverseVolume                 // w c / det J
	Metric                        // w c JᵀJ / det J, as Symmetric takes it
	Covariant                     // w Jᵀ v
)

// A Geometry computes a quantity at the points of elements from their nodes. It works in float64,
// and rounds the result to T.
type Geometry[T scalar.Real] struct {
	dim            int
	quantity       Quantity
	values, slopes matrix[float64]
	weights        [][lanes]float64 // of each point, in every lane
	tables         device.Array[float64]
}

// NewGeometry returns the geometry on dev for the tables of the nodes' basis, and the weight of each point.
func NewGeometry[T scalar.Real](dev *device.Device, dim int, q Quantity, values, slopes Table, weights []float64) *Geometry[T] {
	g := &Geometry[T]{dim: dim, quantity: q, values: newPair[float64](values).toPoints, slopes: newPair[float64](slopes).toPoints}
	g.weights = make([][lanes]float64, len(weights))
	for i, w := range weights {
		g.weights[i] = [lanes]float64{w, w, w, w, w, w, w, w}
	}
	g.tables = device.Place(dev, slices.Concat(g.values.values, g.slopes.values, weights))
	return g
}

// Free releases the tables on the device.
func (g *Geometry[T]) Free() { g.tables.Free() }

// Size returns the length of one element's part of the result.
func (g *Geometry[T]) Size() int {
	return len(g.weights) * [...]int{Jacobian: g.dim * g.dim, Volume: 1, InverseVolume: 1, Metric: g.dim * (g.dim + 1) / 2, Covariant: g.dim}[g.quantity]
}

// Run computes dst(point, entry, element) from nodes(node, coordinate, element) and
// given(point, coordinate, element). If given is empty, c is 1.
func (g *Geometry[T]) Run(dst device.Array[T], nodes, given device.Array[float64]) {
	elements := dst.Len() / g.Size()
	if dev := dst.Device(); dev.IsGPU() {
		n := elements * len(g.weights)
		device.Kernel(dev, "tensor/geometry.cu", fmt.Sprintf("geometry<%s, %d, %d>", scalar.CName[T](), g.dim, g.values.cols)).
			Launch(cuda.Cover(n, 128), dst, nodes, given, int32(min(given.Len(), 1)), g.tables, int32(g.quantity), int32(g.values.rows), n)
		return
	}
	y, x, c := dst.Data(), nodes.Data(), given.Data()
	size, nodal, width := g.Size(), len(x)/elements, len(c)/elements
	parallel.For(elements, (grainWords/8/len(g.weights)/lanes+1)*lanes, func(lo, hi int) {
		side := max(g.values.rows, g.values.cols)
		most := max(5*spanPoints, size, g.dim*side*side*[...]int{2: 1, 3: side}[g.dim])
		w := newWorkspace[float64](most, g.dim*g.dim*len(g.weights)+nodal)
		defer w.release()
		for e := lo; e < hi; e += lanes {
			count := min(lanes, hi-e)
			load(w.geometry[len(w.geometry)-nodal:], x[e*nodal:], nodal, count)
			w.jacobians(g.dim, &g.values, &g.slopes, nodal)
			load(w.tile[:width], c[e*width:], width, count)
			store(y[e*size:], narrow[T](g.atPoints(&w, width > 0)[:size]), size, count)
		}
	})
}

// jacobians fills the start of w.geometry from the nodes, of this length, at its end.
func (w *workspace[T]) jacobians(dim int, values, slopes *matrix[T], nodal int) {
	points := values.rows * values.rows * [...]int{2: 1, 3: values.rows}[dim]
	for c := range dim {
		along := [3]*matrix[T]{values, values, values}
		along[c] = slopes
		w.product(w.geometry[dim*c*points:], w.geometry[len(w.geometry)-nodal:], along[:dim], dim)
	}
}

// atPoints returns the quantity, from the Jacobians in w.geometry and what is given in w.tile.
func (g *Geometry[T]) atPoints(w *workspace[float64], given bool) [][lanes]float64 {
	if g.quantity == Jacobian {
		return w.geometry
	}
	for q, points := 0, len(g.weights); q < points; q += spanPoints {
		s := &span[float64]{w.tile[q:], w.geometry[q:], w.a, min(spanPoints, points-q), points}
		scale := g.weights[q:][:s.n]
		if given && g.quantity != Covariant {
			elementwise(set, s.temp(4), scale, s.u(0))
			scale = s.temp(4)
		}
		switch g.quantity {
		case Volume:
			elementwise(set, s.u(0), scale, s.determinant(g.dim))
		case InverseVolume:
			elementwise(quotient, s.u(0), scale, s.determinant(g.dim))
		case Metric:
			elementwise(quotient, s.temp(4), scale, s.determinant(g.dim))
			s.metric(g.dim, s.temp(4))
		default:
			s.multiply(g.dim, func(r, c int) int { return c + g.dim*r })
			for c := range g.dim {
				elementwise(set, s.u(c), scale, s.temp(c))
			}
		}
	}
	return w.tile
}

// metric sets the tile to the lower triangle of scale·JᵀJ.
func (s *span[T]) metric(dim int, scale [][lanes]T) {
	for c := range dim {
		for r := c; r < dim; r++ {
			entry := s.u(lower(r, c, dim))
			for k := range dim {
				elementwise(sumStep(k), entry, s.g(k+dim*r), s.g(k+dim*c))
			}
			elementwise(set, entry, entry, scale)
		}
	}
}

// narrow rounds the values to T, in their own memory.
func narrow[T scalar.Real](values [][lanes]float64) [][lanes]T {
	rounded := hostmem.Cast[[lanes]T](values)[:len(values)]
	for i := 0; i < len(values) && scalar.IsSingle[T](); i++ {
		v := &values[i]
		rounded[i] = [lanes]T{T(v[0]), T(v[1]), T(v[2]), T(v[3]), T(v[4]), T(v[5]), T(v[6]), T(v[7])}
	}
	return rounded
}
