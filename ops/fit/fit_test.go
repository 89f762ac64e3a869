package fit_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/internal/property"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/fit"
	"github.com/gopherlab/gopherlab/ops/stats"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func tabulate(n int, f func(i int) float64) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = f(i)
	}
	return values
}

func constant(_ float64, p []float64) float64 { return p[0] }
func line(x float64, p []float64) float64     { return p[0] + p[1]*x }
func decay(x float64, p []float64) float64    { return p[0] * exp(-x/p[1]) }

func near(t *testing.T, what string, got []float64, want ...float64) {
	t.Helper()
	if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) <= 1e-7*math.Abs(b)+1e-9 }) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func TestStraightLineByHand(t *testing.T) {
	x, y, sigma := []float64{0, 1, 2, 3}, []float64{1, 3, 4, 8}, []float64{0.5, 0.5, 0.5, 0.5}
	for name, res := range map[string]*fit.Result{
		"Curve":      must(fit.Curve(line, x, y, sigma, []float64{0, 0})),
		"Polynomial": must(fit.Polynomial(1, x, y, sigma)),
		"Linear":     must(fit.Linear([][]float64{{1, 1, 1, 1}, x}, y, sigma)),
	} {
		values, errors := stats.Split(res.Params)
		near(t, name, slices.Concat(values, errors), 0.7, 2.2, math.Sqrt(0.175), math.Sqrt(0.05))
		near(t, name, []float64{res.ChiSq, float64(res.Dof), res.Q, res.Covariance().At(0, 1)}, 7.2, 2, exp(-3.6), -0.075)
		near(t, name, append(res.Residuals(), res.At(2).Value, res.At(2).Err), 0.6, 0.2, -2.2, 1.4, 5.1, math.Sqrt(0.075))
	}
	plain := must(fit.Curve(line, x, y, nil, []float64{0, 0}))
	near(t, "no errors", []float64{plain.ChiSq, plain.Params[1].Err}, 1.8, math.Sqrt(0.18))
}

func TestCovarianceAndPriors(t *testing.T) {
	p := fit.Problem{Model: constant, X: []float64{0, 1}, Y: []float64{1, 3}, Start: []float64{0}}
	p.Covariance = mat.NewSymDense(2, []float64{1, 0.5, 0.5, 4})
	res := must(fit.Solve(p))
	near(t, "correlated mean", []float64{res.Params[0].Value, res.Params[0].Err, res.ChiSq}, 1.25, math.Sqrt(0.9375), 1)

	p = fit.Problem{Model: line, X: []float64{1}, Y: []float64{5}, Sigma: []float64{1}, Start: []float64{0, 0}}
	p.Priors = map[int]stats.Estimate{0: {Value: 2}, 1: {Value: 1, Err: 1}}
	res = must(fit.Solve(p))
	values, errors := stats.Split(res.Params)
	near(t, "priors", slices.Concat(values, errors, []float64{res.ChiSq, float64(res.Dof)}), 2, 2, 0, math.Sqrt(0.5), 2, 1)
}

func TestCorrelatedErrorsCoverTheTruth(t *testing.T) {
	const runs, points, samples = 200, 6, 300
	g, x := rand.New(rand.NewPCG(1, 2)), tabulate(points, func(i int) float64 { return float64(i) })
	var covered, meanQ float64
	for range runs {
		series, noise := make([][]float64, points), make([]float64, samples)
		for i := range series {
			series[i] = tabulate(samples, func(s int) float64 {
				noise[s] = 0.9*noise[s] + 0.1*g.NormFloat64()
				return decay(x[i], []float64{2, 3}) * (1 + noise[s])
			})
		}
		res := must(fit.Correlated(decay, x, must(stats.JackknifeAll(nil, 1, series...)), []float64{1, 1}))
		if mass := res.Derive(func(p []float64) float64 { return 1 / p[1] }); math.Abs(mass.Value-1.0/3) < mass.Err {
			covered += 1.0 / runs
		}
		meanQ += res.Q / runs
	}
	if math.Abs(covered-0.68) > 0.09 || math.Abs(meanQ-0.5) > 0.06 {
		t.Errorf("one error covers the truth in %.2f of the runs, and Q is %.2f on average", covered, meanQ)
	}
}

