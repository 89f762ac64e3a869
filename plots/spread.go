package plots

import (
	"fmt"
	"math"
)

// grain is the number of values that is worth a goroutine.
const grain = 1 << 16

func finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// A span is an interval.
type span struct{ lo, hi float64 }

// at and part are inverses. Neither overflows on the widest span.
func (s span) at(t float64) float64   { return s.lo*(1-t) + s.hi*t }
func (s span) part(x float64) float64 { return (x/2 - s.lo/2) / (s.hi/2 - s.lo/2) }

// newSpan checks an interval that the user gave.
func newSpan(op string, lo, hi float64) *span {
	if !finite(lo) || !finite(hi) || lo >= hi {
		panic(fmt.Sprintf("plots.%s: the range from %g to %g is not finite and increasing", op, lo, hi))
	}
	return &span{lo, hi}
}

// A spread summarises values for the axis or colour scale that must hold them.
type spread struct {
	span                // of the finite values; empty if lo > hi
	least       float64 // positive value
	nonPositive int
	nonFinite   int
}

func spreadOf(values ...float64) spread {
	s := spread{span: span{math.Inf(1), math.Inf(-1)}, least: math.Inf(1)}
	for _, x := range values {
		if !finite(x) {
			s.nonFinite++
			continue
		}
		if x < s.lo {
			s.lo = x
		}
		if x > s.hi {
			s.hi = x
		}
		if x <= 0 {
			s.nonPositive++
		} else if x < s.least {
			s.least = x
		}
	}
	return s
}

func (s spread) empty() bool { return s.lo > s.hi }

func (s spread) with(t spread) spread {
	return spread{span{min(s.lo, t.lo), max(s.hi, t.hi)}, min(s.least, t.least),
		s.nonPositive + t.nonPositive, s.nonFinite + t.nonFinite}
}

// reach is the spread of positions that an axis must hold but are not data.
func reach(positions ...float64) spread {
	s := spreadOf(positions...)
	s.nonPositive, s.nonFinite = 0, 0
	return s
}
