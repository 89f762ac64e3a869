// Package ref has the reference elements: their shapes, sets of points on them, polynomial bases, and the
// finite elements that are made of these. It knows nothing of meshes. Nothing in it changes once it is made.
package ref

import (
	"slices"

	"github.com/gopherlab/gopherlab/ops/fem/geom"
)

// A Point is a place or a direction in a reference element. Coordinates beyond its dimension are 0.
type Point [3]float64

// Vec returns p as a vector.
func (p Point) Vec() geom.Vec { return geom.Vec{X: p[0], Y: p[1], Z: p[2]} }

// PointOf is the inverse of [Point.Vec].
func PointOf(v geom.Vec) Point { return Point{v.X, v.Y, v.Z} }

// A Shape is the unit segment, square or cube, or the simplex in the corner of one.
//
// Side 2·axis of a square or cube is where that coordinate is 0, and side 2·axis+1 where it is 1. Side s of a
// simplex lies opposite corner s.
type Shape struct {
	Name    string
	Dim     int
	Simplex bool
	Size    float64 // its length, area or volume
	Corners []Point // x fastest
	Centre  Point

	Side     *Shape
	Sides    [][]int // the corners of each side, in ascending order, which is that of Side's own
	Normals  []Point // of each side: outwards, and as long as the side is large
	Backward []bool  // whether the right-hand normal of a side's own coordinates points inwards

	Turns []Turn // its symmetries, the identity first; only for shapes that are sides
}

// A Turn is a symmetry of a shape.
type Turn struct {
	To      [4]int // where it takes each corner; beyond the last, the identity
	Mirrors bool
	Inverse uint8
}

// The shapes.
var (
	Segment       = newShape("segment", 1, false, nil)
	Triangle      = newShape("triangle", 2, true, Segment)
	Quadrilateral = newShape("quadrilateral", 2, false, Segment)
	Tetrahedron   = newShape("tetrahedron", 3, true, Triangle)
	Hexahedron    = newShape("hexahedron", 3, false, Quadrilateral)
)

// Cube returns the segment, quadrilateral or hexahedron.
func Cube(dim int) *Shape { return [...]*Shape{1: Segment, 2: Quadrilateral, 3: Hexahedron}[dim] }

// Simplex returns the segment, triangle or tetrahedron.
func Simplex(dim int) *Shape { return [...]*Shape{1: Segment, 2: Triangle, 3: Tetrahedron}[dim] }

func newShape(name string, dim int, simplex bool, side *Shape) *Shape {
	s := &Shape{Name: name, Dim: dim, Simplex: simplex, Size: 1, Side: side}
	if simplex {
		s.Size = 1 / float64(dim*(dim-1))
	}
	for _, c := range s.Lattice(1) {
		s.Corners = append(s.Corners, Point{float64(c[0]), float64(c[1]), float64(c[2])})
	}
	s.Centre = Mean(s.Corners)
	if side != nil {
		s.findSides()
	}
	if dim < 3 {
		s.findTurns()
	}
	return s
}

// Mean returns the mean of some points.
func Mean(points []Point) Point {
	var sum geom.Vec
	for _, p := range points {
		sum = sum.Add(p.Vec())
	}
	n := float64(len(points))
	return Point{sum.X / n, sum.Y / n, sum.Z / n}
}

func (s *Shape) findSides() {
	count := 2 * s.Dim
	if s.Simplex {
		count = s.Dim + 1
	}
	for side := range count {
		var corners []int
		for k := range s.Corners {
			if s.Simplex && k != side || !s.Simplex && k>>(side/2)&1 == side%2 {
				corners = append(corners, k)
			}
		}
		s.Sides = append(s.Sides, corners)
		on := s.CornersOf(side)
		second := geom.Vec{Z: 1}
		if s.Dim == 3 {
			second = on[2].Vec().Sub(on[0].Vec())
		}
		normal := on[1].Vec().Sub(on[0].Vec()).Cross(second).Scale(s.Side.Size)
		backward := normal.Dot(on[0].Vec().Sub(s.Centre.Vec())) < 0
		if backward {
			normal = normal.Scale(-1)
		}
		s.Normals, s.Backward = append(s.Normals, PointOf(normal)), append(s.Backward, backward)
	}
}

// CornersOf returns the corners of a side.
func (s *Shape) CornersOf(side int) (corners []Point) {
	for _, k := range s.Sides[side] {
		corners = append(corners, s.Corners[k])
	}
	return corners
}

func (s *Shape) findTurns() {
	for _, to := range permutations(len(s.Corners)) {
		if len(to) == 4 && to[0]+to[3] != 3 { // a square keeps its diagonals
			continue
		}
		t := Turn{To: [4]int{0, 1, 2, 3}, Mirrors: to[0] == 1}
		if copy(t.To[:], to); s.Dim == 2 {
			origin := s.Corners[to[0]].Vec()
			t.Mirrors = s.Corners[to[1]].Vec().Sub(origin).Cross(s.Corners[to[2]].Vec().Sub(origin)).Z < 0
		}
		s.Turns = append(s.Turns, t)
	}
	for i, t := range s.Turns {
		s.Turns[i].Inverse = uint8(slices.IndexFunc(s.Turns, func(u Turn) bool {
			return u.To[t.To[0]] == 0 && u.To[t.To[1]] == 1
		}))
	}
}

// permutations returns all orders of the numbers below n, the ascending one first.
func permutations(n int) (all [][]int) {
	if n == 0 {
		return [][]int{nil}
	}
	for _, shorter := range permutations(n - 1) {
		for at := n - 1; at >= 0; at-- {
			all = append(all, slices.Insert(slices.Clone(shorter), at, n-1))
		}
	}
	return all
}

// Map returns where p goes when the shape is laid, with straight edges, on these corners.
func (s *Shape) Map(corners []Point, p Point) (image Point) {
	for k, corner := range corners {
		weight := 1.0
		switch {
		case s.Simplex && k == 0:
			weight = 1 - p[0] - p[1] - p[2]
		case s.Simplex:
			weight = p[k-1]
		default:
			for axis := range s.Dim {
				weight *= [2]float64{1 - p[axis], p[axis]}[k>>axis&1]
			}
		}
		for r := range image {
			image[r] += weight * corner[r]
		}
	}
	return image
}

// Clamp returns p if it lies in the shape, and otherwise a point of the surface near it.
func (s *Shape) Clamp(p Point) Point {
	for axis, x := range p {
		p[axis] = min(max(x, 0), 1)
	}
	if sum := p[0] + p[1] + p[2]; s.Simplex && sum > 1 {
		return Point{p[0] / sum, p[1] / sum, p[2] / sum}
	}
	return p
}

// Around returns the corners in the order of mesh files: those of a quadrilateral anticlockwise, and those of
// a hexahedron as its bottom and then its top. The order is its own inverse.
func (s *Shape) Around() []int {
	if s.Simplex {
		return ascending[:len(s.Corners)]
	}
	return around[:len(s.Corners)]
}

var ascending, around = [4]int{0, 1, 2, 3}, [8]int{0, 1, 3, 2, 4, 5, 7, 6}
