package stats

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/gopherlab/gopherlab/ops/internal/numbers"
)

// A Joint is several estimates whose errors are correlated. What is derived from it keeps those correlations.
type Joint struct {
	Estimates []Estimate
	Bins      int // of the series that it comes from, or 0

	samples [][]float64
	weight  float64 // of a sample's squared deviation in the variance
}

// Independent returns estimates that have nothing to do with each other, to derive others from.
func Independent(estimates ...Estimate) *Joint {
	values, errors := Split(estimates)
	shifts := matrix(len(values), len(values))
	for k, err := range errors {
		shifts[k][k] = err
	}
	j := WithSources(values, shifts...)
	j.Estimates = slices.Clone(estimates)
	return j
}

// WithSources returns values that share independent sources of error. Each shift says how far one
// standard deviation of a source moves every value. Errors are then propagated to first order.
func WithSources(values []float64, shifts ...[]float64) *Joint {
	j := &Joint{Estimates: make([]Estimate, len(values))}
	for s, shift := range shifts {
		if len(shift) != len(values) {
			panic(fmt.Sprintf("stats.WithSources: %d values, but shift %d has %d", len(values), s, len(shift)))
		}
		for k, d := range shift {
			j.Estimates[k].Err = math.Hypot(j.Estimates[k].Err, d)
		}
	}
	// The samples lie a small part of each shift away, but not so near that rounding hides the step.
	part := 1e-4
	for k, v := range values {
		j.Estimates[k].Value = v
		if err := j.Estimates[k].Err; err > 0 {
			part = max(part, min(1, 1e-8*math.Abs(v)/err))
		}
	}
	for _, shift := range shifts {
		for _, step := range []float64{part, -part} {
			j.samples = append(j.samples, floats.AddScaledTo(make([]float64, len(values)), values, step, shift))
		}
	}
	j.weight = 0.5 / (part * part)
	return j
}

// Samples returns a copy of the results on each resample of a jackknife or a bootstrap, and nil for any other Joint.
func (j *Joint) Samples() [][]float64 {
	if j.Bins == 0 {
		return nil
	}
	samples := matrix(len(j.samples), len(j.Estimates))
	for i, s := range j.samples {
		copy(samples[i], s)
	}
	return samples
}

// Covariance returns the covariance matrix of the estimates.
func (j *Joint) Covariance() *mat.SymDense {
	deviations := make([][]float64, len(j.Estimates))
	cov := mat.NewSymDense(len(deviations), nil)
	for k := range deviations {
		deviations[k] = j.deviations(k)
		for l := range k + 1 {
			cov.SetSym(k, l, j.weight*floats.Dot(deviations[k], deviations[l]))
		}
	}
	return cov
}

// deviations returns how far result k of each sample lies from their mean.
func (j *Joint) deviations(k int) []float64 {
	d := make([]float64, len(j.samples))
	for i, s := range j.samples {
		d[i] = s[k]
	}
	if len(d) > 0 {
		floats.AddConst(-average(d), d)
	}
	return d
}

// Derive returns f of the values, with its error. f must not keep its argument.
func (j *Joint) Derive(f func(values []float64) float64) (Estimate, error) {
	derived, err := j.apply("stats.Joint.Derive", single(f))
	return derived.first(), err
}

// Map is [Joint.Derive] for a function with several results.
func (j *Joint) Map(f func(values []float64) []float64) (*Joint, error) {
	return j.apply("stats.Joint.Map", f)
}

// Slice returns the estimates [lo, hi), such as the range of a fit.
func (j *Joint) Slice(lo, hi int) *Joint {
	if lo < 0 || hi <= lo || hi > len(j.Estimates) {
		panic(fmt.Sprintf("stats.Joint.Slice: range [%d:%d] of %d estimates", lo, hi, len(j.Estimates)))
	}
	part := *j
	part.Estimates, part.samples = slices.Clone(j.Estimates[lo:hi]), make([][]float64, len(j.samples))
	for i, s := range j.samples {
		part.samples[i] = s[lo:hi]
	}
	return &part
}

// String lists the estimates, one to a line.
func (j *Joint) String() string {
	lines := make([]string, len(j.Estimates))
	for k, e := range j.Estimates {
		lines[k] = fmt.Sprintf("[%d] %v", k, e)
	}
	return strings.Join(lines, "\n")
}

// apply gives results that are not finite the error NaN, and names the first of them.
func (j *Joint) apply(op string, f func([]float64) []float64) (*Joint, error) {
	var quality Estimate
	for _, e := range j.Estimates {
		if e.Tau > quality.Tau {
			quality.Tau, quality.TauErr = e.Tau, e.TauErr
		}
		quality.Short = quality.Short || e.Short
	}
	values, _ := Split(j.Estimates)
	argument := slices.Clone(values) // which f may overwrite, or return
	results := slices.Clone(f(argument))
	out := &Joint{Bins: j.Bins, samples: matrix(len(j.samples), len(results)), weight: j.weight}
	for i, sample := range j.samples {
		copy(argument, sample)
		got := f(argument)
		if len(got) != len(results) {
			panic(fmt.Sprintf("%s: f returns %d results, and then %d", op, len(results), len(got)))
		}
		copy(out.samples[i], got)
	}
	var err error
	for k, value := range results {
		e := quality
		e.Value, e.Err = value, math.Sqrt(j.weight)*floats.Norm(out.deviations(k), 2)
		if !numbers.Finite(e.Value) || !numbers.Finite(e.Err) {
			e.Err = math.NaN()
			if err == nil {
				err = fmt.Errorf("%s: result %d of f is not finite at or within errors of %.4g", op, k, values)
			}
		}
		out.Estimates = append(out.Estimates, e)
	}
	return out, err
}

func single(f func([]float64) float64) func([]float64) []float64 {
	result := make([]float64, 1)
	return func(values []float64) []float64 {
		result[0] = f(values)
		return result
	}
}

func (j *Joint) first() Estimate {
	if j == nil {
		return Estimate{}
	}
	return j.Estimates[0]
}
