package su3

import (
	"fmt"
	"math"

	"github.com/gopherlab/gopherlab/ops/stats"
)

// FlowEnergies returns the energy of [Field.Clover] at the times 0, step, …, steps·step of
// the Wilson flow. It leaves f as it is.
func (f *Field[T]) FlowEnergies(step float64, steps int) []float64 {
	const op = "su3.FlowEnergies"
	u := f.copyTo(op, f.Device())
	defer u.Free()
	energies := []float64{u.Clover().Energy}
	u.flow(op, step, steps, 0, func() { energies = append(energies, u.Clover().Energy) })
	return energies
}

// reference is the value of t²E, and of t·d(t²E)/dt, that defines the scales.
const reference = 0.3

// Scales returns the scales of the flow in lattice units, given [Field.FlowEnergies] of each configuration of a
// run, in order. With the mean E, t²E is 0.3 at t = t0 (Lüscher, 2010), and t·d(t²E)/dt is 0.3 at t = w0²
// (Borsányi et al., 2012). The errors are a jackknife's, and NaN for one configuration. If the flow ends
// before a scale, that one is NaN and an error says so.
func Scales(step float64, energies ...[]float64) (t0, w0 stats.Estimate, err error) {
	const op = "su3.Scales"
	if !(step > 0) || len(energies) == 0 || len(energies[0]) < stencil {
		return t0, w0, fmt.Errorf("%s: needs a positive step, and energies at %d times or more", op, stencil)
	}
	series := make([][]float64, len(energies[0]))
	for k, history := range energies {
		if len(history) != len(series) {
			return t0, w0, fmt.Errorf("%s: configuration %d has %d energies, but the first has %d",
				op, k, len(history), len(series))
		}
		for i, e := range history {
			if t := step * float64(i); math.Abs(e) <= math.MaxFloat64 {
				series[i] = append(series[i], t*t*e)
			} else {
				return t0, w0, fmt.Errorf("%s: configuration %d has the energy %v at t = %v", op, k, e, t)
			}
		}
	}
	estimate := func(name string, scale func(curve []float64) float64) stats.Estimate {
		// The first series is zero, which a jackknife would take for a run that is stuck.
		e, failure := jackknifeOrValue(func(rest []float64) float64 {
			return scale(append([]float64{0}, rest...))
		}, series[1:])
		if failure == nil && math.IsNaN(e.Value) {
			end := step * float64(len(series)-1)
			failure = fmt.Errorf("the flow ends at t = %.4g, too early for %s; flow further", end, name)
		}
		if failure != nil && err == nil {
			err = fmt.Errorf("%s: %w", op, failure)
		}
		return e
	}
	t0 = estimate("t0", func(curve []float64) float64 {
		return step * crossing(len(curve), func(at float64) float64 {
			value, _ := interpolate(curve, at)
			return value
		})
	})
	w0 = estimate("w0", func(curve []float64) float64 {
		return math.Sqrt(step * crossing(len(curve), func(at float64) float64 {
			_, slope := interpolate(curve, at)
			return at * slope
		}))
	})
	return t0, w0, err
}

// jackknifeOrValue is stats.Jackknife, but gives NaN for an error that it cannot know, and
// for everything if f is NaN for any of its samples.
func jackknifeOrValue(f func(means []float64) float64, series [][]float64) (stats.Estimate, error) {
	unknown := stats.Estimate{Value: math.NaN(), Err: math.NaN()}
	if len(series[0]) == 1 {
		only := make([]float64, len(series))
		for i, s := range series {
			only[i] = s[0]
		}
		unknown.Value = f(only)
		return unknown, nil
	}
	missed := false
	e, err := stats.Jackknife(func(means []float64) float64 {
		value := f(means)
		missed = missed || math.IsNaN(value)
		return value
	}, 0, series...)
	if missed {
		return unknown, nil
	}
	return e, err
}

// crossing returns where f first rises through the reference in [0, n-1], or NaN.
func crossing(n int, f func(at float64) float64) float64 {
	for i := 1; i < n; i++ {
		low, high := float64(i-1), float64(i)
		if f(high) < reference {
			continue
		}
		for range 50 {
			if middle := (low + high) / 2; f(middle) < reference {
				low = middle
			} else {
				high = middle
			}
		}
		return high
	}
	return math.NaN()
}

// stencil is the number of points through which interpolate lays a polynomial.
const stencil = 4

// interpolate returns the value and the slope of a curve between its points, which are 1 apart.
func interpolate(curve []float64, at float64) (value, slope float64) {
	first := min(max(int(at)-1, 0), len(curve)-stencil)
	y, x := curve[first:], at-float64(first)
	a, b, c := y[1]-y[0], (y[2]-2*y[1]+y[0])/2, (y[3]-3*y[2]+3*y[1]-y[0])/6 // Newton's differences
	return y[0] + x*(a+(x-1)*(b+(x-2)*c)), a + (2*x-1)*b + (3*x*x-6*x+2)*c
}
