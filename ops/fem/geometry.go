package fem

import (
	"fmt"
	"runtime"
	"slices"
	"sync"

	"github.com/gopherlab/gopherlab/kernels"
	"github.com/gopherlab/gopherlab/kernels/tensor"
	"github.com/gopherlab/gopherlab/ops/observe"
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

// tables returns what takes p, or its derivative along an axis other than -1, to the points.
func (p polynomial) tables(points grid, derivative int) []tensor.Table {
	tables := make([]tensor.Table, len(points))
	for axis := range tables {
		basis := lagrange
		if axis == derivative {
			basis = slopes
		}
		tables[axis] = basis(p.nodes[axis], points[axis])
	}
	return tables
}

// An element holds what a walk has evaluated at the points of one element.
type element struct {
	number, dim, points int
	x                   []float64    // (point, coordinate)
	dx                  [3][]float64 // the same for the derivative along each axis
	field               [3][]float64 // each reference component of the walk's field
}

// vec returns the vector at point q of values(point, coordinate).
func (el *element) vec(values []float64, q int) Vec {
	v := Vec{X: values[q], Y: values[q+el.points]}
	if el.dim == 3 {
		v.Z = values[q+2*el.points]
	}
	return v
}

func (el *element) position(q int) Vec { return el.vec(el.x, q) }

// jacobian returns the derivatives of the position along each axis. In 2D the third is the z axis.
func (el *element) jacobian(q int) (a, b, c Vec) {
	if el.dim == 2 {
		return el.vec(el.dx[0], q), el.vec(el.dx[1], q), Vec{Z: 1}
	}
	return el.vec(el.dx[0], q), el.vec(el.dx[1], q), el.vec(el.dx[2], q)
}

func (el *element) det(q int) float64 {
	a, b, c := el.jacobian(q)
	return a.Dot(b.Cross(c))
}

// physical returns the Piola map of the walk's field at a point.
func (el *element) physical(q int) Vec {
	a, b, c := el.jacobian(q)
	v := a.Scale(el.field[0][q]).Add(b.Scale(el.field[1][q]))
	if el.dim == 3 {
		v = v.Add(c.Scale(el.field[2][q]))
	}
	return v.Scale(1 / a.Dot(b.Cross(c)))
}

// inPlane returns v without the entry that 2D ignores.
func (m *Mesh) inPlane(v Vec) Vec {
	if m.dim == 2 {
		v.Z = 0
	}
	return v
}

// needs says what a walk evaluates, and how it visits.
type needs uint8

const (
	positions needs = 1 << iota
	jacobians
	concurrently // not for visits that call a user's function, which need not be safe for that
)

// walk visits every element with its geometry and a field evaluated at the points.
func (m *Mesh) walk(points grid, what needs, visit func(el *element), field ...polynomial) {
	m.walkOver(nil, points, what, visit, field...)
}

// chunkOf returns how many elements with so many points to evaluate at a time: enough to fill the
// lanes of tensor.Interpolate, and few enough to stay in the cache.
func chunkOf(points int) int { return (2048/points/8 + 1) * 8 }

// walkOver is walk for the listed elements, or for all if the list is nil.
func (m *Mesh) walkOver(list []int, points grid, what needs, visit func(el *element), field ...polynomial) {
	w := &walker{mesh: m, list: list, points: points.size()}
	geometry := polynomial{m.nodes, m.cube(lobatto(m.degree + 1))}
	if what&positions != 0 {
		w.add(geometry, points, -1, func(el *element) *[]float64 { return &el.x })
	}
	for axis := 0; axis < m.dim && what&jacobians != 0; axis++ {
		w.add(geometry, points, axis, func(el *element) *[]float64 { return &el.dx[axis] })
	}
	for c, p := range field {
		w.add(p, points, -1, func(el *element) *[]float64 { return &el.field[c] })
	}
	count, chunk := m.Elements(), chunkOf(w.points)
	if list != nil {
		count = len(list)
	}
	round := chunk
	if what&concurrently != 0 {
		round *= 32 * runtime.GOMAXPROCS(0)
	}
	for first := 0; first < count; first += round {
		observe.Poll()
		kernels.For(min(round, count-first), chunk, func(lo, hi int) { w.visit(first+lo, first+hi, visit) })
	}
}

type walker struct {
	mesh       *Mesh
	list       []int
	points     int
	quantities []quantity
	size       int // of all quantities on one element
}

// A quantity is a polynomial, or a derivative of it, that a walker evaluates.
type quantity struct {
	values          []float64
	tables          []tensor.Table
	nodal, atPoints int // entries for one element
	target          func(el *element) *[]float64
}

func (w *walker) add(p polynomial, points grid, derivative int, target func(el *element) *[]float64) {
	nodal := len(p.values) / w.mesh.Elements()
	q := quantity{p.values, p.tables(points, derivative), nodal, nodal / p.nodes.size() * w.points, target}
	w.quantities, w.size = append(w.quantities, q), w.size+q.atPoints
}

var buffers = sync.Pool{New: func() any { return new([]float64) }}

func (w *walker) visit(lo, hi int, visit func(el *element)) {
	buffer := buffers.Get().(*[]float64)
	defer buffers.Put(buffer)
	*buffer = slices.Grow(*buffer, (hi-lo)*w.size)
	free, results := (*buffer)[:(hi-lo)*w.size], make([][]float64, len(w.quantities))
	for k, q := range w.quantities {
		var nodal []float64
		if w.list == nil {
			nodal = q.values[lo*q.nodal : hi*q.nodal]
		} else {
			for _, e := range w.list[lo:hi] {
				nodal = append(nodal, q.values[e*q.nodal:][:q.nodal]...)
			}
		}
		results[k], free = free, free[(hi-lo)*q.atPoints:]
		tensor.Interpolate(results[k], nodal, q.tables)
	}
	el := &element{dim: w.mesh.dim, points: w.points}
	for i := lo; i < hi; i++ {
		if el.number = i; w.list != nil {
			el.number = w.list[i]
		}
		for k := range w.quantities {
			q := &w.quantities[k]
			*q.target(el) = results[k][(i-lo)*q.atPoints:][:q.atPoints]
		}
		visit(el)
	}
}

// maxSamples limits the points per axis of integrals and samples.
const maxSamples = 64

func checkSamples(n int) {
	if n < 1 || n > maxSamples {
		panic(fmt.Sprintf("fem: %d points per axis, need 1 to %d", n, maxSamples))
	}
}

// integrate returns the integral of f. Elements are summed in their order, whoever visits them.
func (m *Mesh) integrate(q1d int, what needs, f func(el *element, q int) float64, field ...polynomial) float64 {
	checkSamples(q1d)
	rule := quad.GaussLegendre(q1d)
	weights, sums := m.cube(rule.Weights).products(), make([]float64, m.Elements())
	m.walk(m.cube(rule.Points), what|jacobians, func(el *element) {
		sum := 0.0
		for q, w := range weights {
			sum += w * el.det(q) * f(el, q)
		}
		sums[el.number] = sum
	}, field...)
	return pairwiseSum(sums)
}

func pairwiseSum(terms []float64) (sum float64) {
	if half := len(terms) / 2; half > 16 {
		return pairwiseSum(terms[:half]) + pairwiseSum(terms[half:])
	}
	for _, t := range terms {
		sum += t
	}
	return sum
}

// sample returns the positions of n equally spaced points per axis, and width entries of value at each.
func (m *Mesh) sample(n, width int, what needs, value func(el *element, q int) Vec, field ...polynomial) (dim int, points, values []float64) {
	checkSamples(n)
	total := m.Elements() * power(n, m.dim)
	points, values = kernels.HostSlice[float64](total*m.dim), kernels.HostSlice[float64](total*width)
	m.walk(m.cube(equispaced(n)), what|positions|concurrently, func(el *element) {
		for q := range el.points {
			i := el.number*el.points + q
			el.position(q).store(points[i*m.dim:], m.dim, 1)
			value(el, q).store(values[i*width:], width, 1)
		}
	}, field...)
	return m.dim, points, values
}
