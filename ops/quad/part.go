package quad

import (
	"math"
	"slices"

	"github.com/gopherlab/gopherlab/ops/internal/numbers"
)

// A part is a finite range of the user's variable x, or else of t = pole/x, which stands for an infinite one.
type part struct {
	f      func(t float64) float64
	pole   float64 // 0 for a range of x
	breaks []sample
	finest float64 // the width below which the variable is of no use
	values *nodeValues
}

// nodeValues is room for the integrand at the pairs of a rule.
type nodeValues = [longPoints/2 + 1][2]float64

// cut gives the integral its parts.
func (in *integral) cut(f func(float64) float64, a, b float64) {
	unknown, body := math.NaN(), &in.body
	*body = part{f: f, breaks: append(body.breaks[:0], sample{a, unknown}, sample{b, unknown}), finest: 1e-300}
	body.values, in.parts = &in.values, append(in.parts[:0], body)
	for end, sign := range [2]float64{-1, 1} {
		if other := [2]float64{b, a}[end]; math.IsInf(body.breaks[end].at, 0) {
			pole := sign * max(1, 2*sign*other)
			tail := &part{pole: pole, finest: 1e-100, f: func(t float64) float64 {
				far := 1 / t
				return f(pole*far) * (sign * pole * far) * far
			}}
			tail.values, tail.breaks = body.values, []sample{{0, unknown}, tail.sample(1)}
			body.breaks[end], in.parts = body.sample(pole), append(in.parts, tail)
		}
	}
}

func (s *part) sample(t float64) sample {
	if y := s.f(t); numbers.Finite(y) {
		return sample{t, y}
	}
	return sample{t, math.NaN()}
}

// x returns the user's variable.
func (s *part) x(t float64) float64 {
	if s.pole == 0 {
		return t
	}
	return s.pole / t
}

// insert adds a break, unless there is one so near that no rule fits between them.
func (s *part) insert(b sample) bool {
	i := slices.IndexFunc(s.breaks, func(other sample) bool { return other.at >= b.at })
	if i < 1 || !s.divisible(s.breaks[i-1], b) || !s.divisible(b, s.breaks[i]) {
		return false
	}
	s.breaks = slices.Insert(s.breaks, i, b)
	return true
}

// summit returns where the integrand is largest in size, between two points that are close together.
func (s *part) summit(lo, hi float64) float64 {
	for third := (hi - lo) / 3; lo+third > lo && hi-third < hi; third = (hi - lo) / 3 {
		if math.Abs(s.f(lo+third)) < math.Abs(s.f(hi-third)) {
			lo += third
		} else {
			hi -= third
		}
	}
	if math.Abs(s.f(lo)) < math.Abs(s.f(hi)) {
		return hi
	}
	return lo
}
