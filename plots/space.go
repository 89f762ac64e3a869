package plots

import (
	"math"
	"slices"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/gopherlab/gopherlab/plots/internal/paint"
)

// spaceRoom is the room beside and below a 3D figure for the labels of its axes.
const spaceRoom = 30

func (v *view) inSpace(p vec) vg.Point {
	x, y, _ := v.camera.project(p)
	return v.at(x, y)
}

// drawSpace draws the far walls of a box, and an axis along three edges of its outline.
func (f *Figure) drawSpace(v view, b box) {
	hidden := 0 // the corner that is furthest from the viewer
	for d, near := range v.camera.near {
		if near < 0 {
			hidden |= 1 << d
		}
	}
	for d := range b {
		var wall []vg.Point
		next, last := 1<<((d+1)%3), 1<<((d+2)%3)
		for _, bits := range []int{0, next, next | last, last, 0} {
			wall = append(wall, v.inSpace(b.corner(hidden^bits)))
		}
		v.stroke(draw.LineStyle{Color: mix(v.grid, v.faint, 0.3), Width: 0.6}, wall)
	}
	var taken []vg.Rectangle
	for d, label := range []string{f.plot.X.Label.Text, f.plot.Y.Label.Text, f.zLabel} {
		taken = v.drawSpaceAxis(b, d, label, f.wholeSpace, taken)
	}
}

// outerEdge returns the first corner of the edge along an axis that lies lowest
// on the page, or leftmost if it is upright, and the direction away from the box.
func (v view) outerEdge(b box, d int) (start vec, outwards vg.Point) {
	along := v.inSpace(b.corner(1 << d)).Sub(v.inSpace(b.corner(0)))
	outwards = vg.Point{X: along.Y, Y: -along.X}.Scale(1 / distance(along, vg.Point{}))
	if outwards.Y+1e-6*outwards.X > 0 {
		outwards = outwards.Scale(-1)
	}
	// Where two axes look parallel, z takes the upper edge and leaves the lower one.
	preferred := outwards.Add(vg.Point{Y: [...]vg.Length{-1e-3, -1e-3, 1e-3}[d]})
	start = b.corner(0)
	for bits := range 8 {
		if p := b.corner(bits &^ (1 << d)); v.inSpace(p).Dot(preferred) > v.inSpace(start).Dot(preferred) {
			start = p
		}
	}
	return start, outwards
}

// drawSpaceAxis leaves out the numbers whose places are taken, and adds those of the others.
func (v view) drawSpaceAxis(b box, d int, label string, whole bool, taken []vg.Rectangle) []vg.Rectangle {
	start, outwards := v.outerEdge(b, d)
	at := func(x float64) vg.Point { p := start; p[d] = x; return v.inSpace(p) }
	length := distance(at(b[d].lo), at(b[d].hi))
	if !(length > 12) { // seen end on
		return taken
	}
	pen := draw.LineStyle{Color: v.ink, Width: frameWidth}
	v.stroke(pen, []vg.Point{at(b[d].lo), at(b[d].hi)})
	// room is what a text takes of the direction (x, y).
	room := func(style text.Style, s string, x, y vg.Length) vg.Length {
		return max(x, -x)*style.Width(s) + max(y, -y)*0.8*style.Font.Size
	}
	style := paint.Style(noteSize, v.ink, text.XCenter, 0)
	marker := ticker{whole: whole, most: 5}.fitted(b[d], length, func(s string) vg.Length {
		return room(style, s, outwards.Y, outwards.X) + 4
	})
	var widest vg.Length
	for _, t := range marker.Ticks(b[d].lo, b[d].hi) {
		if p := at(t.Value); v.holds(p) {
			across := room(style, t.Label, outwards.X, outwards.Y)
			v.StrokeLines(pen, []vg.Point{p, p.Add(outwards.Scale(tickLength))})
			middle := p.Add(outwards.Scale(tickLength + 2 + across/2))
			half := vg.Point{X: style.Width(t.Label)/2 + 1, Y: 3.5}
			r := vg.Rectangle{Min: middle.Sub(half), Max: middle.Add(half)}
			if !slices.ContainsFunc(taken, func(s vg.Rectangle) bool { return overlap(r, s) }) {
				paint.Centered(v, style, middle, t.Label)
				taken = append(taken, r)
			}
			widest = max(widest, across)
		}
	}
	if middle := at(b[d].at(0.5)); v.holds(middle) {
		style.Font.Size = labelSize
		if style.Width(label) > labelSize { // a long one runs along its edge
			style.Rotation = math.Atan(float64(outwards.X / -outwards.Y))
		}
		if outwards.X < -0.999 && style.Rotation != 0 {
			style.Rotation = math.Pi / 2
		}
		paint.Centered(v, style, middle.Add(outwards.Scale(tickLength+widest+10)), label)
	}
	return taken
}

func overlap(a, b vg.Rectangle) bool {
	return a.Min.X < b.Max.X && b.Min.X < a.Max.X && a.Min.Y < b.Max.Y && b.Min.Y < a.Max.Y
}
