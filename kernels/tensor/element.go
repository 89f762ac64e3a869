package tensor

import (
	"sync"

	"github.com/gopherlab/gopherlab/kernels"
)

// The CPU takes this many elements at a time through the contractions, one in each lane of a
// vector, so that the inner loop is the same for every order.
const lanes = 8

// A matrix is stored by rows.
type matrix[T kernels.Real] struct {
	rows, cols int
	values     []T
}

// A pair is a table as a map from nodes to points, and its transpose.
type pair[T kernels.Real] struct{ toPoints, toNodes matrix[T] }

func newPair[T kernels.Real](t Table) pair[T] {
	p := pair[T]{
		matrix[T]{t.Points, t.Nodes, make([]T, len(t.Values))},
		matrix[T]{t.Nodes, t.Points, make([]T, len(t.Values))},
	}
	for k, v := range t.Values {
		p.toPoints.values[k%t.Points*t.Nodes+k/t.Points], p.toNodes.values[k] = T(v), T(v)
	}
	return p
}

type tables[T kernels.Real] struct{ closed, open, slope pair[T] }

func newTables[T kernels.Real](b *Basis) *tables[T] {
	return &tables[T]{newPair[T](b.Closed), newPair[T](b.Open), newPair[T](b.Slope)}
}

// A workspace holds the values of a batch at the points, and two buffers for one component.
type workspace[T kernels.Real] struct {
	tile, a, b [][lanes]T
	memory     *[][lanes]float64
}

var workspaces = sync.Pool{New: func() any { return new([][lanes]float64) }}

func newWorkspace[T kernels.Real](tile, buffer int) workspace[T] {
	memory := workspaces.Get().(*[][lanes]float64)
	if len(*memory) < tile+2*buffer {
		*memory = make([][lanes]float64, tile+2*buffer)
	}
	all := kernels.Cast[[lanes]T](*memory)
	return workspace[T]{all[:tile], all[tile:][:buffer], all[tile+buffer:][:buffer], memory}
}

func (w *workspace[T]) release() { workspaces.Put(w.memory) }

