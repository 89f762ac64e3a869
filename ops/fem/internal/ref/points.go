package ref

import (
	"slices"

	"github.com/gopherlab/gopherlab/ops/quad"
)

// Points is a set of points in a shape.
type Points struct {
	List    []Point
	Axes    [][]float64 // if they form a grid, x fastest, its coordinates along each axis
	Weights []float64   // if they are a rule
}

// Grid returns the grid with these coordinates along each axis.
func Grid(axes ...[]float64) Points {
	list := []Point{{}}
	for axis, along := range axes {
		below := list
		list = make([]Point, 0, len(below)*len(along))
		for _, x := range along {
			for _, p := range below {
				p[axis] = x
				list = append(list, p)
			}
		}
	}
	return Points{List: list, Axes: axes}
}

// A Spacing spreads points along an edge.
type Spacing int

// The spacings.
const (
	Closed Spacing = iota // Gauss–Lobatto points
	Open                  // Gauss–Legendre points
	Even                  // from end to end in equal steps
)

// Along returns n points on the unit segment. A single one is the centre.
func (sp Spacing) Along(n int) []float64 {
	switch {
	case sp == Open || n == 1:
		return quad.GaussLegendre(n).Points
	case sp == Closed:
		return quad.GaussLobatto(n).Points
	}
	points := make([]float64, n)
	for i := range points {
		points[i] = float64(i) / float64(n-1)
	}
	return points
}

// Spread returns a point for each node of the lattice of a degree. In a simplex they are MFEM's: the
// barycentric coordinates are in the ratio of the points along an edge.
func (s *Shape) Spread(degree int, sp Spacing) (points Points) {
	along := sp.Along(degree + 1)
	if !s.Simplex {
		return Grid(slices.Repeat([][]float64{along}, s.Dim)...)
	}
	for _, c := range s.Lattice(degree) {
		var p Point
		sum := along[degree-c[0]-c[1]-c[2]]
		for axis := range s.Dim {
			p[axis] = along[c[axis]]
			sum += p[axis]
		}
		points.List = append(points.List, Point{p[0] / sum, p[1] / sum, p[2] / sum})
	}
	return points
}

// Rule returns a quadrature rule that is exact up to a degree: the total one in a simplex, and otherwise that
// in each coordinate.
func (s *Shape) Rule(degree int) (points Points) {
	if s.Simplex {
		rule := [...]func(int) quad.SimplexRule{2: quad.Triangle, 3: quad.Tetrahedron}[s.Dim](degree)
		for _, p := range rule.Points {
			points.List = append(points.List, p)
		}
		points.Weights = rule.Weights
		return points
	}
	rule := quad.GaussLegendre(degree/2 + 1)
	points = Grid(slices.Repeat([][]float64{rule.Points}, s.Dim)...)
	for _, w := range Grid(slices.Repeat([][]float64{rule.Weights}, s.Dim)...).List {
		product := w[0]
		for _, factor := range w[1:s.Dim] {
			product *= factor
		}
		points.Weights = append(points.Weights, product)
	}
	return points
}

// Samples returns a grid of n evenly spaced points per axis, or the centre if n is 1. In a simplex the grid is
// squeezed: its rows shrink to a point as y goes to 1, and its layers as z does.
func (s *Shape) Samples(n int) Points {
	grid := Cube(s.Dim).Spread(n-1, Even)
	switch {
	case !s.Simplex:
		return grid
	case n == 1:
		return Points{List: []Point{s.Centre}}
	}
	for i, p := range grid.List {
		grid.List[i] = Point{p[0] * (1 - p[1]) * (1 - p[2]), p[1] * (1 - p[2]), p[2]}
	}
	return Points{List: grid.List}
}

// OnSide lays points of the side's shape on a side. Weights then sum to 1, as the normals have the sides' sizes.
func (s *Shape) OnSide(side int, on Points) (points Points) {
	if !s.Simplex && on.Axes != nil {
		points = Grid(slices.Insert(slices.Clone(on.Axes), side/2, []float64{float64(side % 2)})...)
	} else {
		points = s.Side.Within(s.CornersOf(side), Points{List: on.List})
	}
	for _, w := range on.Weights {
		points.Weights = append(points.Weights, w/s.Side.Size)
	}
	return points
}

// Within returns the images of points under [Shape.Map]. For a grid, the corners must be those of an upright box.
func (s *Shape) Within(corners []Point, points Points) (images Points) {
	if points.Axes == nil {
		for _, p := range points.List {
			images.List = append(images.List, s.Map(corners, p))
		}
		return images
	}
	axes, low, high := make([][]float64, s.Dim), corners[0], corners[len(corners)-1]
	for axis, along := range points.Axes {
		for _, x := range along {
			axes[axis] = append(axes[axis], low[axis]+x*(high[axis]-low[axis]))
		}
	}
	return Grid(axes...)
}

// Find returns the place in a list of each of the points, all of which must be there.
func Find(list, points []Point) (places []int) {
	for _, p := range points {
		places = append(places, slices.IndexFunc(list, func(q Point) bool {
			d := p.Vec().Sub(q.Vec())
			return d.Dot(d) < 1e-20
		}))
	}
	return places
}

// Turned returns, for each turn of the shape, the place to which it takes each point of a symmetric set.
func (s *Shape) Turned(list []Point) (places [][]int) {
	for _, t := range s.Turns {
		var corners []Point
		for k := range s.Corners {
			corners = append(corners, s.Corners[t.To[k]])
		}
		places = append(places, Find(list, s.Within(corners, Points{List: list}).List))
	}
	return places
}
