// Command plots times figures of large data, from the call to the bytes that a
// notebook shows, beside Matplotlib at the same size in pixels.
package main

import (
	_ "embed"
	"math"
	"math/rand/v2"

	"github.com/gopherlab/gopherlab/bench/internal/bench"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/plots"
)

//go:embed peer.py
var peer string

const points, side = 1_000_000, 4096

func tabulate[T any](n int, f func(i int) T) []T {
	values := make([]T, n)
	for i := range values {
		values[i] = f(i)
	}
	return values
}

func main() {
	bench.Start("Figures")
	g := rand.New(rand.NewPCG(1, 2))
	noise := tabulate(side*side, func(int) float64 { return g.NormFloat64() })
	history := tabulate(points, func(i int) float64 { return math.Exp(noise[i]/3 - 20*float64(i)/points) })
	waves := tabulate(side*side, func(k int) float64 { return math.Sin(float64(k%side)/300) * math.Cos(float64(k/side)/400) })
	z := tabulate(side*side, func(k int) complex128 { return complex(waves[k], noise[k]) })
	cases := []struct {
		name string
		draw func() *plots.Figure
	}{
		{"history, 300 points", func() *plots.Figure { return plots.Residuals("CG", history[:300]) }},
		{"history, 10⁶ points", func() *plots.Figure { return plots.Residuals("CG", history) }},
		{"scatter, 10⁶ points", func() *plots.Figure { return plots.Scatter(noise[:points], noise[points:2*points]) }},
		{"heat map, 100²", func() *plots.Figure { return plots.Heatmap(noise[:100*100], 100, 100) }},
		{"heat map, 4096², smooth", func() *plots.Figure { return plots.Heatmap(waves, side, side) }},
		{"heat map, 4096², noise", func() *plots.Figure { return plots.Heatmap(noise, side, side) }},
		{"contours, 4096², smooth", func() *plots.Figure { return plots.Contour(waves, side, side) }},
		{"trace, 10⁶ points", func() *plots.Figure { return plots.Trace(noise[:points], 0) }},
		{"streamlines, 4096²", func() *plots.Figure { return plots.Streamlines(waves, noise, side, side) }},
		{"complex field, 4096²", func() *plots.Figure { return plots.Complex(z, side, side) }},
	}
	var theirs map[string]float64
	bench.Python("Matplotlib", peer, &theirs)
	bench.Table("figure", "first call, ms", "ms", "Matplotlib, ms", "speed-up", "shown, kB", "saved PNG, kB", "SVG, kB", "PDF, kB")
	for _, c := range cases {
		var f *plots.Figure
		var shown []byte
		times := tabulate(3, func(int) float64 {
			return 1e3 * bench.Once(ops.CPU(), func() {
				f = c.draw()
				shown = f.SimpleRender()["image/png"].([]byte)
				f.RenderMetadata()
			})
		})
		kB := func(format string) int { return len(bench.Must(f.Encode(format))) / 1000 }
		ms := bench.Median(times)
		bench.Row(c.name, times[0], ms, theirs[c.name], theirs[c.name]/ms, len(shown)/1000, kB("png"), kB("svg"), kB("pdf"))
	}
}
