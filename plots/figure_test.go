package plots_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/gif"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"pgregory.net/rapid"

	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/internal/property"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/fem"
	"github.com/gopherlab/gopherlab/ops/sparse"
	"github.com/gopherlab/gopherlab/plots"
)

var red = color.RGBA{R: 255, A: 255}

// where returns the bounds of the pixels that have a colour.
func where(img *image.RGBA, c color.RGBA) (r image.Rectangle) {
	for y := range img.Rect.Dy() {
		for x := range img.Rect.Dx() {
			if img.RGBAAt(x, y) == c {
				r = r.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return r
}

func wantText(t *testing.T, f *plots.Figure, want string) {
	t.Helper()
	if text := svgText(t, encode(t, f, "svg")); !strings.Contains(text, want) {
		t.Errorf("the figure says %q, without %q", text, want)
	}
}

func TestAwkwardDataIsExplained(t *testing.T) {
	nan := math.NaN()
	for want, f := range map[string]*plots.Figure{
		"no data":                  plots.Series([]int{}),
		"|no data":                 plots.Heatmap([]int{}, 0, 0),
		"no data|":                 plots.Histogram([]float64{nan}),
		"2 values NaN or infinite": plots.Series([]float64{1, nan, math.Inf(-1)}),
		"1 value NaN or infinite":  plots.Heatmap([]float64{1, nan}, 2, 1),
		"2 values ≤ 0":             plots.Residuals("", []float64{0, 0}),
		"constant at 2.5":          plots.Contour([]float64{2.5, 2.5, 2.5, 2.5}, 2, 2),
		"constant at 1":            plots.Field(fem.Box(2, 2)),
		"zero everywhere":          plots.Streamlines([]int{0}, []int{0}, 1, 1),
		"chain too short":          plots.Trace(tabulate(100, func(i int) int { return i }), 0),
	} {
		wantText(t, f, want)
	}
}

func TestAnyNumbersGiveAPicture(t *testing.T) {
	number := rapid.OneOf(rapid.Float64(), rapid.Float64Range(-2, 2), rapid.SampledFrom([]float64{
		0, 1, 1 + 0x1p-52, 1 + 1e-13, 5e-324, 1e-310, math.MaxFloat64, -math.MaxFloat64, math.NaN(), math.Inf(1), math.Inf(-1)}))
	property.Check(t, func(t *rapid.T) {
		nx, ny := rapid.IntRange(0, 3).Draw(t, "nx"), rapid.IntRange(0, 3).Draw(t, "ny")
		x, y := rapid.SliceOfN(number, nx*ny, nx*ny).Draw(t, "x"), rapid.SliceOfN(number, nx*ny, nx*ny).Draw(t, "y")
		const order = 0 // the kind whose axes are always logarithmic
		kind := rapid.IntRange(0, 13).Draw(t, "kind")
		f := []*plots.Figure{
			plots.Order(x, y), plots.Line(x, y).Dashed(), plots.Scatter(x, y), plots.Trace(y, 1), plots.Histogram(x).Density(nil, "estimate"),
			plots.ErrorBars(x, y, tabulate(len(x), func(i int) float64 { return math.Abs(x[i]) })),
			plots.Heatmap(x, nx, ny), plots.Contour(x, nx, ny), plots.Arrows(x, y, nx, ny), plots.Streamlines(x, y, nx, ny),
			plots.Complex(tabulate(len(x), func(i int) complex128 { return complex(x[i], y[i]) }), nx, ny),
			plots.Scatter(x, y).ColorBy(y), plots.Heatmap(x, nx, 1, ny).View(float64(90*nx), float64(30*ny)),
			plots.Overlay(plots.Heatmap(x, nx, ny), plots.Contour(y, nx, ny), plots.Arrows(x, y, nx, ny)),
		}[kind].Size(2.5, 2)
		logs := []func() *plots.Figure{f.LogX, f.LogY, f.LogColor}
		for i, zoom := range []func(lo, hi float64) *plots.Figure{f.XRange, f.YRange, f.ColorRange} {
			log, lo, hi := rapid.Bool().Draw(t, "log") || kind == order, number.Draw(t, "lo"), number.Draw(t, "hi")
			if log {
				logs[i]()
			}
			if lo < hi && !math.IsInf(lo, 0) && !math.IsInf(hi, 0) && (lo > 0 || !log) {
				zoom(lo, hi)
			}
		}
		svg, err := f.Encode("svg")
		if err != nil {
			t.Fatal(err)
		}
		svgText(t, svg)
		f.Image()
	})
}

func TestErrorBarThatOverflowsEndsAtTheEdge(t *testing.T) {
	huge := []float64{1, math.MaxFloat64}
	svg, err := plots.ErrorBars([]int{1, 2}, huge, huge).LogY().Encode("svg")
	if err != nil {
		t.Fatal(err)
	}
	svgText(t, svg) // which fails on a coordinate that is not finite
}

func TestMisuseNamesItsCause(t *testing.T) {
	three, four := []int{1, 2, 3}, []int{1, 2, 3, 4}
	for want, misuse := range map[string]func(){
		"Line: x has 3 values and y has 4":             func() { plots.Line(three, four) },
		"Heatmap: 3 values do not fill a grid of 2 by": func() { plots.Heatmap(three, 2, 2) },
		"err[0] is negative":                           func() { plots.ErrorBars([]int{1}, []int{1}, []int{-1}) },
		"outside the dimensions [2 2 1]":               func() { plots.Slice(four, []int{2, 2, 1}, plots.All, plots.All, 1) },
		"two indices must be plots.All, not 1":         func() { plots.Slice(four, []int{2, 2}, plots.All, 0) },
		"XRange: the range from 2 to 1":                func() { plots.Series(three).XRange(2, 1) },
		"logarithmic range cannot start at 0":          func() { plots.Series(three).YRange(0, 1).LogY() },
		"Size: 600 by 400":                             func() { plots.Series(three).Size(600, 400) },
		"2 names for 1":                                func() { plots.Series(three).Label("a", "b") },
		"has no histogram":                             func() { plots.Series(three).Bins(3) },
	} {
		func() {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, want) {
					t.Errorf("got %q, want %q", got, want)
				}
			}()
			misuse()
		}()
	}
}

func TestRefusedRangeChangesNothing(t *testing.T) {
	f := plots.Heatmap([]int{1, 2}, 2, 1).LogColor()
	before := f.Image()
	devtest.Panics(t, func() { f.ColorRange(0, 1) }, "cannot start at 0")
	if !slices.Equal(f.Image().Pix, before.Pix) {
		t.Error("the figure has changed")
	}
}

func TestUsersTextStaysText(t *testing.T) {
	const text = `</text><text <script>"a" & $\frac{1}$ style="font-family:Liberation Sans;`
	f := plots.Series([]int{1, 2}).Title(text).Label("a\x00\xff\nb").XLabel("温度\n²")
	wantText(t, f, text)
	encode(t, f, "pdf")
}

func TestChangesToThePlotShow(t *testing.T) {
	f := plots.Series([]int{0, 1})
	extra, err := plotter.NewLine(plotter.XYs{{X: 0, Y: 5}, {X: 1, Y: 5}})
	if err != nil {
		t.Fatal(err)
	}
	extra.Color, extra.Width = red, 3
	f.Plot().Add(extra)
	f.Plot().Title.Text = "from gonum"
	wantText(t, f, "from gonum")
	if where(f.Image(), red).Empty() {
		t.Error("the added plotter is not drawn")
	}
	if err := f.Plot().Save(4*vg.Inch, 3*vg.Inch, filepath.Join(t.TempDir(), "a.png")); err != nil {
		t.Error(err)
	}
}

func TestFigureKeepsItsDataAndDrawsConcurrently(t *testing.T) {
	y := []float64{1, 3, 2}
	f := plots.Series(y).Label("y").Size(3, 2)
	want := f.Image().Pix
	y[1] = 0
	plots.Overlay(f, plots.Series(y)).Label("other").LogY()
	var wg sync.WaitGroup
	for range 3 {
		wg.Go(func() {
			if !bytes.Equal(f.Image().Pix, want) {
				t.Error("the picture changed")
			}
		})
	}
	wg.Wait()
}

func TestFailedSaveKeepsTheFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "notes.txt")
	if err := os.WriteFile(path, []byte("kept"), 0o600); err != nil {
		t.Fatal(err)
	}
	f := plots.Series([]int{1})
	err := f.Save(path)
	if data, _ := os.ReadFile(path); err == nil || !strings.Contains(err.Error(), `"txt" is not png, svg or pdf`) || string(data) != "kept" {
		t.Errorf("got %v and %q", err, data)
	}
	if err := f.Save(path + ".SVG"); err != nil {
		t.Error(err)
	}
}

