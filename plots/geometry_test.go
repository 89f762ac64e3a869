package plots

import (
	"image/color"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/recorder"
)

// testView maps the square from -1 to 1 to that from 0 to 200 points.
func testView(f *Figure) view {
	f.Extent(-1, 1, -1, 1)
	return f.view(draw.NewCanvas(&recorder.Canvas{}, 200, 200), f.plot)
}

func onSquare(nx, ny int, f func(x, y float64) float64) []float64 {
	values := make([]float64, nx*ny)
	for k := range values {
		values[k] = f(float64(2*(k%nx)+1)/float64(nx)-1, float64(2*(k/nx)+1)/float64(ny)-1)
	}
	return values
}

func TestContourOfAConeIsACircle(t *testing.T) {
	f := Contour(onSquare(50, 40, math.Hypot), 50, 40)
	v := testView(f)
	paths, _ := f.layers[0].mark.(contours).trace(v, 0.6)
	if len(paths) != 1 || paths[0][0] != paths[0][len(paths[0])-1] {
		t.Fatalf("%d paths, want one that is closed", len(paths))
	}
	for _, p := range paths[0] {
		if r := distance(p, v.Center()); math.Abs(float64(r)-60) > 0.1 {
			t.Fatalf("radius %v, want 60", r)
		}
	}
}

func TestStreamlineOfARotationIsACircle(t *testing.T) {
	u, w := onSquare(30, 9, func(_, y float64) float64 { return -y }), onSquare(30, 9, func(x, _ float64) float64 { return x })
	f := Streamlines(u, w, 30, 9)
	v := testView(f)
	tr := tracer{flow: f.layers[0].mark.(streamlines).flow, view: v}
	seed, _ := tr.stop(22, 4) // at (0.5, 0)
	line, closed := tr.follow(seed, streamStep)
	if !closed || line[5].at.Y <= seed.at.Y {
		t.Fatal("the line does not close anticlockwise")
	}
	for _, s := range line {
		if r := distance(s.at, v.Center()); math.Abs(float64(r)-50) > 0.05 {
			t.Fatalf("radius %v, want 50", r)
		}
	}
}

func TestHistogramAndEstimateApproachTheDensity(t *testing.T) {
	g := rand.New(rand.NewPCG(1, 2))
	samples := make([]float64, 1e5)
	for i := range samples {
		samples[i] = 3 + 2*g.NormFloat64()
	}
	h := Histogram(samples).layers[0].mark.(histogram)
	if area := mean(h.density) * (h.edges[len(h.density)] - h.edges[0]); math.Abs(area-1) > 1e-9 {
		t.Errorf("area %v", area)
	}
	if got, want := h.estimate(h.all.span)(5), math.Exp(-0.5)/math.Sqrt(8*math.Pi); math.Abs(got/want-1) > 0.03 {
		t.Errorf("density %v, want %v", got, want)
	}
	if dice := Histogram([]int{1, 2, 2, 4}).layers[0].mark.(histogram); !slices.Equal(dice.density, []float64{0.25, 0.5, 0, 0.25}) {
		t.Errorf("whole numbers have the density %v", dice.density)
	}
}

func TestTickLabels(t *testing.T) {
	for _, c := range []struct {
		log    bool
		lo, hi float64
		want   string
	}{
		{false, -0.3, 0.3, "−0.2 0 0.2"},
		{false, 0.59361, 0.59374, "0.59365 0.59370"},
		{false, 0, 3e6, "0 1×10⁶ 2×10⁶ 3×10⁶"},
		{false, 0, 2e-200, "0 0.5×10⁻²⁰⁰ 1.0×10⁻²⁰⁰ 1.5×10⁻²⁰⁰ 2.0×10⁻²⁰⁰"},
		{true, 1e-8, 1, "10⁻⁸ 10⁻⁶ 10⁻⁴ 10⁻² 10⁰"},
		{true, 0.015, 0.3, "0.02 0.05 0.1 0.2"},
		{true, 1e-300, 1e300, "10⁻²⁰⁰ 10⁰ 10²⁰⁰"},
	} {
		var labels []string
		for _, tick := range (ticker{log: c.log, most: 4}).Ticks(c.lo, c.hi) {
			if !tick.IsMinor() {
				labels = append(labels, tick.Label)
			}
		}
		if got := strings.Join(labels, " "); got != c.want {
			t.Errorf("from %g to %g: got %q, want %q", c.lo, c.hi, got, c.want)
		}
	}
}

