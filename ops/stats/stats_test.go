package stats_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/gopherlab/gopherlab/internal/property"
	"github.com/gopherlab/gopherlab/ops/stats"
	"pgregory.net/rapid"
)

// chain returns a series of mean 0 and variance 1 with ρ(t) = a^t.
func chain(seed uint64, n int, a float64) []float64 {
	r := rand.New(rand.NewPCG(seed, 1))
	s := make([]float64, n)
	x := r.NormFloat64()
	for i := range s {
		x = a*x + math.Sqrt(1-a*a)*r.NormFloat64()
		s[i] = x
	}
	return s
}

func first(means []float64) float64 { return means[0] }

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func TestAutocorrelationIsItsDefinition(t *testing.T) {
	for _, n := range []int{2, 3, 4, 5, 8, 63, 64, 65, 1000, 40_000} {
		x, mean := chain(1, n, 0.5), 0.0
		for _, v := range x {
			mean += v / float64(n)
		}
		sum := func(lag int) (s float64) {
			for i, v := range x[lag:] {
				s += (v - mean) * (x[i] - mean)
			}
			return s
		}
		rho := must(stats.Autocorrelation(x))
		for lag := n - 1; lag >= 0; lag -= 1 + lag/20 {
			if want := sum(lag) / sum(0); len(rho) != n || math.Abs(rho[lag]-want) > 1e-13 {
				t.Fatalf("lag %d of %d samples is %v, want %v", lag, n, rho[lag], want)
			}
		}
	}
}

func TestKnownAutocorrelationTimes(t *testing.T) {
	const n = 100_000
	for _, a := range []float64{-0.5, 0, 0.5, 0.9, 0.97} {
		s := chain(1, n, a)
		tau := (1 + a) / (1 - a) / 2
		want := math.Sqrt(2 * tau / n)
		m, j := must(stats.Mean(s)), must(stats.Jackknife(first, 0, s))
		if math.Abs(m.Tau/tau-1) > 0.15 || math.Abs(m.Err/want-1) > 0.08 || m.Short {
			t.Errorf("a = %v: Mean gives %v, Tau %v; want error %v, Tau %v", a, m, m.Tau, want, tau)
		}
		if math.Abs(j.Err/want-1) > 0.3 || a >= 0 && math.Abs(j.Err/want-1) > 0.1 || j.Value != m.Value || j.Short {
			t.Errorf("a = %v: Jackknife gives %v, want error %v", a, j, want)
		}
		if rho := must(stats.Autocorrelation(s)); len(rho) != n || rho[0] != 1 || math.Abs(rho[2]-a*a) > 0.02 {
			t.Errorf("a = %v: ρ starts %v", a, rho[:3])
		}
	}
}

func TestErrorBarsCoverTheTruth(t *testing.T) {
	const runs = 400
	var byMean, byJackknife float64
	for seed := range uint64(runs) {
		s := chain(seed, 1000, 0.8)
		if m := must(stats.Mean(s)); math.Abs(m.Value) < m.Err {
			byMean += 1.0 / runs
		}
		if j := must(stats.Jackknife(first, 0, s)); math.Abs(j.Value) < j.Err {
			byJackknife += 1.0 / runs
		}
	}
	if math.Abs(byMean-0.68) > 0.07 || math.Abs(byJackknife-0.68) > 0.07 {
		t.Errorf("one error covers the truth in %.2f and %.2f of the runs, want 0.68", byMean, byJackknife)
	}
}

func TestJackknife(t *testing.T) {
	if e, err := stats.Jackknife(func(m []float64) float64 { return math.Log(m[0]) }, 1, []float64{-1, 2}); err == nil ||
		!math.IsNaN(e.Err) {
		t.Errorf("an error that cannot be worked out is given as %v, %v", e, err)
	}
	if e := must(stats.Jackknife(first, 1, []float64{1, 2, 3, 6})); e.Value != 3 ||
		math.Abs(e.Err-math.Sqrt(14.0/12)) > 1e-15 {
		t.Errorf("bins of one give %v, want the standard error", e)
	}
	x, y := chain(2, 1003, 0.9), make([]float64, 1003)
	for i := range x {
		x[i] += 5
		y[i] = 3 * x[i]
	}
	if e := must(stats.Jackknife(func(m []float64) float64 { return m[1] / m[0] }, 0, x,
		y)); math.Abs(e.Value-3) > 1e-14 || e.Err > 1e-13 {
		t.Errorf("the ratio of proportional series is %v, want 3 without error", e)
	}
	if !must(stats.Jackknife(first, 2, x)).Short || !must(stats.Mean(chain(3, 200, 0.99))).Short {
		t.Error("short bins or a short series are not reported")
	}
}

