package gauge

import (
	"github.com/gopherlab/gopherlab/internal/inkernel"
	"github.com/gopherlab/gopherlab/internal/kernels/mat3"
	"github.com/gopherlab/gopherlab/internal/kernels/philox"
	"github.com/gopherlab/gopherlab/ops"
)

// colourCount is the number of sets into which the links fall, such that the four
// links of every plaquette are in different sets. A sweep updates one set after
// the other. Taking one direction and parity at a time would need eight passes
// over the field, and twice the memory traffic. Every extent must be even.
const colourCount = 4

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
type members struct {
	corners, directions uint64
	count               int
}

func (l *Lattice) members(colour int) (m members) {
	for mu := l.Dims - 1; mu >= 0; mu-- {
		for corner := l.corners() - 1; corner >= 0; corner-- {
			if colours[corner][mu] == colour {
				m = members{m.corners<<4 | uint64(corner), m.directions<<4 | uint64(mu), m.count + 1}
			}
		}
	}
	return m
}

func (m members) locate(l *Lattice, lane, member, row int) (s Site, mu int, inside bool) {
	shift := uint(member) & 15 * 4
	s, inside = l.corner(lane, int(m.corners>>shift&15), row)
	return s, int(m.directions >> shift & 3), inside
}

// Heatbath draws every link anew. The stream has DrawsPerLink blocks for each, in the order of a file.
func (f *Field[T]) Heatbath(beta float64, stream philox.Stream) {
	hits := int32(3) // a variable, so that the long body of their loop is not written out three times
	for colour := range colourCount {
		m := f.members(colour)
		ops.For3(lanes, m.count, f.rows(), translated27(func(lane, member, row int) {
			if s, mu, inside := m.locate(&f.Lattice, lane, member, row); inside {
				d := draws{stream, uint64(f.inFile(s, mu)) * DrawsPerLink}
				f.update(s, mu, hits, func(pull su2) su2 { return pull.thermal(&d, beta) })
			}
		}, &m, &f, &stream, (*T)(nil), &hits, &beta))
	}
}

// Overrelax reflects every link.
func (f *Field[T]) Overrelax() {
	for colour := range colourCount {
		m := f.members(colour)
		ops.For3(lanes, m.count, f.rows(), translated28(func(lane, member, row int) {
			if s, mu, inside := m.locate(&f.Lattice, lane, member, row); inside {
				f.update(s, mu, 3, su2.reflection)
			}
		}, &m, &f, (*T)(nil)))
	}
}

// update changes a link in its three SU(2) subgroups: N. Cabibbo and E. Marinari, Phys. Lett. B119 (1982) 387.
func (f *Field[T]) update(s Site, mu int, hits int32, choose func(pull su2) su2) {
	inkernel.Whole()
	sum := f.staples(s, mu, f.Dims) // the link's part of the action is -β/3 Re tr(u·sum†)
	number := f.Number(s, mu)
	u := f.load(number)
	for range hits { // of the rows 0 and 1, with all rows moved up in between
		w := u.MulAdj(sum)
		v := choose(su2{mat3.Conj(w[0][0]) + w[1][1], mat3.Conj(w[1][0]) - w[0][1]})
		u = mat3.MixRows(mat3.Mat2[complex128]{{v.p, v.q}, {-mat3.Conj(v.q), mat3.Conj(v.p)}}, u)
		u, sum = link{u[1], u[2], u[0]}, link{sum[1], sum[2], sum[0]}
	}
	f.store(number, mat3.Reunitarize(u))
}
