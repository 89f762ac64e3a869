package ode_test

import (
	"errors"
	"fmt"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/internal/property"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/ode"
)

type system = func(dy []float64, t float64, y []float64)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func scalar(f func(t, y float64) float64) system {
	return func(dy []float64, t float64, y []float64) { dy[0] = f(t, y[0]) }
}

func bothMethods(t *testing.T, test func(t *testing.T, o ode.Options)) {
	t.Run("explicit", func(t *testing.T) { test(t, ode.Options{}) })
	t.Run("stiff", func(t *testing.T) { test(t, ode.Options{Stiff: true}) })
}

func TestArenstorfsOrbitCloses(t *testing.T) {
	const moon, earth, period = 0.012277471, 1 - 0.012277471, 17.0652165601579625588917206249
	orbit := func(dy []float64, _ float64, y []float64) {
		a, b := earth/math.Pow(math.Hypot(y[0]+moon, y[1]), 3), moon/math.Pow(math.Hypot(y[0]-earth, y[1]), 3)
		dy[0], dy[1] = y[2], y[3]
		dy[2], dy[3] = y[0]+2*y[3]-a*(y[0]+moon)-b*(y[0]-earth), y[1]-2*y[2]-(a+b)*y[1]
	}
	start := []float64{0.994, 0, 0, -2.00158510637908252240537862224}
	for o, want := range map[ode.Options]float64{{}: 2e-4, {RelTol: 1e-12}: 1e-7, {RelTol: 1e-11, Stiff: true}: 1e-4} {
		sol := must(ode.Solve(orbit, start, []float64{0, period}, o))
		t.Log(sol.Work)
		if gap := floats.Distance(sol.Y[1], start, 2); gap > want || sol.Calls > 30_000 {
			t.Errorf("%+v: the orbit misses its start by %g, with %+v", o, gap, sol.Work)
		}
	}
}

func robertson(dy []float64, _ float64, y []float64) {
	dy[0], dy[2] = -0.04*y[0]+1e4*y[1]*y[2], 3e7*y[1]*y[1]
	dy[1] = -dy[0] - dy[2]
}

// The values at 1e11 are those of the Bari test set for initial value problems.
func TestRobertson(t *testing.T) {
	for relTol, within := range map[float64]float64{0: 1e-5, 1e-4: 0.03, 1e-10: 1e-6} {
		sol := must(ode.Solve(robertson, []float64{1, 0, 0}, []float64{0, 40, 1e11},
			ode.Options{Stiff: true, RelTol: relTol}))
		got := []float64{sol.Y[1][0] / 0.7158270687, sol.Y[1][1] / 9.185534765e-6, sol.Y[2][0] / 2.083340149701255e-8,
			sol.Y[2][2]}
		t.Log(sol.Work)
		if !floats.EqualApprox(got, []float64{1, 1, 1, 1}, within) || sol.Steps > 5000 {
			t.Errorf("at %g the ratios to the reference are %v, with %+v", relTol, got, sol.Work)
		}
	}
}

func TestKnownSolutionsBetweenSteps(t *testing.T) {
	bothMethods(t, func(t *testing.T, o ode.Options) {
		for name, c := range map[string]struct {
			f          func(t, y float64) float64
			y          func(t float64) float64
			start, end float64
		}{
			"wave": {func(t, y float64) float64 { return y * math.Cos(t) },
				func(t float64) float64 { return math.Exp(math.Sin(t)) }, 0, 50},
			"backwards": {func(_, y float64) float64 { return -y }, func(t float64) float64 { return math.Exp(-t) }, 3, -2},
			"tiny": {func(_, y float64) float64 { return -1e15 * y },
				func(t float64) float64 { return 1e-40 * math.Exp(-1e15*t) }, 0, 1e-14},
			"late": {func(_, y float64) float64 { return -y }, func(t float64) float64 { return math.Exp(1e10 - t) }, 1e10,
				1e10 + 5},
			"from rest": {func(t, _ float64) float64 { return 7 * math.Pow(t, 6) },
				func(t float64) float64 { return math.Pow(t, 7) }, 0, 2},
			"switched on": {
				func(t, _ float64) float64 { return max(0, math.Copysign(1, t-1)) }, func(t float64) float64 {
					return max(0,
						t-1)
				}, 0, 3},
			"still":   {func(_, _ float64) float64 { return 0 }, func(float64) float64 { return 0 }, 0, 1},
			"no time": {func(_, y float64) float64 { return y }, math.Exp, 1, 1},
			"growth":  {func(_, y float64) float64 { return y }, math.Exp, 0, 50},
		} {
			times := floats.Span(make([]float64, 997), c.start, c.end)
			sol, err := ode.Solve(scalar(c.f), []float64{c.y(c.start)}, times, o)
			if err != nil || len(sol.T) != len(times) {
				t.Errorf("%s: %v", name, err)
				continue
			}
			largest := floats.Norm(sol.Series(0), math.Inf(1))
			for k, y := range sol.Series(0) {
				if want := c.y(times[k]); !(math.Abs(y-want) <= 3e-6*largest) {
					t.Errorf("%s: y(%g) is %v, want %v", name, times[k], y, want)
					break
				}
			}
		}
	})
}