func TestShiftAndScale(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		s := chain(rapid.Uint64().Draw(t, "seed"), rapid.IntRange(2, 300).Draw(t, "n"), 0.6)
		scale := math.Pow(10, rapid.Float64Range(-200, 200).Draw(t, "exponent"))
		a := must(stats.Mean(s))
		for i := range s {
			s[i] = scale * (s[i] + 1000)
		}
		b := must(stats.Mean(s))
		if !(math.Abs(b.Value/scale-1000-a.Value) < 1e-9 && math.Abs(b.Err/scale/a.Err-1) < 1e-6) {
			t.Fatalf("%v became %v", a, b)
		}
	})
}

func TestFrozenChainsAreFlagged(t *testing.T) {
	const n = 2000
	noise := chain(1, n, 0)
	for name, c := range map[string]struct {
		offset func(i int) float64
		frozen bool
	}{
		"constant":             {func(int) float64 { return 0 }, true},
		"rounding only":        {func(i int) float64 { return 4e-16 * math.Tanh(noise[i]) }, true},
		"one excursion":        {func(i int) float64 { return float64(max(0, 1-(i-700)*(i-700))) }, true},
		"stuck at its mean":    {func(i int) float64 { return noise[i] * float64(1-2*i/n) }, true},
		"moving":               {func(i int) float64 { return noise[i] }, false},
		"moving a little":      {func(i int) float64 { return 1e-13 * noise[i] }, false},
		"moving in whole step": {func(i int) float64 { return math.Round(noise[i] / 3) }, false},
	} {
		s := make([]float64, n)
		for i := range s {
			s[i] = 2 + c.offset(i)
		}
		ratio := func(m []float64) float64 { return m[0] / m[1] }
		if m, j := must(stats.Mean(s)), must(stats.Jackknife(ratio, 0, noise, s)); m.Short != c.frozen ||
			j.Short != c.frozen {
			t.Errorf("%s: Mean gives %v, Jackknife %v", name, m, j)
		}
	}
	still := []float64{2, 2, 2, 2}
	if e := must(stats.Mean(still)); e.String() != "2 ± 0 (the samples never change, so the error is unknown)" ||
		e.Tau != 2 {
		t.Errorf("a constant series gives %v with Tau %v", e, e.Tau)
	}
	if rho := must(stats.Autocorrelation(still)); rho[3] != 1 {
		t.Errorf("a constant series has ρ = %v", rho)
	}
}

func TestBadSeries(t *testing.T) {
	errOf := func(_ stats.Estimate, err error) error { return err }
	for want, err := range map[string]error{
		"at least 2 samples": errOf(stats.Mean([]float64{1})),
		"sample 1 is NaN":    errOf(stats.Mean([]float64{1, math.NaN()})),
		"two bins of 2":      errOf(stats.Jackknife(first, 2, []float64{1, 2, 3})),
		"not finite": errOf(stats.Jackknife(func(m []float64) float64 { return math.Log(m[0]) }, 1,
			[]float64{-1, 2})),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestSumThatOverflowsIsAnError(t *testing.T) {
	if e, err := stats.Mean([]float64{0, 1e308, 1e308}); err == nil {
		t.Errorf("got %v", e)
	}
}

func TestString(t *testing.T) {
	for want, e := range map[string]stats.Estimate{
		"0.593680 ± 0.000042":  {Value: 0.59368, Err: 4.2e-5},
		"1235 ± 57":            {Value: 1234.6, Err: 56.7},
		"1.2346e+08 ± 5.7e+05": {Value: 123456789, Err: 567890},
		"1.50e-20 ± 2.5e-21":   {Value: 1.5e-20, Err: 2.5e-21},
		"2 ± 0":                {Value: 2},
		"+Inf ± 1e-20":         {Value: math.Inf(1), Err: 1e-20},
	} {
		if got := e.String(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func ExampleMean() {
	series := chain(1, 10000, 0.8) // each sample keeps 80% of the one before
	e, err := stats.Mean(series)
	if err != nil {
		panic(err)
	}
	fmt.Printf("error %.2f, autocorrelation time %.0f\n", e.Err, e.Tau)
	// Output: error 0.03, autocorrelation time 4
}

func ExampleJackknife() {
	x := chain(1, 10000, 0.8)
	squares := make([]float64, len(x))
	for i := range x {
		squares[i] = x[i] * x[i]
	}
	variance, err := stats.Jackknife(func(m []float64) float64 { return m[1] - m[0]*m[0] }, 0, x, squares)
	if err != nil {
		panic(err)
	}
	fmt.Printf("%.1f ± %.2f\n", variance.Value, variance.Err)
	// Output: 1.0 ± 0.03
}
