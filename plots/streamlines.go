package plots

import (
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
)

// Streamlines draws evenly spaced curves along the vector field (u, v), laid out
// as for [Heatmap]. Colour shows the magnitude.
func Streamlines(u, v Values, shape ...int) *Figure {
	m := newFlow("Streamlines", u, v, shape)
	return m.figure(streamlines{m}).ColorLabel("magnitude")
}

type streamlines struct{ flow }

func (m streamlines) on(x, y span) mark { m.x, m.y = x, y; return m }

// Lengths of streamlines, in points.
const (
	streamGap  = 11  // between a new line's seed and other lines
	streamStep = 1.5 // of the integration
)

// A stop is a point of a streamline.
type stop struct {
	x, y float64 // in cells
	arrow
}

// A tracer follows streamlines, and ends each where it comes near another.
type tracer struct {
	flow
	view  view
	taken map[[2]int][]vg.Point // the points of finished lines, by square of the page
}

func (m streamlines) draw(v view, p pen) {
	t := tracer{m.flow, v, map[[2]int][]vg.Point{}}
	// Seeds lie closely over the visible part, in an order that spreads them out.
	x := span{m.x.part(max(m.x.lo, v.x.Min)), m.x.part(min(m.x.hi, v.x.Max))}
	y := span{m.y.part(max(m.y.lo, v.y.Min)), m.y.part(min(m.y.hi, v.y.Max))}
	for k := range 6 * int(v.Size().X*v.Size().Y/(streamGap*streamGap)) {
		_, a := math.Modf(0.5 + float64(k+1)*0.7548776662)
		_, b := math.Modf(0.5 + float64(k+1)*0.5698402910)
		seed, ok := t.stop(x.at(a)*float64(m.nx)-0.5, y.at(b)*float64(m.ny)-0.5)
		if !ok || t.near(seed.at, streamGap) {
			continue
		}
		line, closed := t.follow(seed, streamStep)
		if !closed {
			back, _ := t.follow(seed, -streamStep)
			slices.Reverse(back)
			line = append(back, line[1:]...)
		}
		if streamStep*float64(len(line)) > 2*streamGap {
			t.keep(line)
			v.drawStreamline(line, p)
		}
	}
}

func (t tracer) stop(x, y float64) (s stop, ok bool) {
	if !(x >= -0.5 && x <= float64(t.nx)-0.5 && y >= -0.5 && y <= float64(t.ny)-0.5) {
		return s, false
	}
	u, v := t.sample(x, y)
	s = stop{x, y, arrow{t.point(t.view, x, y), t.heading(t.view, x, y, u, v), math.Hypot(u, v)}}
	return s, finite(float64(s.heading.X+s.heading.Y)) && t.view.holds(s.at)
}

// moved returns the stop that lies a distance from s on the page.
func (t tracer) moved(s stop, d vg.Point) (stop, bool) {
	cell := t.point(t.view, s.x+0.5, s.y+0.5).Sub(t.point(t.view, s.x-0.5, s.y-0.5))
	return t.stop(s.x+float64(d.X/cell.X), s.y+float64(d.Y/cell.Y))
}

// follow integrates by the midpoint rule until the line leaves the field, turns
// back at a sink, meets another line or closes.
func (t tracer) follow(seed stop, step vg.Length) (line []stop, closed bool) {
	line = []stop{seed}
	for s := seed; len(line) < 2000; line = append(line, s) {
		middle, ok := t.moved(s, s.heading.Scale(step/2))
		if !ok {
			break
		}
		next, ok := t.moved(s, middle.heading.Scale(step))
		if !ok || next.heading.Dot(s.heading) < 0 || t.near(next.at, streamGap/2.5) {
			break
		}
		if s = next; len(line) > 8 && distance(s.at, seed.at) < streamStep {
			return append(line, seed), true
		}
	}
	return line, false
}

func square(p vg.Point) [2]int { return [2]int{int(p.X / streamGap), int(p.Y / streamGap)} }

func (t tracer) keep(line []stop) {
	for _, s := range line {
		t.taken[square(s.at)] = append(t.taken[square(s.at)], s.at)
	}
}

func (t tracer) near(p vg.Point, within vg.Length) bool {
	at := square(p)
	for k := range 9 {
		for _, q := range t.taken[[2]int{at[0] + k%3 - 1, at[1] + k/3 - 1}] {
			if distance(p, q) < within {
				return true
			}
		}
	}
	return false
}

func (v view) drawStreamline(line []stop, p pen) {
	part := 4 // steps of one colour
	p.Width = 0.9
	if p.scale == nil {
		part, p.Width = len(line), 0.6
	}
	color := func(s stop) pen {
		if p.scale != nil {
			p.Color = p.scale.lineColor(s.size)
		}
		return p
	}
	for i := 0; i < len(line)-1; i += part {
		var path []vg.Point
		for _, s := range line[i:min(i+part+2, len(line))] {
			path = append(path, s.at)
		}
		v.strokeCased(color(line[i+len(path)/2]), path)
	}
	middle := line[len(line)/2]
	v.drawHead(middle.at.Add(middle.heading.Scale(2.5)), middle.heading.Scale(5), color(middle))
}
