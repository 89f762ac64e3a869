package plots

import (
	"image/color"
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gopherlab/gopherlab/internal/property"
	"github.com/gopherlab/gopherlab/ops/fem"
	"github.com/gopherlab/gopherlab/ops/sparse"
)

var spot = color.RGBA{R: 255, A: 255}

// middleOf returns the position of the middle of the pixels that have a colour.
func middleOf(t *testing.T, f *Figure, c color.RGBA) (x, y float64) {
	t.Helper()
	img, n := f.Image(), 0.0
	w, h := img.Rect.Dx(), img.Rect.Dy()
	for k := range w * h {
		if img.RGBAAt(k%w, k/w) == c {
			x, y, n = x+(float64(k%w)+0.5)/float64(w), y+(float64(k/w)+0.5)/float64(h), n+1
		}
	}
	if n == 0 {
		t.Fatalf("no pixel is %v", c)
	}
	return x / n, y / n
}

func TestDataFollowsThePointer(t *testing.T) {
	dot := func() *Figure {
		return Overlay(Line([]int{2, 9}, []int{2, 9}), Scatter([]int{3}, []int{7}).Color(spot))
	}
	for name, f := range map[string]*Figure{
		"linear":   dot(),
		"log":      dot().LogX().LogY(),
		"downward": Overlay(Spy(sparse.Identity[float64](10)), dot()),
		"panel":    Panels(2, Series([]int{1, 2}), Panels(1, nil, dot())).Title("nested").Size(6, 5),
	} {
		p := f.pointer()
		x, y := middleOf(t, f, spot)
		wantAt := func(step string, wantX, wantY float64) {
			// Other numbers on the axes may shift them a little.
			if x, y := middleOf(t, f, spot); math.Hypot(x-wantX, y-wantY) > 0.02 {
				t.Errorf("%s, %s: the point is at %.3f, %.3f, want %.3f, %.3f", name, step, x, y, wantX, wantY)
			}
		}
		if got := p.ReadOut(x, y); !strings.HasSuffix(got, "; point 0 at (3, 7)") {
			t.Errorf("%s: the read-out is %q", name, got)
		}
		before := f.clone()
		p.Zoom(x, y, 3)
		wantAt("zoomed", x, y)
		p.Drag(x, y, 0.1, -0.05)
		wantAt("dragged", x+0.1, y-0.05)
		p.Reset()
		samePicture(t, name, f, before)
	}
}

func TestReadOutOfFields(t *testing.T) {
	u := [][]float64{{1, 2, 3}, {4, 5.5, 6}, {7, 8, 9}}
	square := fem.Box(3, 3)
	for want, f := range map[string]*Figure{
		"; p: 5.5 in cell (1, 1)":          Heatmap(u).Extent(10, 20, 0, 10).Label("p"),
		"; vector (5.5, 5.5)":              Arrows(u, u),
		"; modulus 2, phase 1.6":           Complex([][]complex128{{2i}}),
		"; density 0.5 from 1.5 to 2.5":    Histogram([]int{1, 2, 2, 3}),
		"; about 1":                        Field(square),
		"View(0, 90); 5.5 in cell (1, 1, ": Heatmap([][][]float64{u}).View(0, 90),
	} {
		p := f.pointer()
		if got := p.ReadOut(0.5, 0.48); !strings.Contains(got, want) {
			t.Errorf("the read-out is %q, want %q", got, want)
		}
		if got := p.ReadOut(0.001, 0.999); got != "" {
			t.Errorf("beside the axes, the read-out is %q", got)
		}
	}
}

func TestDraggingTurnsASolid(t *testing.T) {
	f := Field(fem.Box(1, 1, 1))
	p := f.pointer()
	p.Drag(0.5, 0.5, 0.1, 0.05)
	if c := f.camera; !(c.azimuth < 20 && c.elevation > 30) {
		t.Errorf("the view is from %g, %g", c.azimuth, c.elevation)
	}
	p.Zoom(0.5, 0.5, 4)
	p.Drag(0.5, 0.5, 0.6, 9)
	if got := p.ReadOut(0.5, 0.5); !strings.HasSuffix(got, ", 90); about 1") {
		t.Errorf("after zooming and turning, the read-out is %q", got)
	}
}

func TestAnyGesturesLeaveAPicture(t *testing.T) {
	amount := rapid.SampledFrom([]float64{0, 0.5, -3, 2, 1e-300, 1e9, 1e300, math.NaN(), math.Inf(1)})
	property.Check(t, func(t *rapid.T) {
		u := []float64{1, 2, 3, 5}
		kinds := []*Figure{
			Series(u).LogY(), Histogram(u), Contour(u, 2, 2), Streamlines(u, u, 2, 2), Heatmap(u, 2, 2, 1),
		}
		f := kinds[rapid.IntRange(0, 4).Draw(t, "kind")].Size(2.5, 2)
		p := f.pointer()
		for range 3 {
			p.Zoom(0.5, 0.45, amount.Draw(t, "factor"))
			p.Drag(0.5, 0.45, amount.Draw(t, "dx"), amount.Draw(t, "dy"))
			p.ReadOut(0.5, amount.Draw(t, "y"))
		}
		if x := f.plot.X; !(x.Min < x.Max) || f.page().Raster(30).Rect.Empty() {
			t.Fatalf("the axis runs from %g to %g", x.Min, x.Max)
		}
	})
}
