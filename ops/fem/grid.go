package fem

import (
	"slices"

	"github.com/gopherlab/gopherlab/kernels"
	"github.com/gopherlab/gopherlab/kernels/tensor"
	"github.com/gopherlab/gopherlab/ops/quad"
)

// A grid is a tensor-product set of reference points: their coordinates along each axis.
type grid [][]float64

func (m *Mesh) cube(points []float64) grid { return slices.Repeat(grid{points}, m.dim) }

// onFace returns the grid on side s of an element that has these points along its coordinates.
func (m *Mesh) onFace(s int, points []float64) grid {
	return m.cube(points).with(s/2, []float64{float64(s % 2)})
}

// with returns g with other points along one axis.
func (g grid) with(axis int, points []float64) grid {
	g = slices.Clone(g)
	g[axis] = points
	return g
}

// products returns the product of the coordinates of each point: its weight, if they are weights.
func (g grid) products() []float64 {
	all := []float64{1}
	for _, along := range g {
		below := all
		all = nil
		for _, w := range along {
			for _, p := range below {
				all = append(all, p*w)
			}
		}
	}
	return all
}

func (g grid) size() int {
	n := 1
	for _, along := range g {
		n *= len(along)
	}
	return n
}

func lobatto(n int) []float64 { return quad.GaussLobatto(n).Points }

func legendre(n int) []float64 { return quad.GaussLegendre(n).Points }

// equispaced returns n points from 0 to 1, or the centre.
func equispaced(n int) []float64 {
	points := []float64{0.5}
	if n > 1 {
		points = make([]float64, n)
		for i := range points {
			points[i] = float64(i) / float64(n-1)
		}
	}
	return points
}

func lagrange(nodes, points []float64) tensor.Table {
	values, _ := quad.Lagrange(nodes, points)
	return tensor.Table{Points: len(points), Nodes: len(nodes), Values: values}
}

func slopes(nodes, points []float64) tensor.Table {
	_, values := quad.Lagrange(nodes, points)
	return tensor.Table{Points: len(points), Nodes: len(nodes), Values: values}
}

// A polynomial is one or more scalars on each element, given by their values at the same nodes.
type polynomial struct {
	values []float64 // (node, scalar, element)
	nodes  grid
}

// product returns what takes p, or its derivative along an axis other than -1, to the points.
func (p polynomial) product(points grid, derivative int) *tensor.Product {
	tables := make([]tensor.Table, len(points))
	for axis := range tables {
		basis := lagrange
		if axis == derivative {
			basis = slopes
		}
		tables[axis] = basis(p.nodes[axis], points[axis])
	}
	return tensor.NewProduct(tables...)
}

// shape returns the position as a polynomial.
func (m *Mesh) shape() polynomial { return polynomial{m.nodes, m.cube(lobatto(m.degree + 1))} }

// geometry returns the kernel on dev for a quantity at the points of a rule.
func geometry[T kernels.Real](m *Mesh, dev *kernels.Device, q tensor.Quantity, rule quad.Rule) *tensor.Geometry[T] {
	nodes := lobatto(m.degree + 1)
	return tensor.NewGeometry[T](dev, m.dim, q, lagrange(nodes, rule.Points), slopes(nodes, rule.Points), m.cube(rule.Weights).products())
}
