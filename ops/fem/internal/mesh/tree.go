package mesh

import (
	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/observe"
	"github.com/gopherlab/gopherlab/internal/parallel"
)

// A bounds is a box around one element, or around several.
type bounds struct {
	low, high Vec
	number    int // of the element; for several, how many are in the first part
}

// include widens b to hold another box. Coordinates are finite, so it can do without the slower min and max.
func (b *bounds) include(low, high Vec) {
	widen(&b.low.X, &b.high.X, low.X, high.X)
	widen(&b.low.Y, &b.high.Y, low.Y, high.Y)
	widen(&b.low.Z, &b.high.Z, low.Z, high.Z)
}

func widen(least, most *float64, low, high float64) {
	if low < *least {
		*least = low
	}
	if high > *most {
		*most = high
	}
}

func (b *bounds) holds(p Vec) bool {
	return b.low.X <= p.X && p.X <= b.high.X && b.low.Y <= p.Y && p.Y <= b.high.Y && b.low.Z <= p.Z && p.Z <= b.high.Z
}

// A tree holds the boxes of n elements in 2n-1 entries: the box of all, the tree of one part, and
// the tree of the other.
type tree []bounds

// newTree returns the tree of n elements of the mesh.
func (m *Mesh) newTree(n int, element func(i int) int) tree {
	margin := 1e-9
	if m.Degree > 1 {
		margin = 0.5 // a curved element bulges between its nodes
	}
	t, leaves := tree(hostmem.Undefined[bounds](2*n-1)), hostmem.Undefined[bounds](n)
	InRuns(n, 1<<9, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			e := element(i)
			block, index := m.Place(e)
			coords, nodes := m.Blocks[block].CoordsOf(index, index+1), m.Blocks[block].Len()
			b := bounds{low: Load(coords, m.Dim, nodes), high: Load(coords, m.Dim, nodes)}
			for k := 1; k < nodes; k++ {
				p := Load(coords[k:], m.Dim, nodes)
				b.include(p, p)
			}
			pad := b.high.Sub(b.low).Scale(margin)
			leaves[i] = bounds{b.low.Sub(pad), b.high.Add(pad), e}
		}
	})
	t.grow(leaves)
	return t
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
		parallel.For(2, 1, func(i, _ int) { trees[i].grow(parts[i]) })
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
		sum, squares = sum.Add(d), squares.Add(squared(d))
	}
	spread, axis := squares.Scale(n).Sub(squared(sum)), Vec{Z: 1}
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

func squared(v Vec) Vec { return Vec{X: v.X * v.X, Y: v.Y * v.Y, Z: v.Z * v.Z} }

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
