package mesh

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/ops/fem/geom"
	"github.com/gopherlab/gopherlab/ops/fem/internal/ref"
)

// A Face lists the vertices of a side in the order of its corners, and then -1.
type Face [4]int32

// NewFace returns the face of up to four vertices.
func NewFace(vertices ...int32) Face {
	f := Face{-1, -1, -1, -1}
	copy(f[:], vertices)
	return f
}

// Key holds the vertices in descending order.
func (f Face) Key() Key { return sortedKey(f[0], f[1], f[2], f[3]) }

func sortedKey(p, q, r, s int32) Key {
	a, b, c, d := max(p, q), min(p, q), max(r, s), min(r, s)
	return NewKey(max(a, c), max(min(a, c), max(b, d)), min(min(a, c), max(b, d)), min(b, d))
}

// turnTo returns the turn of a side's shape that takes each corner of f to the same vertex of g.
func (f *Face) turnTo(g *Face, shape *ref.Shape) (turn uint8, ok bool) {
	for t := range shape.Turns {
		if to := &shape.Turns[t].To; g[to[0]] == f[0] && g[to[1]] == f[1] && g[to[2]] == f[2] && g[to[3]] == f[3] {
			return uint8(t), true
		}
	}
	return 0, false
}

// A Stitcher finds the links of a mesh from the vertex numbers in a file, and takes its labels.
type Stitcher struct {
	*Mesh
	draft *Draft
	faces *index // of the sides
}

func (st *Stitcher) face(side int32) Face {
	a, b, c, d := st.vertexNumbers(side)
	return Face{a, b, c, d}
}

// vertexNumbers is face in registers. A gap has the first vertex alone.
func (st *Stitcher) vertexNumbers(side int32) (a, b, c, d int32) {
	e, s := st.Split(side)
	corners, sides := st.draft.Corners[e*len(st.Widest.Corners):], st.Shape(e).Sides
	if s >= len(sides) {
		return corners[0], -1, -1, -1
	}
	switch on := sides[s]; len(on) {
	case 2:
		return corners[on[0]], corners[on[1]], -1, -1
	case 3:
		return corners[on[0]], corners[on[1]], corners[on[2]], -1
	default:
		return corners[on[0]], corners[on[1]], corners[on[2]], corners[on[3]]
	}
}

// stitch links the sides that have the same vertices.
func (st *Stitcher) stitch() error {
	st.Links = hostmem.Make[Link](len(st.Widest.Sides) * st.Elements())
	st.faces = newIndex(len(st.Links), st.draft.Corners, func(side int32) Key {
		return sortedKey(st.vertexNumbers(side))
	})
	st.eachGap(func(e int) { st.faces.firsts[st.Side(e, 3)] = st.Side(e, 3) })
	for i, first := range st.faces.firsts {
		PollEvery(i)
		side := int32(i)
		if st.Links[side].Other = Outside; first == side {
			continue
		}
		if st.Links[first].Other != Outside {
			return fmt.Errorf("%s shares a face that %s and %s share already",
				st.owner(side), st.owner(st.Links[first].Other), st.owner(first))
		}
		if err := st.join(side, first, st.face(side)); err != nil {
			return err
		}
		if st.folded(side) {
			return st.overlap(first, side)
		}
	}
	st.eachGap(func(e int) { st.Links[st.Side(e, 3)].Other = gap })
	return nil
}

// overlap returns the error for two sides of a face that point the same way.
func (st *Stitcher) overlap(a, b int32) error {
	for _, side := range [2]int32{a, b} {
		if e, _ := st.Split(side); st.draft.strays[e] {
			return &geom.InvertedError{Element: e, Tag: st.draft.tag(e)}
		}
	}
	return fmt.Errorf("%s and %s overlap: they lie on the same side of the face that they share", st.owner(a),
		st.owner(b))
}

func (st *Stitcher) owner(side int32) string {
	e, _ := st.Split(side)
	return ElementName(e, st.draft.tag(e))
}

// join links sides a and b, given the vertices of a as b numbers them.
func (st *Stitcher) join(a, b int32, ofA Face) error {
	ofB, shape := st.face(b), st.Widest.Side
	turn, ok := ofA.turnTo(&ofB, shape)
	if !ok {
		return fmt.Errorf("%s and %s connect the vertices of a face in different ways", st.owner(a), st.owner(b))
	}
	st.Links[a], st.Links[b] = Link{Other: b, Turn: turn}, Link{Other: a, Turn: shape.Turns[turn].Inverse}
	return nil
}

// folded reports whether the outward normals of a side and its neighbour point the same way.
func (st *Stitcher) folded(side int32) bool {
	l := st.Links[side]
	e, s := st.Split(side)
	neighbour, facing := st.Split(l.Other)
	return st.Widest.Side.Turns[l.Turn].Mirrors == (st.Shape(e).Backward[s] != st.Shape(neighbour).Backward[facing])
}

// Label gives attributes to the face that has these vertices around it, and reports whether the mesh has it.
func (st *Stitcher) Label(vertices []int32, attributes ...int) bool {
	side, ok := st.faces.find(NewFace(vertices...).Key())
	if !ok {
		return false
	}
	if st.Inside(side) {
		side = st.facing(side, vertices)
	}
	for _, a := range attributes {
		st.Labels[a] = append(st.Labels[a], side)
	}
	return true
}

// Gluer returns a function that links each boundary side whose vertices all have an image to the side that
// the images span, and returns how many pairs it made. Gluing faces, not vertices, keeps a mesh right that is
// only one or two elements across.
func (st *Stitcher) Gluer() func(image map[int32]int32) (pairs int, err error) {
	around := map[int32][]int32{} // the boundary sides by their first vertex
	for _, side := range st.unlinked() {
		v := st.face(side)[0]
		around[v] = append(around[v], side)
	}
	return func(image map[int32]int32) (int, error) {
		var sides []int32
		for v := range image {
			sides = append(sides, around[v]...)
		}
		slices.Sort(sides)
		return st.glue(sides, image)
	}
}

func (st *Stitcher) glue(sides []int32, image map[int32]int32) (pairs int, err error) {
	for i, side := range sides {
		PollEvery(i)
		f, whole := st.face(side), true
		for k := 0; k < len(st.Widest.Side.Corners) && whole; k++ {
			f[k], whole = image[f[k]]
		}
		other, found := st.faces.find(f.Key())
		if !whole || !found || other == side {
			continue
		}
		if st.Links[side].Other != other {
			if st.Links[side].Other != Outside || st.Links[other].Other != Outside {
				return 0, fmt.Errorf("a periodic face of %s or %s has two neighbours", st.owner(side), st.owner(other))
			}
			if err := st.join(side, other, f); err != nil {
				return 0, err
			}
			st.Links[side].Glued, st.Links[other].Glued = true, true
			if st.folded(side) {
				return 0, errors.New("that would twist the mesh like a Möbius strip, as they face the same way or one is reversed")
			}
		}
		pairs++
	}
	return pairs, nil
}
