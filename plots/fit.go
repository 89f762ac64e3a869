package plots

import (
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"

	"github.com/gopherlab/gopherlab/internal/drawing"
	"github.com/gopherlab/gopherlab/ops/fit"
)

func init() {
	drawing.Fit = func(result any) drawing.Figure { return Fit(result.(*fit.Result)) }
}

// Fit draws a fitted model over its data, in a band of one standard error, with its quality and
// parameters in the legend. The model also reaches any further x that are given, as for an extrapolation.
func Fit(result *fit.Result, reachTo ...float64) *Figure {
	if result == nil {
		panic("plots.Fit: the result is nil; look at the error of the fit")
	}
	x, y, sigma := result.Points()
	f := Scatter(x, y)
	if sigma != nil {
		f = ErrorBars(x, y, sigma)
	}
	r := ribbon{x: spreadOf(slices.Concat(x, reachTo)...).steps()}
	if !finite(result.At(r.x[len(r.x)/3]).Value) && !finite(result.At(r.x[2*len(r.x)/3]).Value) {
		r.x = slices.Sorted(slices.Values(x)) // a model that has values at its points only
	}
	for _, at := range r.x {
		e := result.At(at)
		r.y, r.err = append(r.y, e.Value), append(r.err, e.Err)
	}
	lines := strings.Split(strings.ReplaceAll(result.String(), "-", "−"), "\n")
	f.add(layer{mark: r, role: companion, detail: lines[0], x: reach(r.x...), y: r.extent(f.layers[0].y)})
	for _, text := range lines[1:] {
		f.add(layer{mark: remark{}, role: companion, detail: text, x: f.layers[0].x.quiet(), y: f.layers[0].y.quiet()})
	}
	return f
}

// quiet returns a spread that adds nothing to the notes about the data.
func (s spread) quiet() spread {
	s.nonPositive, s.nonFinite = 0, 0
	return s
}

// A ribbon is a curve in a band of ±err.
type ribbon struct{ x, y, err []float64 }

// extent holds the band as far as that leaves the data a fifth of the height.
func (r ribbon) extent(data spread) spread {
	room := 2 * (data.hi - data.lo)
	all := reach(data.lo, data.hi)
	for i, y := range r.y {
		edges := reach(clamp(y-r.err[i], data.lo-room, data.hi+room), clamp(y+r.err[i], data.lo-room, data.hi+room))
		edges.least = reach(y).least // so that a band which nears zero does not stretch a log axis
		all = all.with(edges)
	}
	return all
}

func (r ribbon) draw(v view, p pen) {
	var upper, lower []vg.Point
	inSight := func(x, y float64) vg.Point {
		at := v.at(x, y)
		return vg.Point{X: at.X, Y: min(max(at.Y, v.Min.Y), v.Max.Y)}
	}
	for i, x := range r.x {
		whole := finite(r.y[i]) && finite(r.err[i])
		if whole {
			upper, lower = append(upper, inSight(x, r.y[i]+r.err[i])), append(lower, inSight(x, r.y[i]-r.err[i]))
		}
		if (!whole || i == len(r.x)-1) && len(upper) > 0 {
			slices.Reverse(lower)
			v.FillPolygon(translucent(p.Color), v.ClipPolygonXY(append(upper, lower...)))
			upper, lower = nil, nil
		}
	}
	line{r.x, r.y}.draw(v, p)
}

func (r ribbon) key(v view, p pen) { v.drawBand(v.Rectangle, v.Center().Y, p) }

// A remark is a line of the legend that has nothing in the picture.
type remark struct{}

func (remark) draw(view, pen) {}
func (remark) key(view, pen)  {}
