package tensor

import (
	"sync"

	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// The CPU takes this many elements at a time through the contractions, one in each lane of a
// vector, so that the inner loop is the same for every order.
const lanes = 8

// Up to this many entries, one matrix is faster than a contraction for each axis.
const smallMatrix = 128

// A matrix is stored by rows.
type matrix[T scalar.Real] struct {
	rows, cols int
	values     []T
}

// A pair is a table as a map from nodes to points, and its transpose.
type pair[T scalar.Real] struct{ toPoints, toNodes matrix[T] }

func newPair[T scalar.Real](t Table) pair[T] {
	p := pair[T]{
		matrix[T]{t.Points, t.Nodes, make([]T, len(t.Values))},
		matrix[T]{t.Nodes, t.Points, make([]T, len(t.Values))},
	}
	for k, v := range t.Values {
		p.toPoints.values[k%t.Points*t.Nodes+k/t.Points], p.toNodes.values[k] = T(v), T(v)
	}
	return p
}

type tables[T scalar.Real] struct {
	closed, open, slope pair[T]
	linear, difference  matrix[T]  // from the ends of an edge to its values and its slopes at the points
	whole               *matrix[T] // all that the kernel does to an element, if that is a small matrix
}

func newTables[T scalar.Real](s Spec) *tables[T] {
	b := s.Basis
	t := &tables[T]{closed: newPair[T](b.Closed), open: newPair[T](b.Open), slope: newPair[T](b.Slope)}
	t.linear = matrix[T]{rows: len(b.Points), cols: 2}
	t.difference = t.linear
	for _, x := range b.Points {
		t.linear.values = append(t.linear.values, T(1-x), T(x))
		t.difference.values = append(t.difference.values, -1, 1)
	}
	if dst, src, _ := s.Sizes(); s.Op == Copy && !s.Add && s.From != Flux && s.To != Flux && dst*src <= smallMatrix {
		units, columns := make([]T, src*src), make([]T, src*dst)
		for i := range src {
			units[i*(src+1)] = 1
		}
		t.run(s, columns, units, nil, src)
		t.whole = &matrix[T]{dst, src, make([]T, len(columns))}
		for k, v := range columns {
			t.whole.values[k%dst*src+k/dst] = v
		}
	}
	return t
}

// A workspace holds the values and the geometry of a batch at the points, and two buffers.
type workspace[T scalar.Real] struct {
	tile, a, b, geometry [][lanes]T
	memory               *[][lanes]float64
}

var workspaces = sync.Pool{New: func() any { return new([][lanes]float64) }}

func newWorkspace[T scalar.Real](buffer, geometry int) workspace[T] {
	memory := workspaces.Get().(*[][lanes]float64)
	if len(*memory) < 3*buffer+geometry {
		*memory = make([][lanes]float64, 3*buffer+geometry)
	}
	all := hostmem.Cast[[lanes]T](*memory)
	return workspace[T]{all[:buffer], all[buffer:][:buffer], all[2*buffer:][:buffer], all[3*buffer:][:geometry], memory}
}

func (w *workspace[T]) release() { workspaces.Put(w.memory) }

// product applies one matrix along each axis of the fields in src, using w.a and w.b, of which src may be the
// first and dst, in 3D, the second.
func (w *workspace[T]) product(dst, src [][lanes]T, along []*matrix[T], fields int) {
	inner, to, spare := 1, w.b, w.a
	for axis, m := range along {
		outer := fields
		for _, above := range along[axis+1:] {
			outer *= above.cols
		}
		if axis == len(along)-1 {
			to = dst
		}
		contract(to, src, m, inner, outer)
		src, inner = to, inner*m.rows
		to, spare = spare, to
	}
}

// result returns the buffer in which a product over dim axes can end.
func (w *workspace[T]) result(dim int) [][lanes]T {
	if dim%2 == 0 {
		return w.a
	}
	return w.b
}

// A Product applies one table along each axis of scalar fields, on the host.
type Product struct {
	Nodes, Points int // of one field
	along         []*matrix[float64]
	most          int // values between two axes
}

// NewProduct returns the product of the tables, the first of which is that of the fastest index.
func NewProduct(axes ...Table) *Product {
	p := &Product{Nodes: 1, Points: 1, most: 1}
	for _, t := range axes {
		p.along = append(p.along, new(newPair[float64](t).toPoints))
		p.Nodes, p.Points, p.most = p.Nodes*t.Nodes, p.Points*t.Points, p.most*max(t.Nodes, t.Points)
	}
	return p
}

// Apply takes each field in src to the points, on the calling goroutine. If the tables are square,
// dst may be src.
func (p *Product) Apply(dst, src []float64) {
	w := newWorkspace[float64](p.most, 0)
	defer w.release()
	result := w.result(len(p.along))[:p.Points]
	for first, fields := 0, len(src)/p.Nodes; first < fields; first += lanes {
		count := min(lanes, fields-first)
		load(w.a[:p.Nodes], src[first*p.Nodes:], p.Nodes, count)
		w.product(result, w.a, p.along, 1)
		store(dst[first*p.Points:], result, p.Points, count)
	}
}
