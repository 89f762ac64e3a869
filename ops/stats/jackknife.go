package stats

import (
	"fmt"
	"math"
)

// Bins of b samples miss about Tau/2b of the error.
const (
	binSpan    = 10 // an automatic bin's length in Tau
	minBinSpan = 4  // below this, a bin is reported as short
	minBins    = 8  // the automatic choice keeps so many bins if it can
)

// Jackknife returns f of the means of one or more series that were measured
// together, with the error from leaving out one bin at a time. f gets one mean
// for each series, and must not keep its argument.
//
// Every sample is used: the series are cut into len/bin bins of nearly equal
// length. With bin 0, bins are ten times the longest autocorrelation time, as
// far as eight bins remain. Tau is that of the slowest series.
//
// Series of different lengths, no series, or a negative bin are misuse.
func Jackknife(f func(means []float64) float64, bin int, series ...[]float64) (Estimate, error) {
	if len(series) == 0 || bin < 0 {
		panic(fmt.Sprintf("stats.Jackknife: got %d series and bins of %d samples", len(series), bin))
	}
	n := len(series[0])
	var e Estimate
	means := make([]float64, len(series))
	for k, s := range series {
		if len(s) != n {
			panic(fmt.Sprintf("stats.Jackknife: series 0 has %d samples, series %d has %d", n, k, len(s)))
		}
		if err := check(s); err != nil {
			return Estimate{}, fmt.Errorf("stats.Jackknife: series %d: %w", k, err)
		}
		m := estimate(s)
		means[k] = m.Value
		if m.Tau > e.Tau {
			e.Tau, e.TauErr = m.Tau, m.TauErr
		}
		e.Short = e.Short || m.Short
	}
	if bin == 0 {
		bin = max(1, min(int(math.Ceil(binSpan*e.Tau)), n/minBins))
	}
	if n/bin < 2 {
		return Estimate{}, fmt.Errorf("stats.Jackknife: %d samples do not fill two bins of %d", n, bin)
	}
	correlated := e.Tau-2*e.TauErr > 0.5
	e.Short = e.Short || correlated && float64(bin) < minBinSpan*e.Tau

	values := leaveOut(f, series, means, n/bin)
	e.Value = f(means)
	if check(append(values, e.Value)) != nil {
		e.Err = math.NaN()
		return e, fmt.Errorf("stats.Jackknife: f is not finite at or within errors of the means %.4g", means)
	}
	centre := average(values)
	for _, v := range values {
		e.Err = math.Hypot(e.Err, v-centre)
	}
	e.Err *= math.Sqrt(1 - 1/float64(len(values)))
	return e, nil
}

// leaveOut evaluates f on the means without each of the bins in turn.
func leaveOut(f func([]float64) float64, series [][]float64, means []float64, bins int) []float64 {
	n := len(series[0])
	values := make([]float64, bins)
	rest := make([]float64, len(series))
	for b := range values {
		lo, hi := b*n/bins, (b+1)*n/bins
		weight := float64(hi-lo) / float64(n-(hi-lo))
		for k, s := range series {
			rest[k] = means[k] - weight*(average(s[lo:hi])-means[k])
		}
		values[b] = f(rest)
	}
	return values
}
