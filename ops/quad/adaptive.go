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
	endless := math.IsInf(a, 0) || math.IsInf(b, 0)
	var r outcome
	if endless {
		r, err = integrate(f, a, b, goal{relTol: relTol, pieces: fewPieces})
		if err != nil {
			r, err = integrateWaves(f, a, b, relTol)
		}
	}
	if !endless || err != nil {
		ofWaves := err
		r, err = integrate(f, a, b, goal{relTol: relTol, pieces: mostPieces})
		if err != nil && errors.Is(ofWaves, ErrDiverges) {
			err = ofWaves
		}
	}
	if err != nil {
		err = fmt.Errorf("quad.Adaptive: %w", err)
	}
	return r.value, r.bound, err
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
