package plots

import (
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/gopherlab/gopherlab/plots/internal/paint"
)

// edge is the blank border of a figure, in points.
const edge = 5

// margins are the lengths between the axes' frame and the edges of a figure.
type margins struct{ left, right, bottom, top vg.Length }

func (m margins) inside(r vg.Rectangle) vg.Rectangle {
	r.Min = r.Min.Add(vg.Point{X: m.left, Y: m.bottom})
	r.Max = r.Max.Sub(vg.Point{X: m.right, Y: m.top})
	r.Max = vg.Point{X: max(r.Max.X, r.Min.X+10), Y: max(r.Max.Y, r.Min.Y+10)}
	return r
}

func (m margins) around(r vg.Rectangle) vg.Rectangle {
	return margins{-m.left, -m.right, -m.bottom, -m.top}.inside(r)
}

// A layout is a figure that has been measured for a size. Gonum draws the axes
// and the data. The layout draws the title and the axis labels, since gonum
// centres them on the page and misjudges their room on a log axis.
type layout struct {
	*Figure
	bare         *plot.Plot // without title and labels
	inner, outer margins    // of the bare plot and of the whole
	tag          string     // of a panel, such as "(a)"
	legend       side
}

// height is the room for a text with its gap.
func height(style text.Style, s string) vg.Length {
	if s == "" {
		return 0
	}
	return style.Height(s) + 4
}

func (f *Figure) layOut(size vg.Point, tag string) layout {
	l := layout{Figure: f, tag: tag}
	l.measure(size)
	if area := l.fitted(l.outer.inside(vg.Rectangle{Max: size})); f.crowded(area.Size()) {
		l.legend = beside
		if legend := f.legendSize(); legend.Y/size.Y < legend.X/size.X { // whichever takes less
			l.legend = above
		}
		l.measure(size)
	}
	return l
}

func (l *layout) measure(size vg.Point) {
	p := *l.plot
	p.Title.Text, p.X.Label.Text, p.Y.Label.Text, p.BackgroundColor = "", "", "", nil
	l.bare = &p
	l.withLegend(func() {
		for range 2 { // the room for ticks depends on the margins that they need
			page := draw.Canvas{Rectangle: vg.Rectangle{Max: size}}
			area := l.fitted(l.outer.inside(page.Rectangle)).Size()
			spaceTicks(&p.X, area.X, true)
			spaceTicks(&p.Y, area.Y, false)
			page.Max = page.Max.Add(vg.Point{X: l.sideRoom(), Y: l.topRoom()}) // however small, there is room for these
			data := p.DataCanvas(page)
			l.inner = margins{data.Min.X, page.Max.X - data.Max.X, data.Min.Y, page.Max.Y - data.Max.Y}
			l.outer = margins{
				edge + l.inner.left + 1.1*height(p.Y.Label.TextStyle, l.plot.Y.Label.Text),
				edge + l.inner.right,
				edge + l.inner.bottom + 0.8*height(p.X.Label.TextStyle, l.plot.X.Label.Text),
				edge + max(l.inner.top, l.headRoom()),
			}
		}
	})
}

// withLegend calls f while the figure's plotter knows where this layout has the legend.
func (l *layout) withLegend(f func()) {
	l.drawing.Lock()
	defer l.drawing.Unlock()
	l.legendAt = l.legend
	f()
}

func (l *layout) headRoom() vg.Length {
	style := l.plot.Title.TextStyle
	heading := max(height(style, l.plot.Title.Text), height(style, l.tag))
	if heading == 0 {
		return l.topRoom()
	}
	return heading + l.topRoom()
}

// spaceTicks gives an axis as many labels as its length has room for.
func spaceTicks(a *plot.Axis, length vg.Length, horizontal bool) {
	if t, ok := a.Tick.Marker.(ticker); ok {
		t.most = int(clamp(float64(length)/26, 3, mostLabels))
		a.Tick.Marker = t.fitted(span{a.Min, a.Max}, length, func(label string) vg.Length {
			if horizontal {
				return a.Tick.Label.Width(label) + 12
			}
			return labelRow
		})
	}
}

