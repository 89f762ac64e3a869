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

// colour returns that of link μ at a corner of a cell, whose bit ν is x_ν mod 2.
// In the field of four elements it is ωμ + Σ x_ν·(μ + ν).
func colour(mu, corner int) int {
	c := [4]int{0, 2, 3, 1}[mu]
	for nu := range 4 {
		c ^= corner >> nu & 1 * (mu ^ nu)
	}
	return c
}

// members lists the links of one colour in a cell, four bits for each.
type members struct{ corners, directions uint64 }

func (l *Lattice) members(c int) (m members) {
	for mu := l.Dims - 1; mu >= 0; mu-- {
		for corner := 1<<l.Dims - 1; corner >= 0; corner-- {
			if colour(mu, corner) == c {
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
	var sum, u link
	for c := f.cursor(lo); c.site < hi; c.next() {
		corner := c.x[0]&1 | c.x[1]&1<<1 | c.x[2]&1<<2 | c.x[3]&1<<3
		for mu := range f.Dims {
			if colour(mu, corner) != p.colour {
				continue
			}
			c.staples(&sum, mu, f.Dims)
			mat3.Convert(&u, c.stored(mu, 0))
			p.hit(&u, &sum, draws{&p.Stream, uint64(c.site*f.Dims+mu) * DrawsPerLink})
			mat3.Convert(c.stored(mu, 0), &u)
		}
	}
}

// hit updates u, whose part of the action is -β/3 Re tr(u·sum†).
func (p *pass) hit(u, sum *link, d draws) {
	var w link
	for _, rows := range [...][3]int{{0, 1, 2}, {1, 2, 0}, {2, 0, 1}} {
		i, j, other := rows[0], rows[1], rows[2]
		mat3.Product(&w, u, sum, mat3.AdjointRight)
		v := su2{conj(w[i][i]) + w[j][j], conj(w[j][i]) - w[i][j]}
		if p.Heat {
			v = v.thermal(&d, p.Beta)
		} else {
			v = v.reflection()
		}
		w = link{}
		w[i][i], w[i][j], w[j][i], w[j][j], w[other][other] = v.p, v.q, -conj(v.q), conj(v.p), 1
		mat3.Product(u, &w, u, mat3.Plain)
	}
	mat3.Reunitarize(u)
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
func (v su2) thermal(d *draws, beta float64) su2 {
	norm2 := v.norm2()
	scale := 1 / math.Sqrt(norm2)
	if norm2 < negligible {
		v, norm2, scale = su2{1, 0}, 0, 1
	}
	delta := d.depth(max(math.Abs(beta)/3*norm2*scale, negligible))
	r := d.uniforms()
	radius2, height := delta*(2-delta), 2*r[0]-1
	sin, cos := math.Sincos(2 * math.Pi * r[1])
	x := su2{complex(1-delta, math.Sqrt(radius2)*height), scaled(math.Sqrt(radius2*(1-height*height)), complex(cos, sin))}
	return x.times(math.Copysign(scale, beta), v)
}

type draws struct {
	stream *philox.Stream
	next   uint64
}

// uniforms returns four numbers in (0, 1).
func (d *draws) uniforms() (r [4]float64) {
	for k, w := range d.stream.Block(d.next) {
		r[k] = (float64(w) + 0.5) * 0x1p-32
	}
	d.next++
	return r
}

// depth draws δ in [0, 2] with density √(δ(2-δ))·exp(-αδ): by the method of
// Kennedy and Pendleton for large α and that of Creutz for small α, so that two
// trials in three succeed at any α.
func (d *draws) depth(alpha float64) float64 {
	for {
		r := d.uniforms()
		var delta, bound float64
		if alpha > 2 {
			c := math.Cos(2 * math.Pi * r[1])
			delta = -(math.Log(r[0]) + c*c*math.Log(r[2])) / alpha
			bound = 1 - delta/2
		} else {
			delta = -math.Log1p(r[0]*math.Expm1(-2*alpha)) / alpha
			bound = delta * (2 - delta)
		}
		if !(r[3]*r[3] > bound) { // NaN ends the loop too
			return delta
		}
	}
}
