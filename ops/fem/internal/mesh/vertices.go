package mesh

import "slices"

// Vertices numbers the corners that elements share. Those that a periodic boundary glues stay apart.
type Vertices struct {
	Count   int
	Corners []int32 // of each element; -1 in a gap
}

// Vertices returns those of the mesh: in the order of its file or box, or else of the elements.
func (m *Mesh) Vertices() Vertices {
	if m.given != nil {
		return *m.given
	}
	return Once(&m.vertices, func() Vertices {
		stride := len(m.Widest.Corners)
		sets := NewSets(stride * m.Elements())
		m.EachFace(func(e, s, neighbour, facing int, l Link) {
			if l.Glued {
				return
			}
			to, others := &m.Widest.Side.Turns[l.Turn].To, m.Shape(neighbour).Sides[facing]
			for k, corner := range m.Shape(e).Sides[s] {
				sets.Join(int32(e*stride+corner), int32(neighbour*stride+others[to[k]]))
			}
		})
		m.eachGap(func(e int) { sets.Join(int32(e*stride), int32(e*stride+3)) })
		corners, count := sets.Number()
		m.eachGap(func(e int) { corners[e*stride+3] = -1 })
		return Vertices{count, corners}
	})
}

// EachFace calls visit once for each face that has two sides, with the link of the first.
func (m *Mesh) EachFace(visit func(e, s, neighbour, facing int, l Link)) {
	for side, l := range m.Links {
		if PollEvery(side); l.Other > int32(side) {
			e, s := m.Split(int32(side))
			neighbour, facing := m.Split(l.Other)
			visit(e, s, neighbour, facing, l)
		}
	}
}

// eachGap calls visit with the triangles of a mesh of two shapes.
func (m *Mesh) eachGap(visit func(e int)) {
	for _, b := range m.Blocks[1:] {
		for _, e := range b.Members {
			visit(int(e))
		}
	}
}

// used numbers the vertices that some corner has, in ascending order.
func used(corners []int32) *Vertices {
	v := &Vertices{Corners: corners}
	last := int(slices.Max(corners))
	if last > 64*len(corners) { // a file may announce any number of vertices if its nodes are discontinuous
		return nil
	}
	numbers := make([]int32, last+2) // from that of a gap
	for _, c := range corners {
		numbers[c+1] = 1
	}
	numbers[0] = -1
	for i, taken := range numbers[1:] {
		numbers[i+1] = int32(v.Count)
		v.Count += int(taken)
	}
	if v.Count <= last {
		v.Corners = slices.Clone(corners)
		for i, c := range corners {
			v.Corners[i] = numbers[c+1]
		}
	}
	return v
}
