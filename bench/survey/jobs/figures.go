package jobs

import (
	"image/color"
	"math"
	"math/rand/v2"

	"github.com/gopherlab/gopherlab/internal/drawing"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/fem"
	"github.com/gopherlab/gopherlab/ops/solve"
	"github.com/gopherlab/gopherlab/ops/sparse"
	"github.com/gopherlab/gopherlab/plots"
)

// figurePeer draws with Matplotlib at the size and resolution of our figures.
const figurePeer = `
import io, scipy.sparse
from matplotlib.figure import Figure
def show(draw, kind="png", dpi=192, to=None, panels=1):
    figure = Figure(figsize=(6, 3.9), dpi=dpi)
    for axes in figure.subplots(1, panels, squeeze=False).flat:
        draw(axes)
    figure.savefig(to or io.BytesIO(), format=kind)
def bar(artist):
    artist.axes.figure.colorbar(artist)
`

func init() {
	points, side := [3]int{101, 10_007, 100_003}, [3]int{21, 201, 635}
	add(
		Group{Area: "figures", Name: "curves and points", Dim: 1, CPU: points, GPU: points, Jobs: figureCurves, Peer: figurePeer + `
x, y = np.arange(1.0, n + 1), np.random.randn(n)
history = np.exp(y / 3 - 20 * x / n)
def residuals(a):
    a.semilogy(history, label="CG")
    a.legend(loc="upper right")`},
		Group{Area: "figures", Name: "fields", Dim: 2, CPU: side, GPU: side, Jobs: figureFields, Peer: figurePeer + `
from matplotlib.colors import hsv_to_rgb
t, step = 9 * np.arange(n) / n, max(1, n // 20)
u, v = np.outer(np.cos(t), np.sin(t)), -np.outer(np.sin(t), np.cos(t))
z, A = u + 1j * v, scipy.sparse.diags([1.0] * 5, [-n, -1, 0, 1, n], shape=(n * n, n * n))
def heat(a):
    bar(a.imshow(u, origin="lower"))`})
}

// figureShown returns the job of drawing a figure as a notebook does.
func figureShown(name, peer string, figure func() *plots.Figure) Job {
	if peer != "" {
		peer = "show(lambda a: " + peer + ")"
	}
	return Job{name, 0, peer, func() {
		f := figure()
		f.SimpleRender()
		f.RenderMetadata()
	}}
}

func figureCurves(n int) []Job {
	type figure = *plots.Figure
	g, x, y, history := rand.New(rand.NewPCG(1, 2)), make([]float64, n), make([]float64, n), make([]float64, n)
	for i := range x {
		x[i], y[i] = float64(i+1), g.NormFloat64()
		history[i] = math.Exp(y[i]/3 - 20*x[i]/float64(n))
	}
	if ops.Default().IsGPU() { // all drawing is on the CPU, so only the transfer is new
		onGPU := ops.FromSlice(y)
		return []Job{figureShown("Series of a vector", "a.plot(y)", func() figure { return plots.Series(onGPU) })}
	}
	result := &solve.Result{Method: "CG", History: history, Converged: true, Iterations: n, Tol: 1e-8}
	return []Job{
		figureShown("Convergence", "residuals(a)", func() figure { return plots.Convergence(result) }),
		figureShown("Line", "a.plot(x, y)", func() figure { return plots.Line(x, y) }),
		figureShown("Scatter", `a.plot(history, y, ".")`, func() figure { return plots.Scatter(history, y) }),
		figureShown("Scatter, ColorBy", `bar(a.scatter(history, y, 4, x))`, func() figure {
			return plots.Scatter(history, y).ColorBy(x)
		}),
		figureShown("ErrorBars", `a.errorbar(x, y, history, fmt=".")`, func() figure { return plots.ErrorBars(x, y, history) }),
		figureShown("Histogram, Density", `a.hist(y, "fd", density=True, histtype="stepfilled")`, func() figure { return plots.Histogram(y).Bins(50).Density(nil, "") }),
		figureShown("Trace", "(a.plot(y), a.axhspan(-0.1, 0.1))", func() figure { return plots.Trace(y, 10) }),
		figureShown("Order", `a.loglog(x, history, "o")`, func() figure { return plots.Order(x, history) }),
		{"FitOrder", 0, "np.polyfit(np.log(x), np.log(history), 1)", func() { plots.FitOrder(x, history) }},
		{"Residuals as SVG", 0, `show(residuals, "svg")`, func() { must(plots.Residuals("CG", history).Encode("svg")) }},
		{"Residuals as PDF", 0, `show(residuals, "pdf")`, func() { must(plots.Residuals("CG", history).Encode("pdf")) }},
		{"Overlay with every setting, Image", 0, "", func() {
			plots.SetTheme(plots.Light)
			f := plots.Overlay(plots.Series(history).Dashed().Color(color.White), plots.Curve(math.Sqrt, 1, 9)).Joined().Label("a", "b")
			f.Title("t").XLabel("x").YLabel("y").ColorLabel("c").LogX().LogY().LogColor().XRange(1, float64(n)).YRange(1e-9, 9).ColorRange(1, 2)
			f.HLine(1, "h").VLine(2, "v").EqualAxes(false).Size(6, 4).Theme(plots.Dark).Plot().Title.Padding = 1
			f.Image()
		}},
	}
}

