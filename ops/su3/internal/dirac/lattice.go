// Package dirac has the kernels of Wilson quarks, and their solver. It trusts its arguments,
// which package su3 checks.
//
// A field of n spinors is a vector of 12n numbers, with spin s and colour c of spinor i at
// (3s + c)·n + i. It covers either all sites, x fastest, or those of one parity, where site i
// has the number i/2.
package dirac

import (
	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/inkernel"
	"github.com/gopherlab/gopherlab/ops"
)

// A lattice has what kernels need to find their sites. Its numbers have 32 bits, as a GPU's registers do.
type lattice struct {
	size [4]uint32

	// If all extents are even, links and clover terms are sorted by the parity of their site, so
	// that a pass over one parity reads whole cache lines. Otherwise these two are 0.
	sorted   uint32 // 1
	firstOdd uint32

	slab uint32 // the planes along z that a launch takes through all times
}

// slabBytes is the most that one component takes in one time slice of a slab, which was best on an H100.
const slabBytes = 128 << 10

// newLattice returns the lattice for fields of T.
func newLattice[T ops.Complex](dims [4]int) (l lattice) {
	for mu, n := range dims {
		l.size[mu] = uint32(n)
	}
	if (dims[0]|dims[1]|dims[2]|dims[3])%2 == 0 {
		l.sorted, l.firstOdd = 1, uint32(l.sites()/2)
	}
	l.slab = uint32(max(min(slabBytes/int(hostmem.Bytes[T](dims[0]*dims[1])), dims[2]), 1))
	for l.size[2]%l.slab != 0 {
		l.slab--
	}
	return l
}

func (l *lattice) dims() [4]int {
	return [4]int{int(l.size[0]), int(l.size[1]), int(l.size[2]), int(l.size[3])}
}

func (l *lattice) sites() int { return int(l.size[0] * l.size[1] * l.size[2] * l.size[3]) }

// A part is the sites that a field covers.
type part struct{ halved, parity uint32 }

func whole() part             { return part{} }
func half(parity uint32) part { return part{1, parity} }

// A site is a point of the lattice.
type site struct {
	x              [4]uint32
	number, parity uint32
}

// shape returns the size of a launch over a part. Whole time slices of a large lattice would not stay
// in the cache until their neighbours need them, so it goes through time in slabs.
func (l *lattice) shape(p part) (ni, nj, nk int) {
	return int(l.size[0] >> p.halved * l.size[1] * l.slab), int(l.size[3]), int(l.size[2] / l.slab)
}

// site returns the site for the indices of such a launch.
func (l *lattice) site(p part, i, j, k int) (s site) {
	width := max(l.size[0]>>(p.halved&1), 1)
	row := uint32(i) / width
	plane := row / max(l.size[1], 1)
	y, z, t := row-plane*l.size[1], uint32(k)*l.slab+plane, uint32(j)
	x := (uint32(i)-row*width)<<(p.halved&1) + (y+z+t+p.parity)&p.halved
	return site{[4]uint32{x, y, z, t}, x + l.size[0]*(y+l.size[1]*(z+l.size[2]*t)), (x + y + z + t) & 1}
}

// step returns the neighbour of s along mu, forwards for the sign 1 and backwards for −1,
// and whether the way there leads over the boundary.
func (l *lattice) step(s site, mu, sign int) (next site, wraps bool) {
	stride := uint32(1)
	for nu := range mu {
		stride *= l.size[nu]
	}
	first, last := uint32(0), l.size[mu]-1
	if sign < 0 {
		first, last = last, first
	}
	x := s.x[mu] + uint32(sign)
	if wraps = s.x[mu] == last; wraps {
		x = first
	}
	s.number += (x - s.x[mu]) * stride
	s.x[mu], s.parity = x, s.parity^1
	return s, wraps
}

// in returns the place of s in a field on a part.
func (s site) in(p part) int { return inkernel.InRange(int(s.number >> (p.halved & 1))) }

// place returns where the links and the clover term of s are.
func (l *lattice) place(s site) int {
	return inkernel.InRange(int(s.number>>(l.sorted&1) + s.parity*l.firstOdd))
}
