package jobs

import (
	"math"
	"os"
	"slices"

	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/fft"
	"github.com/gopherlab/gopherlab/ops/fit"
	"github.com/gopherlab/gopherlab/ops/ode"
	"github.com/gopherlab/gopherlab/ops/quad"
	"github.com/gopherlab/gopherlab/ops/rng"
	"github.com/gopherlab/gopherlab/ops/stats"
	"github.com/gopherlab/gopherlab/ops/table"
	"github.com/gopherlab/gopherlab/plots"
)

// Their peers are timed by bench/results.
func init() {
	group := func(name string, dim int, sizes [3]int, jobs func(n int) []Job) Group {
		return Group{Area: "results", Name: name, Dim: dim, CPU: sizes, GPU: sizes, Jobs: jobs}
	}
	rows := [3]int{201, 30_011, 300_007}
	add(group("joint estimates", 1, rows, resultJoints), group("fits", 1, rows, resultFits),
		group("tables", 1, rows, resultTables), group("integrals and ODEs", 1, rows, resultIntegrals),
		group("Fourier transforms", 3, [3]int{6, 60, 128}, resultTransforms))
}

func resultNoise(seed, n int) []float64 {
	x := ops.Zeros[float64](n)
	rng.Normal(rng.New(seed), x, 0, 1)
	return x.Host()
}

func resultJoints(n int) []Job {
	x, y := resultNoise(1, n), resultNoise(2, n)
	j := must(stats.JackknifeAll(nil, 0, x, y))
	return []Job{
		{"JackknifeAll", 0, "", func() { must(stats.JackknifeAll(nil, 0, x, y)) }},
		{"Bootstrap", 0, "", func() { must(stats.Bootstrap(rng.New(1), 100, nil, 0, x, y)) }},
		{"Covariance, Samples", 0, "", func() { _, _ = j.Covariance(), j.Samples() }},
		{"Derive, Map, Slice", 0, "", func() {
			must(must(j.Map(slices.Clone)).Slice(0, 1).Derive(func(v []float64) float64 { return v[0] }))
		}},
		{"Independent, WithSources, Split", 0, "", func() {
			values, errors := stats.Split(stats.Independent(j.Estimates...).Estimates)
			stats.WithSources(values, errors)
		}},
	}
}

func resultFits(n int) []Job {
	decay := func(x float64, p []float64) float64 { return p[0] * math.Exp(-x/p[1]) }
	x, y, ones, start := make([]float64, n), resultNoise(1, n), slices.Repeat([]float64{1}, n), []float64{80, 1}
	for i := range x {
		x[i] = float64(i) / float64(n)
		y[i] += decay(x[i], []float64{100, 0.5})
	}
	res, series := must(fit.Curve(decay, x, y, ones, start)), make([][]float64, 3)
	for k := range series {
		series[k] = resultNoise(k, n)
	}
	joint := must(stats.JackknifeAll(nil, 0, series...))
	level := func(_ float64, p []float64) float64 { return p[0] }
	return []Job{
		{"Curve", 0, "", func() { must(fit.Curve(decay, x, y, ones, start)) }},
		{"Solve", 0, "", func() { must(fit.Solve(fit.Problem{Model: decay, X: x, Y: y, Start: start})) }},
		{"Correlated", 0, "", func() { must(fit.Correlated(level, x[:3], joint, ones[:1])) }},
		{"Polynomial", 0, "", func() { must(fit.Polynomial(3, x, y, ones)) }},
		{"Linear", 0, "", func() { must(fit.Linear([][]float64{ones, x}, y, nil)) }},
		{"Residuals, Points", 0, "", func() { res.Residuals(); res.Points() }},
		{"At, Derive, Covariance", 0, "", func() { _, _, _ = res.At(1), res.Derive(slices.Max), res.Covariance() }},
		{"plots.Fit", 0, "", func() { plots.Fit(res) }},
		{"shown", 0, "", func() { res.SimpleRender(); res.RenderMetadata() }},
		{"Root, Roots", 0, "", func() { must(fit.Root(math.Cos, 0, 3)); must(fit.Roots(math.Cos, 0, 30)) }},
	}
}

