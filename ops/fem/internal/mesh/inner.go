package mesh

import (
	"slices"
)

// A label inside the mesh is kept on one of the two sides of each face: the one whose outward normal is
// the label's direction.

// loop returns the vertices of a side in the order whose right-hand normal points outwards. In 2D that
// is to the right of the way from the first to the second.
func (st *Stitcher) loop(side int32) (loop []int32) {
	f := st.face(side)
	for _, k := range st.Widest.Side.Around() {
		loop = append(loop, f[k])
	}
	if e, s := st.Split(side); st.Shape(e).Backward[s] {
		slices.Reverse(loop)
	}
	return loop
}

// facing returns the side of a face inside the mesh from which its vertices run as given.
func (st *Stitcher) facing(side int32, vertices []int32) int32 {
	loop := st.loop(side)
	if at := slices.Index(loop, vertices[0]); at+1 < len(loop) && loop[at+1] == vertices[1] ||
		at+1 == len(loop) && st.Dim == 3 && loop[0] == vertices[1] {
		return side
	}
	return st.Links[side].Other
}

// A rim is where the faces of a label meet: an edge, or in 2D a vertex.
type rim [2]int32

// rims calls visit with the rims of a side, and the direction in which it passes each.
func (st *Stitcher) rims(side int32, visit func(r rim, forward bool)) {
	loop := st.loop(side)
	for i, v := range loop {
		if next := loop[(i+1)%len(loop)]; st.Dim == 3 {
			visit(rim{min(v, next), max(v, next)}, v < next)
		} else {
			visit(rim{v, v}, i == 0)
		}
	}
}

// align lists each face of a label once, and turns those inside the mesh to point the way of the faces
// that they continue. Otherwise the fluxes through curves that were drawn head to head would cancel.
func (st *Stitcher) align(sides []int32) []int32 {
	var outer, inner []int32
	for _, side := range sides {
		if st.Inside(side) {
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
		again := seen[side] || st.Inside(side) && seen[st.Links[side].Other]
		seen[side] = true
		return again
	})
	meeting := map[rim][]int{}
	for i, side := range sides {
		PollEvery(i)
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
					if other == r && same == forward && st.Inside(sides[next]) {
						sides[next] = st.Links[sides[next]].Other
					}
				})
				settled[next], queue = true, append(queue, next)
			})
		}
	}
	return sides
}

// Finish names and aligns the labels, and returns the mesh.
func (st *Stitcher) Finish(faces, elements map[string][]int) *Mesh {
	st.name(faces, elements)
	for a, sides := range st.Labels {
		st.Labels[a] = st.align(sides)
	}
	return st.Mesh
}