// Bands of any width with rows of very different sizes take the factorisation through its pivoting.
func TestLinearSystemsAreTheirExponentials(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		n, width := rapid.IntRange(1, 8).Draw(t, "n"), rapid.IntRange(0, 7).Draw(t, "width")
		g := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		a, start := mat.NewDense(n, n, nil), make([]float64, n)
		for j := range n { // rates from j to the others, whose sum is kept
			start[j] = g.Float64()
			for i := max(0, j-width); i < min(n, j+width+1); i++ {
				if rate := math.Pow(10, 5*g.Float64()); i != j && g.IntN(3) > 0 {
					a.Set(i, j, rate)
					a.Set(j, j, a.At(j, j)-rate)
				}
			}
		}
		var exp mat.Dense
		var want mat.VecDense
		exp.Exp(a)
		want.MulVec(&exp, mat.NewVecDense(n, start))
		a.Apply(func(i, j int, x float64) float64 { return math.Ldexp(x, 2*(i-j)) }, a) // the same in other units
		for i := range n {
			start[i] = math.Ldexp(start[i], 2*i)
			want.SetVec(i, math.Ldexp(want.AtVec(i), 2*i))
		}
		f := func(dy []float64, _ float64, y []float64) { mat.NewVecDense(n, dy).MulVec(a, mat.NewVecDense(n, y)) }
		sol, err := ode.Solve(f, start, []float64{0, 1}, ode.Options{Stiff: true, RelTol: 1e-6})
		if err != nil || floats.Distance(sol.Y[1], want.RawVector().Data, 2) > 1e-4*mat.Norm(&want, 2) || sol.Steps > 2000 {
			t.Fatalf("%+v and %v: got %.5g, want %.5g", sol.Work, err, sol.Y[len(sol.Y)-1], want.RawVector().Data)
		}
	})
}

// sine returns the slowest mode of the heat equation on n inner points of [0, 1], and its rate.
func sine(n int) (mode []float64, rate float64) {
	h := 1 / float64(n+1)
	for i := range n {
		mode = append(mode, math.Sin(math.Pi*h*float64(i+1)))
	}
	return mode, math.Pow(2*math.Sin(math.Pi*h/2)/h, 2)
}

func TestHeatOnLongSlices(t *testing.T) {
	for n, end := range map[int]float64{500: 0.5, 2100: 1e-3} {
		start, rate := sine(n)
		heat := func(dy []float64, _ float64, y []float64) {
			for i := range y {
				dy[i] = -2 * y[i]
			}
			floats.Add(dy[1:], y[:n-1])
			floats.Add(dy[:n-1], y[1:])
			floats.Scale(float64((n+1)*(n+1)), dy)
		}
		sol := must(ode.Solve(heat, start, []float64{0, end}, ode.Options{Stiff: true}))
		floats.Scale(math.Exp(-rate*end), start)
		t.Log(sol.Work)
		if gap := floats.Distance(sol.Y[1], start, math.Inf(1)); gap > 1e-7 || sol.Steps > 300 {
			t.Errorf("%d points are off by %g, with %+v", n, gap, sol.Work)
		}
	}
}

// Two fields on a ring, stored one after the other, are factorised in another order.
func TestStiffWavesOnARing(t *testing.T) {
	const n, diffusion = 60, 1e4
	f := func(dy []float64, _ float64, y []float64) {
		for i := range n {
			dy[i] = diffusion*(y[(i+1)%n]+y[(i+n-1)%n]-2*y[i]) - y[n+i]
			dy[n+i] = diffusion*(y[n+(i+1)%n]+y[n+(i+n-1)%n]-2*y[n+i]) + y[i]
		}
	}
	start := make([]float64, 2*n)
	start[7] = n // which spreads evenly, while the mean turns from one field to the other
	sol := must(ode.Solve(f, start, []float64{0, 1}, ode.Options{Stiff: true}))
	for k, y := range sol.Y[1] {
		if want := math.Cos(1 - math.Pi/2*float64(k/n)); !(math.Abs(y-want) < 1e-6) || sol.Steps > 1500 {
			t.Fatalf("entry %d is %v, want %v, with %+v", k, y, want, sol.Work)
		}
	}
}

