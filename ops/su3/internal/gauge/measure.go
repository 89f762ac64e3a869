package gauge

import (
	"math"

	"github.com/gopherlab/gopherlab/internal/inkernel"
	"github.com/gopherlab/gopherlab/internal/kernels/mat3"
	"github.com/gopherlab/gopherlab/ops"
)

// Rectangles are those in the planes μ < ν with ν in [First, Last). Their sides are the
// matrices of a field, which span R sites in space and T in time.
type Rectangles struct{ R, T, First, Last int }

// loops is what a kernel needs of some rectangles.
type loops struct {
	hops  [4]int32
	some  *[2]int32 // First and Last, or nil for all six planes: a kernel is then compiled with constants
	terms float64
}

func (l *Lattice) loops(r Rectangles) loops {
	c := loops{terms: float64(3 * (r.Last*(r.Last-1) - r.First*(r.First-1)) / 2)}
	if r.First != 1 || r.Last != 4 {
		c.some = &[2]int32{int32(r.First), int32(r.Last)}
	}
	for mu := range l.Dims - 1 {
		c.hops[mu] = int32(r.R % l.Size[mu])
	}
	c.hops[l.Dims-1] = int32(r.T % l.Size[l.Dims-1])
	return c
}

// Loops sets each site of out to the mean Re tr/3 of the rectangles that start there.
func (f *Field[T]) Loops(out *ops.Vector[float64], r Rectangles) {
	c := f.loops(r)
	ops.For3(lanes, f.corners(), f.rows(), translated6(func(lane, corner, row int) {
		if s, inside := f.corner(lane, corner, row); inside {
			out.Set(s.Index(), f.sumLoops(s, &c)/c.terms)
		}
	}, &f, &out, (*T)(nil), &c))
}

// MeanLoop returns the mean of [Field.Loops] over the sites.
func (f *Field[T]) MeanLoop(r Rectangles) float64 {
	c := f.loops(r)
	return ops.SumOver3(lanes, f.corners(), f.rows(), translated7(func(lane, corner, row int) (sum float64) {
		if s, inside := f.corner(lane, corner, row); inside {
			sum = f.sumLoops(s, &c)
		}
		return sum
	}, &f, (*T)(nil), &c)) / (c.terms * float64(f.Sites))
}

func (f *Field[T]) sumLoops(s Site, c *loops) (sum float64) {
	inkernel.Whole()
	first, last := int32(1), int32(4)
	if c.some != nil {
		first, last = c.some[0], c.some[1]
	}
	for nu := first; nu < last; nu++ {
		for mu := range nu {
			p := f.plane(s, int(mu&3), int(nu&3))
			a := times(p.link(p.mu, 0, 0), p.link(p.nu, c.hops[mu&3], 0))
			b := times(p.link(p.nu, 0, 0), p.link(p.mu, 0, c.hops[nu&3]))
			sum += real(Special(a.MulAdj(b)).Trace())
		}
	}
	return sum
}

// MeanTrace returns the mean Re tr/3 of the links.
func (f *Field[T]) MeanTrace() float64 {
	return ops.SumOver(f.Links(), translated8(func(number int) float64 {
		return real(mat3.Convert[complex128](f.Get(number)).Trace())
	}, (*T)(nil), &f)) / float64(3*f.Links())
}

// line multiplies u by the links along μ that lie from to to-1 steps from a site.
func (f *Field[T]) line(u link, s Site, mu int, from, to int32) link {
	s = s.hop(mu, from)
	for range to - from {
		u, s = times(u, f.load(f.Number(s, mu))), s.hop(mu, 1)
	}
	return u
}

// Polyakov sets each spatial site of out to tr/3 of the line around time.
func (f *Field[T]) Polyakov(out *ops.Vector[complex128]) {
	time := f.Dims - 1
	length := f.size[time]
	ops.For(out.Len(), translated9(func(i int) {
		inkernel.Brief()
		trace := f.line(mat3.Identity[complex128](), f.Site(i), time, 0, length).Trace()
		out.Set(i, complex(real(trace)/3, imag(trace)/3))
	}, (*T)(nil), &f, &time, &length, &out))
}

// Extend lengthens the straight lines along μ, one from each site, from one
// number of links to another. From 0 it does not read lines.
func (f *Field[T]) Extend(lines *Field[complex128], mu, from, to int) {
	ops.For(f.Sites, translated10(func(site int) {
		inkernel.Brief()
		s := f.Site(site)
		number, u := f.Number(s, mu), mat3.Identity[complex128]()
		if from > 0 {
			u = lines.load(number)
		}
		lines.store(number, f.line(u, s, mu, int32(from), int32(to)))
	}, &f, &mu, &from, &lines, (*T)(nil), &to))
}

// Clover fills the thirds of out with the spatial energy, the temporal energy
// and the topological charge of each site.
func (f *Field[T]) Clover(out *ops.Vector[float64]) {
	// The planes come in dual pairs, oriented so that each pair adds to the charge: xy zt, xz ty, xt yz.
	const mus, nus = 0x103020, 0x231231
	planes := uint32(6) // a variable, so that their loop is not written out
	ops.For3(lanes, f.corners(), f.rows(), translated11(func(lane, corner, row int) {
		inkernel.Whole()
		if mat3.IsWide[T]() {
			inkernel.Heavy()
		}
		s, inside := f.corner(lane, corner, row)
		if !inside {
			return
		}
		var spatial, temporal, charge float64
		var previous mat3.Algebra
		for k := range planes {
			mu, nu := int(uint32(mus)>>(4*k)&3), int(uint32(nus)>>(4*k)&3)
			if max(mu, nu) >= f.Dims {
				continue
			}
			strength := f.plane(s, mu, nu).strength()
			if energy := strength.Inner(strength); max(mu, nu) == f.Dims-1 {
				temporal += energy
			} else {
				spatial += energy
			}
			if k%2 == 1 && f.Dims == 4 {
				charge += strength.Inner(previous)
			}
			previous = strength
		}
		out.Set(s.Index(), spatial*(1.0/16))
		out.Set(f.Sites+s.Index(), temporal*(1.0/16))
		out.Set(2*f.Sites+s.Index(), charge*(1/(16*4*math.Pi*math.Pi)))
	}, (*T)(nil), &f, &planes, &out))
}

// strength returns four times the field strength in a plane. Two leaves of its
// clover share the link along μ from the site, and two the link that leads there.
func (p plane[T]) strength() mat3.Algebra {
	sides := func(m int32) link {
		return p.path(m, 0, alongNu, alongMu, -alongNu).Sub(p.path(m, 0, -alongNu, alongMu, alongNu))
	}
	ahead := sides(0)
	x := mat3.AlgebraOf(p.path(0, 0, alongMu).MulAdj(ahead))
	behind := sides(-1)
	return x.Plus(mat3.AlgebraOf(behind.AdjMul(p.path(-1, 0, alongMu))))
}
