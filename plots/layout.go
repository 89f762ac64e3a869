package plots

import (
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
	placed                placement
	bare                  *plot.Plot // without title and labels
	inner, outer          margins    // of the bare plot and of the whole
	tag                   string     // of a panel, such as "(a)"
	title, xLabel, yLabel caption
}

func (f *Figure) layOut(size vg.Point, tag string) layout {
	p, room := f.plot, size.Sub(vg.Point{X: 2 * edge, Y: 2 * edge})
	l := layout{Figure: f, tag: tag}
	// Each text has the room that those before it leave, so that none meet in a corner.
	l.title = newCaption(p.Title.TextStyle, p.Title.Text, room.X-l.tagRoom())
	room.Y -= l.heading()
	if f.space() == nil { // or else they stand at its edges
		l.yLabel = newCaption(p.Y.Label.TextStyle, p.Y.Label.Text, room.Y)
		room.X -= l.yLabelRoom()
		l.xLabel = newCaption(p.X.Label.TextStyle, p.X.Label.Text, room.X)
		room.Y -= l.xLabel.room()
	}
	l.placed = f.placeWithin(room)
	area := l.measure(size)
	if l.placed.bar.colorScale != nil && area.X < 0.6*size.X { // the bar takes much of a narrow page
		other := l
		other.placed.bar = f.newBar(true, room)
		if larger := other.measure(size); larger.X*larger.Y > 1.2*area.X*area.Y {
			l, area = other, larger
		}
	}
	if legend := &l.placed.legend; f.crowded(*legend, area) {
		legend.side = beside
		if legend.size.Y/size.Y < legend.size.X/size.X { // whichever takes less
			legend.side = above
		}
		l.measure(size)
	}
	return l
}

// measure sets the margins and the ticks, and returns the size of the axes.
func (l *layout) measure(size vg.Point) vg.Point {
	p := *l.plot
	p.Title.Text, p.X.Label.Text, p.Y.Label.Text, p.BackgroundColor = "", "", "", nil
	l.bare = &p
	area := func() vg.Point { return l.fitted(l.outer.inside(vg.Rectangle{Max: size})).Size() }
	l.withPlacement(func() {
		for range 2 { // the room for ticks depends on the margins that they need
			spaceTicks(&p.X, area().X, true)
			spaceTicks(&p.Y, area().Y, false)
			// However small the page, there is room for what is placed.
			whole := size.Add(vg.Point{X: l.placed.sideRoom(), Y: l.placed.topRoom()})
			data := p.DataCanvas(draw.Canvas{Rectangle: vg.Rectangle{Max: whole}})
			l.inner = margins{data.Min.X, whole.X - data.Max.X, data.Min.Y, whole.Y - data.Max.Y}
			l.placed.bar.drop = l.inner.bottom + l.placed.spaceRoom + l.xLabel.room()
			l.outer = margins{
				edge + l.inner.left + l.placed.spaceRoom + l.yLabelRoom(),
				edge + l.inner.right,
				edge + l.placed.bar.drop + l.placed.bar.roomBelow(),
				edge + max(l.inner.top, l.heading()+l.placed.topRoom()),
			}
		}
	})
	return area()
}

// withPlacement calls f while the figure's plotter knows where this layout puts things.
func (l *layout) withPlacement(f func()) {
	l.drawing.Lock()
	defer l.drawing.Unlock()
	l.placing = &l.placed
	defer func() { l.placing = nil }()
	f()
}

func (l *layout) tagRoom() vg.Length {
	if l.tag == "" {
		return 0
	}
	return l.plot.Title.TextStyle.Width(l.tag) + edge
}

func (l *layout) yLabelRoom() vg.Length { return height(l.yLabel.Style, l.yLabel.text) }

func (l *layout) heading() vg.Length {
	return max(height(l.title.Style, l.title.text), height(l.plot.Title.TextStyle, l.tag))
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
	switch legend := l.placed.legend; legend.side {
	case beside:
		size.X += legend.size.X
	case above:
		size.Y += legend.size.Y
	}
	tight := l.outer.around(f.fitted(l.outer.inside(vg.Rectangle{Max: size}))).Size()
	text := vg.Point{
		X: max(l.title.width(), l.yLabelRoom()+max(l.xLabel.width(), l.placed.legend.size.X)),
		Y: l.heading() + max(l.yLabel.width(), l.xLabel.room()+l.placed.bar.label.width()),
	}.Add(vg.Point{X: 2*edge + 1, Y: 2*edge + 1})
	return vg.Point{X: min(size.X, max(tight.X, text.X)), Y: min(size.Y, max(tight.Y, text.Y))}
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

// area returns where the axes lie on a page with margins that are at least the figure's own.
func (l *layout) area(page vg.Rectangle, m margins) vg.Rectangle {
	area := l.fitted(m.inside(page))
	if l.tag != "" { // panels hang from a common line
		return area.Add(vg.Point{Y: page.Max.Y - m.top - area.Max.Y})
	}
	return area
}

func (l *layout) draw(c draw.Canvas, m margins) {
	area := draw.Canvas{Canvas: c.Canvas, Rectangle: l.area(c.Rectangle, m)}
	page := margins{edge, edge, edge, edge}.inside(c.Rectangle)
	l.placed.page = margins{left: l.yLabelRoom(), bottom: l.xLabel.room(), top: l.heading()}.inside(page)
	l.withPlacement(func() { l.bare.Draw(draw.Canvas{Canvas: c.Canvas, Rectangle: l.inner.around(area.Rectangle)}) })
	whole, middle := l.outer.around(area.Rectangle), area.Center()
	l.xLabel.draw(c, vg.Point{X: middle.X, Y: area.Min.Y - l.placed.bar.drop}, l.placed.page)
	l.yLabel.YAlign = text.YTop
	l.yLabel.drawUpright(c, vg.Point{X: whole.Min.X + edge, Y: middle.Y}, margins{top: l.heading()}.inside(page))
	top := area.Max.Y + m.top - edge
	if l.tag != "" {
		left := min(whole.Min.X+edge, page.Max.X-l.title.width()-l.tagRoom())
		paint.Bold(c, l.plot.Title.TextStyle, vg.Point{X: left, Y: top}, l.tag)
		page.Min.X = left + l.tagRoom()
	}
	l.title.draw(c, vg.Point{X: middle.X, Y: top}, page)
}
