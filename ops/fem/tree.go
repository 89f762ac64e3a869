package fem

import (
	"github.com/gopherlab/gopherlab/kernels"
	"github.com/gopherlab/gopherlab/ops/observe"
)

// A bounds is a box around one element, or around several.
type bounds struct {
	low, high Vec
	number    int // of the element; for several, how many are in the first part
}

// include widens b to hold c. Coordinates are finite, so it can do without the slower min and max.
func (b *bounds) include(low, high Vec) {
	for r, c := range [3][2]float64{{low.X, high.X}, {low.Y, high.Y}, {low.Z, high.Z}} {
		if least := b.low.at(r); c[0] < *least {
			*least = c[0]
		}
		if most := b.high.at(r); c[1] > *most {
			*most = c[1]
		}
	}
}

func (b *bounds) holds(p Vec) bool {
	return b.low.X <= p.X && p.X <= b.high.X && b.low.Y <= p.Y && p.Y <= b.high.Y && b.low.Z <= p.Z && p.Z <= b.high.Z
}

// A tree holds the boxes of n elements in 2n-1 entries: the box of all, the tree of one part, and
// the tree of the other.
type tree []bounds

// A locator finds the element that holds a point.
type locator struct {
	tree
	shape polynomial
}

func (m *Mesh) locator() *locator {
	if l := m.boxes.Load(); l != nil {
		return l
	}
	margin := 1e-9
	if m.degree > 1 {
		margin = 0.5 // a curved element bulges between its nodes
	}
	l, leaves := &locator{kernels.UndefinedSlice[bounds](2*m.Elements() - 1), m.shape()}, kernels.UndefinedSlice[bounds](m.Elements())
	m.inChunks(l.shape.nodes.size(), func(lo, hi int) {
		el := &element{dim: m.dim, points: l.shape.nodes.size()}
		for e := lo; e < hi; e++ {
			el.x = m.nodesOf(e, e+1)
			b := bounds{el.position(0), el.position(0), e}
			for q := range el.points {
				b.include(el.position(q), el.position(q))
			}
			pad := b.high.Sub(b.low).Scale(margin)
			leaves[e] = bounds{b.low.Sub(pad), b.high.Add(pad), e}
		}
	})
	l.grow(leaves)
	m.boxes.Store(l)
	return l
}

func (t tree) grow(leaves []bounds) {
	if t[0] = leaves[0]; len(leaves) == 1 {
		return
	}
	first := divide(leaves)
	trees, parts := [2]tree{t[1 : 2*first], t[2*first:]}, [2][]bounds{leaves[:first], leaves[first:]}
	if len(leaves) > 1<<20 {
		observe.Poll() // so these stay on the calling goroutine
	}
	if len(leaves) > 1<<13 && len(leaves) <= 1<<20 {
		kernels.For(2, 1, func(i, _ int) { trees[i].grow(parts[i]) })
	} else {
		trees[0].grow(parts[0])
		trees[1].grow(parts[1])
	}
	t[0] = t[1]
	t[0].include(t[2*first].low, t[2*first].high)
	t[0].number = first
}

// divide moves the boxes that start below the mean, along the axis on which they are spread most, to
// the front. It returns the length of that part, which it keeps from being very short or long.
func divide(leaves []bounds) (first int) {
	var sum, squares Vec
	n, origin := float64(len(leaves)), leaves[0].low
	for i := range leaves {
		d := leaves[i].low.Sub(origin)
		sum, squares = sum.Add(d), squares.Add(Vec{d.X * d.X, d.Y * d.Y, d.Z * d.Z})
	}
	spread, axis := squares.Scale(n).Sub(Vec{sum.X * sum.X, sum.Y * sum.Y, sum.Z * sum.Z}), Vec{Z: 1}
	if spread.X >= max(spread.Y, spread.Z) {
		axis = Vec{X: 1}
	} else if spread.Y >= spread.Z {
		axis = Vec{Y: 1}
	}
	mean := origin.Add(sum.Scale(1 / n)).Dot(axis)
	for end := len(leaves); first < end; {
		switch {
		case leaves[first].low.Dot(axis) < mean:
			first++
		case leaves[end-1].low.Dot(axis) >= mean:
			end--
		default:
			leaves[first], leaves[end-1], end = leaves[end-1], leaves[first], end-1
		}
	}
	least := len(leaves)/16 + 1
	return min(max(first, least), len(leaves)-least)
}

// search tries the elements whose boxes hold p until one is accepted.
func (t tree) search(p Vec, accept func(element int) bool) bool {
	if !t[0].holds(p) {
		return false
	}
	if len(t) == 1 {
		return accept(t[0].number)
	}
	return t[1:2*t[0].number].search(p, accept) || t[2*t[0].number:].search(p, accept)
}