// Neither the units of x and y, nor an origin or a baseline far from the data, may change a fit.
func TestUnitsDoNotMatter(t *testing.T) {
	peak := func(x float64, p []float64) float64 { return p[0] + p[1]*exp(-pow((x-p[2])/p[3], 2)) }
	g := rand.New(rand.NewPCG(3, 4))
	x := tabulate(41, func(i int) float64 { return float64(i-20) / 4 })
	y := tabulate(41, func(i int) float64 { return peak(x[i], []float64{0, 1, 0, 1}) + 0.01*g.NormFloat64() })
	want := must(fit.Curve(peak, x, y, nil, []float64{0, 0.7, 0.5, 1.5}))
	property.Check(t, func(t *rapid.T) {
		ten := func(name string, lo, hi int) float64 { return pow(10, float64(rapid.IntRange(lo, hi).Draw(t, name))) }
		ux, uy, x0, y0 := ten("x unit", -20, 20), ten("y unit", -100, 100), ten("origin", -15, 9), ten("baseline", -15, 7)
		res, err := fit.Curve(peak, tabulate(41, func(i int) float64 { return ux * (x0 + x[i]) }),
			tabulate(41, func(i int) float64 { return uy * (y0 + y[i]) }), nil,
			[]float64{uy * y0, uy * 0.7, ux * (x0 + 0.5), ux * 1.5})
		if err != nil {
			t.Fatal(err)
		}
		for k, e := range res.Params {
			unit, origin, w := []float64{uy, uy, ux, ux}[k], []float64{y0, 0, x0, 0}[k], want.Params[k]
			if math.Abs(e.Value/unit-origin-w.Value) > 0.02*w.Err || math.Abs(e.Err/unit/w.Err-1) > 1e-3 {
				t.Fatalf("parameter %d is %v, want %v in other units", k, e, w)
			}
		}
	})
}

func TestExactDataAndAwkwardModels(t *testing.T) {
	x := tabulate(20, func(i int) float64 { return float64(i) / 4 })
	y := tabulate(20, func(i int) float64 { return decay(x[i], []float64{3, 2}) })
	for name, f := range map[string]model{
		"exact":            decay,
		"single precision": func(x float64, p []float64) float64 { return float64(float32(decay(x, p))) },
		"starts on an edge": func(x float64, p []float64) float64 {
			return decay(x, p) + 0*math.Sqrt(p[0]-1)
		},
	} {
		res, err := fit.Curve(f, x, y, nil, []float64{1, 1})
		if err != nil || math.Abs(res.Params[0].Value-3)+math.Abs(res.Params[1].Value-2) > 1e-5 {
			t.Errorf("%s: got %v and %v", name, res, err)
		}
	}
}

func TestLooseParametersAreNamed(t *testing.T) {
	x, y := []float64{1, 2, 3, 4, 5}, []float64{3.1, 4.9, 7.2, 8.9, 11}
	slope := must(fit.Polynomial(1, x, y, nil)).Params[1].Value
	for loose, f := range map[string]model{
		"p[0] p[2]": func(x float64, p []float64) float64 { return p[0]*exp(p[2]) + p[1]*x },
		"p[2]":      line,
	} {
		res, err := fit.Curve(f, x, y, nil, []float64{1, 1, 1})
		if !errors.Is(err, fit.ErrUndetermined) || res.Converged || math.Abs(res.Params[1].Value-slope) > 1e-6 {
			t.Fatalf("%s: got %v and %v", loose, res, err)
		}
		for k, e := range res.Params {
			name := fmt.Sprintf("p[%d]", k)
			if want := strings.Contains(loose, name); want != strings.Contains(err.Error(), name) ||
				want != math.IsInf(e.Err, 1) {
				t.Errorf("%s: %s is %v, with %v", loose, name, e, err)
			}
		}
	}
	if _, err := fit.Linear([][]float64{x, x}, y, nil); !errors.Is(err, fit.ErrUndetermined) {
		t.Errorf("equal columns give %v", err)
	}
}

func TestFailuresSayWhy(t *testing.T) {
	x, y, ones := []float64{1, 2, 3, 4}, []float64{1, 2, 3, 4}, []float64{1, 1, 1, 1}
	errOf := func(_ *fit.Result, err error) error { return err }
	few := must(stats.JackknifeAll(nil, 1, x, y, x, y))
	walled := func(x float64, p []float64) float64 { return p[0]*x + 0*math.Sqrt(0.5-p[0]) }
	saturating := func(x float64, p []float64) float64 { return p[0] * (1 - exp(-p[1]*x)) }
	for want, err := range map[string]error{
		"y[1] is NaN":        errOf(fit.Polynomial(1, x, []float64{1, math.NaN(), 3, 4}, nil)),
		"point 2, at x = 3":  errOf(fit.Polynomial(1, x, y, []float64{1, 1, 0, 1})),
		"cannot fix 5":       errOf(fit.Polynomial(4, x, y, ones)),
		"no scatter":         errOf(fit.Polynomial(3, x, y, nil)),
		"model is +Inf at x": errOf(fit.Curve(decay, x, y, ones, []float64{1, -1e-9})),
		"4 bins":             errOf(fit.Correlated(line, x, few, []float64{0, 0})),
		"edge of its domain": errOf(fit.Curve(walled, x, y, ones, []float64{0.1})),
		"try another":        errOf(fit.Curve(saturating, x, y, ones, []float64{1, 1})),
		"singular":           errOf(fit.Correlated(constant, x, stats.WithSources(y, ones), []float64{0})),
		"points that have err": errOf(fit.Solve(fit.Problem{Model: constant, X: x, Y: y, Start: y[:1],
			Priors: map[int]stats.Estimate{0: {Err: 1}}})),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	devtest.Panics(t, func() { _, _ = fit.Curve(line, x[:3], y, nil, x[:2]) }, "fit.Curve", "3", "4")
}

func TestRoots(t *testing.T) {
	for want, f := range map[float64]func(float64) float64{
		math.Sqrt2: func(x float64) float64 { return x*x - 2 },
		1:          math.Log,
		0.3:        func(x float64) float64 { return math.Cbrt(x - 0.3) },
		0.7:        func(x float64) float64 { return pow(x-0.7, 9) },
		1e-200:     func(x float64) float64 { return x - 1e-200 },
	} {
		if got, err := fit.Root(f, 0, 3); err != nil || math.Abs(got/want-1) > 1e-15 {
			t.Errorf("got %v and %v, want %v", got, err, want)
		}
	}
	for want, f := range map[string]func(float64) float64{
		"pole": math.Tan, "jump": func(x float64) float64 { return math.Copysign(1, x-1.1) }, "differ in sign": math.Exp,
	} {
		if got, err := fit.Root(f, 1, 2); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v and %v, want %q", got, err, want)
		}
	}
	near(t, "tan", must(fit.Roots(math.Tan, 0, 7)), 0, math.Pi, 2*math.Pi)
}

