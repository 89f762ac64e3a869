package fem

// An element has 2·dim sides: side 2·axis is where that reference coordinate is 0, and side
// 2·axis+1 where it is 1. In a mesh, side s of element e has the number 2·dim·e + s. A side's own
// coordinates are the other axes, in ascending order.

// A link says what lies behind a side.
type link struct {
	other int32 // the side of the neighbour, or outside
	turn  turn  // takes this side's coordinates to those of the other
	glued bool  // across a periodic boundary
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

// inverse returns the turn that undoes t.
func (t turn) inverse() turn {
	if t&swapBoth == 0 {
		return t
	}
	return swapBoth | t&reverseFirst<<1 | t&reverseSecond>>1
}

// power returns n to the power dim.
func power(n, dim int) int {
	p := 1
	for range dim {
		p *= n
	}
	return p
}

// A sideTable finds the points on the sides of a block that has n points along the coordinates of a
// side, and depth points across it.
type sideTable struct {
	places [6][]int // in the block, of each point of each side
	turned [8][]int // where each turn takes each point
}

func newSideTable(dim, n, depth int) *sideTable {
	t := new(sideTable)
	for k := range power(n, dim-1) {
		for s := range 2 * dim {
			below := power(n, s/2)
			t.places[s] = append(t.places[s], k%below+below*((s%2)*(depth-1)+depth*(k/below)))
		}
		for each := range t.turned {
			t.turned[each] = append(t.turned[each], turn(each).apply(k, n))
		}
	}
	return t
}

// across returns the place, in a neighbour's block, of point k of a side that a turn takes to its side s.
func (t *sideTable) across(s int, by turn, k int) int { return t.places[s][t.turned[by][k]] }

// outward returns the direction of the outward normal of a side along its axis.
func outward(side int32) int32 { return 2*(side%2) - 1 }