// aspect is the width over the height that the axes must have, or 0.
func (f *Figure) aspect() float64 {
	if f.x.log || f.y.log {
		return 0
	}
	ratio := (f.plot.X.Max - f.plot.X.Min) / (f.plot.Y.Max - f.plot.Y.Min)
	if max(ratio, 1/ratio) <= f.equalUpTo {
		return ratio
	}
	return 0
}

// fitted shrinks r about its middle to the figure's aspect.
func (f *Figure) fitted(r vg.Rectangle) vg.Rectangle {
	aspect, size := vg.Length(f.aspect()), r.Size()
	if aspect == 0 {
		return r
	}
	x, y := max(0, size.X-size.Y*aspect)/2, max(0, size.Y-size.X/aspect)/2
	return margins{x, x, y, y}.inside(r)
}

// pageSize returns the user's size or one that suits the content.
func (f *Figure) pageSize() vg.Point {
	switch {
	case f.size != vg.Point{}:
		return f.size
	case f.panels != nil:
		return f.panelsSize()
	}
	return f.sizeWithin(vg.Point{X: 6 * vg.Inch, Y: 3.9 * vg.Inch})
}

// sizeWithin trims from a size what equal axes would leave blank, and adds the
// room of a legend outside them.
func (f *Figure) sizeWithin(size vg.Point) vg.Point {
	l := f.layOut(size, "")
	switch l.legend {
	case beside:
		size.X += f.legendSize().X
	case above:
		size.Y += f.legendSize().Y
	}
	tight := l.outer.around(f.fitted(l.outer.inside(vg.Rectangle{Max: size}))).Size()
	title := f.plot.Title.TextStyle.Width(f.plot.Title.Text) + 2*edge
	return vg.Point{X: min(size.X, max(tight.X, title)), Y: tight.Y}
}

func (f *Figure) page() paint.Page {
	background := f.plot.BackgroundColor
	if background == nil {
		background = f.theme.palette().paper
	}
	return paint.Page{Size: f.pageSize(), Background: background, Draw: func(c draw.Canvas) {
		l := f.layOut(c.Size(), "")
		l.draw(c, l.outer)
	}}
}

// draw draws the figure on c with margins that are at least its own.
func (l *layout) draw(c draw.Canvas, m margins) {
	area := draw.Canvas{Canvas: c.Canvas, Rectangle: l.fitted(m.inside(c.Rectangle))}
	if l.tag != "" { // panels hang from a common line
		area.Rectangle = area.Add(vg.Point{Y: c.Max.Y - m.top - area.Max.Y})
	}
	l.withLegend(func() { l.bare.Draw(draw.Canvas{Canvas: c.Canvas, Rectangle: l.inner.around(area.Rectangle)}) })
	p, whole, middle := l.plot, l.outer.around(area.Rectangle), area.Center()
	c.FillText(p.X.Label.TextStyle, vg.Point{X: middle.X, Y: whole.Min.Y + edge}, p.X.Label.Text)
	style := p.Y.Label.TextStyle
	style.Rotation, style.YAlign = style.Rotation+math.Pi/2, text.YTop
	c.FillText(style, vg.Point{X: whole.Min.X + edge, Y: middle.Y}, p.Y.Label.Text)

	style, top, left := p.Title.TextStyle, area.Max.Y+m.top-edge, c.Min.X+edge
	if l.tag != "" {
		paint.Bold(c, style, vg.Point{X: whole.Min.X + edge, Y: top}, l.tag)
		left = whole.Min.X + 2*edge + style.Width(l.tag)
	}
	room, width := c.Max.X-edge-left, style.Width(p.Title.Text)
	if width > room {
		style.Font.Size, width = style.Font.Size*room/width, room
	}
	c.FillText(style, vg.Point{X: max(left+width/2, min(middle.X, left+room-width/2)), Y: top}, p.Title.Text)
}
