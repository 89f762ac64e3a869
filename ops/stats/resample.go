package stats

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gopherlab/gopherlab/internal/kernels/simd"
	"github.com/gopherlab/gopherlab/internal/observe"
	"github.com/gopherlab/gopherlab/ops/internal/numbers"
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
func Jackknife[S any](f func(means []float64) float64, bin int, series ...S) (Estimate, error) {
	j, err := jackknife("stats.Jackknife", single(f), bin, boxed(series))
	return j.first(), err
}

// JackknifeAll is [Jackknife] for a function with several results. A nil f gives the means themselves.
func JackknifeAll[S any](f func(means []float64) []float64, bin int, series ...S) (*Joint, error) {
	return jackknife("stats.JackknifeAll", f, bin, boxed(series))
}

// Bootstrap is [JackknifeAll] with errors from the given number of resamples, each of which draws
// as many bins as there are, with replacement. g is a generator such as rng.New(1).
func Bootstrap[S any](
	g rand.Source, resamples int, f func(means []float64) []float64, bin int, series ...S,
) (*Joint, error) {
	return bootstrap(rand.New(g), resamples, f, bin, boxed(series))
}

func boxed[S any](series []S) []any {
	all := make([]any, len(series))
	for k, s := range series {
		all[k] = s
	}
	return all
}

// binned is series that were measured together, cut into bins.
type binned struct {
	means   []float64   // of each series
	sizes   []float64   // of each bin
	excess  [][]float64 // for each bin, its sum of each series less what the mean would give
	quality Estimate    // Tau, TauErr and Short
}

func cut(op string, bin int, given []any) (*binned, error) {
	if len(given) == 0 || bin < 0 {
		panic(fmt.Sprintf("%s: got %d series and bins of %d samples", op, len(given), bin))
	}
	b, series := &binned{}, make([][]float64, len(given))
	q := &b.quality
	for k := range series {
		series[k] = numbers.Floats(op, given[k])
		if len(series[k]) != len(series[0]) {
			panic(fmt.Sprintf("%s: series 0 has %d samples, series %d has %d", op, len(series[0]), k, len(series[k])))
		}
		if err := check(series[k]); err != nil {
			return nil, fmt.Errorf("%s: series %d: %w", op, k, err)
		}
		m := estimate(series[k])
		b.means = append(b.means, m.Value)
		if m.Tau > q.Tau {
			q.Tau, q.TauErr = m.Tau, m.TauErr
		}
		q.Short = q.Short || m.Short
	}
	n := len(series[0])
	if bin == 0 {
		bin = max(1, min(int(math.Ceil(binSpan*q.Tau)), n/minBins))
	}
	bins := n / bin
	if bins < 2 {
		return nil, fmt.Errorf("%s: %d samples do not fill two bins of %d", op, n, bin)
	}
	correlated := q.Tau-2*q.TauErr > 0.5
	q.Short = q.Short || correlated && float64(bin) < minBinSpan*q.Tau
	b.sizes, b.excess = make([]float64, bins), matrix(bins, len(series))
	for i := range bins {
		lo, hi := i*n/bins, (i+1)*n/bins
		b.sizes[i] = float64(hi - lo)
		for k, s := range series {
			for _, x := range s[lo:hi] {
				b.excess[i][k] += x - b.means[k]
			}
		}
	}
	return b, nil
}

func jackknife(op string, f func([]float64) []float64, bin int, series []any) (*Joint, error) {
	b, err := cut(op, bin, series)
	if err != nil {
		return nil, err
	}
	n := simd.SumAbs(b.sizes)
	for i, rest := range b.excess {
		for k, mean := range b.means {
			rest[k] = mean - rest[k]/(n-b.sizes[i])
		}
	}
	return b.joint(op, f, b.excess, 1-1/float64(len(b.sizes)))
}

func bootstrap(g *rand.Rand, resamples int, f func([]float64) []float64, bin int, series []any) (*Joint, error) {
	const op = "stats.Bootstrap"
	if resamples < 2 {
		panic(fmt.Sprintf("%s: an error needs at least 2 resamples, got %d", op, resamples))
	}
	b, err := cut(op, bin, series)
	if err != nil {
		return nil, err
	}
	bins, samples := len(b.sizes), matrix(resamples, len(b.means))
	for _, sample := range samples {
		observe.Poll()
		n := 0.0
		for range bins {
			i := g.IntN(bins)
			n += b.sizes[i]
			for k, x := range b.excess[i] {
				sample[k] += x
			}
		}
		for k, mean := range b.means {
			sample[k] = mean + sample[k]/n
		}
	}
	// Resamples of few bins scatter too little, by the factor (bins-1)/bins in the variance.
	return b.joint(op, f, samples, float64(bins)/float64(bins-1)/float64(resamples-1))
}

func (b *binned) joint(op string, f func([]float64) []float64, samples [][]float64, weight float64) (*Joint, error) {
	j := Joint{Estimates: slices.Repeat([]Estimate{b.quality}, len(b.means)), Bins: len(b.sizes)}
	j.samples, j.weight = samples, weight
	for k, mean := range b.means {
		j.Estimates[k].Value = mean
	}
	if f == nil {
		f = func(means []float64) []float64 { return means }
	}
	return j.apply(op, f)
}

// matrix returns rows of zeros.
func matrix(rows, columns int) [][]float64 {
	m, all := make([][]float64, rows), make([]float64, rows*columns)
	for i := range m {
		m[i] = all[i*columns : (i+1)*columns : (i+1)*columns]
	}
	return m
}
