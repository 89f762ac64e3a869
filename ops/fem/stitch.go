package fem

import (
	"errors"
	"fmt"
	"math/bits"
	"slices"

	"github.com/gopherlab/gopherlab/kernels"
)

// A face lists the vertices of a side in the order of its coordinates. In 2D the last two are -1.
type face [4]int32

// key holds the vertices in descending order.
func (f *face) key() key {
	a, b, c, d := max(f[0], f[1]), min(f[0], f[1]), max(f[2], f[3]), min(f[2], f[3])
	return newKey(max(a, c), max(min(a, c), max(b, d)), min(min(a, c), max(b, d)), min(b, d))
}

// turnedCorners says where each turn takes the vertices of a face.
var turnedCorners = newSideTable(3, 2, 2).turned

// A stitcher finds the links of a mesh from the vertex numbers in a file.
type stitcher struct {
	*Mesh
	corners []int32            // of each element, x fastest
	nameOf  func(e int) string // of an element, in the file's terms
	faces   *index             // of the sides
}

// face sets f to the face of a side, and returns it.
func (st *stitcher) face(f *face, side int32) *face {
	e, s := st.split(side)
	bit := 1 << (s / 2)
	corners, first, second := st.corners[e<<st.dim+s%2*bit:], 1+bit&1, 4-bit&4/2
	if f[0], f[1], f[2], f[3] = corners[0], corners[first], -1, -1; st.dim == 3 {
		f[2], f[3] = corners[second], corners[first+second]
	}
	return f
}

// stitch links the sides that have the same vertices.
func (st *stitcher) stitch() error {
	st.links = kernels.HostSlice[link](2 * st.dim * st.Elements())
	st.faces = newIndex(len(st.links), st.corners, func(side int32) key { return st.face(new(face), side).key() })
	for i, first := range st.faces.firsts {
		pollEvery(i)
		side := int32(i)
		if st.links[side].other = outside; first == side {
			continue
		}
		if st.links[first].other != outside {
			return fmt.Errorf("%s shares a face that %s and %s share already",
				st.owner(side), st.owner(st.links[first].other), st.owner(first))
		}
		if err := st.join(side, first, st.face(new(face), side)); err != nil {
			return err
		}
		if st.folded(side) {
			return fmt.Errorf("%s and %s overlap: they lie on the same side of the face that they share",
				st.owner(first), st.owner(side))
		}
	}
	return nil
}

func (st *stitcher) owner(side int32) string {
	e, _ := st.split(side)
	return st.nameOf(e)
}

// join links sides a and b, given the vertices of a as b numbers them.
func (st *stitcher) join(a, b int32, ofA *face) error {
	ofB := st.face(new(face), b)
	for t := range [...]turn{2: 2, 3: 8}[st.dim] {
		to := turnedCorners[t]
		if ofB[to[0]] == ofA[0] && ofB[to[1]] == ofA[1] && ofB[to[2]] == ofA[2] && ofB[to[3]] == ofA[3] {
			st.links[a], st.links[b] = link{other: b, turn: t}, link{other: a, turn: t.inverse()}
			return nil
		}
	}
	return fmt.Errorf("%s and %s connect the vertices of a face in different ways", st.owner(a), st.owner(b))
}

// folded reports whether the outward normals of a side and its neighbour point the same way.
func (st *stitcher) folded(side int32) bool {
	l := st.links[side]
	mirrorings := bits.OnesCount8(uint8(l.turn))
	for _, each := range [2]int32{side, l.other} {
		_, s := st.split(each)
		mirrorings += s%2 + s/2
	}
	return mirrorings%2 == 0
}

// label gives attributes to the face with these vertices, and reports whether the mesh has it.
func (st *stitcher) label(vertices []int32, attributes ...int) bool {
	f := &face{-1, -1, -1, -1}
	copy(f[:], vertices)
	side, ok := st.faces.find(f.key())
	if !ok {
		return false
	}
	if st.inside(side) {
		side = st.facing(side, vertices)
	}
	for _, a := range attributes {
		st.labelled[a] = append(st.labelled[a], side)
	}
	return true
}

// glue links each boundary side whose vertices all have an image to the side that the images
// span, and returns how many pairs it made. Gluing faces, not vertices, keeps a mesh right that is
// only one or two elements across. around lists the boundary sides by their first vertex.
func (st *stitcher) glue(image map[int32]int32, around map[int32][]int32) (int, error) {
	var sides []int32
	for v := range image {
		sides = append(sides, around[v]...)
	}
	slices.Sort(sides)
	pairs := 0
	for i, side := range sides {
		pollEvery(i)
		f, whole := st.face(new(face), side), true
		for k := 0; k < 1<<(st.dim-1) && whole; k++ {
			f[k], whole = image[f[k]]
		}
		other, found := st.faces.find(f.key())
		if !whole || !found || other == side {
			continue
		}
		if st.links[side].other != other {
			if st.links[side].other != outside || st.links[other].other != outside {
				return 0, fmt.Errorf("a periodic face of %s or %s has two neighbours", st.owner(side), st.owner(other))
			}
			if err := st.join(side, other, f); err != nil {
				return 0, err
			}
			st.links[side].glued, st.links[other].glued = true, true
			if st.folded(side) {
				return 0, errors.New("that would twist the mesh like a Möbius strip, as they face the same way or one is reversed")
			}
		}
		pairs++
	}
	return pairs, nil
}
