package space

import (
	"slices"

	"github.com/gopherlab/gopherlab/internal/kernels/tensor"
	"github.com/gopherlab/gopherlab/internal/newvec"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/fem/geom"
	"github.com/gopherlab/gopherlab/ops/fem/internal/ref"
)

// A Quantity is what a [Tensor] or its load needs at a point, from the Jacobian J, the point's weight w, and the
// number c or the vector v that is given there.
type Quantity int

// The quantities.
const (
	Jacobian      Quantity = iota // J, as tensor.Piola takes it
	volume                        // w c det J
	inverseVolume                 // w c / det J
	metric                        // w c JᵀJ / det J, as tensor.Symmetric takes it
	covariant                     // w Jᵀ v
)

// A gridGeometry computes a quantity at a grid of points in quadrilaterals or hexahedra, in float64.
type gridGeometry struct {
	quantity        Quantity
	dim, nodes      func() int // the second is per axis
	points, entries int
	coords, weights *ops.Vector[float64]
	tables          *ops.Vector[float64] // (point, node, value or slope, axis) of the polynomials along each axis
}

// constant returns a function that returns n. A kernel is compiled for each function that it calls, so it unrolls
// the loops over a small n.
func constant(n int) func() int {
	switch n {
	case 2:
		return translated18(func() int { return 2 })
	case 3:
		return translated19(func() int { return 3 })
	case 4:
		return translated20(func() int { return 4 })
	}
	return translated21(func() int { return n }, &n)
}

func (s *Space) gridGeometry(quantity Quantity, rule ref.Points) *gridGeometry {
	d := s.volume(0)
	dim, nodes, points := d.dim, d.part.Nodes.Axes[0], len(rule.List)
	var tables []float64
	for axis := range dim {
		along := make([]float64, points)
		for q, p := range rule.List {
			along[q] = p[axis]
		}
		tables = slices.Concat(tables, tensor.NewTable(nodes, along, false).Values,
			tensor.NewTable(nodes, along, true).Values)
	}
	entries := [...]int{Jacobian: dim * dim, volume: 1, inverseVolume: 1, metric: dim * (dim + 1) / 2, covariant: dim}
	return &gridGeometry{quantity, constant(dim), constant(len(nodes)), points, entries[quantity], d.coords,
		newvec.Place(s.Dev, rule.Weights), newvec.Place(s.Dev, tables)}
}

// size returns the length of one element's part of the result.
func (g *gridGeometry) size() int { return g.points * g.entries }

// gradient returns that of the coordinate whose nodes start at first.
func (g *gridGeometry) gradient(first, q int) (d Vec) {
	n, layers := g.nodes(), 1
	value := func(axis, i int) float64 { return g.tables.At((2*axis*n+i)*g.points + q) }
	slope := func(axis, i int) float64 { return value(axis, n+i) }
	if g.dim() == 3 {
		layers = n
	}
	for k := range layers {
		var plane Vec // the slopes along x and y, and the value
		for j := range n {
			line, along := 0.0, 0.0
			for i := range n {
				x := g.coords.At(first + (k*n+j)*n + i)
				line, along = line+value(0, i)*x, along+slope(0, i)*x
			}
			plane = plane.Add(Vec{X: value(1, j) * along, Y: slope(1, j) * line, Z: value(1, j) * line})
		}
		if g.dim() == 2 {
			return Vec{X: plane.X, Y: plane.Y}
		}
		d = d.Add(Vec{X: value(2, k) * plane.X, Y: value(2, k) * plane.Y, Z: slope(2, k) * plane.Z})
	}
	return d
}

// atGrid sets dst(point, entry, element) for the elements from lo on. Unless isGiven, c is 1.
func atGrid[T ops.Real](g *gridGeometry, dst *ops.Vector[T], lo int, given *ops.Vector[float64], isGiven bool) {
	ops.For2(g.points, dst.Len()/g.size(), translated22(func(q, i int) {
		dim, nodes := g.dim(), ref.Power(g.nodes(), g.dim())
		rows := [3]Vec{2: {Z: 1}}
		for r := range dim {
			rows[r] = g.gradient(((lo+i)*dim+r)*nodes, q)
		}
		transposed := geom.Mat{X: rows[0], Y: rows[1], Z: rows[2]}.T()
		columns, scale := [3]Vec{transposed.X, transposed.Y, transposed.Z}, g.weights.At(q)
		if isGiven && g.quantity != covariant {
			scale *= given.At(i*g.points + q)
		}
		at := i*g.size() + q
		next := func(entry float64) {
			dst.Set(at, T(entry))
			at += g.points
		}
		switch g.quantity {
		case Jacobian:
			for k := range dim * dim {
				next(ref.PointOf(columns[k/dim])[k%dim])
			}
		case volume:
			next(scale * transposed.Det())
		case inverseVolume:
			next(scale / transposed.Det())
		case metric:
			scale /= transposed.Det()
			for c := range dim {
				for r := c; r < dim; r++ {
					next(scale * columns[r].Dot(columns[c]))
				}
			}
		case covariant:
			v := load(given, i*dim*g.points+q, dim, g.points)
			for c := range dim {
				next(scale * columns[c].Dot(v))
			}
		}
	}, &g, &lo, &isGiven, &given, &dst, (*T)(nil)))
}
