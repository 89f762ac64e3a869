package gauge

import (
	"math"
	"runtime"
	"strconv"

	"github.com/gopherlab/gopherlab/kernels"
	"github.com/gopherlab/gopherlab/kernels/mat3"
	"github.com/gopherlab/gopherlab/kernels/philox"
)

// Colours is the number of sets into which the links fall, such that the four
// links of every plaquette are in different sets. A sweep updates one set after
// the other. Taking one direction and parity at a time would need eight passes
// over the field, and twice the memory traffic. Every extent must be even.
const Colours = 4

// DrawsPerLink is the number of Philox blocks that a heatbath sweep sets aside
// for each link. About six are used.
const DrawsPerLink = 64

// colours has that of each link μ at each corner of a cell, whose bit ν is
// x_ν mod 2. In the field of four elements it is ωμ + Σ x_ν·(μ + ν).
var colours = func() (table [16][4]int) {
	for corner := range table {
		for mu, c := range [4]int{0, 2, 3, 1} {
			for nu := range 4 {
				c ^= corner >> nu & 1 * (mu ^ nu)
			}
			table[corner][mu] = c
		}
	}
	return table
}()

// members lists the links of one colour in a cell, four bits for each.
type members struct{ corners, directions uint64 }

func (l *Lattice) members(c int) (m members) {
	for mu := l.Dims - 1; mu >= 0; mu-- {
		for corner := 1<<l.Dims - 1; corner >= 0; corner-- {
			if colours[corner][mu] == c {
				m.corners, m.directions = m.corners<<4|uint64(corner), m.directions<<4|uint64(mu)
			}
		}
	}
	return m
}

// An Update says how to change each link in its three SU(2) subgroups: N.
// Cabibbo and E. Marinari, Phys. Lett. B119 (1982) 387.
type Update struct {
	Heat   bool // a heatbath; otherwise overrelaxation, which needs nothing else
	Beta   float64
	Stream philox.Stream // DrawsPerLink blocks for each link, in the order of a file
}

// Update changes the links of one colour. On the CPU, only the first call allocates.
func (f *Field[T]) Update(colour int, u Update) {
	if f.onGPU() {
		k := f.kernel("update.cu", "update", ", "+strconv.FormatBool(u.Heat))
		k.Launch(f.cover(f.Dims<<f.Dims/Colours), f.Data, f.gpu(), f.members(colour), u.Beta, u.Stream)
		return
	}
	if f.pass == nil {
		f.pass = &pass{}
		f.pass.run = func(lo, hi int) { f.update(f.pass, lo, hi) }
	}
	f.pass.colour, f.pass.Update = colour, u
	// Long ranges keep a core from writing next to the links that another reads.
	kernels.For(f.Sites, max(grain, f.Sites/(4*runtime.GOMAXPROCS(0))), f.pass.run)
}

// A pass holds what a closure would, so that its function can be used again.
type pass struct {
	Update
	colour int
	run    func(lo, hi int)
}

func (f *Field[T]) update(p *pass, lo, hi int) {
	var b batch
	links := f.links()
	flush := func() {
		p.hit(&b)
		mat3.Reunitarize(b.u[:b.n])
		for k, number := range b.numbers[:b.n] {
			mat3.Convert(&links[number], &b.u[k])
		}
		b.n = 0
	}
	c := f.cursor(lo)
	for ; c.site < hi; c.next() {
		corner := c.x[0]&1 | c.x[1]&1<<1 | c.x[2]&1<<2 | c.x[3]&1<<3
		for mu := range f.Dims {
			if colours[corner][mu] != p.colour {
				continue
			}
			c.staples(&b.sum[b.n], mu, f.Dims)
			mat3.Convert(&b.u[b.n], c.stored(mu, 0))
			b.numbers[b.n] = c.site*f.Dims + mu
			if b.n++; b.n == batchLinks {
				flush()
			}
		}
	}
	if b.n > 0 {
		flush()
	}
}

// batchLinks is how many links a core updates side by side. The steps for one
// link wait for each other, but those for several overlap.
const batchLinks = 16

// A batch has n links u, each with the part -β/3 Re tr(u·sum†) of the action.
type batch struct {
	u, sum  [batchLinks]link
	numbers [batchLinks]int
	drawn   [batchLinks]draws
	n       int
}

