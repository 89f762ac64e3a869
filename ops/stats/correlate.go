package stats

import (
	"fmt"
	"math"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/kernels/fourier"
	"github.com/gopherlab/gopherlab/internal/kernels/simd"
	"github.com/gopherlab/gopherlab/internal/observe"
	"github.com/gopherlab/gopherlab/internal/parallel"
	"github.com/gopherlab/gopherlab/ops/internal/numbers"
)

// Autocorrelation returns ρ(t) for every lag t from 0 to one less than the number of
// samples, with ρ(0) = 1. A constant series never forgets its start, so its ρ stays 1.
func Autocorrelation(series any) ([]float64, error) {
	x := numbers.Floats("stats.Autocorrelation", series)
	if err := check(x); err != nil {
		return nil, fmt.Errorf("stats.Autocorrelation: %w", err)
	}
	_, sd, unit := standardize(x)
	if sd == 0 {
		simd.Fill(unit, 1)
		return unit, nil
	}
	return allLags(unit), nil
}

// standardize returns the mean, the root mean square deviation, and the deviations scaled to norm 1.
func standardize(series []float64) (mean, sd float64, unit []float64) {
	mean, unit = average(series), hostmem.Make[float64](len(series))
	for i, x := range series {
		unit[i] = x - mean
	}
	largest := simd.MaxAbs(unit)
	if largest == 0 {
		return mean, 0, unit
	}
	for i := range unit {
		unit[i] /= largest // so that the squares neither overflow nor vanish
	}
	norm := math.Sqrt(simd.SumSquares(unit))
	simd.Scale(unit, 1/norm, unit)
	return mean, largest * (norm / math.Sqrt(float64(len(series)))), unit
}

// allLags returns the autocorrelations of a standardized series, in time n log n.
func allLags(unit []float64) []float64 {
	n := 2 * fourier.FastLength(len(unit)) // so that no lag wraps around
	padded, spectrum := hostmem.Make[float64](n), device.Make[complex128](device.CPU, n/2+1)
	copy(padded, unit)
	observe.Poll()
	fourier.Real(spectrum, device.Wrap(padded), []int{n})
	power := spectrum.Data()
	for k, z := range power {
		power[k] = complex(real(z)*real(z)+imag(z)*imag(z), 0)
	}
	fourier.InverseReal(device.Wrap(padded), spectrum, []int{n}, nil)
	for t := range unit {
		unit[t] = padded[t] / padded[0]
	}
	return unit
}

// directLags is about how many lags cost as much, one by one, as all of them do through a transform.
const directLags = 128

// integrate returns ½ + Σ ρ(t) of a standardized series, which it may overwrite, and the last lag
// past the first pair that it used. Most sums end early, and then need no transform.
func integrate(unit []float64) (tau float64, window int) {
	n := len(unit)
	pair := func(t int) (sum float64) {
		for _, part := range parallel.Partials(n-t-1, 1<<15, func(lo, hi int) complex128 {
			return simd.Dot(unit[lo:hi], unit[lo+t:hi+t]) + simd.Dot(unit[lo:hi], unit[lo+t+1:hi+t+1])
		}) {
			sum += real(part)
		}
		return sum + unit[n-t-1]*unit[n-1]
	}
	tau = -0.5
	bound := math.Inf(1)
	for t := 0; t+1 < n; t += 2 {
		if t == directLags {
			rho := allLags(unit)
			pair = func(t int) float64 { return rho[t] + rho[t+1] }
		}
		bound = min(bound, pair(t))
		if bound <= 0 {
			break
		}
		tau += bound
		window = t
	}
	return tau, window
}
