package tensor

import "github.com/gopherlab/gopherlab/internal/scalar"

// lower returns the place of entry (r, c) in the lower triangle of a symmetric matrix, by columns.
func lower(r, c, dim int) int {
	r, c = max(r, c), min(r, c)
	return r + c*dim - c*(c+1)/2
}

// loadGeometry fills b.geometry: for Straight with the Jacobians, else with the array itself.
func (b *batch[T]) loadGeometry(geometry []T, size int) {
	if b.Op != Straight {
		load(b.geometry[:size], geometry, size, b.count)
		return
	}
	corners := b.geometry[len(b.geometry)-size:]
	load(corners, geometry, size, b.count)
	for k := size - 1; k >= 0; k-- { // relative to the first, so that a far origin costs no digits
		x, o := &corners[k], &corners[k&^(1<<b.Dim-1)]
		x[0], x[1], x[2], x[3] = x[0]-o[0], x[1]-o[1], x[2]-o[2], x[3]-o[3]
		x[4], x[5], x[6], x[7] = x[4]-o[4], x[5]-o[5], x[6]-o[6], x[7]-o[7]
	}
	b.jacobians(b.Dim, &b.linear, &b.difference, size)
}

// A span is a run of points that is short enough for all its values to stay in the nearest cache.
type span[T scalar.Real] struct {
	tile, geometry, spare [][lanes]T // from the first point on
	n, points             int
}

const spanPoints = 24

func (s *span[T]) u(c int) [][lanes]T    { return s.tile[c*s.points:][:s.n] }
func (s *span[T]) g(k int) [][lanes]T    { return s.geometry[k*s.points:][:s.n] }
func (s *span[T]) temp(k int) [][lanes]T { return s.spare[k*s.n:][:s.n] }

// atPoints does the operation on the tile.
func (b *batch[T]) atPoints() {
	in := b.in
	for q, points := 0, b.points; q < points; q += spanPoints {
		s := &span[T]{b.tile[q:], b.geometry[q:], b.a, min(spanPoints, points-q), points}
		switch {
		case b.Op == Scale:
			elementwise(set, s.u(0), s.u(0), s.g(0))
		case b.Op == Symmetric:
			s.multiply(in, func(r, c int) int { return lower(r, c, in) })
			for c := range in {
				copy(s.u(c), s.temp(c))
			}
		case in == 1:
			elementwise(quotient, s.u(0), s.u(0), s.determinant(b.Dim))
		default:
			s.piola(b.Dim, b.Op)
		}
	}
}

func (s *span[T]) piola(dim int, op Op) {
	det := s.determinant(dim)
	if op == PiolaT {
		s.multiply(dim, func(r, c int) int { return c + dim*r })
	} else {
		s.multiply(dim, func(r, c int) int { return r + dim*c })
	}
	for c := range dim {
		elementwise(quotient, s.u(c), s.temp(c), det)
		if op == Magnitude {
			elementwise(sumStep(c), s.u(0), s.u(c), s.u(c))
		}
	}
	if op == Magnitude {
		elementwise(root, s.u(0), s.u(0), s.u(0))
	}
}

// sumStep returns the step for term k of a sum of products.
func sumStep(k int) step {
	if k == 0 {
		return set
	}
	return add
}

// multiply sets the first temporaries to a matrix, whose entries are in the geometry, times u.
func (s *span[T]) multiply(dim int, entry func(r, c int) int) {
	for r := range dim {
		for c := range dim {
			elementwise(sumStep(c), s.temp(r), s.g(entry(r, c)), s.u(c))
		}
	}
}

// determinant returns det J, in a temporary that multiply leaves alone.
func (s *span[T]) determinant(dim int) [][lanes]T {
	det, minor := s.temp(3), s.temp(0)
	if dim == 2 {
		elementwise(set, det, s.g(0), s.g(3))
		elementwise(subtract, det, s.g(1), s.g(2))
		return det
	}
	for r := range 3 {
		next, last := (r+1)%3, (r+2)%3
		elementwise(set, minor, s.g(3+next), s.g(6+last))
		elementwise(subtract, minor, s.g(3+last), s.g(6+next))
		elementwise(sumStep(r), det, s.g(r), minor)
	}
	return det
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
