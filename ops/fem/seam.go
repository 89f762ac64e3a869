package fem

import (
	"fmt"
	"slices"
)

// checkSeams returns an error if one of the sides, for which a problem names no condition, lies against
// another element. Blocks that were meshed apart and nodes that hang make such seams, and nothing would
// cross them. A slit that has a label, in a piece that holds together around it, is taken as meant.
func (m *Mesh) checkSeams(sides []int32) error {
	if len(sides) == 0 {
		return nil
	}
	piece, pieces := m.pieces()
	labelled := map[int32]bool{}
	for _, all := range m.labelled {
		for _, side := range all {
			labelled[side] = true
		}
	}
	if pieces == 1 {
		sides = slices.DeleteFunc(slices.Clone(sides), func(side int32) bool { return labelled[side] })
	}
	if len(sides) == 0 {
		return nil
	}
	l, el := m.locator(), newProbe(m.dim)
	for i, side := range sides {
		pollEvery(i * 64)
		e, s := m.split(side)
		beyond := Vec{0.47, 0.51, 0.52} // off the centre, where the nodes of a finer block would be
		*beyond.at(s / 2) = float64(s%2) + 1e-4*float64(outward(side))
		l.shape.at(&el.geometry, e, m.dim, beyond)
		p, against := el.position(0), 0
		if l.search(p, func(other int) (found bool) {
			if against = other; other != e && (piece[other] != piece[e] || !labelled[side]) {
				_, found = el.find(l.shape, other, p)
			}
			return found
		}) {
			return fmt.Errorf("the mesh has a seam near %.4g, which nothing would cross: %s lies against %s, but they share "+
				"no face. Fuse the blocks (in Gmsh, with Coherence or BooleanFragments) or, if it is a thin wall, put "+
				"both of its sides in a group and give that a condition", p, elementName(e, 0), elementName(against, 0))
		}
	}
	return nil
}

// pieces numbers the connected pieces of the mesh, and returns that of each element.
func (m *Mesh) pieces() (piece []int32, count int) {
	piece = make([]int32, m.Elements())
	reached := make([]bool, m.Elements())
	for e := range reached {
		if !reached[e] {
			for _, member := range m.flood(reached, []int32{int32(2 * m.dim * e)}) {
				piece[member] = int32(count)
			}
			count++
		}
	}
	return piece, count
}
