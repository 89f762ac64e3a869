// Package gauge has the kernels of SU(3) lattice gauge theory. Programs use them through package su3.
//
// A site's slot is its number with x fastest, but with the even x of each row before the odd ones,
// since an update works on one of the two at a time. Link μ of a slot has the number μ·Sites + slot.
// Links are stored as T and computed with in double precision. The functions trust their arguments.
package gauge

import (
	"fmt"
	"math/bits"
)

// A Lattice is a periodic grid in two to four dimensions, the last being time.
type Lattice struct {
	Dims, Sites int
	Size        [4]int // 1 past the last dimension

	// Kernels count sites with 32 bits, as a GPU does best.
	size, stride [4]int32 // the stride is 0 where the size is 1
	perAxis      [3]divisor
	cells        tiling
}

// NewLattice returns the lattice with the given extents.
func NewLattice(extents []int) Lattice {
	l := Lattice{Dims: len(extents), Sites: 1, Size: [4]int{1, 1, 1, 1}}
	copy(l.Size[:], extents)
	for mu, n := range l.Size {
		if n > 1 {
			l.stride[mu] = int32(l.Sites)
		}
		l.size[mu] = int32(n)
		l.Sites *= n
	}
	for mu := range l.perAxis {
		l.perAxis[mu] = newDivisor(l.Size[mu])
	}
	l.cells = newTiling(l.Size)
	return l
}

// Links returns the number of links.
func (l *Lattice) Links() int { return l.Dims * l.Sites }

// A divisor divides numbers below 2³¹ by a product and a shift (Granlund and Montgomery, 1994).
type divisor struct{ by, factor, shift uint32 }

func newDivisor(by int) divisor {
	shift := 31 + bits.Len(uint(by-1))
	return divisor{uint32(by), uint32((1<<shift + by - 1) / by), uint32(shift)}
}

func (d divisor) divide(n int32) (quotient, remainder int32) {
	q := uint32(uint64(uint32(n)) * uint64(d.factor) >> (d.shift & 63))
	return int32(q), int32(uint32(n) - q*d.by)
}

// A Site is a point of a lattice. Its methods also work in kernels.
type Site struct {
	lattice      *Lattice
	x            [4]int32
	number, slot int32
}

// Site returns the site with a number, which counts x fastest.
func (l *Lattice) Site(number int) Site {
	var x [4]int32
	x[3] = int32(number)
	for mu, d := range l.perAxis {
		x[3], x[mu] = d.divide(x[3])
	}
	s := l.siteAt(x)
	s.number = int32(number)
	return s
}

func (l *Lattice) siteAt(x [4]int32) Site {
	s := Site{lattice: l, x: x}
	row := x[1]*l.stride[1] + x[2]*l.stride[2] + x[3]*l.stride[3]
	s.number, s.slot = row+x[0], row+s.axis(0).place(x[0])
	return s
}

// Has reports whether s is a site of a lattice with the extents of l.
func (l *Lattice) Has(s Site) bool { return s.lattice.size == l.size }

// CheckDirection panics unless the lattice has the direction μ.
func (l *Lattice) CheckDirection(mu int) {
	if uint(mu) >= uint(l.Dims) {
		panic(fmt.Sprintf("su3: no direction %d in %d dimensions", mu, l.Dims))
	}
}

// Index returns the number of s, which counts x fastest: its place in a vector or a batch with an item for each site.
func (s Site) Index() int { return int(s.number) }

// Coordinate returns that of s along the direction μ.
func (s Site) Coordinate(mu int) int {
	s.lattice.CheckDirection(mu)
	return int(s.x[mu&3])
}

// Parity returns 0 if the sum of the coordinates is even, and else 1.
func (s Site) Parity() int { return int((s.x[0] ^ s.x[1] ^ s.x[2] ^ s.x[3]) & 1) }

// Step returns the site that lies so many steps along μ, or back for a negative number. The lattice is periodic.
func (s Site) Step(mu, steps int) Site {
	s.lattice.CheckDirection(mu)
	if steps < -1 || steps > 1 {
		steps %= s.lattice.Size[mu&3]
	}
	return s.hop(mu, int32(steps))
}

// String returns the coordinates.
func (s Site) String() string {
	if s.lattice == nil {
		return "no site"
	}
	return fmt.Sprint(s.x[:s.lattice.Dims])
}

// hop is Step for at most as many steps as the axis has sites.
func (s Site) hop(mu int, steps int32) Site {
	a := s.axis(mu)
	y := a.moved(steps)
	s.x[mu&3], s.number, s.slot = y, s.number+(y-a.x)*a.stride, s.slot+a.shift(steps)
	return s
}

// An axis is one coordinate of a site.
type axis struct {
	mu              int
	x, size, stride int32
}

func (s Site) axis(mu int) axis {
	return axis{mu, s.x[mu&3], s.lattice.size[mu&3], s.lattice.stride[mu&3]}
}

// place returns what a coordinate adds to the slot.
func (a axis) place(y int32) int32 {
	if a.mu == 0 {
		y = y&1*(a.size-a.size>>1) + y>>1
	}
	return y * a.stride
}

// moved returns the coordinate after a hop of at most size sites.
func (a axis) moved(hop int32) int32 {
	y := a.x + hop
	if hop < 0 && y < 0 {
		y += a.size
	}
	if hop > 0 && a.x >= a.size-hop {
		y -= a.size
	}
	return y
}

// shift returns the change of slot on a hop of at most size sites, or two.
func (a axis) shift(hop int32) int32 {
	if hop == 0 {
		return 0
	}
	return a.place(a.moved(hop)) - a.place(a.x)
}
