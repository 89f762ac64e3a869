package plots

import (
	"math"

	"gonum.org/v1/plot"
)

// An axis holds the choices that, with the data, decide a range and its ticks.
type axis struct {
	log     bool
	whole   bool    // ticks are integers
	grounds bool    // a linear axis starts at zero
	fixed   *span   // the user's range
	shared  *spread // the data of all frames of an animation
}

// held returns the data that the axis must hold, given those of its figure.
func (a axis) held(own spread) spread {
	if a.shared != nil {
		return own.with(*a.shared)
	}
	return own
}

// ends returns the range that holds the data with a relative margin.
func (a axis) ends(data spread, margin float64) span {
	data = a.held(data)
	switch {
	case a.fixed != nil:
		return *a.fixed
	case a.log && data.hi <= 0:
		return span{0.1, 10}
	case a.log:
		s := span{log10(data.least), log10(data.hi)}
		if s.hi-s.lo < 1e-9 {
			s = span{s.lo - 1, s.hi + 1}
		}
		if data.nonPositive > 0 && margin > 0 { // set them apart from the least value
			s.lo = s.at(-0.1)
		}
		return span{max(math.Pow(10, s.at(-margin)), math.SmallestNonzeroFloat64), min(math.Pow(10, s.at(1+margin)), math.MaxFloat64)}
	case data.empty():
		return span{0, 1}
	}
	s := data.span
	if size := max(-s.lo, s.hi); size < 1e-305 {
		s = span{-1, 1}
	} else if s.hi-s.lo <= 1e-14*size { // constant but for rounding
		s = span{s.lo - size/10, s.hi + size/10}
	}
	pad := margin*s.hi - margin*s.lo
	if margin > 0 {
		s = span{s.lo - pad, s.hi + pad}
	}
	if a.grounds && data.lo >= 0 {
		s.lo = 0
	}
	return span{max(s.lo, -math.MaxFloat64), min(s.hi, math.MaxFloat64)}
}

func (a axis) apply(to *plot.Axis, data spread, margin float64) {
	s := a.ends(data, margin)
	to.Min, to.Max = s.lo, s.hi
	to.Scale = scale{a.log}
	to.Tick.Marker = ticker{log: a.log, whole: a.whole, most: 7}
}

// log10 is also right for subnormal numbers, which math.Log is not on every processor.
func log10(x float64) float64 {
	if x < 0x1p-1022 {
		return math.Log10(x*1e20) - 20
	}
	return math.Log10(x)
}

// scale is a plot.Normalizer that accepts every finite number.
type scale struct{ log bool }

// far is a number of an axis's lengths that is off any page, and small enough to clip accurately.
const far = 1e9

func (s scale) Normalize(lo, hi, x float64) float64 { return clamp(s.over(lo, hi)(x), -far, far) }

// over returns the map from values to the part of the way from lo to hi.
func (s scale) over(lo, hi float64) func(x float64) float64 {
	const most = math.MaxFloat64 / 4 // whose differences are finite
	ends := span{lo, hi}
	if s.log {
		ends = span{log10(lo), log10(hi)}
	}
	switch {
	case math.IsNaN(ends.part(ends.lo)): // the ends differ by no more than rounding
		return func(float64) float64 { return 0.5 }
	case !s.log:
		return func(x float64) float64 { return clamp(ends.part(x), -most, most) }
	}
	return func(x float64) float64 {
		if x <= 0 {
			return 0
		}
		return clamp(ends.part(log10(x)), -most, most)
	}
}

// normalizer returns a function that does what a.Norm does, faster and beyond [far].
func normalizer(a *plot.Axis) func(float64) float64 {
	if s, ok := a.Scale.(scale); ok {
		return s.over(a.Min, a.Max)
	}
	return a.Norm
}
