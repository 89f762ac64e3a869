package gauge

import (
	"math"

	"github.com/gopherlab/gopherlab/internal/inkernel"
	"github.com/gopherlab/gopherlab/internal/kernels/mat3"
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
	p, q := mat3.MulAdd(v.p*w.p, -v.q, mat3.Conj(w.q)), mat3.MulAdd(v.p*w.q, v.q, mat3.Conj(w.p))
	return su2{mat3.Times(s, p), mat3.Times(s, q)}
}

// reflection returns the mirror image of 1 in the pull, which keeps the action.
func (v su2) reflection() su2 {
	norm2 := v.norm2()
	image := v.times(1/norm2, v)
	if norm2 < negligible {
		image = su2{1, 0}
	}
	return image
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
	sin, cos := inkernel.Sincos(2 * math.Pi * r[1])
	across := math.Sqrt(radius2 * (1 - height*height))
	x := su2{complex(1-delta, math.Sqrt(radius2)*height), mat3.Times(across, complex(cos, sin))}
	return x.times(math.Copysign(scale, beta), v)
}

// draws are the random numbers of one link.
type draws struct {
	stream philox.Stream
	next   uint64
}

// uniforms returns four numbers in (0, 1).
func (d *draws) uniforms() (r [4]float64) {
	for k, word := range d.stream.Block(d.next) {
		r[k] = (float64(word) + 0.5) * 0x1p-32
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
			_, c := inkernel.Sincos(2 * math.Pi * r[1])
			delta = -(inkernel.Log(r[0]) + c*c*inkernel.Log(r[2])) / alpha
			bound = 1 - delta/2
		} else {
			delta = -inkernel.Log1p(r[0]*inkernel.Expm1(-2*alpha)) / alpha
			bound = delta * (2 - delta)
		}
		if !(r[3]*r[3] > bound) { // NaN ends the loop too
			return delta
		}
	}
}
