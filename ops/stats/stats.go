// Package stats gives errors to the means of correlated samples, such as the
// measurements of a Markov chain.
//
// [Mean] sums the autocorrelation function; [Jackknife] handles any function
// of means; [JackknifeAll] and [Bootstrap] give several results with their
// correlations. All expect a series in equilibrium, so drop its start first.
//
// A series is a slice, a vector or a grid of real numbers of any type, or a slice of booleans.
// Fewer than two samples, or a sample that is not finite, is an error.
package stats

import (
	"fmt"
	"math"

	"github.com/gopherlab/gopherlab/ops/internal/numbers"
)

// minSpan is how many autocorrelation times a series must span before its
// error is trusted.
const minSpan = 50

// Mean returns the mean of a series, with the error √(2 Tau · variance / n).
//
// The autocorrelations are summed in pairs while these stay positive, and
// made monotone: C. Geyer, Statistical Science 7 (1992) 473. That also suits
// the alternating correlations which overrelaxation causes.
func Mean(series any) (Estimate, error) {
	x := numbers.Floats("stats.Mean", series)
	if err := check(x); err != nil {
		return Estimate{}, fmt.Errorf("stats.Mean: %w", err)
	}
	return estimate(x), nil
}

func estimate(series []float64) Estimate {
	n := float64(len(series))
	mean, sd, unit := standardize(series)
	stays := stays(series)
	if stays == 1 { // the whole series is worth one sample
		return Estimate{Value: mean, Err: sd, Tau: n / 2, TauErr: n / 2, Short: true}
	}
	tau, window := integrate(unit)
	// Subtracting the sample mean lowers every covariance by about Err².
	tau *= 1 + float64(2*window)/n
	tau = max(tau, 0.5/max(1, math.Log10(n)))
	return Estimate{
		Value:  mean,
		Err:    sd * math.Sqrt(2*tau/(n-1)),
		Tau:    tau,
		TauErr: tau * math.Sqrt(float64(4*window+2)/n),
		Short:  n < minSpan*max(tau, 0.5) || 2*stays < minSpan,
	}
}

// stays returns the length of a series over that of the stretch without a
// change, beyond rounding, in which a typical sample lies. A chain that sticks
// near its mean has few such stays, though its autocorrelations look harmless.
func stays(series []float64) float64 {
	const rounding = 0x1p-50
	squares, start := 0.0, 0
	for i, x := range series {
		if math.Abs(x-series[start]) > rounding*math.Abs(x) {
			squares += float64(i-start) * float64(i-start)
			start = i
		}
	}
	n, last := float64(len(series)), float64(len(series)-start)
	return n * n / (squares + last*last)
}

func check(series []float64) error {
	if len(series) < 2 {
		return fmt.Errorf("an error needs at least 2 samples, got %d", len(series))
	}
	for i, x := range series {
		if !numbers.Finite(x) {
			return fmt.Errorf("sample %d is %v", i, x)
		}
		if math.IsInf((x-series[0])*float64(len(series)), 0) {
			return fmt.Errorf("sample %d is %v, too far from the first to be summed; scale the series down", i, x)
		}
	}
	return nil
}

// average sums differences from the first sample, which keeps the digits of
// a series that barely varies.
func average(series []float64) float64 {
	sum := 0.0
	for _, x := range series {
		sum += x - series[0]
	}
	return series[0] + sum/float64(len(series))
}