func figureFields(n int) []Job {
	type figure = *plots.Figure
	u, v, z := make([]float64, n*n), make([]float64, n*n), make([]complex128, n*n)
	for k := range u {
		x, y := 9*float64(k%n)/float64(n), 9*float64(k/n)/float64(n)
		u[k], v[k] = math.Sin(x)*math.Cos(y), -math.Cos(x)*math.Sin(y)
		z[k] = complex(u[k], v[k])
	}
	if ops.Default().IsGPU() {
		onGPU := ops.FromSlice(u)
		return []Job{figureShown("Heatmap of a vector", "heat(a)", func() figure { return plots.Heatmap(onGPU, n, n) })}
	}
	a, mesh := sparse.Poisson2D[float64](n), fem.Box(n/4, n/4)
	space := fem.NewRT[float64](mesh, 0)
	flow := space.Field(space.Project(func(p fem.Vec) fem.Vec { return fem.Vec{X: -p.Y, Y: p.X} }))
	grid := ops.FromSlice(u).Grid2(n, n)
	heat := func(int) figure { return plots.Heatmap(u, n, n).Extent(0, 1, 0, 1) }
	return []Job{
		figureShown("Heatmap", "heat(a)", func() figure { return heat(0) }),
		figureShown("Slice", "heat(a)", func() figure { return plots.Slice(u, []int{n, n, 1}) }),
		figureShown("Contour", "bar(a.contour(u, 10))", func() figure { return plots.Contour(u, n, n) }),
		figureShown("Contours of a grid", "bar(a.contour(u, 10))", func() figure { return plots.Contours(grid) }),
		figureShown("Heatmap in 3D", "", func() figure { return plots.Heatmap(u, n, 1, n).View(60, 20).ZLabel("z") }),
		figureShown("Arrows", "bar(a.quiver(*(f[::step, ::step] for f in (u, v, abs(z)))))", func() figure { return plots.Arrows(u, v, n, n) }),
		figureShown("Streamlines", "bar(a.streamplot(t, t, u, v, color=abs(z)).lines)", func() figure { return plots.Streamlines(u, v, n, n) }),
		figureShown("Complex", "bar(a.imshow(hsv_to_rgb(np.dstack([np.angle(z) / 6.3 % 1, u * 0 + 1, abs(z) / 1.01]))))", func() figure { return plots.Complex(z, n, n) }),
		figureShown("Spy", "a.spy(A, markersize=0.5)", func() figure { return plots.Spy(a) }),
		figureShown("Field, on elements of 4²", "(bar(a.pcolormesh(u[::2, ::2], shading='gouraud')), a.quiver(u[::step, ::step], v[::step, ::step]))", func() figure { return plots.Field(flow) }),
		figureShown("Mesh", "", func() figure { return plots.Mesh(mesh) }),
		figureShown("Heatmap, zoomed by a Pointer", "", func() figure {
			f := heat(0)
			drawing.PointerOf(f).Zoom(0.5, 0.5, 2)
			return f
		}),
		{"Panels of two, saved as PNG", 0, `save("peer.png", lambda file: show(heat, dpi=300, to=file, panels=2))`, func() { check(plots.Panels(2, heat(0), heat(1)).Save("f.png")) }},
		{"Heatmap as PDF", 0, `show(heat, "pdf")`, func() { must(heat(0).Encode("pdf")) }},
		{"Animate three frames, shown and saved", 0, "", func() {
			movie := plots.Animate(3, heat).Rate(5)
			movie.SimpleRender()
			check(movie.Save("f.gif"))
			_, _ = movie.Frame(0), movie.Stills()
		}},
	}
}
