package tensor

import (
	"github.com/gopherlab/gopherlab/internal/parallel"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// A batch is the work of one goroutine: count elements at a time.
type batch[T scalar.Real] struct {
	Spec
	*tables[T]
	workspace[T]
	count           int
	points, in, out int          // what the Spec gives
	sizes           [Weights]int // of each form but AtPoints
}

// grainWords is about the number of words that a core reads and writes at a time.
const grainWords = 1 << 16

func (t *tables[T]) run(s Spec, dst, src, geometry []T, elements int) {
	dstSize, srcSize, geometrySize := s.Sizes()
	in, out := s.components()
	most := max(4*spanPoints, in*s.cube(max(len(s.Basis.Points), s.Basis.Closed.Nodes)))
	grain := (grainWords/(dstSize+srcSize+geometrySize)/lanes + 1) * lanes
	parallel.For(elements, grain, func(lo, hi int) {
		if t.whole != nil {
			t.whole.apply(dst[lo*dstSize:], src[lo*srcSize:], hi-lo)
			return
		}
		// The geometry has room for the Jacobians and, behind them, the corners.
		b := batch[T]{Spec: s, tables: t, points: s.points(), in: in, out: out}
		b.sizes = [...]int{Scalar: s.size(Scalar, 0), Flux: s.size(Flux, 0), Divergence: s.size(Divergence, 0)}
		b.workspace = newWorkspace[T](most, s.Dim*s.Dim*s.points()+s.Dim<<s.Dim)
		defer b.release()
		for e := lo; e < hi; e += lanes {
			b.count = min(lanes, hi-e)
			b.process(dst[e*dstSize:], src[e*srcSize:], geometry[e*geometrySize:], geometrySize)
		}
	})
}

// apply multiplies each of n short vectors by m. A lane takes several at a time.
func (m *matrix[T]) apply(dst, src []T, n int) {
	w := newWorkspace[T](smallMatrix, 0)
	defer w.release()
	for done := 0; done < n; {
		each := max(1, min(smallMatrix/max(m.rows, m.cols), (n-done)/lanes))
		count := min(lanes, n-done)
		load(w.a[:each*m.cols], src[done*m.cols:], each*m.cols, count)
		contract(w.b, w.a, m, 1, each)
		store(dst[done*m.rows:], w.b[:each*m.rows], each*m.rows, count)
		done += each * count
	}
}

func (b *batch[T]) process(dst, src, geometry []T, geometrySize int) {
	in, out := b.in, b.out
	switch b.From {
	case AtPoints:
		b.transfer(src, in, false)
	case Weights:
		for c := range in {
			entry := 0
			if b.Op == Symmetric {
				entry = lower(c, c, in)
			}
			load(b.tile[c*b.points:][:b.points], geometry[entry*b.points:], geometrySize, b.count)
		}
	default:
		b.toPoints(src)
	}
	if b.Op != Copy && b.From != Weights {
		b.loadGeometry(geometry, geometrySize)
		b.atPoints()
	}
	if b.To == AtPoints {
		b.transfer(dst, out, true)
	} else {
		b.toNodes(dst)
	}
}

// transfer copies n components at the points between the tile and values.
func (b *batch[T]) transfer(values []T, n int, storing bool) {
	points := b.points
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
	return inner, b.sizes[Scalar] / (open * inner)
}

func (b *batch[T]) toPoints(x []T) {
	var along [3]*matrix[T]
	size, scalar := b.sizes[b.From], b.sizes[Scalar]
	switch part := size / b.Dim; b.From {
	case Flux:
		for c := range b.Dim {
			load(b.a[:part], x[c*part:], size, b.count)
			b.product(b.tile[c*b.points:], b.a, b.along(&along, c, false), 1)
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
	b.product(b.tile, b.a, b.along(&along, -1, false), 1)
}

func (b *batch[T]) toNodes(x []T) {
	var along [3]*matrix[T]
	size, result := b.sizes[b.To], b.result(b.Dim)
	if b.To != Flux {
		b.product(result, b.tile, b.along(&along, -1, true), 1)
	}
	if b.To == Scalar {
		b.put(x, result[:size], size)
		return
	}
	for c, part := 0, size/b.Dim; c < b.Dim; c++ {
		nodes := result
		if b.To == Flux {
			b.product(nodes, b.tile[c*b.points:], b.along(&along, c, true), 1)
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
