package plots

import (
	"fmt"
	"math"

	"gonum.org/v1/plot/vg"
)

// Scatter marks the points (x[i], y[i]). Past 3,000 points it shades by their density.
func Scatter(x, y Values) *Figure {
	return newFigure(pointsLayer("Scatter", floats(x), floats(y))).over(x)
}

// ErrorBars marks the points (x[i], y[i]) with bars from y[i]-err[i] to y[i]+err[i].
func ErrorBars(x, y, err Values) *Figure {
	return errorBars(floats(x), floats(y), floats(err)).over(x)
}

// Joined also joins the figure's points with lines.
func (f *Figure) Joined() *Figure {
	return f.change(func(g *Figure) {
		for i, l := range g.layers {
			switch m := l.mark.(type) {
			case points:
				m.joined = true
				g.layers[i].mark = m
			case coloredPoints:
				m.joined = true
				g.layers[i].mark = m
			}
		}
	})
}

type points struct {
	x, y, err []float64
	joined    bool
}

func pointsLayer(op string, x, y []float64) layer {
	sameLength(op, "x", x, "y", y)
	return layer{mark: points{x: x, y: y}, x: spreadOf(x...), y: spreadOf(y...)}
}

func errorBars(x, y, err []float64) *Figure {
	l := pointsLayer("ErrorBars", x, y)
	sameLength("ErrorBars", "y", y, "err", err)
	for i, e := range err {
		if e < 0 {
			panic(fmt.Sprintf("plots.ErrorBars: err[%d] is negative: %g", i, e))
		}
		l.y = l.y.with(reach(y[i]-e, y[i]+e))
	}
	l.y.nonFinite += spreadOf(err...).nonFinite
	l.mark = points{x: x, y: y, err: err}
	return newFigure(l)
}

// mostPoints is the number of points that are drawn one by one.
const mostPoints = 3000

func (m points) draw(v view, p pen) {
	marks, _ := m.drawLines(v, p)
	v.drawPoints(marks, p)
}

// drawLines draws all but the markers, and returns the places and indices of those in sight.
func (m points) drawLines(v view, p pen) (marks []vg.Point, indices []int32) {
	if m.joined {
		thin := p
		thin.Width = 1
		line{m.x, m.y}.draw(v, thin)
	}
	var bars []vg.Rectangle
	for i, x := range m.x {
		at := v.at(x, m.y[i])
		if !finite(x) || !finite(m.y[i]) {
			continue
		}
		if v.holds(at) {
			marks, indices = append(marks, at), append(indices, int32(i))
		}
		if m.err == nil || !finite(m.err[i]) {
			continue
		}
		if lo, hi := v.at(x, m.y[i]-m.err[i]), v.at(x, m.y[i]+m.err[i]); v.meets([]vg.Point{lo, hi}) {
			bars = append(bars, vg.Rectangle{Min: lo, Max: hi})
		}
	}
	v.drawBars(bars, p)
	return marks, indices
}

func (m points) key(v view, p pen) {
	middle := v.Center()
	if m.joined {
		p.Width = 1
		v.StrokeLine2(p.LineStyle, v.Min.X, middle.Y, v.Max.X, middle.Y)
	}
	if m.err != nil {
		v.drawBars([]vg.Rectangle{{Min: vg.Point{X: middle.X, Y: v.Min.Y}, Max: vg.Point{X: middle.X, Y: v.Max.Y}}}, p)
	}
	v.drawPoints([]vg.Point{middle}, p)
}

// drawBars draws error bars, which are rectangles with no width.
func (v view) drawBars(bars []vg.Rectangle, p pen) {
	if len(bars) > mostPoints {
		ink := newBitmap(v)
		for _, b := range bars {
			ink.block(b.Min, b.Max)
		}
		ink.draw(mix(v.paper, withAlpha(p.Color, 255), 0.3), 1)
		return
	}
	p.Width, p.Dashes = 0.9, nil
	for _, b := range bars {
		v.stroke(p.LineStyle, []vg.Point{b.Min, b.Max})
		for _, end := range []vg.Point{b.Min, b.Max} {
			if len(bars) <= 100 && end.Y > v.Min.Y-0.01 && v.holds(end) {
				v.StrokeLine2(p.LineStyle, end.X-2.5, end.Y, end.X+2.5, end.Y)
			}
		}
	}
}

func (v view) drawPoints(marks []vg.Point, p pen) {
	if len(marks) > mostPoints {
		ink, half := newBitmap(v), vg.Point{X: 0.5, Y: 0.5}
		for _, at := range marks {
			ink.block(at.Sub(half), at.Add(half))
		}
		ink.draw(p.Color, 0.45)
		return
	}
	radius := markerRadius(len(marks))
	v.SetColor(p.Color)
	for _, at := range marks {
		v.Fill(marker(p.shape, at, radius))
	}
}

func markerRadius(markers int) vg.Length {
	return vg.Length(clamp(18/math.Sqrt(float64(markers)), 1.1, 2.5))
}

// downwards is the shape of a triangle that points down.
const downwards = 4

// marker returns one of five shapes of about the same area, so that series
// differ in grey print too.
func marker(shape int, at vg.Point, radius vg.Length) vg.Path {
	shapes := [...]struct {
		corners    int
		turn, size float64
	}{{14, 0, 1}, {4, 45, 1.25}, {3, 90, 1.4}, {4, 0, 1.3}, {3, 270, 1.4}}
	s := shapes[shape%len(shapes)]
	path := make(vg.Path, s.corners)
	for i := range path {
		y, x := math.Sincos((s.turn/180 + 2*float64(i)/float64(s.corners)) * math.Pi)
		path[i] = vg.PathComp{Type: vg.LineComp, Pos: at.Add(vg.Point{X: vg.Length(x), Y: vg.Length(y)}.Scale(radius * vg.Length(s.size)))}
	}
	path[0].Type = vg.MoveComp
	path.Close()
	return path
}
