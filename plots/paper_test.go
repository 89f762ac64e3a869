package plots

import (
	"bytes"
	"image/color"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/recorder"

	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/ops/fem"
)

func samePicture(t *testing.T, what string, got, want *Figure) {
	t.Helper()
	if !bytes.Equal(got.page().Raster(60).Pix, want.page().Raster(60).Pix) {
		t.Errorf("%s: the pictures differ", what)
	}
}

// written returns the pieces of text in a figure, with where each is anchored.
func written(f *Figure) (texts []string, places []vg.Point) {
	var c recorder.Canvas
	page := f.page()
	page.Draw(draw.NewCanvas(&c, page.Size.X, page.Size.Y))
	var at vg.Point
	for _, action := range c.Actions {
		switch action := action.(type) {
		case *recorder.Translate:
			at = action.Point
		case *recorder.FillString:
			texts, places = append(texts, action.String), append(places, at)
		}
	}
	return texts, places
}

// tagsOf returns the numbers that are written on a figure's lines, each once.
func tagsOf(f *Figure) (tags []string) {
	v := f.view(draw.NewCanvas(&recorder.Canvas{}, 300, 300), f.plot)
	f.drawLayers(v, f.pens())
	for _, tag := range *v.tags {
		tags = append(tags, tag.text)
	}
	return slices.Compact(tags)
}

func TestContoursSayTheirLevels(t *testing.T) {
	cone := onSquare(40, 40, func(x, y float64) float64 { return 1000 + math.Hypot(x, y)/10 })
	if got := tagsOf(Contour(cone, 40, 40, 1000.04, 1000.08)); !slices.Equal(got, []string{"1000.04", "1000.08"}) {
		t.Errorf("the lines say %q", got)
	}
}

func TestLinesOverAFieldDiffer(t *testing.T) {
	u := onSquare(9, 9, math.Hypot)
	f := Overlay(Heatmap(u, 9, 9), Contour(u, 9, 9), Streamlines(u, u, 9, 9))
	if p := f.pens(); p[1].Color == p[2].Color || p[1].casing == nil {
		t.Errorf("the lines are %v and %v", p[1].Color, p[2].Color)
	}
	var c recorder.Canvas
	f.view(draw.NewCanvas(&c, 20, 8), f.plot).drawKey(&f.layers[1], f.pens()[1])
	if !slices.ContainsFunc(c.Actions, func(a recorder.Action) bool { _, ok := a.(*recorder.Fill); return ok }) {
		t.Error("the white key has nothing behind it")
	}
}

func TestFramesShareLevelsAndArrows(t *testing.T) {
	cone := func(i int) []float64 {
		return onSquare(40, 40, func(x, y float64) float64 { return float64(1+4*i) * math.Hypot(x, y) })
	}
	a := Animate(2, func(i int) *Figure { return Overlay(Heatmap(cone(0), 40, 40), Contour(cone(i), 40, 40)) })
	if got := tagsOf(a.Frame(0)); !slices.Equal(got, []string{"0.5", "1"}) {
		t.Errorf("the first frame has the levels %q, not the first of the last frame's", got)
	}
	red := color.NRGBA{R: 255, A: 255}
	a = Animate(2, func(i int) *Figure { return Arrows(cone(i), cone(i), 40, 40).Color(red) })
	if weak, strong := pixels(a.Frame(0)), pixels(a.Frame(1)); weak > strong/2 {
		t.Errorf("a fifth of the flow has %d pixels of %d", weak, strong)
	}
}

func TestFramesShareTheLightnessOfAModulus(t *testing.T) {
	a := Animate(2, func(i int) *Figure { return Complex([]complex128{complex(float64(1+i), 0)}, 1, 1) })
	if first, last := a.Frame(0).notes(), a.Frame(1).notes(); first != last {
		t.Errorf("the frames say %q and %q", first, last)
	}
}

