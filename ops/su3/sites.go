package su3

import (
	"fmt"

	"github.com/gopherlab/gopherlab/internal/inkernel"
	"github.com/gopherlab/gopherlab/ops/su3/internal/gauge"
)

// A Site is a point of a lattice. In a kernel or outside one, it has these methods:
//
//	x.Step(mu, steps) Site  // the site so many steps along μ, around the periodic lattice
//	x.Coordinate(mu) int
//	x.Index() int           // its number, with x fastest
//	x.Parity() int          // the sum of its coordinates modulo 2
type Site = gauge.Site

// Site returns the site with the number i, which counts x fastest. It works in kernels.
func (f *Field[T]) Site(i int) Site {
	if uint(i) >= uint(f.links.Sites) {
		panic(fmt.Sprintf("su3.Site: no site %d on a lattice of %d", i, f.links.Sites))
	}
	return f.links.Site(i)
}

// SiteAt returns the site with some coordinates, which wrap around. It works in kernels.
func (f *Field[T]) SiteAt(x ...int) Site {
	if len(x) != f.links.Dims {
		panic(fmt.Sprintf("su3.SiteAt: %d coordinates in %d dimensions", len(x), f.links.Dims))
	}
	s := f.links.Site(0)
	for mu, steps := range x {
		s = s.Step(mu, steps)
	}
	return s
}

// At returns the link U_μ(x). It is meant for kernels, where x may be a site of any field with the same extents.
func (f *Field[T]) At(x Site, mu int) Mat[T] {
	if !f.links.Has(x) {
		panic("su3.At: the site belongs to a lattice with other extents")
	}
	f.links.CheckDirection(mu)
	inkernel.Heavy()
	return gauge.Special(f.links.Get(f.links.Number(x, mu)))
}
