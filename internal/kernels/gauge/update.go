package gauge

import (
	"runtime"
	"strconv"

	"github.com/gopherlab/gopherlab/internal/kernels/mat3"
	"github.com/gopherlab/gopherlab/internal/kernels/philox"
	"github.com/gopherlab/gopherlab/internal/parallel"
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
	parallel.For(f.Sites, max(grain, f.Sites/(4*runtime.GOMAXPROCS(0))), f.pass.run)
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
