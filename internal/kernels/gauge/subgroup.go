package gauge

import (
	"math"

	"github.com/gopherlab/gopherlab/internal/kernels/philox"
)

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
