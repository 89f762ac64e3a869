package main

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gopherlab/gopherlab/bench/internal/bench"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/fft"
	"github.com/gopherlab/gopherlab/ops/fit"
	"github.com/gopherlab/gopherlab/ops/ode"
	"github.com/gopherlab/gopherlab/ops/quad"
	"github.com/gopherlab/gopherlab/ops/rng"
	"github.com/gopherlab/gopherlab/ops/table"
)

func ready(name string, do func() float64) work {
	return work{name, func() func() float64 { return do }}
}

func integrals() []work {
	integral := func(name string, a, b float64, f func(x float64) float64) work {
		return ready("quad: "+name, func() float64 {
			value, _, err := quad.Adaptive(f, a, b, 1e-10)
			return bench.Must(value, err)
		})
	}
	return []work{
		integral("smooth", 0, 1, func(x float64) float64 { return math.Exp(-x * x) }),
		integral("peak", 0, 1, func(x float64) float64 { return 1 / (1e-4 + (x-0.3)*(x-0.3)) }),
		integral("waves", 0, 10, func(x float64) float64 { return math.Cos(20*x) / (1 + x) }),
		integral("singular end", 0, 1, func(x float64) float64 { return math.Cos(x) / math.Sqrt(x) }),
		integral("logarithm", 0, 1, func(x float64) float64 { return math.Log(x) / (1 + x) }),
		integral("infinite range", math.Inf(-1), math.Inf(1), func(x float64) float64 { return math.Exp(-x*x) / (1 + x*x) }),
	}
}

func fits() (all []work) {
	decay := func(x float64, p []float64) float64 { return p[0]*math.Exp(-x/p[1]) + p[2] }
	peaks := func(x float64, p []float64) float64 {
		a, b := (x-p[1])/p[2], (x-p[4])/p[5]
		return p[0]*math.Exp(-a*a) + p[3]*math.Exp(-b*b)
	}
	curve := func(name string, n int, model func(float64, []float64) float64, truth ...float64) work {
		x := tabulate(n, func(i float64) float64 { return 10 * i / float64(n) })
		y := tabulate(n, func(i float64) float64 { return model(x[int(i)], truth) + 0.1*scatter(i) })
		sigma, start := slices.Repeat([]float64{0.03}, n), floats.ScaleTo(make([]float64, len(truth)), 1.1, truth)
		return ready(fmt.Sprintf("fit: %s, %d points", name, n), func() float64 {
			return bench.Must(fit.Curve(model, x, y, sigma, start)).Params[1].Err
		})
	}
	for _, n := range []int{30, 1000, 100_000} {
		all = append(all, curve("decay", n, decay, 3, 2, 0.5), curve("two peaks", n, peaks, 2, 3, 1, 1, 6, 1.5))
	}
	return all
}

func tables() []work {
	const n = 1_000_000
	on := func(name string, do func(t *table.Table) float64) work {
		return work{"table: " + name, func() func() float64 {
			labels := make([]string, n)
			for i := range labels {
				labels[i] = fmt.Sprint("run", i%100)
			}
			t := table.New().With("i", tabulate(n, math.Abs)).With("label", labels).
				With("x", tabulate(n, math.Sin)).With("y",
				tabulate(n, func(i float64) float64 { return math.Round(1e4*scatter(i)) / 100 }))
			bench.Check(t.WriteCSV("table.csv"))
			return func() float64 { return do(t) }
		}}
	}
	last := func(t *table.Table) float64 { return t.Row(t.Len() - 1).Float("x") }
	return []work{
		on("read", func(*table.Table) float64 { return last(bench.Must(table.ReadCSV("table.csv"))) }),
		on("write", func(t *table.Table) float64 { return bench.Must(1.0, t.WriteCSV("copy.csv")) }),
		on("filter", func(t *table.Table) float64 {
			return last(t.Filter(func(r table.Row) bool { return r.Float("y") > 0 }))
		}),
		on("range", func(t *table.Table) float64 { return last(t.Between("y", -10, 40)) }),
		on("sort", func(t *table.Table) float64 { return last(t.Sort("x")) }),
		on("group", func(t *table.Table) float64 { return last(bench.Must(t.Aggregate("x", floats.Sum, "label"))) }),
	}
}