func TestAnimationSharesItsScales(t *testing.T) {
	a := plots.Animate(3, func(i int) *plots.Figure {
		return plots.Panels(2, plots.Series([]int{0, 10 * i}), plots.Heatmap([]int{0, 100 * i}, 2, 1)).Size(5, 2)
	}).Rate(4)
	wantText(t, a.Frame(0), "|20|")
	wantText(t, a.Frame(0), "|200|")
	path := filepath.Join(t.TempDir(), "a.gif")
	if err := a.Save(path); err != nil {
		t.Fatal(err)
	}
	data, _ := os.ReadFile(path)
	movie, err := gif.DecodeAll(bytes.NewReader(data))
	if err != nil || len(movie.Image) != 3 || movie.Delay[0] != 25 || bytes.Equal(movie.Image[0].Pix, movie.Image[2].Pix) {
		t.Errorf("the GIF is not three different frames of 0.25 s: %v", err)
	}
	if html := a.SimpleRender()["text/html"].(string); !strings.Contains(html, "data:image/gif;base64,R0lGOD") {
		t.Error("the HTML holds no GIF")
	}
}

func TestLongHistoryKeepsItsSpikes(t *testing.T) {
	y := normals(1e6, 1)
	y[123457], y[876543] = 50, -50
	f := plots.Series(y).Color(red).YRange(-100, 100)
	img := f.Image()
	all := where(plots.Series([]int{-50, 50}).Color(red).YRange(-100, 100).Image(), red)
	if got := where(img, red); got.Dy() < all.Dy()*9/10 {
		t.Errorf("the curve spans %d rows, and its spikes %d", got.Dy(), all.Dy())
	}
	for _, format := range []string{"png", "svg", "pdf"} {
		encode(t, f, format)
	}
}