func TestOverlaySharesAnExtent(t *testing.T) {
	u := onSquare(9, 9, math.Hypot)
	want := Overlay(Heatmap(u, 9, 9), Contour(u, 9, 9)).Extent(0, 1, 2, 3)
	samePicture(t, "first", Overlay(Heatmap(u, 9, 9).Extent(0, 1, 2, 3), Contour(u, 9, 9)), want)
	samePicture(t, "second", Overlay(Heatmap(u, 9, 9), Contour(u, 9, 9).Extent(0, 1, 2, 3)), want)
	if f := Overlay(Heatmap(u, 9, 9).Extent(0, 1, 0, 1), Heatmap(u, 9, 9).Extent(1, 2, 0, 1)); f.plot.X.Max != 2 {
		t.Errorf("two extents end at %g", f.plot.X.Max)
	}
}

func TestMethodsReachEachPanel(t *testing.T) {
	for name, change := range map[string]func(*Figure) *Figure{
		"scales": func(f *Figure) *Figure { return f.LogY().LogX().XRange(0.5, 9).ColorRange(1, 2).LogColor() },
		"marks": func(f *Figure) *Figure {
			return f.Joined().Dashed().HLine(2, "two").ColorBy([]int{1, 2}).ColorLabel("c")
		},
		"bins": func(f *Figure) *Figure { return f.Bins(3).Density(nil, "").EqualAxes(true) },
	} {
		one := func() *Figure { return Overlay(Scatter([]int{1, 2}, []int{1, 30}), Histogram([]int{1, 2, 2})) }
		samePicture(t, name, change(Panels(2, one(), nil, Panels(1, one()))),
			Panels(2, change(one()), nil, Panels(1, change(one()))))
	}
	first := Series([]int{1, 2})
	devtest.Panics(t, func() { Panels(2, first, Series([]int{1}).YRange(0, 1)).LogY() }, "cannot start at 0")
	if first.y.log {
		t.Error("a refused change has reached a panel")
	}
}

func TestSmallPagesCutNoText(t *testing.T) {
	long := strings.Repeat("the relative error ", 5)
	u := onSquare(9, 9, math.Hypot)
	many := make([]*Figure, 20)
	for i := range many {
		many[i] = Series([]int{i, 0}).Label("curve")
	}
	for name, f := range map[string]*Figure{
		"labels":   Series(u).Title(long).XLabel(long).YLabel(long).Label(long),
		"one word": Series(u).XLabel(strings.Repeat("long", 20)),
		"bar":      Heatmap(u, 9, 9).ColorLabel(long).XLabel(long),
		"panels":   Panels(2, Heatmap(u, 9, 9).Title(long[:30]), Heatmap(u, 9, 9).ColorLabel(long[:40])),
		"legend":   Overlay(many...),
		"3D":       Field(fem.Box(1, 1, 1)).ZLabel("height"),
	} {
		img := f.Size(3.4, 2.4).page().Raster(72)
		for k := range len(img.Pix) / 4 {
			x, y := k%img.Rect.Dx(), k/img.Rect.Dx()
			if min(x, y, img.Rect.Dx()-1-x, img.Rect.Dy()-1-y) < 2 && img.RGBAAt(x, y) != rgb(0xffffff) {
				t.Errorf("%s: the picture reaches the edge at %d, %d", name, x, y)
				break
			}
		}
	}
	l := Heatmap(u, 9, 9).layOut(vg.Point{X: 1.63 * vg.Inch, Y: 2.26 * vg.Inch}, "(a)")
	if area := l.measure(vg.Point{X: 1.63 * vg.Inch, Y: 2.26 * vg.Inch}); area.X < vg.Inch {
		t.Errorf("half a column leaves a heat map %v points", area.X)
	}
}