func resultTables(n int) []Job {
	type row struct {
		size int
		x    stats.Estimate
		list []int
	}
	x, rows := resultNoise(1, n), make([]row, n)
	for i := range rows {
		rows[i] = row{i % 7, stats.Estimate{Value: x[i], Err: 1}, nil}
	}
	t, file := table.FromStructs(rows), must(os.CreateTemp(".", "*.csv"))
	check(file.Close())
	check(t.WriteCSV(file.Name()))
	return []Job{
		{"FromStructs", 0, "", func() { table.FromStructs(rows) }},
		{"New, With, Select", 0, "", func() { table.New().With("x", x).Select("x") }},
		{"WriteCSV", 0, "", func() { check(t.WriteCSV(file.Name())) }},
		{"ReadCSV", 0, "", func() { must(table.ReadCSV(file.Name())) }},
		{"ReadCSV of a format", 0, "", func() { must(table.Format{Separator: ','}.ReadCSV(file.Name())) }},
		{"columns", 0, "", func() { _, _, _, _ = t.Floats("x"), t.Errors("x"), t.Estimates("x"), t.Strings("size") }},
		{"Filter", 0, "", func() { t.Filter(func(r table.Row) bool { return r.Float("size") > 3 }) }},
		{"Where", 0, "", func() { t.Where("size", 3) }},
		{"Between", 0, "", func() { t.Between("size", 2, 5) }},
		{"Sort", 0, "", func() { t.Sort("x") }},
		{"Group", 0, "", func() { t.Group("size") }},
		{"Aggregate", 0, "", func() { must(t.Aggregate("x", stats.Mean, "size")) }},
		{"accessors", 0, "", func() {
			r := t.Row(t.Len() - 1)
			_, _, _, _, _ = t.Names(), t.HTML(), r.Text("size"), r.Estimate("x"), r.List("list")
		}},
	}
}

func resultBell(x []float64) float64 { return math.Exp(-x[0]*x[0] - x[1]*x[1]) }

func resultIntegrals(n int) []Job {
	lo, hi, times := []float64{0, 0}, []float64{1, 1}, []float64{0, 1}
	y := resultNoise(1, n)
	v := ops.FromSlice(y)
	onSlices := func(dy []float64, _ float64, y []float64) { copy(dy, y) }
	onVectors := func(dy *ops.Vector[float64], _ float64, y *ops.Vector[float64]) { ops.Copy(dy, y) }
	return []Job{
		{"Adaptive", 0, "", func() {
			_, _, err := quad.Adaptive(math.Log, 0, 1, 1e-10)
			check(err)
		}},
		{"Tensor", 0, "", func() { must(quad.Tensor(resultBell, lo, hi, int(math.Sqrt(float64(n))))) }},
		{"MonteCarlo", 0, "", func() { must(quad.MonteCarlo(rng.New(1), resultBell, lo, hi, n)) }},
		{"Sobol", 0, "", func() { must(quad.Sobol(rng.New(1), resultBell, lo, hi, n)) }},
		{"ode.Solve", 0, "", func() { must(ode.Solve(onSlices, y, times, ode.Options{})).Series(0) }},
		{"ode.SolveVector", 0, "", func() { must(ode.SolveVector(onVectors, v, times, ode.Options{})) }},
	}
}

func resultTransforms(n int) []Job {
	x := ops.FromSlice(resultNoise(1, n*n*n))
	z, x2, x3 := ops.FromReal[complex128](nil, x), x.Grid2(n, n*n), x.Grid3(n, n, n)
	z2, z3 := z.Grid2(n, n*n), z.Grid3(n, n, n)
	return []Job{
		{"Forward, Inverse", 0, "", func() { fft.Inverse(z, fft.Forward(z, z)) }},
		{"Forward2, Inverse2", 0, "", func() { fft.Inverse2(z2, fft.Forward2(z2, z2)) }},
		{"Forward3, Inverse3", 0, "", func() { fft.Inverse3(z3, fft.Forward3(z3, z3)) }},
		{"Real, InverseReal", 0, "", func() { fft.InverseReal(x, fft.Real[complex128](nil, x), x.Len()) }},
		{"Real2, InverseReal2", 0, "", func() { fft.InverseReal2(x2, fft.Real2[complex128](nil, x2), n) }},
		{"Real3, InverseReal3", 0, "", func() { fft.InverseReal3(x3, fft.Real3[complex128](nil, x3), n) }},
		{"Frequencies", 0, "", func() { _, _ = fft.Frequencies(x.Len(), 1), fft.RealFrequencies(x.Len(), 1) }},
	}
}
