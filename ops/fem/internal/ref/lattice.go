package ref

import "slices"

// Power returns n to the power dim.
func Power(n, dim int) int {
	p := 1
	for range dim {
		p *= n
	}
	return p
}

// A Node is a point with whole coordinates, in a shape that is scaled by a degree.
type Node [3]int

// Lattice returns the nodes of a degree, x fastest.
func (s *Shape) Lattice(degree int) (nodes []Node) {
	n := degree + 1
	for k := range Power(max(n, 0), s.Dim) {
		if c := (Node{k % n, k / n % n, k / n / n}); !s.Simplex || c[0]+c[1]+c[2] <= degree {
			nodes = append(nodes, c)
		}
	}
	return nodes
}

// Count returns the length of the lattice of a degree.
func (s *Shape) Count(degree int) int {
	if !s.Simplex {
		return Power(degree+1, s.Dim)
	}
	count := 1
	for axis := 1; axis <= s.Dim; axis++ {
		count = count * (degree + axis) / axis
	}
	return count
}

// Place returns the place of a node in the lattice of a degree.
func (s *Shape) Place(degree int, c Node) int {
	if n := degree + 1; !s.Simplex {
		return c[0] + n*(c[1]+n*c[2])
	}
	// Leave out the layers and then the rows that do not come before it.
	layer := degree - c[2]
	return Tetrahedron.Count(degree) - Tetrahedron.Count(layer) + Triangle.Count(layer) - Triangle.Count(layer-c[1]) + c[0]
}

// Corner returns the node of a corner in the lattice of a degree.
func (s *Shape) Corner(degree, k int) Node {
	c := s.Corners[k]
	return Node{degree * int(c[0]), degree * int(c[1]), degree * int(c[2])}
}

// Plus returns c plus so many times a step.
func (c Node) Plus(times int, step Node) Node {
	return Node{c[0] + times*step[0], c[1] + times*step[1], c[2] + times*step[2]}
}

// Step returns the step along the edge from one corner to another.
func (s *Shape) Step(from, to int) Node { return s.Corner(1, to).Plus(-1, s.Corner(1, from)) }

// Mirror returns the place that each node of a lattice takes when x and y are swapped.
func (s *Shape) Mirror(degree int) (places []int) {
	for _, c := range s.Lattice(degree) {
		places = append(places, s.Place(degree, Node{c[1], c[0], c[2]}))
	}
	return places
}

// Kuhn returns the simplices around the main diagonal of a square or cube, by its corners. Each follows the
// edges from one end of the diagonal to the other. Where that would be inside out, corners 0 and 2 are swapped,
// which changes neither its shape nor how [Shape.Cut] cuts it.
func Kuhn(dim int) (simplices [][]int) {
	for _, axes := range permutations(dim) {
		path, odd := []int{0}, false
		for i, axis := range axes {
			path = append(path, path[i]|1<<axis)
			for _, earlier := range axes[:i] {
				odd = odd != (earlier > axis)
			}
		}
		if odd {
			path[0], path[2] = path[2], path[0]
		}
		simplices = append(simplices, path)
	}
	return simplices
}

// Cut divides the shape into n^dim of its kind, and returns their corners as places in the lattice of degree n.
// Simplices are cut in Freudenthal's way, so that cutting again and again gives at most three shapes.
func (s *Shape) Cut(n int) (cells [][]int) {
	cube := Cube(s.Dim)
	parts := [][]int{[]int{0, 1, 2, 3, 4, 5, 6, 7}[:len(cube.Corners)]}
	if s.Simplex {
		parts = Kuhn(s.Dim)
	}
	for _, origin := range cube.Lattice(n - 1) {
		for _, part := range parts {
			var cell []int
			for _, k := range part {
				c := origin.Plus(1, cube.Corner(1, k))
				if s.Simplex { // shear the first simplex of the cube into the reference one
					c = Node{c[0] - c[1], c[1] - c[2], c[2]}
				}
				if slices.Min(c[:]) >= 0 {
					cell = append(cell, s.Place(n, c))
				}
			}
			if len(cell) == len(part) {
				cells = append(cells, cell)
			}
		}
	}
	return cells
}
