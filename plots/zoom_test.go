package plots

import (
	"image/color"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"

	"github.com/gopherlab/gopherlab/ops/fem"
)

// quantiles returns samples that follow a distribution without noise.
func quantiles(inverse func(p float64) float64) []float64 {
	samples := make([]float64, 20000)
	for i := range samples {
		samples[i] = inverse((float64(i) + 0.5) / float64(len(samples)))
	}
	return samples
}

func wantDensity(t *testing.T, f *Figure, pdf func(float64) float64) {
	t.Helper()
	h := f.layers[len(f.data())-1].mark.(histogram)
	for i, d := range h.density {
		if want := pdf(h.edges[i]/2 + h.edges[i+1]/2); math.Abs(d/want-1) > 0.1 || len(h.density) < 20 {
			t.Fatalf("bin %d of %d has the density %g, want %g", i, len(h.density), d, want)
		}
	}
}

func TestHistogramFollowsItsAxis(t *testing.T) {
	cauchy := func(x float64) float64 { return 1 / (math.Pi * (1 + x*x)) }
	samples := quantiles(func(p float64) float64 { return math.Tan(math.Pi * (p - 0.5)) })
	f := Histogram(samples).Density(cauchy, "").Density(nil, "").XRange(-4, 4)
	wantDensity(t, f, cauchy)
	wantDensity(t, Overlay(Series([]int{}).XRange(-4, 4), Histogram(samples)), cauchy)
	for _, curve := range f.layers[1:] {
		if math.Abs(curve.y.hi*math.Pi-1) > 0.05 {
			t.Errorf("the curve peaks at %g, want 1/π", curve.y.hi)
		}
	}
	decades := quantiles(func(p float64) float64 { return math.Exp(12 * p) })
	wantDensity(t, Histogram(decades).LogX(), func(x float64) float64 { return 1 / (12 * x) })
}

func TestHistogramOfEvenNumbersHasNoGaps(t *testing.T) {
	if h := Histogram([]int{-2, 0, 0, 2}).layers[0].mark.(histogram); !slices.Equal(h.density, []float64{0.125, 0.25, 0.125}) {
		t.Errorf("the density is %v", h.density)
	}
}

func TestZoomedContourUsesAllValues(t *testing.T) {
	const n = 2000
	cone := onSquare(n, n, math.Hypot)
	fine := Contour(cone, n, n, 0.004).Extent(-1, 1, -1, 1).XRange(-0.005, 0.005).YRange(-0.005, 0.005)
	v := testView(fine)
	paths, _ := fine.layers[0].mark.(contours).inSight(v).coarsened(cells(v.Size())).trace(v, 0.004)
	if len(paths) != 1 || slices.ContainsFunc(paths[0], func(p vg.Point) bool { return math.Abs(float64(distance(p, v.Center()))-80) > 1 }) {
		t.Errorf("got %v, want a circle of radius 80", paths)
	}
}

// pixels counts the pixels of a figure that are clearly red.
func pixels(f *Figure) (red int) {
	for p := range slices.Chunk(f.Image().Pix, 4) {
		if int(p[0]) > int(max(p[1], p[2]))+40 {
			red++
		}
	}
	return red
}

func TestMarksShowInTheirColour(t *testing.T) {
	red, many := color.NRGBA{R: 255, A: 255}, indices(2*mostPoints)
	for name, f := range map[string]*Figure{
		"edges of a fine mesh":    Mesh(fem.Box(80, 80)).Color(red),
		"edges of a zoomed mesh":  Mesh(fem.Box(200, 200)).XRange(0, 0.1).YRange(0, 0.1).Color(red),
		"edges of a fine cube":    Mesh(fem.Box(20, 20, 20)).Color(red),
		"a field under a mesh":    Overlay(Heatmap([]int{1}, 1, 1).ColorRange(-1, 1).Extent(0, 1, 0, 1).Size(1, 1), Mesh(fem.Box(2, 2))),
		"many translucent points": Scatter(many, many).Color(color.NRGBA{R: 255, A: 20}),
		"the rim of a plateau":    Contour([]int{0, 0, 1, 0, 0, 1}, 3, 2, 0).Color(red),
	} {
		if n := pixels(f); n < 200 {
			t.Errorf("%s: %d red pixels", name, n)
		}
	}
}

