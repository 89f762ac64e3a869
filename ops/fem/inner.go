package fem

import (
	"slices"
)

// A label inside the mesh is kept on one of the two sides of each face: the one whose outward normal is
// the label's direction.

// loop returns the vertices of a side in the order whose right-hand normal points outwards. In 2D that
// is to the right of the way from the first to the second.
func (st *stitcher) loop(side int32) []int32 {
	f := st.face(new(face), side)
	loop := f[:2]
	if st.dim == 3 {
		loop = []int32{f[0], f[1], f[3], f[2]}
	}
	if _, s := st.split(side); (s%2+s/2)%2 == 0 {
		slices.Reverse(loop)
	}
	return loop
}

// facing returns the side of a face inside the mesh from which its vertices run as given.
func (st *stitcher) facing(side int32, vertices []int32) int32 {
	loop := st.loop(side)
	if at := slices.Index(loop, vertices[0]); at+1 < len(loop) && loop[at+1] == vertices[1] ||
		at+1 == len(loop) && st.dim == 3 && loop[0] == vertices[1] {
		return side
	}
	return st.links[side].other
}

// A rim is where the faces of a label meet: an edge, or in 2D a vertex.
type rim [2]int32

// rims calls visit with the rims of a side, and the direction in which it passes each.
func (st *stitcher) rims(side int32, visit func(r rim, forward bool)) {
	loop := st.loop(side)
	for i, v := range loop {
		if next := loop[(i+1)%len(loop)]; st.dim == 3 {
			visit(rim{min(v, next), max(v, next)}, v < next)
		} else {
			visit(rim{v, v}, i == 0)
		}
	}
}

// align lists each face of a label once, and turns those inside the mesh to point the way of the faces
// that they continue. Otherwise the fluxes through curves that were drawn head to head would cancel.
func (st *stitcher) align(sides []int32) []int32 {
	var outer, inner []int32
	for _, side := range sides {
		if st.inside(side) {
			inner = append(inner, side)
		} else {
			outer = append(outer, side)
		}
	}
	if inner == nil {
		return sides
	}
	seen := map[int32]bool{}
	sides = slices.DeleteFunc(append(outer, inner...), func(side int32) bool {
		again := seen[side] || st.inside(side) && seen[st.links[side].other]
		seen[side] = true
		return again
	})
	meeting := map[rim][]int{}
	for i, side := range sides {
		pollEvery(i)
		st.rims(side, func(r rim, _ bool) { meeting[r] = append(meeting[r], i) })
	}
	settled := make([]bool, len(sides))
	for first := range sides {
		if settled[first] {
			continue
		}
		settled[first] = true
		for queue := []int{first}; len(queue) > 0; queue = queue[1:] {
			st.rims(sides[queue[0]], func(r rim, forward bool) {
				pair := meeting[r]
				if len(pair) != 2 || settled[pair[0]] && settled[pair[1]] {
					return
				}
				next := pair[0] + pair[1] - queue[0]
				st.rims(sides[next], func(other rim, same bool) {
					if other == r && same == forward && st.inside(sides[next]) {
						sides[next] = st.links[sides[next]].other
					}
				})
				settled[next], queue = true, append(queue, next)
			})
		}
	}
	return sides
}

// finish aligns and names the labels.
func (st *stitcher) finish(faces, elements map[string][]int) {
	st.name(faces, elements)
	for a, sides := range st.labelled {
		st.labelled[a] = st.align(sides)
	}
}

// inside reports whether a side has a neighbour other than across a periodic boundary.
func (m *Mesh) inside(side int32) bool { return m.links[side].other != outside && !m.links[side].glued }
