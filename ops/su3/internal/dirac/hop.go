package dirac

import (
	"github.com/gopherlab/gopherlab/internal/inkernel"
	"github.com/gopherlab/gopherlab/internal/kernels/mat3"
	"github.com/gopherlab/gopherlab/ops"
)

// A pass is the one kernel that hops. With the hopping term D and the clover term A, it sets
//
//	out = A·own + factor·D·in     on the whole lattice, and
//	out = own + factor·A⁻¹·D·in   on the sites of one parity.
//
// Its cases are numbers rather than functions, since each variant would take a second to compile.
type pass[T ops.Complex] struct {
	lattice
	links  *ops.Grid2[rows[T]]
	clover *ops.Grid2[triangle[T]] // nil for 1; the factors, on one parity

	part         part
	out, own, in *ops.Grid2[T]
	hasOwn       bool
	factor       T
	gammaSign    float64 // −1 gives D†
}

// pass returns the pass over a part. own may be nil for zero, and may be out.
func (m *Matrix[T]) pass(on part, out, own *ops.Vector[T], factor float64, in *ops.Vector[T]) *pass[T] {
	p := &pass[T]{
		lattice: m.lattice, links: m.links, clover: m.clover, part: on,
		out: View(out), own: View(out), in: View(in), hasOwn: own != nil, factor: T(complex(factor, 0)), gammaSign: 1,
	}
	if own != nil {
		p.own = View(own)
	}
	if on != whole() {
		p.clover = m.factors
	}
	return p
}

func (p *pass[T]) run() {
	ni, nj, nk := p.shape(p.part)
	ops.For3(ni, nj, nk, translated6(func(i, j, k int) {
		inkernel.Brief()
		if mat3.IsWide[T]() {
			inkernel.Roomy() // a tenth faster on an H100, where single precision would lose
		}
		s := p.site(p.part, i, j, k)
		var sum, own Spinor[T]
		for mu := range 4 {
			p.hop(&sum, s, mu, 1)
			p.hop(&sum, s, mu, -1)
		}
		if p.hasOwn {
			own = Load(p.own, s.in(p.part))
		}
		for h, factor := range [2]T{p.factor, addStretched(0, p.gammaSign, p.factor)} {
			if p.clover != nil {
				if a := p.clover.At(p.place(s), inkernel.InRange(h)); p.part == whole() {
					a.times(own[2*h:])
				} else {
					a.solve(sum[2*h:])
				}
			}
			for k := 6 * h; k < 6*h+6; k++ {
				own[k/3][k%3] = mat3.MulAdd(own[k/3][k%3], factor, sum[k/3][k%3])
			}
		}
		Store(p.out, s.in(p.part), own)
	}, (*T)(nil), &p))
}

// hop adds (1 ∓ γ_μ)·U·ψ of one neighbour to sum, whose lower spins lack the factor gammaSign.
// That projector has rank two, so U acts on the upper two spins alone, and the lower ones are multiples of those.
func (p *pass[T]) hop(sum *Spinor[T], s site, mu, sign int) {
	next, wraps := p.step(s, mu, sign)
	if sign < 0 {
		s = next
	}
	psi, u := Load(p.in, next.in(p.part)), p.links.At(p.place(s), inkernel.InRange(mu)).matrix(sign)
	for upper := range 2 {
		lower, power := gammaEntry(mu, upper)
		power += 1 + sign // i² for 1 − γ
		var h mat3.Vec[T]
		for c := range 3 {
			h[c] = addStretched(psi[upper][c], p.gammaSign, turn(psi[lower][c], power))
			if mu == 3 && wraps {
				h[c] = -h[c]
			}
		}
		for c, z := range u.MulVec(h) {
			sum[upper][c] += z
			sum[lower][c] += turn(z, -power)
		}
	}
}
