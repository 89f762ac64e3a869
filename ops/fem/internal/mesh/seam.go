package mesh

import (
	"fmt"
	"slices"

	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/ops/fem/internal/ref"
)

// Pieces numbers the parts of a mesh that faces hold together, in the order of their first elements.
type Pieces struct {
	Of    []int32 // each element
	Count int
}

// Pieces returns those of the mesh.
func (m *Mesh) Pieces() Pieces {
	return Once(&m.pieces, func() Pieces {
		sets := NewSets(m.Elements())
		m.EachFace(func(e, _, neighbour, _ int, _ Link) { sets.Join(int32(e), int32(neighbour)) })
		of, count := sets.Number()
		return Pieces{of, count}
	})
}

// Sets are disjoint sets of the numbers below some n. Each number has a lower one of its set, if there is one.
type Sets []int32

// NewSets returns n sets of one number each.
func NewSets(n int) Sets {
	s := hostmem.Undefined[int32](n)
	for i := range s {
		s[i] = int32(i)
	}
	return s
}

// Join unites the sets of a and b.
func (s Sets) Join(a, b int32) {
	for s[a] != s[b] { // Rem's method: climb on the side whose next number is higher, and splice
		if s[a] < s[b] {
			a, b = b, a
		}
		next := s[a]
		if s[a] = s[b]; next == a {
			return
		}
		a = next
	}
}

// Number uses s up, and numbers the sets in the order of their lowest members.
func (s Sets) Number() (of []int32, count int) {
	for i, lower := range s {
		if int(lower) == i {
			s[i] = int32(count)
			count++
		} else {
			s[i] = s[lower]
		}
	}
	return s, count
}

// CheckSeams returns an error if one of the sides, for which a problem names no condition, lies against
// another element. Blocks that were meshed apart and nodes that hang make such seams, and nothing would
// cross them. A slit that has a label, in a piece that holds together around it, is taken as meant.
func (m *Mesh) CheckSeams(sides []int32) error {
	if len(sides) == 0 {
		return nil
	}
	pieces, labelled := m.Pieces(), make([]bool, len(m.Links))
	for _, all := range m.Labels {
		for _, side := range all {
			labelled[side] = true
		}
	}
	if pieces.Count == 1 {
		sides = slices.DeleteFunc(slices.Clone(sides), func(side int32) bool { return labelled[side] })
	}
	if len(sides) == 0 {
		return nil
	}
	outer, el := m.Outer(), probes.Get().(*probe)
	defer probes.Put(el)
	boxes := m.newTree(len(outer), func(i int) int { e, _ := m.Split(outer[i]); return e })
	for i, side := range sides {
		PollEvery(i * 64)
		e, s := m.Split(side)
		shape := m.Shape(e)
		on := shape.Side.Map(shape.CornersOf(s), ref.Point{0.41, 0.38}) // off the centre, where a finer block has a node
		el.moveTo(m, e, ref.PointOf(on.Vec().Add(shape.Normals[s].Vec().Scale(1e-4))))
		p, against := el.Position(0), 0
		if boxes.search(p, func(other int) (found bool) {
			if against = other; other != e && (pieces.Of[other] != pieces.Of[e] || !labelled[side]) {
				_, found = el.find(m, other, p)
			}
			return found
		}) {
			return fmt.Errorf("the mesh has a seam near %.4g, which nothing would cross: %s lies against %s, but they share "+
				"no face. Fuse the blocks (in Gmsh, with Coherence or BooleanFragments) or, if it is a thin wall, put "+
				"both of its sides in a group and give that a condition", p, ElementName(e, 0), ElementName(against, 0))
		}
	}
	return nil
}