func Example() {
	t := []float64{0, 1, 2, 3, 4, 5}
	counts := []float64{1003, 598, 371, 219, 141, 79}
	sigma := []float64{32, 24, 19, 15, 12, 9}
	decay := func(t float64, p []float64) float64 { return p[0] * math.Exp(-t/p[1]) }
	res, err := fit.Curve(decay, t, counts, sigma, []float64{100, 1})
	if err != nil {
		panic(err)
	}
	fmt.Println(res)
	fmt.Printf("half-life %.2f\n", res.Derive(func(p []float64) float64 { return p[1] * math.Ln2 }))
	// Output:
	// χ²/dof = 0.5664/4, Q = 0.97
	// p[0] = 999 ± 27
	// p[1] = 1.997 ± 0.059
	// half-life 1.38 ± 0.04
}

func TestAKernelFitsAsAnyModelDoes(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		for _, n := range []int{600, 2*2048 + 1} {
			x := tabulate(n, func(i int) float64 { return 5 * float64(i) / float64(n) })
			y := tabulate(n, func(i int) float64 { return decay(x[i], []float64{3, 2}) + 0.1*math.Sin(float64(i*i)) })
			kernel := translated201(func(x float64, p []float64) float64 { return p[0] * math.Exp(-x/p[1]) })
			got, want := must(fit.Curve(kernel, x, y, nil, []float64{1, 1})), must(fit.Curve(decay, x, y, nil, []float64{1, 1}))
			near(t, "a kernel", []float64{got.Params[1].Value, got.Params[1].Err}, want.Params[1].Value, want.Params[1].Err)
		}
	})
}

func TestAModelMayReadAVectorOnAnyDevice(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		x, shape := tabulate(500, func(i int) float64 { return float64(i) }), ops.Linspace(0, 1, 500)
		y := tabulate(500, func(i int) float64 { return 2 * float64(i) / 499 })
		model := translated202(func(x float64, p []float64) float64 { return p[0] * shape.At(int(x)) }, &shape)
		res := must(fit.Curve(model, x, y, slices.Repeat([]float64{1}, 500), []float64{1}))
		near(t, "the factor", []float64{res.Params[0].Value}, 2)
	})
}

// The search works on blocks of rows, and the linear fit on whole columns.
func TestALongFitIsTheLinearOne(t *testing.T) {
	const n = 3*2048 + 2
	x := tabulate(n, func(i int) float64 { return float64(i) / n })
	y := tabulate(n, func(i int) float64 { return math.Exp(x[i]) + 0.1*math.Sin(float64(i*i)) })
	parabola := func(x float64, p []float64) float64 { return p[0] + x*(p[1]+x*p[2]) }
	got, want := must(fit.Curve(parabola, x, y, nil, []float64{1, 1, 1})), must(fit.Polynomial(2, x, y, nil))
	for k, e := range got.Params {
		near(t, "a coefficient", []float64{e.Value, e.Err}, want.Params[k].Value, want.Params[k].Err)
	}
}

func TestANoisyModelFitsAsTheExactOneDoes(t *testing.T) {
	x, g := tabulate(60, func(i int) float64 { return float64(i) / 6 }), rand.New(rand.NewPCG(1, 2))
	single := func(x float64, p []float64) float64 { return float64(float32(decay(x, p))) }
	for range 50 {
		y := tabulate(len(x), func(i int) float64 { return decay(x[i], []float64{5, 1.4}) + 0.2*g.NormFloat64() })
		got, err := fit.Curve(single, x, y, nil, []float64{1, 1})
		want := must(fit.Curve(decay, x, y, nil, []float64{1, 1})).Params[1]
		if e := got.Params[1]; err != nil || math.Hypot(e.Value-want.Value, e.Err-want.Err) > 0.02*want.Err {
			t.Fatalf("got %#v and %v, want %#v", e, err, want)
		}
	}
}
