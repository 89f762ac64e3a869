package plots

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/gopherlab/gopherlab/internal/observe"
	"github.com/gopherlab/gopherlab/plots/internal/paint"
)

// content is the one gonum plotter through which a figure draws all it holds.
type content struct{ *Figure }

// A view is the area inside the axes, with the map from data to it.
type view struct {
	draw.Canvas
	x, y         *plot.Axis
	normX, normY func(float64) float64
	*palette
	colors *colorScale // nil without a colour bar
	camera camera
	tags   *[]lineTag // are drawn over all layers
}

func (f *Figure) view(c draw.Canvas, p *plot.Plot) view {
	return view{
		Canvas: c, x: &p.X, y: &p.Y, normX: normalizer(&p.X), normY: normalizer(&p.Y),
		palette: f.theme.palette(), colors: f.colorScale(), camera: f.camera, tags: new([]lineTag),
	}
}

// A position is a point in lengths of the two axes, from their lower ends.
type position struct{ x, y float64 }

func (v *view) position(x, y float64) position { return position{v.normX(x), v.normY(y)} }

func (v *view) onPage(p position) vg.Point {
	return vg.Point{X: v.X(clamp(p.x, -far, far)), Y: v.Y(clamp(p.y, -far, far))}
}

func (v *view) at(x, y float64) vg.Point { return v.onPage(v.position(x, y)) }

func (p position) isFar() bool { return math.Abs(p.x) > far || math.Abs(p.y) > far }

// towards returns the first position on the way to q that is not far, if there is one.
func (p position) towards(q position) (position, bool) {
	for range 2 { // along x, and then along y
		if edge := math.Copysign(far, p.x); math.Abs(p.x) > far {
			if q.x/edge >= 1 {
				return p, false
			}
			p = position{edge, q.y + (p.y-q.y)/(p.x-q.x)*(edge-q.x)}
		}
		p, q = position{p.y, p.x}, position{q.y, q.x}
	}
	return p, true
}

// holds is Contains with some slack, for points that lie on the frame.
func (v *view) holds(p vg.Point) bool {
	const slack = 0.01
	return p.X >= v.Min.X-slack && p.X <= v.Max.X+slack && p.Y >= v.Min.Y-slack && p.Y <= v.Max.Y+slack
}

// meets reports whether the box around a path reaches into the view.
func (v *view) meets(path []vg.Point) bool {
	lo, hi := path[0], path[0]
	for _, p := range path[1:] {
		lo, hi = vg.Point{X: min(lo.X, p.X), Y: min(lo.Y, p.Y)}, vg.Point{X: max(hi.X, p.X), Y: max(hi.Y, p.Y)}
	}
	middle := v.Center()
	return v.holds(vg.Point{X: max(lo.X, min(middle.X, hi.X)), Y: max(lo.Y, min(middle.Y, hi.Y))})
}

// GlyphBoxes claims the room to the right of the axes and above them.
func (f content) GlyphBoxes(*plot.Plot) []plot.GlyphBox {
	p := f.placement()
	return []plot.GlyphBox{
		{X: 1, Rectangle: vg.Rectangle{Max: vg.Point{X: p.sideRoom()}}},
		{Y: 1, Rectangle: vg.Rectangle{Max: vg.Point{Y: p.topRoom()}}},
	}
}

// Plot draws the figure inside the axes of p.
func (f content) Plot(c draw.Canvas, p *plot.Plot) {
	if f.panels != nil {
		f.drawPanels(c)
		return
	}
	v, placed := f.view(c, p), f.placement()
	if b := f.space(); b != nil {
		f.drawSpace(v, *b)
	} else if !f.filled() {
		v.drawGrid()
	}
	pens := f.pens()
	f.drawLayers(v, pens)
	if !f.unframed {
		frame(c, c.Rectangle, p.X.LineStyle)
	}
	placed.bar.draw(c, placed.page)
	f.drawLegend(v, pens, placed)
	style := paint.Style(noteSize, v.faint, text.XRight, text.YBottom)
	notes := f.notes()
	style.Font.Size *= max(0.6, min(1, c.Size().X/style.Width(notes)))
	c.FillText(style, c.Max.Add(vg.Point{Y: 3}), notes)
	if !slices.ContainsFunc(f.layers, layer.visible) {
		paint.Centered(c, paint.Style(labelSize, v.faint, text.XCenter, 0), c.Center(), "no data")
	}
}

func (l layer) visible() bool { return l.space != nil || !l.x.empty() && !l.y.empty() }

func (f *Figure) drawLayers(v view, pens []pen) {
	for i, l := range f.layers {
		observe.Poll()
		l.draw(v, pens[i])
	}
	for _, t := range *v.tags {
		t.draw(v)
	}
}

func (v view) drawGrid() {
	style := draw.LineStyle{Color: v.grid, Width: 0.6}
	for _, t := range v.x.Tick.Marker.Ticks(v.x.Min, v.x.Max) {
		if x := v.X(v.x.Norm(t.Value)); !t.IsMinor() && v.ContainsX(x) {
			v.StrokeLine2(style, x, v.Min.Y, x, v.Max.Y)
		}
	}
	for _, t := range v.y.Tick.Marker.Ticks(v.y.Min, v.y.Max) {
		if y := v.Y(v.y.Norm(t.Value)); !t.IsMinor() && v.ContainsY(y) {
			v.StrokeLine2(style, v.Min.X, y, v.Max.X, y)
		}
	}
}

func frame(c draw.Canvas, r vg.Rectangle, style draw.LineStyle) {
	c.SetLineStyle(style)
	c.Stroke(r.Path())
}

// An annotatedMark has something to tell that its picture cannot show.
type annotatedMark interface{ note() string }

// notes is the small print above the axes.
func (f *Figure) notes() string {
	var notes []string
	for _, l := range f.layers {
		if m, ok := l.mark.(annotatedMark); ok && m.note() != "" && !slices.Contains(notes, m.note()) {
			notes = append(notes, m.note())
		}
	}
	x, y, colors := f.spreads()
	count := func(n int, what string) {
		if n == 1 {
			notes = append(notes, "1 value "+what)
		} else if n > 1 {
			notes = append(notes, fmt.Sprint(n, " values ", what))
		}
	}
	count(x.nonFinite+y.nonFinite+colors.nonFinite, "NaN or infinite")
	count(f.x.offScale(x)+f.y.offScale(y)+f.colors.offScale(colors), "≤ 0 at the end of the log scale")
	return strings.Join(notes, "\n")
}

func (a axis) offScale(s spread) int {
	if a.log {
		return s.nonPositive
	}
	return 0
}