// luminance is the relative luminance of an sRGB colour.
func luminance(c color.RGBA) float64 {
	linear := func(level uint8) float64 {
		if x := float64(level) / 255; x > 0.04045 {
			return math.Pow((x+0.055)/1.055, 2.4)
		}
		return float64(level) / 255 / 12.92
	}
	return 0.2126*linear(c.R) + 0.7152*linear(c.G) + 0.0722*linear(c.B)
}

func TestThemesHaveContrast(t *testing.T) {
	for theme, p := range palettes {
		contrast := func(c color.RGBA) float64 {
			a, b := luminance(c)+0.05, luminance(p.paper)+0.05
			return max(a/b, b/a)
		}
		if contrast(p.ink) < 7 || contrast(p.faint) < 4.5 {
			t.Errorf("theme %d: text is faint", theme)
		}
		for _, c := range p.series {
			if contrast(rgb(c)) < 3 {
				t.Errorf("theme %d: %06x has contrast %.1f", theme, c, contrast(rgb(c)))
			}
		}
	}
}

func TestColorMapsAreEvenInLightness(t *testing.T) {
	for name, at := range map[string]func(float64) color.RGBA{
		"viridis":    viridis.at,
		"light blue": func(t float64) color.RGBA { return palettes[Light].diverging.at(t / 2) },
		"dark red":   func(t float64) color.RGBA { return palettes[Dark].diverging.at(0.5 + t/2) },
	} {
		lightness := func(t float64) float64 { return 116*math.Cbrt(luminance(at(t))) - 16 }
		for x := 0.1; x < 1; x += 0.1 {
			if want := (span{lightness(0), lightness(1)}).at(x); math.Abs(lightness(x)-want) > 2.5 {
				t.Errorf("%s at %.1f: L* is %.1f, want %.1f", name, x, lightness(x), want)
			}
		}
	}
}

func TestOnlySignedDataDiverges(t *testing.T) {
	if got := Heatmap([]float64{-1, 3}, 2, 1).colorScale().span; got != (span{-3, 3}) {
		t.Errorf("signed data has the scale %v", got)
	}
	if got := Heatmap([]float64{-1e-9, 3}, 2, 1).colorScale().span; got != (span{-1e-9, 3}) {
		t.Errorf("an undershoot has the scale %v", got)
	}
}

func TestWideLegendLeavesRoomForTheAxes(t *testing.T) {
	size := vg.Point{X: 3.4 * vg.Inch, Y: 2.5 * vg.Inch}
	l := Curve(math.Sin, 0, 200).Label("a label that is nearly as wide as a column").layOut(size, "")
	if area := l.outer.inside(vg.Rectangle{Max: size}).Size(); area.X < 0.75*size.X || area.Y < 0.7*size.Y {
		t.Errorf("the axes get %v of %v", area, size)
	}
}

func TestLegendAvoidsTheData(t *testing.T) {
	size := vg.Point{X: 300, Y: 200}
	if corner, free := Series([]int{0, 1}).legendPlace(vg.Point{X: 60, Y: 16}, size); !free || corner.X > 100 || corner.Y < 100 {
		t.Errorf("the legend of a rising line is at %v", corner)
	}
	if f := Curve(math.Sin, 0, 200).Label("everywhere"); !f.crowded(f.legendWithin(size), size) {
		t.Error("the legend lies on the curve")
	}
}
