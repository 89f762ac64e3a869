package stats

import (
	"fmt"
	"math"
	"math/bits"

	"gonum.org/v1/gonum/dsp/fourier"
)

// Autocorrelation returns ρ(t) for every lag t from 0 to len(series)-1, with
// ρ(0) = 1. A constant series counts as uncorrelated.
func Autocorrelation(series []float64) ([]float64, error) {
	if err := check(series); err != nil {
		return nil, fmt.Errorf("stats.Autocorrelation: %w", err)
	}
	_, _, rho := correlate(series)
	return rho, nil
}

// correlate returns the mean, the root mean square deviation and the
// autocorrelation function, in time n log n.
func correlate(series []float64) (mean, sd float64, rho []float64) {
	n := len(series)
	mean = average(series)
	scale := 0.0
	for _, x := range series {
		scale = max(scale, math.Abs(x-mean))
	}
	if scale == 0 {
		rho = make([]float64, n)
		rho[0] = 1
		return mean, 0, rho
	}
	padded := make([]float64, 1<<bits.Len(uint(2*n-1)))
	for i, x := range series {
		padded[i] = (x - mean) / scale
	}
	fft := fourier.NewFFT(len(padded))
	power := fft.Coefficients(nil, padded)
	for i, c := range power {
		power[i] = complex(real(c)*real(c)+imag(c)*imag(c), 0)
	}
	rho = fft.Sequence(padded, power)[:n:n]
	squares := rho[0]
	for t := range rho {
		rho[t] /= squares
	}
	return mean, scale * math.Sqrt(squares/float64(len(padded))/float64(n)), rho
}