func checkVectors[T ops.Scalar](t *testing.T, o ode.Options, rates []T, within float64) {
	r, start := ops.FromSlice(rates), ops.Fill(ops.Zeros[T](len(rates)), 1)
	f := func(dy *ops.Vector[T], _ float64, y *ops.Vector[T]) { ops.Mul(dy, r, y) }
	sol := must(ode.SolveVector(f, start, []float64{0, 0.777, 2}, o))
	t.Log(sol.Work)
	for k, y := range sol.Y {
		for i, got := range ops.Convert[complex128](nil, y).Host() {
			rate := ops.Convert[complex128](nil, r).At(i)
			if want := cmplx.Exp(rate * complex(sol.T[k], 0)); !(cmplx.Abs(got-want) < within) || y.Device() != start.Device() {
				t.Errorf("%T at the rate %v: y(%g) is %v, want %v", rates, rate, sol.T[k], got, want)
			}
		}
	}
}

func TestVectors(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		bothMethods(t, func(t *testing.T, o ode.Options) {
			checkVectors(t, o, []float64{-1, 0.5, -300}, 1e-6)
			checkVectors(t, o, []float32{-1, 0.5, -300}, 1e-3)
			checkVectors(t, o, []complex128{3i, -1 - 1i}, 1e-6)
			checkVectors(t, o, []complex64{3i, -1 - 1i}, 2e-3)
		})
		square := func(dy *ops.Vector[float64], _ float64, y *ops.Vector[float64]) { ops.Mul(dy, y, y) }
		if _, err := ode.SolveVector(square, ops.FromSlice([]float64{0.1, 1}), []float64{0, 2},
			ode.Options{}); !errors.Is(err, ode.ErrBlowUp) {
			t.Errorf("y′ = y² gives %v", err)
		}
	})
}

func TestTheSlopeStartsAsZeros(t *testing.T) {
	bothMethods(t, func(t *testing.T, o ode.Options) {
		f := func(dy []float64, t float64, y []float64) {
			if t < 1 {
				dy[0] = 1
			}
			dy[1] -= y[1]
		}
		got := must(ode.Solve(f, []float64{1, 1}, []float64{0, 3}, o)).Y[1]
		if !floats.EqualApprox(got, []float64{2, math.Exp(-3)}, 1e-5) {
			t.Errorf("got %v", got)
		}
	})
}

func TestFailures(t *testing.T) {
	square := scalar(func(_, y float64) float64 { return y * y })
	bothMethods(t, func(t *testing.T, o ode.Options) {
		for _, o.RelTol = range []float64{0, 1e-5} {
			for _, end := range []float64{1, 2} {
				sol, err := ode.Solve(square, []float64{1}, []float64{0, 0.5, end}, o)
				if !errors.Is(err, ode.ErrBlowUp) || len(sol.Y) != 2 || math.Abs(sol.Y[1][0]-2) > 1e-3 {
					t.Errorf("y′ = y² up to %g gives %v and %v", end, sol, err)
				}
			}
		}
		for want, f := range map[string]func(t, y float64) float64{
			"blows up":                    func(_, y float64) float64 { return 1000 * y },
			"not finite just after t = 1": func(t, _ float64) float64 { return math.Sqrt(1 - t) },
			"not finite at the start":     func(t, _ float64) float64 { return 1 / t },
			"t = 2":                       func(t, _ float64) float64 { return 1 / (2 - t) },
			"t = 1":                       func(t, _ float64) float64 { return 1 / (1.01 - t) },
		} {
			if _, err := ode.Solve(scalar(f), []float64{1}, []float64{0, 2}, o); err == nil ||
				!strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %q", err, want)
			}
		}
	})
	_, err := ode.Solve(robertson, []float64{1, 0, 0}, []float64{0, 1e5}, ode.Options{MaxSteps: 1000})
	if err == nil || !strings.Contains(err.Error(), "set Stiff") {
		t.Errorf("a stiff problem gives %v", err)
	}
	devtest.Panics(t, func() { _, _ = ode.Solve(square, []float64{1}, []float64{0, 2, 1}, ode.Options{}) }, "times[2]",
		"in order")
}

func Example() {
	pendulum := func(dy []float64, _ float64, y []float64) { dy[0], dy[1] = y[1], -math.Sin(y[0]) }
	const period = 4 * 1.854074677301372 // of a swing from the horizontal
	sol, err := ode.Solve(pendulum, []float64{math.Pi / 2, 0}, []float64{0, period / 2, period}, ode.Options{})
	fmt.Printf("%.5f %v\n", sol.Series(0), err)
	// Output: [1.57080 -1.57080 1.57080] <nil>
}