func TestClippedDataLeavesAMark(t *testing.T) {
	if pixels(ErrorBars([]int{1}, []int{4}, []int{3}).YRange(0, 3).Color(color.NRGBA{R: 255, A: 255})) < 200 {
		t.Error("the error bar of a point outside the axes is gone")
	}
	u := func() *Figure { return Heatmap([]float64{0.3, 7}, 2, 1) }
	for want, figures := range map[[2]bool][]*Figure{
		{false, false}: {u(), u().LogColor(), u().ColorRange(0.3, 7), Heatmap([]float64{math.NaN()}, 1, 1)},
		{true, false}:  {u().ColorRange(1, 7)},
		{false, true}:  {u().ColorRange(0.1, 2).LogColor()},
	} {
		for i, f := range figures {
			if s := f.colorScale(); [2]bool{s.under, s.over} != want {
				t.Errorf("figure %d: the ends are marked %v and %v, want %v", i, s.under, s.over, want)
			}
		}
	}
}

func TestPointsTakeTheColoursOfTheirValues(t *testing.T) {
	for _, n := range []int{2, 2 * mostPoints} {
		x := widen(n, func(i int) float64 { return float64(i % 2) })
		img := Scatter(x, x).ColorBy(x).Size(3, 3).Image()
		var found [2]int
		for k := range len(img.Pix) / 4 {
			for value, shade := range []color.RGBA{viridis.at(0), viridis.at(1)} {
				i, j := k%img.Rect.Dx(), k/img.Rect.Dx()
				if img.RGBAAt(i, j) == shade && i < 480 && (i > 288) == (value == 1) {
					found[value]++
				}
			}
		}
		if min(found[0], found[1]) < 4 {
			t.Errorf("%d points: %v pixels have their colours", n, found)
		}
	}
	devtest.Panics(t, func() { Scatter([]int{1}, []int{1}).ColorBy([]int{1, 2}) }, "x has 1 values and the colour has 2")
}

func TestAxesInSpaceFollowTheView(t *testing.T) {
	place := func(f *Figure, label string) vg.Point {
		texts, places := written(f)
		if i := slices.Index(texts, label); i >= 0 {
			return places[i]
		}
		return vg.Point{}
	}
	f := Field(fem.Box(1, 1, 1)).XLabel("along")
	if x, y, z := place(f, "along"), place(f, "y"), place(f, "z"); !(0 < z.X && z.X < y.X && y.X < x.X && z.Y > x.Y) {
		t.Errorf("the labels are at %v, %v and %v", x, y, z)
	}
	f.View(-90, 90)
	if x, y, z := place(f, "along"), place(f, "y"), place(f, "z"); !(x.Y < y.Y && y.X < x.X) || z != (vg.Point{}) {
		t.Errorf("from above, the labels are at %v, %v and %v", x, y, z)
	}
	devtest.Panics(t, func() { f.View(0, 91) }, "elevation 91")
}

func TestCutawayShowsTheRightCells(t *testing.T) {
	n := [3]int{6, 8, 10}
	m := Heatmap(indices(n[0]*n[1]*n[2]), n[:]...).layers[0].mark.(cutaway)
	for _, c := range []struct {
		azimuth, elevation float64
		point              vec // on the face of its cell that is in sight
	}{
		{32, 26, vec{5.4, 1, 2}}, {32, 26, vec{1, 7.4, 2}}, {32, 26, vec{1, 2, 9.4}},
		{32, 26, vec{3.4, 6, 8}}, {32, 26, vec{5, 4.4, 8}}, {32, 26, vec{5, 6, 5.4}},
		{212, -26, vec{-0.4, 6, 7}}, {212, -26, vec{2.6, 1, 2}}, {0, 90, vec{1, 2, 9}},
	} {
		eye := newCamera(c.azimuth, c.elevation)
		x, y, _ := eye.project(c.point)
		want := math.Round(c.point[0]) + 6*math.Round(c.point[1]) + 48*math.Round(c.point[2])
		if h, ok := m.sight(eye)(x, y); !ok || h.value != want {
			t.Errorf("%v: the value %g is in sight, want %g", c, h.value, want)
		}
	}
}
