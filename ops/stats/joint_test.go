package stats_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/rng"
	"github.com/gopherlab/gopherlab/ops/stats"
)

func TestCovarianceOfMeans(t *testing.T) {
	x, y := []int{1, 2, 3, 6}, []int{2, 0, 4, 2}
	want := mat.NewSymDense(2, []float64{14.0 / 12, 2.0 / 12, 2.0 / 12, 8.0 / 12})
	j := must(stats.JackknifeAll(nil, 1, x, y))
	if !mat.EqualApprox(j.Covariance(), want, 1e-15) || j.Bins != 4 || j.Samples()[3][0] != 2 {
		t.Errorf("the jackknife gives %v from the samples %v", j.Covariance(), j.Samples())
	}
	b := must(stats.Bootstrap(rng.New(1), 20000, nil, 1, x, y))
	if !mat.EqualApprox(b.Covariance(), want, 0.03) || len(b.Samples()) != 20000 || b.Estimates[0].Value != 3 {
		t.Errorf("the bootstrap gives %v with the covariance %v", b, b.Covariance())
	}
	if part := j.Slice(1, 2); part.Estimates[0] != j.Estimates[1] ||
		part.Covariance().At(0, 0) != j.Covariance().At(1, 1) {
		t.Errorf("the second estimate of %v is %v", j, part)
	}
}

func TestBootstrapAllowsForAutocorrelation(t *testing.T) {
	s := chain(1, 50_000, 0.9)
	got, want := must(stats.Bootstrap(rng.New(1), 500, nil, 0, s)).Estimates[0], math.Sqrt(19.0/50_000)
	if math.Abs(got.Err/want-1) > 0.15 || got.Short {
		t.Errorf("got %v, want the error %v", got, want)
	}
}

func TestDerivedQuantitiesKeepCorrelations(t *testing.T) {
	x, y := chain(1, 1000, 0.5), chain(2, 1000, 0.5)
	mixed := must(stats.JackknifeAll(func(m []float64) []float64 {
		m[0], m[1] = m[0]+10*m[1], 10*m[1]
		return m
	}, 5, x, y))
	got := must(mixed.Derive(func(v []float64) float64 { return v[0] - v[1] }))
	if want := must(stats.Jackknife(first, 5, x)); math.Abs(got.Value-want.Value)+math.Abs(got.Err-want.Err) > 1e-13 {
		t.Errorf("x + 10y - 10y is %v, want %v", got, want)
	}
	part, err := mixed.Map(func(v []float64) []float64 { return []float64{v[0], math.Log(-v[1] * v[1])} })
	if err == nil || !strings.Contains(err.Error(), "result 1") || part.Estimates[0] != mixed.Estimates[0] {
		t.Errorf("a result that is NaN gives %v and %v", part, err)
	}
}

func TestPropagation(t *testing.T) {
	product := func(v []float64) float64 { return v[0] * v[1] }
	for _, relative := range []float64{0.3, 1e-6, 1e-12} {
		a, b := stats.Estimate{Value: 2, Err: 6 * relative}, stats.Estimate{Value: 5, Err: 20 * relative, Short: true}
		if e := must(stats.Independent(a, b).Derive(product)); math.Abs(e.Err/(50*relative)-1) > 1e-4 || !e.Short {
			t.Errorf("%v times %v is %#v", a, b, e)
		}
	}
	opposed := stats.WithSources([]float64{2, 5}, []float64{0.2, -0.5})
	if e := must(opposed.Derive(product)); e.Value != 10 || e.Err > 1e-9 || opposed.Samples() != nil {
		t.Errorf("errors that cancel give %v", e)
	}
}

func TestAnyNumbersAreASeries(t *testing.T) {
	type spin int8
	type history []float64
	want := must(stats.Mean([]float64{1, 0, 0, 1, 1}))
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		for _, series := range []any{
			[]spin{1, 0, 0, 1, 1}, history{1, 0, 0, 1, 1}, [5]uint{1, 0, 0, 1, 1}, []bool{true, false, false, true, true},
			ops.FromSlice([]float32{1, 0, 0, 1, 1}), ops.FromSlice([]float64{1, 0, 0, 1, 1}),
		} {
			if got := must(stats.Mean(series)); got != want {
				t.Errorf("a %T gives %v, want %v", series, got, want)
			}
		}
	})
	devtest.Panics(t, func() { _, _ = stats.Mean([]complex128{1, 2}) }, "stats.Mean", "[]complex128", "real numbers")
}

func TestFormat(t *testing.T) {
	e := stats.Estimate{Value: 1.23456, Err: 0.0123}
	for format, want := range map[string]string{
		"%.3f": "1.235 ± 0.012", "%+.1e": "+1.2e+00 ± 1.2e-02", "%6.2f": "  1.23 ±   0.01", "%g": "1.23456 ± 0.0123",
		"%v": "1.235 ± 0.012", "%-15s": "1.235 ± 0.012  ",
		"%#v": "stats.Estimate{Value:1.23456, Err:0.0123, Tau:0, TauErr:0, Short:false}",
	} {
		if got := fmt.Sprintf(format, e); got != want {
			t.Errorf("%s gives %q, want %q", format, got, want)
		}
	}
	e.Short = true
	if got := fmt.Sprintf("%.1f", e); !strings.Contains(got, "too few samples") {
		t.Errorf("%q hides that the series was short", got)
	}
}
