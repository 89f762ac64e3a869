// Package stats gives errors to the means of correlated samples, such as the
// measurements of a Markov chain.
//
// [Mean] sums the autocorrelation function; [Jackknife] handles any function
// of means. Both expect a series in equilibrium, so drop its start first.
// Fewer than two samples, or a sample that is not finite, is an error.
package stats

import (
	"fmt"
	"math"
)

// minSpan is how many autocorrelation times a series must span before its
// error is trusted.
const minSpan = 50

// An Estimate is a value with its statistical error.
type Estimate struct {
	Value float64
	Err   float64 // one standard deviation
	// Tau is the integrated autocorrelation time ½ + Σ ρ(t), in samples.
	// It is ½ for independent samples.
	Tau    float64
	TauErr float64 // the statistical error of Tau
	// Short reports that the series spans fewer than 50 Tau, that it stands
	// still for much of its length, or that the bins of a jackknife are shorter
	// than 4 Tau. Err may then be too small.
	Short bool
}

// String formats e as "0.593680 ± 0.000042", with two digits of the error.
func (e Estimate) String() string {
	s := fmt.Sprintf("%g ± %g", e.Value, e.Err)
	if e.Err > 0 && math.Abs(e.Value)+e.Err <= math.MaxFloat64 { // both are finite
		last := int(math.Floor(math.Log10(e.Err))) - 1
		if last <= 0 && last >= -12 {
			s = fmt.Sprintf("%.*f ± %.*f", -last, e.Value, -last, e.Err)
		} else {
			first := int(math.Floor(math.Log10(max(math.Abs(e.Value), e.Err))))
			s = fmt.Sprintf("%.*e ± %.1e", min(first-last, 16), e.Value, e.Err)
		}
	}
	return s + e.warning()
}

func (e Estimate) warning() string {
	switch {
	case !e.Short:
		return ""
	case e.Err == 0:
		return " (the samples never change, so the error is unknown)"
	}
	return " (too few samples to trust the error)"
}

// Mean returns the mean of a series, with the error √(2 Tau · variance / n).
//
// The autocorrelations are summed in pairs while these stay positive, and
// made monotone: C. Geyer, Statistical Science 7 (1992) 473. That also suits
// the alternating correlations which overrelaxation causes.
func Mean(series []float64) (Estimate, error) {
	if err := check(series); err != nil {
		return Estimate{}, fmt.Errorf("stats.Mean: %w", err)
	}
	return estimate(series), nil
}

func estimate(series []float64) Estimate {
	n := float64(len(series))
	mean, sd, rho := correlate(series)
	stays := stays(series)
	if stays == 1 { // the whole series is worth one sample
		return Estimate{Value: mean, Err: sd, Tau: n / 2, TauErr: n / 2, Short: true}
	}
	tau, window := integrate(rho)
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

// integrate returns ½ + Σ ρ(t) and the last lag past the first pair that it used.
func integrate(rho []float64) (tau float64, window int) {
	tau = -0.5
	bound := math.Inf(1)
	for t := 0; t+1 < len(rho); t += 2 {
		bound = min(bound, rho[t]+rho[t+1])
		if bound <= 0 {
			break
		}
		tau += bound
		window = t
	}
	return tau, window
}

func check(series []float64) error {
	if len(series) < 2 {
		return fmt.Errorf("an error needs at least 2 samples, got %d", len(series))
	}
	for i, x := range series {
		if math.IsNaN(x) || math.IsInf(x, 0) {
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
