package plots

import (
	"fmt"
	"image"
	"image/color"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/gopherlab/gopherlab/plots/internal/paint"
)

// Lengths of the legend, in points.
const (
	legendGap = 6 // from the frame
	legendPad = 4
	legendRow = 12
	keyWidth  = 20
)

// A side is where the legend stands, relative to the axes.
type side int

const (
	inside side = iota
	beside
	above
)

// mostEntries is the length of a legend that still fits beside the axes.
const mostEntries = 16

// A keyedMark draws its own sample in the legend, which is otherwise a line.
type keyedMark interface {
	key(v view, p pen)
}

// An entry is a row of the legend. One that is for no layer has the index -1.
type entry struct {
	caption
	layer int
}

func (e entry) rowHeight() vg.Length { return legendRow + max(0, e.Height(e.text)-e.Height("0")) }

// A legend is the entries that fit on a page.
type legend struct {
	entries []entry
	size    vg.Point
	side    side
}

func (f *Figure) entries() []entry {
	var entries, guides []entry
	for i, l := range f.layers {
		e := entry{caption{text: l.label + l.detail}, i}
		if l.label != "" && l.detail != "" {
			e.text = l.label + ", " + l.detail
		}
		e.text = strings.ReplaceAll(e.text, "\n", " ")
		switch {
		case e.text == "":
		case l.role != guide:
			entries = append(entries, e)
		case !slices.ContainsFunc(guides, func(g entry) bool { return g.text == e.text }):
			guides = append(guides, e)
		}
	}
	return append(entries, guides...)
}

func (f *Figure) legendWithin(room vg.Point) (l legend) {
	const keyRoom = 3*legendPad + keyWidth
	all := f.entries()
	l.size.Y = legendPad
	for i, e := range all {
		// One row is kept for saying what is left out.
		full := i+1 < len(all) && (i+1 == mostEntries || l.size.Y+4*legendRow > room.Y)
		if full {
			e = entry{caption{text: fmt.Sprintf("and %d more", len(all)-i)}, -1}
		}
		e.caption = newCaption(f.plot.Legend.TextStyle, e.text, room.X-keyRoom)
		l.entries = append(l.entries, e)
		l.size = vg.Point{X: max(l.size.X, keyRoom+e.width()), Y: l.size.Y + e.rowHeight()}
		if full {
			break
		}
	}
	return l
}

// crowded reports whether a legend would hide data anywhere in axes of a size.
func (f *Figure) crowded(l legend, size vg.Point) bool {
	if len(l.entries) == 0 {
		return false
	}
	_, free := f.legendPlace(l.size, size)
	return !free
}

// legendPlace finds the first place for a legend at the edge of axes of a size
// that no layer draws on. It returns the lower left corner.
func (f *Figure) legendPlace(legend, size vg.Point) (corner vg.Point, free bool) {
	s := f.sketched()
	slack := size.Sub(legend).Sub(vg.Point{X: 2 * legendGap, Y: 2 * legendGap})
	place := func(p vg.Point) vg.Point { return vg.Point{X: legendGap + p.X*slack.X, Y: legendGap + p.Y*slack.Y} }
	for _, p := range [][2]vg.Length{{1, 1}, {0, 1}, {1, 0}, {0, 0}, {0, 0.15}, {1, 0.15}, {1, 0.5}, {0, 0.5}, {0.5, 1}, {0.5, 0}} {
		corner = place(vg.Point{X: p[0], Y: p[1]})
		if slack.X >= 0 && slack.Y >= 0 && s.blank(corner, corner.Add(legend), size) {
			return corner, true
		}
	}
	return place(vg.Point{X: 1, Y: 1}), false
}

// A sketch is a coarse picture of the layers, which shows where they draw.
type sketch struct {
	*image.RGBA
	paper color.RGBA
	axes  [4]float64 // the ranges, which users can change through the plot
}

// sketched returns the figure's sketch. It is kept until the figure changes,
// since each costs a pass over the data.
func (f *Figure) sketched() *sketch {
	axes := [4]float64{f.plot.X.Min, f.plot.X.Max, f.plot.Y.Min, f.plot.Y.Max}
	if s := f.sketch.Load(); s != nil && s.axes == axes {
		return s
	}
	paper := f.theme.palette().paper
	page := paint.Page{Size: vg.Point{X: 320, Y: 220}, Background: paper, Draw: func(c draw.Canvas) {
		f.drawLayers(f.view(c, f.plot), f.pens())
	}}
	s := &sketch{page.Raster(36), paper, axes}
	f.sketch.Store(s)
	return s
}

// blank reports whether nothing lies between two corners in axes of a size.
func (s *sketch) blank(lo, hi, size vg.Point) bool {
	w, h := vg.Length(s.Rect.Dx()), vg.Length(s.Rect.Dy())
	for y := int(h * (1 - hi.Y/size.Y)); y <= int(h*(1-lo.Y/size.Y)); y++ {
		for x := int(w * lo.X / size.X); x <= int(w*hi.X/size.X); x++ {
			if s.RGBAAt(x, y) != s.paper {
				return false
			}
		}
	}
	return true
}

func (f *Figure) drawLegend(v view, pens []pen, p *placement) {
	size := p.legend.size
	if len(p.legend.entries) == 0 {
		return
	}
	var corner vg.Point
	switch p.legend.side {
	case beside:
		corner = vg.Point{X: v.Max.X + p.barRoom() + legendGap, Y: max(v.Max.Y-size.Y, p.page.Min.Y)}
	case above:
		left := min(v.Min.X, v.Center().X-size.X/2, p.page.Max.X-size.X)
		corner = vg.Point{X: max(left, p.page.Min.X), Y: v.Max.Y + p.noteRoom}
	case inside:
		corner, _ = f.legendPlace(size, v.Size())
		corner = corner.Add(v.Min)
		v.SetColor(v.paper)
		v.Fill(vg.Rectangle{Min: corner, Max: corner.Add(size)}.Path())
	}
	top := corner.Y + size.Y - legendPad/2
	for _, e := range p.legend.entries {
		left := vg.Point{X: corner.X + legendPad, Y: top - e.rowHeight()/2}
		top -= e.rowHeight()
		paint.Centered(v, e.Style, left.Add(vg.Point{X: keyWidth + legendPad}), e.text)
		if e.layer >= 0 {
			key := v
			key.Rectangle = vg.Rectangle{Min: left.Sub(vg.Point{Y: 4}), Max: left.Add(vg.Point{X: keyWidth, Y: 4})}
			key.drawKey(&f.layers[e.layer], pens[e.layer])
		}
	}
}

// drawKey fills the view with a sample of a layer.
func (v view) drawKey(l *layer, p pen) {
	_, colored := l.mark.(coloredMark)
	if m, ok := l.mark.(keyedMark); ok {
		m.key(v, p)
		return
	} else if colored && l.opaque() {
		v.DrawImage(v.Rectangle, v.colors.strip(true))
		return
	}
	if p.casing != nil { // a line is shown on what it is drawn on
		v.SetColor(v.colors.table[len(v.colors.table)*2/5])
		v.Fill(v.Path())
	}
	v.StrokeLine2(p.LineStyle, v.Min.X, v.Center().Y, v.Max.X, v.Center().Y)
}