// hit updates the links of b in each subgroup.
func (p *pass) hit(b *batch) {
	var room [batchLinks]mat3.Mat2[complex128]
	for k, number := range b.numbers[:b.n] {
		b.drawn[k].next = uint64(number) * DrawsPerLink
	}
	blocks := room[:b.n]
	for i := range 3 {
		j := (i + 1) % 3
		mat3.Blocks(blocks, b.u[:], b.sum[:], i, j)
		for k := range blocks {
			w := &blocks[k]
			v := su2{conj(w[0][0]) + w[1][1], conj(w[1][0]) - w[0][1]}
			if p.Heat {
				v = v.thermal(&b.drawn[k], &p.Update)
			} else {
				v = v.reflection()
			}
			w[0][0], w[0][1], w[1][0], w[1][1] = v.p, v.q, -conj(v.q), conj(v.p)
		}
		mat3.MixRows(b.u[:], blocks, i, j)
	}
}

func conj(z complex128) complex128 { return complex(real(z), -imag(z)) }

// An su2 is the matrix [p q; -q* p*]. The pull v on two rows of a link is the
// one for which multiplying them by a gives the weight exp(β/6 Re tr(a·v†)).
type su2 struct{ p, q complex128 }

// negligible is a squared pull that has no direction.
const negligible = 1e-200

func (v su2) norm2() float64 {
	return real(v.p)*real(v.p) + imag(v.p)*imag(v.p) + real(v.q)*real(v.q) + imag(v.q)*imag(v.q)
}

// times returns s·v·w.
func (v su2) times(s float64, w su2) su2 {
	return su2{scaled(s, v.p*w.p-v.q*conj(w.q)), scaled(s, v.p*w.q+v.q*conj(w.p))}
}

// reflection returns the mirror image of 1 in the pull, which keeps the action.
func (v su2) reflection() su2 {
	norm2 := v.norm2()
	if norm2 < negligible {
		return su2{1, 0}
	}
	return v.times(1/norm2, v)
}

// thermal draws a matrix with the weight of the pull.
func (v su2) thermal(d *draws, u *Update) su2 {
	norm2 := v.norm2()
	scale := 1 / math.Sqrt(norm2)
	if norm2 < negligible {
		v, norm2, scale = su2{1, 0}, 0, 1
	}
	delta := d.depth(&u.Stream, max(math.Abs(u.Beta)/3*norm2*scale, negligible))
	r0, r1, _, _ := d.uniforms(&u.Stream)
	radius2, height := delta*(2-delta), 2*r0-1
	sin, cos := math.Sincos(2 * math.Pi * r1)
	x := su2{complex(1-delta, math.Sqrt(radius2)*height), scaled(math.Sqrt(radius2*(1-height*height)), complex(cos, sin))}
	return x.times(math.Copysign(scale, u.Beta), v)
}

// draws are the random numbers of one link. They are made eight blocks at a
// time, which vector instructions do in about the time of two.
type draws struct {
	next  uint64
	words [32]uint32
}

// uniforms returns four numbers in (0, 1).
func (d *draws) uniforms(s *philox.Stream) (r0, r1, r2, r3 float64) {
	if d.next%8 == 0 {
		s.Blocks(d.words[:], d.next)
	}
	w := d.words[d.next%8*4:][:4]
	d.next++
	unit := func(w uint32) float64 { return (float64(w) + 0.5) * 0x1p-32 }
	return unit(w[0]), unit(w[1]), unit(w[2]), unit(w[3])
}

// depth draws δ in [0, 2] with density √(δ(2-δ))·exp(-αδ): by the method of
// Kennedy and Pendleton for large α and that of Creutz for small α, so that two
// trials in three succeed at any α.
func (d *draws) depth(s *philox.Stream, alpha float64) float64 {
	for {
		r0, r1, r2, r3 := d.uniforms(s)
		var delta, bound float64
		if alpha > 2 {
			c := math.Cos(2 * math.Pi * r1)
			delta = -(math.Log(r0) + c*c*math.Log(r2)) / alpha
			bound = 1 - delta/2
		} else {
			delta = -math.Log1p(r0*math.Expm1(-2*alpha)) / alpha
			bound = delta * (2 - delta)
		}
		if !(r3*r3 > bound) { // NaN ends the loop too
			return delta
		}
	}
}
