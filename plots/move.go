package plots

import (
	"fmt"
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"

	"github.com/gopherlab/gopherlab/internal/drawing"
)

func init() {
	drawing.PointerOf = func(figure drawing.Figure) drawing.Pointer {
		f, ok := figure.(*Figure)
		if !ok || f == nil {
			panic(fmt.Sprintf("display.Explore: %T is not a figure of package plots that can be moved", figure))
		}
		return f.pointer()
	}
}

// pointer returns the [drawing.Pointer] of the figure, which keeps its present size from now on.
func (f *Figure) pointer() pointer {
	f.size = f.pageSize()
	p := pointer{f, map[*Figure]settings{}}
	for _, g := range f.leaves() {
		p.home[g] = g.settings
	}
	return p
}

type pointer struct {
	figure *Figure
	home   map[*Figure]settings
}

// find returns the figure or panel at a position, or nil, with the area of its axes and the position on the page.
func (p pointer) find(x, y float64) (f *Figure, area vg.Rectangle, at vg.Point) {
	size := p.figure.size
	at = vg.Point{X: vg.Length(x) * size.X, Y: vg.Length(1-y) * size.Y}
	l := p.figure.layOut(size, "")
	for t := (tile{l, vg.Rectangle{Max: size}, l.outer}); ; {
		area = t.area(t.page, t.margins)
		if t.panels == nil {
			return t.Figure, area, at
		}
		inside := tile{}
		for _, panel := range t.tiles(area) {
			if contains(panel.page, at) {
				inside = panel
			}
		}
		if t = inside; t.Figure == nil {
			return nil, area, at
		}
	}
}

func contains(r vg.Rectangle, p vg.Point) bool {
	return r.Min.X <= p.X && p.X <= r.Max.X && r.Min.Y <= p.Y && p.Y <= r.Max.Y
}

// within returns a point in lengths of the sides of a rectangle, from its lower left corner.
func within(r vg.Rectangle, p vg.Point) position {
	return position{float64((p.X - r.Min.X) / r.Size().X), float64((p.Y - r.Min.Y) / r.Size().Y)}
}

func (p pointer) Zoom(x, y, factor float64) {
	if f, area, at := p.find(x, y); f != nil {
		about := func(t float64) span { return span{t - t/factor, t + (1-t)/factor} }
		part := within(area, at)
		f.showPart(about(clamp(part.x, 0, 1)), about(clamp(part.y, 0, 1)))
	}
}

func (p pointer) Drag(x, y, dx, dy float64) {
	f, area, _ := p.find(x, y)
	if f == nil {
		return
	}
	dx *= float64(p.figure.size.X / area.Size().X)
	dy *= float64(p.figure.size.Y / area.Size().Y)
	if f.space() == nil {
		f.showPart(span{-dx, 1 - dx}, span{dy, 1 + dy})
	} else if finite(dx + dy) {
		f.turn(-150*dx, 150*dy)
	}
}

func (p pointer) Reset() {
	for g, home := range p.home {
		g.x, g.y, g.camera = home.x, home.y, home.camera
		g.rebin().fit()
	}
}

// showPart sets the ranges to parts of those that the axes have, unless numbers cannot hold them.
func (f *Figure) showPart(x, y span) {
	if f.downward {
		y = span{1 - y.hi, 1 - y.lo}
	}
	x = span{f.x.valueAt(&f.plot.X, x.lo), f.x.valueAt(&f.plot.X, x.hi)}
	y = span{f.y.valueAt(&f.plot.Y, y.lo), f.y.valueAt(&f.plot.Y, y.hi)}
	usable := func(a axis, s span) bool {
		return finite(s.hi-s.lo) && s.hi-s.lo > max(1e-12*max(-s.lo, s.hi), 1e-300) && (s.lo > 0 || !a.log)
	}
	if usable(f.x, x) && usable(f.y, y) {
		f.x.fixed, f.y.fixed = &x, &y
		f.rebin().fit()
	}
}

// valueAt returns the value at a part of the way along an axis.
func (a axis) valueAt(on *plot.Axis, t float64) float64 {
	if a.log {
		return math.Pow(10, span{log10(on.Min), log10(on.Max)}.at(t))
	}
	return span{on.Min, on.Max}.at(t)
}

// turn moves the camera by some degrees about the point in the middle of the picture.
func (f *Figure) turn(azimuth, elevation float64) {
	old := f.camera
	f.camera = newCamera(math.Remainder(old.azimuth+azimuth, 360), clamp(old.elevation+elevation, -90, 90))
	if f.x.fixed != nil && f.y.fixed != nil {
		var centre, pivot vec
		for d, s := range f.space() {
			centre[d] = s.at(0.5)
		}
		x, y := f.x.fixed.at(0.5), f.y.fixed.at(0.5)
		for d := range pivot {
			pivot[d] = x*old.right[d] + y*old.up[d] + old.near.dot(centre)*old.near[d]
		}
		toX, toY, _ := f.camera.project(pivot)
		f.x.fixed = &span{f.x.fixed.lo + toX - x, f.x.fixed.hi + toX - x}
		f.y.fixed = &span{f.y.fixed.lo + toY - y, f.y.fixed.hi + toY - y}
	}
	f.fit()
}
