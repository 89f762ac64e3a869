package su3

import (
	"fmt"
	"math"
	"math/cmplx"

	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/fit"
	"github.com/gopherlab/gopherlab/ops/internal/need"
	"github.com/gopherlab/gopherlab/ops/su3/internal/dirac"
)

// Pion returns the sum of |S|² over space, spins and colours, for each time since the source.
func (s *Propagator[T]) Pion() []float64 { return s.Meson(Gamma(5)) }

// Meson returns the real part of the [Correlator] of s with itself, with gamma at both ends.
func (s *Propagator[T]) Meson(gamma Spin, momentum ...int) (c []float64) {
	for _, z := range correlator("su3.Propagator.Meson", s, s, gamma, gamma, momentum) {
		c = append(c, real(z))
	}
	return c
}

// Correlator returns, for each time since the source, the connected correlator of a meson:
//
//	Σ exp(−i·p·x)·tr[sink · quark(x) · source† · γ₅·antiquark(x)†·γ₅]
//
// The sum is over space, with x counted from the source. The momentum is left out, or
// three integers n for p = 2π·n/L. Both propagators must come from the same place.
func Correlator[T ops.Complex](quark, antiquark *Propagator[T], sink, source Spin, momentum ...int) []complex128 {
	return correlator("su3.Correlator", quark, antiquark, sink, source, momentum)
}

func correlator[T ops.Complex](op string, a, b *Propagator[T], sink, source Spin, momentum []int) []complex128 {
	switch {
	case a == nil || b == nil:
		panic(op + ": a propagator is nil")
	case a.dims != b.dims || a.origin != b.origin:
		panic(fmt.Sprintf("%s: the quark comes from %v of %v, but the antiquark from %v of %v",
			op, a.origin, a.dims, b.origin, b.dims))
	case len(momentum) != 0 && len(momentum) != 3:
		panic(fmt.Sprintf("%s: a momentum has three integers, not %v", op, momentum))
	}
	quark := need.Vector(op, "the propagator", a.columns)
	need.Sized(op, "the antiquark", b.columns, quark.Device(), quark.Len())
	var phases []complex128
	if len(momentum) > 0 {
		phases = overSpace(a.dims, func(_ int, x [3]int) complex128 {
			turns := 0.0
			for mu, n := range momentum {
				turns += float64(n%a.dims[mu]*(x[mu]-a.origin[mu])%a.dims[mu]) / float64(a.dims[mu])
			}
			return cmplx.Rect(1, -2*math.Pi*turns)
		})
	}
	c := dirac.Contract(a.dims, a.columns, b.columns, traceTerms(Gamma(5).Mul(sink), Gamma(5).Mul(source)), phases)
	return append(c[a.origin[3]:], c[:a.origin[3]]...)
}

// traceTerms writes out tr[left·a·right†·b†], for two propagators a and b.
func traceTerms(left, right Spin) (terms []dirac.Term) {
	entry := func(spin, fromSpin, colours int) int { return 12*(3*fromSpin+colours/3) + 3*spin + colours%3 }
	for n := range 256 {
		i, j, k, l := n&3, n>>2&3, n>>4&3, n>>6
		weight := left[i][j] * cmplx.Conj(right[l][k])
		for colours := 0; colours < 9 && weight != 0; colours++ {
			terms = append(terms, dirac.Term{Weight: weight, A: entry(j, k, colours), B: entry(i, l, colours)})
		}
	}
	return terms
}

// EffectiveMass returns, for each t up to the middle of a meson's correlator, the m with which
// cosh(m·(t − T/2)) falls from t to t + 1 as c does. T is len(c). It is NaN where there is no such m.
func EffectiveMass(c []float64) []float64 {
	masses := make([]float64, len(c)/2)
	for t := range masses {
		far, fall := float64(len(c))/2-float64(t), math.Log(c[t]/c[(t+1)%len(c)])
		masses[t] = math.NaN()
		if fall >= 0 && !math.IsInf(fall, 0) {
			// This form of log cosh does not overflow, and shows that m lies within log 2 of the fall.
			excess := func(m float64) float64 {
				return m + math.Log1p(math.Exp(-2*m*far)) - math.Log1p(math.Exp(-2*m*(far-1))) - fall
			}
			masses[t], _ = fit.Root(excess, 0, fall+1)
		}
	}
	return masses
}
