package fem

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"
)

// An element has 2·dim sides: side 2·axis is where that reference coordinate is 0, and side
// 2·axis+1 where it is 1. In a mesh, side s of element e has the number 2·dim·e + s. A side's own
// coordinates are the other axes, in ascending order.

// A link says what lies behind a side.
type link struct {
	other int32 // the side of the neighbour, or outside
	turn  turn  // takes this side's coordinates to those of the other
}

const outside = -1

// A turn is a symmetry of a square, or of a segment: a swap of the two coordinates, then a
// reversal of either.
type turn uint8

const (
	reverseFirst turn = 1 << iota
	reverseSecond
	swapBoth
)

// apply returns the place of point k of a side that has n points along each coordinate.
func (t turn) apply(k, n int) int {
	i, j := k%n, k/n
	if t&swapBoth != 0 {
		i, j = j, i
	}
	if t&reverseFirst != 0 {
		i = n - 1 - i
	}
	if t&reverseSecond != 0 {
		j = n - 1 - j
	}
	return i + n*j
}

// power returns n to the power dim.
func power(n, dim int) int {
	p := 1
	for range dim {
		p *= n
	}
	return p
}

// onSide returns the place, in a block with n points along the other axes and depth points along
// its own, of point k of side s.
func onSide(s, k, n, depth int) int {
	below := power(n, s/2)
	return k%below + below*((s%2)*(depth-1)+depth*(k/below))
}

// A face lists the vertices of a side in the order of its coordinates. In 2D the last two are -1.
type face [4]int32

// A key holds the vertices of a face in descending order, two to a word.
type key struct{ high, low uint64 }

func (f *face) key() key {
	a, b, c, d := max(f[0], f[1]), min(f[0], f[1]), max(f[2], f[3]), min(f[2], f[3])
	word := func(first, second int32) uint64 { return uint64(first)<<32 | uint64(uint32(second)) }
	return key{word(max(a, c), max(min(a, c), max(b, d))), word(min(min(a, c), max(b, d)), min(b, d))}
}

// A keyed is a side with the key of its face.
type keyed struct {
	key
	side int32
}

func byKey(a, b keyed) int {
	if a.high != b.high {
		return cmp.Compare(a.high, b.high)
	}
	return cmp.Compare(a.low, b.low)
}

// A stitcher finds the links of a mesh from the vertex numbers in a file.
type stitcher struct {
	*Mesh
	corners []int32            // of each element, x fastest
	name    func(e int) string // of an element, in the file's terms
	sorted  []keyed            // all sides
}

func (st *stitcher) face(side int32) *face {
	f := new(face)
	st.fill(f, side)
	return f
}

func (st *stitcher) fill(f *face, side int32) {
	e, s := st.split(side)
	bit := 1 << (s / 2)
	corners, first, second := st.corners[e<<st.dim+s%2*bit:], 1+bit&1, 4-bit&4/2
	if f[0], f[1], f[2], f[3] = corners[0], corners[first], -1, -1; st.dim == 3 {
		f[2], f[3] = corners[second], corners[first+second]
	}
}

// sort orders the sides by key: first by counting their highest vertices, which is faster than a
// map or a plain sort.
func (st *stitcher) sort() {
	bucket := func(k key) int { return min(int(k.high>>32), len(st.corners)) }
	next := make([]int32, len(st.corners)+2)
	for side := range st.links {
		next[bucket(st.face(int32(side)).key())+1]++
	}
	for b := range next[1:] {
		next[b+1] += next[b]
	}
	st.sorted = make([]keyed, len(st.links))
	for side := range st.links {
		pollEvery(side)
		k := st.face(int32(side)).key()
		st.sorted[next[bucket(k)]] = keyed{k, int32(side)}
		next[bucket(k)]++
	}
	start := int32(0)
	for _, end := range next {
		if end > start+1 {
			slices.SortStableFunc(st.sorted[start:end], byKey)
		}
		start = end
	}
}

// find returns the first side with the vertices of f.
func (st *stitcher) find(f *face) (side int32, ok bool) {
	i, ok := slices.BinarySearchFunc(st.sorted, keyed{key: f.key()}, byKey)
	if !ok {
		return 0, false
	}
	return st.sorted[i].side, true
}

// stitch links the sides that have the same vertices.
func (st *stitcher) stitch() error {
	st.links = slices.Repeat([]link{{other: outside}}, 2*st.dim*st.Elements())
	st.sort()
	for i, second := range st.sorted[1:] {
		pollEvery(i)
		if st.sorted[i].key != second.key {
			continue
		}
		first, side := st.sorted[i].side, second.side
		if st.links[first].other != outside {
			return fmt.Errorf("%s shares a face that %s and %s share already",
				st.owner(side), st.owner(st.links[first].other), st.owner(first))
		}
		if err := st.join(side, first, st.face(side)); err != nil {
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
	return st.name(e)
}

// join links sides a and b, given the vertices of a as b numbers them.
func (st *stitcher) join(a, b int32, ofA *face) error {
	ofB := st.face(b)
	there, ok := st.turnBetween(ofA, ofB)
	if !ok {
		return fmt.Errorf("%s and %s connect the vertices of a face in different ways", st.owner(a), st.owner(b))
	}
	back, _ := st.turnBetween(ofB, ofA)
	st.links[a], st.links[b] = link{b, there}, link{a, back}
	return nil
}

func (st *stitcher) turnBetween(from, to *face) (turn, bool) {
	turns := turn(2)
	if st.dim == 3 {
		turns = 8
	}
	for t := range turns {
		matches := true
		for k := 0; k < 1<<(st.dim-1) && matches; k++ {
			matches = to[t.apply(k, 2)] == from[k]
		}
		if matches {
			return t, true
		}
	}
	return 0, false
}

// folded reports whether the outward normals of a side and its neighbour point the same way.
func (st *stitcher) folded(side int32) bool {
	l := st.links[side]
	mirrorings := bits.OnesCount8(uint8(l.turn))
	for _, each := range []int32{side, l.other} {
		_, s := st.split(each)
		mirrorings += s%2 + s/2
	}
	return mirrorings%2 == 0
}

// label gives an attribute to the boundary face with these vertices. Labels inside the mesh are
// dropped. It reports whether the mesh has the face.
func (st *stitcher) label(vertices []int32, attribute int) bool {
	f := &face{-1, -1, -1, -1}
	copy(f[:], vertices)
	side, ok := st.find(f)
	if ok && st.links[side].other == outside {
		st.labelled[attribute] = append(st.labelled[attribute], side)
	}
	return ok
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
	for _, side := range sides {
		f, whole := st.face(side), true
		for k := 0; k < 1<<(st.dim-1) && whole; k++ {
			f[k], whole = image[f[k]]
		}
		other, found := st.find(f)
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
		}
		pairs++
	}
	return pairs, nil
}
