package quad

import (
	"errors"
	"fmt"
	"math"
	"sync"
)

// ErrDiverges is wrapped by the error for an integral that has no finite value.
var ErrDiverges = errors.New("the integral diverges")

const (
	mostPieces = 50_000 // of which one with the long rule counts four times
	fewPieces  = 400    // after which an infinite range is looked at for endless waves
	mostBreaks = 64
)

// Adaptive returns the integral of f from a to b, which may be infinite, and a bound on its error
// that is at most relTol times the integral. Where the integral cancels to about zero, or relTol is
// smaller than rounding allows, the bound is that of rounding.
//
// f may be singular at the ends, where it is never called, and at a few points between. It may
// oscillate without end, as sin(x)/x does. If the integral diverges or the tolerance is not
// reached, the error says where, beside the last value.
// Like any rule, it can miss a narrow peak that stands on a smooth background: split the range there.
func Adaptive(f func(x float64) float64, a, b, relTol float64) (value, bound float64, err error) {
	if !(relTol >= 0) {
		panic(fmt.Sprintf("quad.Adaptive: the tolerance is %g", relTol))
	}
	switch {
	case math.IsNaN(a) || math.IsNaN(b):
		return math.NaN(), math.Inf(1), fmt.Errorf("quad.Adaptive: the range is from %g to %g", a, b)
	case a == b:
		return 0, 0, nil
	case a > b:
		value, bound, err = Adaptive(f, b, a, relTol)
		return -value, bound, err
	}
	r, err := integrateAnyhow(f, a, b, relTol)
	if math.IsNaN(r.value) {
		r, err = integrateAnyhow(withoutOverflow(f, min(max(a, 0), b)), a, b, relTol)
	}
	if err != nil {
		err = fmt.Errorf("quad.Adaptive: %w", err)
	}
	return r.value, r.bound, err
}

// integrateAnyhow turns to the method for endless waves if an infinite range is not soon done.
func integrateAnyhow(f func(x float64) float64, a, b, relTol float64) (r outcome, err error) {
	var ofWaves error
	if math.IsInf(a, 0) || math.IsInf(b, 0) {
		if r, err = integrate(f, a, b, goal{relTol: relTol, pieces: fewPieces}); err == nil || math.IsNaN(r.value) {
			return r, err
		}
		if r, ofWaves = integrateWaves(f, a, b, relTol); ofWaves == nil {
			return r, nil
		}
	}
	r, err = integrate(f, a, b, goal{relTol: relTol, pieces: mostPieces})
	if err != nil && errors.Is(ofWaves, ErrDiverges) {
		err = ofWaves
	}
	return r, err
}

// withoutOverflow returns f with zeros for the NaNs that lie beyond where it has died away, as seen from
// an origin. A formula such as eˣ/(1 + eˣ)² gives ∞/∞ there.
func withoutOverflow(f func(x float64) float64, origin float64) func(x float64) float64 {
	return func(x float64) float64 {
		y := f(x)
		if !math.IsNaN(y) || math.IsInf(x, 0) {
			return y
		}
		edge := y // the size of the last value before the NaNs
		for d := (x - origin) * 0.875; math.Abs(d) > 1e-6*math.Abs(x) || math.Abs(d) > 1; d *= 0.875 {
			size := math.Abs(f(origin + d))
			switch {
			case math.IsNaN(edge):
				edge = size
			case size > 1e20*edge && !math.IsInf(size, 1):
				return 0
			case size < edge:
				return y
			}
		}
		return y
	}
}

// A goal says when an integral is done, and when it has failed.
type goal struct {
	relTol, absTol float64
	pieces         int
}

// An outcome is an integral with its bound, and the integral of the modulus.
type outcome struct{ value, bound, size float64 }

// Allocating would take a third of the time of a short integral.
var integrals = sync.Pool{New: func() any { return new(integral) }}

func integrate(f func(x float64) float64, a, b float64, g goal) (outcome, error) {
	in := integrals.Get().(*integral)
	defer integrals.Put(in)
	in.goal, in.found, in.invalid, in.worst = g, 0, nil, 0
	in.cut(f, a, b)
	err := in.run()
	for err == errAgain { //nolint:errorlint // it is never wrapped
		err = in.run()
	}
	return outcome{in.value, in.bound(), in.size}, err
}