// product applies one matrix along each axis of src, using w.a and w.b, of which src may be the
// first and dst, in 3D, the second.
func (w *workspace[T]) product(dst, src [][lanes]T, along []*matrix[T]) {
	inner, outer := 1, 1
	for _, m := range along {
		outer *= m.cols
	}
	to, spare := w.b, w.a
	for axis, m := range along {
		if outer /= m.cols; axis == len(along)-1 {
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

// Interpolate applies one table along each axis to each of the scalar fields in src, on the
// calling goroutine. If the tables are square, dst may be src.
func Interpolate(dst, src []float64, axes []Table) {
	along := make([]*matrix[float64], len(axes))
	nodes, points, most := 1, 1, 1
	for axis, t := range axes {
		along[axis] = new(newPair[float64](t).toPoints)
		nodes, points, most = nodes*t.Nodes, points*t.Points, most*max(t.Nodes, t.Points)
	}
	w := newWorkspace[float64](0, most)
	defer w.release()
	result := w.result(len(axes))[:points]
	for first, fields := 0, len(src)/nodes; first < fields; first += lanes {
		count := min(lanes, fields-first)
		load(w.a[:nodes], src[first*nodes:], nodes, count)
		w.product(result, w.a, along)
		store(dst[first*points:], result, points, count)
	}
}

// A batch is the work of one goroutine: count elements at a time.
type batch[T kernels.Real] struct {
	Spec
	*tables[T]
	workspace[T]
	count int
}

// grainWords is about the number of words that a core reads and writes at a time.
const grainWords = 1 << 16

func (k *Kernel[T]) run(dst, src, geometry []T, elements int) {
	dstSize, srcSize, geometrySize := k.Sizes()
	in, _ := k.components()
	most := in * k.cube(max(len(k.Basis.Points), k.Basis.Closed.Nodes))
	grain := (grainWords/(dstSize+srcSize+geometrySize)/lanes + 1) * lanes
	kernels.For(elements, grain, func(lo, hi int) {
		b := batch[T]{Spec: k.Spec, tables: k.tables()}
		b.workspace = newWorkspace[T](most, most)
		defer b.release()
		for e := lo; e < hi; e += lanes {
			b.count = min(lanes, hi-e)
			b.process(dst[e*dstSize:], src[e*srcSize:], geometry[e*geometrySize:])
		}
	})
}

func (b *batch[T]) process(dst, src, geometry []T) {
	in, out := b.components()
	if b.From == AtPoints {
		b.transfer(src, in, false)
	} else {
		b.toPoints(src)
	}
	if b.Op != Copy {
		b.atPoints(geometry)
	}
	if b.To == AtPoints {
		b.transfer(dst, out, true)
	} else {
		b.toNodes(dst)
	}
}

// transfer copies n components at the points between the tile and values.
func (b *batch[T]) transfer(values []T, n int, storing bool) {
	points := b.points()
	tile := b.tile[:n*points]
	interleave := b.Interleaved && n > 1
	if interleave {
		tile = b.a[:n*points]
	}
	if !storing {
		load(tile, values, len(tile), b.count)
	}
	for c := 0; c < n && interleave; c++ {
		for q, part := 0, b.tile[c*points:][:points]; q < len(part); q++ {
			if storing {
				tile[q*n+c] = part[q]
			} else {
				part[q] = tile[q*n+c]
			}
		}
	}
	if storing {
		store(values, tile, len(tile), b.count)
	}
}

// along returns the matrix for each axis of the component that is closed along one axis, or none (-1).
func (b *batch[T]) along(into *[3]*matrix[T], closed int, toNodes bool) []*matrix[T] {
	for axis := range into {
		p := &b.open
		if axis == closed {
			p = &b.closed
		}
		if into[axis] = &p.toPoints; toNodes {
			into[axis] = &p.toNodes
		}
	}
	return into[:b.Dim]
}

// slopeAlong returns the extents below and above axis c of a block of open nodes.
func (b *batch[T]) slopeAlong(c int) (inner, outer int) {
	open := b.Basis.Open.Nodes
	inner = 1
	for range c {
		inner *= open
	}
	return inner, b.cube(open) / open / inner
}

func (b *batch[T]) toPoints(x []T) {
	var along [3]*matrix[T]
	size, scalar := b.size(b.From, 0), b.size(Scalar, 0)
	switch part := size / b.Dim; b.From {
	case Flux:
		for c := range b.Dim {
			load(b.a[:part], x[c*part:], size, b.count)
			b.product(b.tile[c*b.points():], b.a, b.along(&along, c, false))
		}
		return
	case Divergence:
		clear(b.a[:scalar])
		for c := range b.Dim {
			inner, outer := b.slopeAlong(c)
			load(b.b[:part], x[c*part:], size, b.count)
			contract(b.tile, b.b, &b.slope.toPoints, inner, outer)
			accumulate(b.a[:scalar], b.tile)
		}
	default:
		load(b.a[:size], x, size, b.count)
	}
	b.product(b.tile, b.a, b.along(&along, -1, false))
}

func (b *batch[T]) toNodes(x []T) {
	var along [3]*matrix[T]
	size, result := b.size(b.To, 0), b.result(b.Dim)
	if b.To != Flux {
		b.product(result, b.tile, b.along(&along, -1, true))
	}
	if b.To == Scalar {
		b.put(x, result[:size], size)
		return
	}
	for c, part := 0, size/b.Dim; c < b.Dim; c++ {
		nodes := result
		if b.To == Flux {
			b.product(nodes, b.tile[c*b.points():], b.along(&along, c, true))
		} else {
			inner, outer := b.slopeAlong(c)
			nodes = b.tile
			contract(nodes, result, &b.slope.toNodes, inner, outer)
		}
		b.put(x[c*part:], nodes[:part], size)
	}
}

// put stores or adds nodes in elements that lie stride apart.
func (b *batch[T]) put(x []T, nodes [][lanes]T, stride int) {
	if b.Add {
		old := b.result(b.Dim + 1)[:len(nodes)]
		load(old, x, stride, b.count)
		accumulate(nodes, old)
	}
	store(x, nodes, stride, b.count)
}