func TestAxesShowAScale(t *testing.T) {
	labels := func(ticks []plot.Tick) int { return len(slices.DeleteFunc(ticks, plot.Tick.IsMinor)) }
	l := Line([]int{0, 1}, []float64{-4.3, 4.3}).XRange(0.2, 0.8).layOut(vg.Point{X: 200, Y: 120}, "")
	for _, a := range []plot.Axis{l.bare.X, l.bare.Y} {
		if n := labels(a.Tick.Marker.Ticks(a.Min, a.Max)); n < 2 {
			t.Errorf("%d labels from %g to %g", n, a.Min, a.Max)
		}
	}
	row := func(string) vg.Length { return labelRow + 2 }
	if n := labels(Heatmap([]int{0, 3}, 2, 1).colorScale().ticksAlong(40, row)); n < 2 || n > 3 {
		t.Errorf("%d labels on a bar of 40 points", n)
	}
	if x := Heatmap(indices(40), 40, 1).Extent(0, 80, 0, 1).LogX().plot.X; math.Abs(x.Min-1)+math.Abs(x.Max-80) > 1e-9 {
		t.Errorf("a log axis over a grid runs from %g to %g, want 1 to 80", x.Min, x.Max)
	}
}

func TestEqualAxesHoldAtAnyRatioIfAsked(t *testing.T) {
	strip := Heatmap(indices(20), 20, 1)
	if byDefault, asked := strip.aspect(), strip.clone().EqualAxes(true).aspect(); byDefault != 0 || asked != 20 {
		t.Errorf("the aspect is %g by default and %g if asked, want 0 and 20", byDefault, asked)
	}
}

func TestPanelsKeepChangesToAPlot(t *testing.T) {
	f := Series([]int{1, 2}).Title("red")
	f.Plot().Title.TextStyle.Color = color.NRGBA{R: 255, A: 255}
	if pixels(Panels(1, f)) == 0 {
		t.Error("the title has lost its colour")
	}
}

func TestRangeNarrowerThanRounding(t *testing.T) {
	s := Heatmap([]float64{1e100}, 1, 1).LogColor().ColorRange(1e100, math.Nextafter(1e100, 1e101)).colorScale()
	if got, want := s.color(1e100), s.table[len(s.table)/2]; got != want {
		t.Errorf("the colour is %v, want %v", got, want)
	}
}

func TestTicksOfTheWidestRange(t *testing.T) {
	if ticks := (ticker{most: 1}).Ticks(-math.MaxFloat64, math.MaxFloat64); len(ticks) != 3 || ticks[2].Value != 1e308 {
		t.Errorf("the ticks are %v", ticks)
	}
}

func TestLineToDistantPointsKeepsItsSlope(t *testing.T) {
	for _, x := range [][]float64{{0, 1e15}, {-1e290, 0}, {-1e12, 1e11}, {-3e12, -2e12, 0.1, 2e12, 3e12}} {
		y := make([]float64, len(x))
		for i := range x {
			y[i] = x[i] / 4
		}
		f := Line(x, y).XRange(-1, 1).YRange(-1, 1)
		v := testView(f)
		pieces, _ := f.layers[0].mark.(line).pieces(v)
		seen := slices.Concat(v.ClipLinesXY(pieces...)...)
		if len(seen) < 2 || slices.ContainsFunc(seen, func(p vg.Point) bool { return math.Abs(float64(p.Y-100-(p.X-100)/4)) > 0.1 }) {
			t.Errorf("the line over %v is drawn through %v", x, seen)
		}
	}
}