func odes() []work {
	solve := func(name string, stiff bool, end float64, start []float64,
		f func(dy []float64, t float64, y []float64)) work {
		times := floats.Span(make([]float64, 100), 0, end)
		return ready("ode: "+name, func() float64 {
			return bench.Must(ode.Solve(f, start, times, ode.Options{Stiff: stiff, RelTol: 1e-8, AbsTol: 1e-12})).Y[99][0]
		})
	}
	return []work{
		solve("Lorenz", false, 10, []float64{1, 1, 1}, func(dy []float64, _ float64, y []float64) {
			dy[0], dy[1], dy[2] = 10*(y[1]-y[0]), y[0]*(28-y[2])-y[1], y[0]*y[1]-8.0/3*y[2]
		}),
		solve("Robertson", true, 1e5, []float64{1, 0, 0}, func(dy []float64, _ float64, y []float64) {
			dy[0], dy[2] = -0.04*y[0]+1e4*y[1]*y[2], 3e7*y[1]*y[1]
			dy[1] = -dy[0] - dy[2]
		}),
		solve("1000 coupled cells", false, 10, tabulate(1000, scatter), front(1)),
		solve("300 stiff cells", true, 10, tabulate(300, scatter), front(1000)),
	}
}

// front is reaction and diffusion on a ring.
func front(diffusion float64) func(dy []float64, _ float64, y []float64) {
	return func(dy []float64, _ float64, y []float64) {
		left, u := y[len(y)-2], y[len(y)-1]
		at := len(y) - 1
		for i, right := range y {
			dy[at] = diffusion*(left+right-2*u) + u - u*u*u
			left, u, at = u, right, i
		}
	}
}

func transforms(gpu bool) (all []work) {
	shapes := [][3]int{{4096, 1, 1}, {1000, 1, 1}, {10007, 1, 1}, {1 << 20, 1, 1}, {512, 512, 1}, {96, 96, 96}}
	if gpu {
		shapes[5] = [3]int{256, 256, 256}
	}
	for _, s := range shapes {
		name := fmt.Sprintf("%d×%d×%d", s[0], s[1], s[2])
		input := func() *ops.Vector[float64] { return ops.FromSlice(tabulate(s[0]*s[1]*s[2], scatter)) }
		all = append(all, work{"fft: complex " + name, func() func() float64 {
			z := ops.FromReal[complex128](nil, input()).Grid3(s[0], s[1], s[2])
			out := fft.Forward3(nil, z)
			value := real(out.Vector().At(1)) // which would wait for the GPU
			return func() float64 { fft.Forward3(out, z); return value }
		}}, work{"fft: real " + name, func() func() float64 {
			x := input().Grid3(s[0], s[1], s[2])
			out := fft.Real3[complex128](nil, x)
			value := real(out.Vector().At(1))
			return func() float64 { fft.Real3(out, x); return value }
		}})
	}
	return all
}

func gaussian(x []float64) float64 {
	squares := 0.0
	for _, v := range x {
		squares += v * v
	}
	return math.Exp(-squares)
}

func boxes(gpu bool) []work {
	n, g, lo, hi := 1<<20, rng.New(1), make([]float64, 10), slices.Repeat([]float64{1}, 10)
	if gpu {
		n = 1 << 26
	}
	return []work{
		ready("box: Monte Carlo", func() float64 { return bench.Must(quad.MonteCarlo(g, gaussian, lo, hi, n)).Value }),
		ready("box: Sobol", func() float64 { return bench.Must(quad.Sobol(g, gaussian, lo, hi, n)).Value }),
	}
}
