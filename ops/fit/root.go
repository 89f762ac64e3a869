package fit

import (
	"errors"
	"fmt"
	"math"

	"github.com/gopherlab/gopherlab/ops/internal/numbers"
)

var errNoZero = errors.New("f changes sign by a pole or a jump")

// Root returns an x between a and b at which f is zero, to the last digits. f(a) and f(b) must
// differ in sign. A change of sign by a pole or a jump is an error.
func Root(f func(x float64) float64, a, b float64) (float64, error) {
	x, err := root(f, point{a, f(a)}, point{b, f(b)})
	if err != nil {
		return x, fmt.Errorf("fit.Root: %w", err)
	}
	return x, nil
}

// Roots returns the roots between a and b in ascending order, and passes over poles and jumps. It
// looks for changes of sign in 10,000 equal steps, so it misses a pair of roots within one step,
// and a root at which f only touches zero.
func Roots(f func(x float64) float64, a, b float64) (roots []float64, err error) {
	const steps = 10_000
	a, b = min(a, b), max(a, b)
	last := point{math.NaN(), 0}
	for i := range steps + 1 {
		t := float64(i) / steps
		next := point{x: a*(1-t) + b*t}
		next.y = f(next.x)
		switch {
		case !numbers.Finite(next.x) || math.IsNaN(next.y):
			return roots, fmt.Errorf("fit.Roots: f(%g) is %g", next.x, next.y)
		case next.y == 0 && next.x != last.x:
			roots = append(roots, next.x)
		case last.y != 0 && math.Signbit(last.y) != math.Signbit(next.y):
			x, err := root(f, last, next)
			if err == nil {
				roots = append(roots, x)
			} else if !errors.Is(err, errNoZero) {
				return roots, fmt.Errorf("fit.Roots: %w", err)
			}
		}
		last = next
	}
	return roots, nil
}

type point struct{ x, y float64 }

// root interpolates through the last three points where that is safe, and otherwise halves the
// bracket: T. Chandrupatla, Advances in Engineering Software 28 (1997) 145.
func root(f func(float64) float64, a, b point) (float64, error) {
	switch {
	case !numbers.Finite(a.x) || !numbers.Finite(b.x):
		return math.NaN(), fmt.Errorf("the range from %g to %g is not finite", a.x, b.x)
	case a.y == 0:
		return a.x, nil
	case b.y == 0:
		return b.x, nil
	case !(min(a.y, b.y) < 0 && max(a.y, b.y) > 0):
		return math.NaN(), fmt.Errorf("f(%g) = %g and f(%g) = %g do not differ in sign", a.x, a.y, b.x, b.y)
	}
	scale := min(math.Abs(a.y), math.Abs(b.y))
	for t := 0.5; ; { // a is the latest point, b the other end of the bracket, and c the one that was dropped
		next := point{x: a.x*(1-t) + b.x*t}
		next.y = f(next.x)
		if math.IsNaN(next.y) {
			return next.x, fmt.Errorf("f(%g) is NaN", next.x)
		}
		c := a
		if math.Signbit(next.y) != math.Signbit(a.y) {
			b, c = a, b
		}
		a = next
		best := a
		if math.Abs(b.y) < math.Abs(a.y) {
			best = b
		}
		least := (2*epsilon*math.Abs(best.x) + 1e-300) / math.Abs(b.x-a.x)
		if best.y == 0 || least > 0.5 {
			return best.x, vanishes(f, best, math.Abs(a.y-b.y), scale)
		}
		t = 0.5
		if xi, phi := (a.x-b.x)/(c.x-b.x), (a.y-b.y)/(c.y-b.y); phi*phi < xi && (1-phi)*(1-phi) < 1-xi {
			t = a.y/(b.y-a.y)*(c.y/(b.y-c.y)) + (c.x-a.x)/(b.x-a.x)*(a.y/(c.y-a.y))*(b.y/(c.y-b.y))
		}
		t = min(max(t, least), 1-least)
	}
}

// vanishes tells a steep root from a pole or a jump, across which f changes no less when the bracket is widened.
func vanishes(f func(float64) float64, best point, gap, scale float64) error {
	if best.y == 0 || gap < 1e-6*scale {
		return nil
	}
	if h := 1e-11*math.Abs(best.x) + 1e-290; 2*gap < math.Abs(f(best.x+h)-f(best.x-h)) {
		return nil
	}
	return fmt.Errorf("%w at %g, not by a root", errNoZero, best.x)
}