func TestLargeFieldKeepsItsSpike(t *testing.T) {
	const n = 2049
	yellow := color.RGBA{0xfd, 0xe7, 0x25, 255}
	for _, at := range [][2]int{{700, 1501}, {1999, 13}} {
		u := sampled(n, bump)
		u[at[1]*n+at[0]] = 3
		img := plots.Heatmap(u, n, n).Image()
		field := img.SubImage(image.Rect(0, 0, img.Rect.Dx()*88/100, img.Rect.Dy())).(*image.RGBA) // without the bar
		spike := where(field, yellow)
		if spike.Empty() || spike.Dx() > 3 || (spike.Min.X < field.Rect.Dx()/2) != (at[0] < n/2) || (spike.Min.Y < field.Rect.Dy()/2) != (at[1] > n/2) {
			t.Errorf("the spike at %v is drawn at %v of %v", at, spike, field.Rect)
		}
	}
}

func TestNoiseGivesSmallFiles(t *testing.T) {
	u, v := normals(700*700, 1), normals(700*700, 2)
	for _, f := range []*plots.Figure{plots.Heatmap(u, 700, 700), plots.Scatter(u, v), plots.Series(u).Dashed(), plots.Line(u[:1e5], v[:1e5])} {
		encode(t, f, "png")
		encode(t, f, "svg")
	}
}

func TestSliceCutsThePlane(t *testing.T) {
	u := tabulate(2*3*4*5, func(i int) int { return i })
	cut := tabulate(3*5, func(k int) int { return 1 + 2*(k%3) + 6*2 + 24*(k/3) })
	got := plots.Slice(u, []int{2, 3, 4, 5}, 1, plots.All, 2, plots.All)
	want := plots.Heatmap(cut, 3, 5).XLabel("y").YLabel("t").Title("x = 1, z = 2")
	if !bytes.Equal(got.Image().Pix, want.Image().Pix) {
		t.Error("the slice differs from the heat map of its plane")
	}
}

func TestOrderIsFitted(t *testing.T) {
	h, errs := []float64{1, 0.5, 0.25, 0.125}, []float64{3, 3.0 / 8, 3.0 / 64, 0}
	if p := plots.FitOrder(h, errs); math.Abs(p-3) > 1e-12 {
		t.Errorf("order %v, want 3", p)
	}
	wantText(t, plots.Order(h, errs).Label("RT2"), "RT2, order 3.00")
	wantText(t, plots.Order([]int{1, 100}, []float64{1, 0.1}), "slope −0.50")
	if p := plots.FitOrder(h[:1], errs[:1]); !math.IsNaN(p) {
		t.Errorf("one point has order %v", p)
	}
}

func TestVectorsDrawAsSlicesDo(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		u, z := []float32{1, -2, 3, 4}, []complex128{1, 1i, -2, 0}
		got := plots.Panels(2, plots.Heatmap(ops.FromSlice(u), 2, 2), plots.Complex(ops.FromSlice(z), 2, 2))
		want := plots.Panels(2, plots.Heatmap(u, 2, 2), plots.Complex(z, 2, 2))
		if !bytes.Equal(got.Image().Pix, want.Image().Pix) {
			t.Error("the pictures differ")
		}
	})
}

func TestSpyShowsALoneEntry(t *testing.T) {
	const n = 100000
	a, err := sparse.FromTriplets(n, n, []int{n / 10}, []int{9 * n / 10}, []float64{1})
	if err != nil {
		t.Fatal(err)
	}
	img := plots.Spy(a).Color(red).Image()
	entry := where(img, color.RGBA{255, 128, 128, 255}) // the palest shade
	if entry.Empty() || entry.Min.X < img.Rect.Dx()*3/4 || entry.Max.Y > img.Rect.Dy()/4 {
		t.Errorf("the entry is at %v of %v, want the upper right", entry, img.Rect)
	}
}
