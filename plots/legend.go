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
	text  string
	layer int
}

func (f *Figure) entries() []entry {
	var entries, guides []entry
	for i, l := range f.layers {
		e := entry{l.label + l.detail, i}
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
	entries = append(entries, guides...)
	if n := len(entries); n > mostEntries {
		entries = append(entries[:mostEntries-1], entry{fmt.Sprintf("and %d more", n-mostEntries+1), -1})
	}
	return entries
}

func (f *Figure) legendSize() vg.Point {
	entries := f.entries()
	var widest vg.Length
	for _, e := range entries {
		widest = max(widest, f.plot.Legend.TextStyle.Width(e.text))
	}
	return vg.Point{X: 3*legendPad + keyWidth + widest, Y: legendPad + legendRow*vg.Length(len(entries))}
}

// crowded reports whether the legend would hide data anywhere in axes of a size.
func (f *Figure) crowded(size vg.Point) bool {
	if len(f.entries()) == 0 {
		return false
	}
	_, free := f.legendPlace(size)
	return !free
}

// legendPlace finds the first place at the edge of axes of a size that no layer
// draws on. It returns the lower left corner.
func (f *Figure) legendPlace(size vg.Point) (corner vg.Point, free bool) {
	s, legend := f.sketched(), f.legendSize()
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

func (f *Figure) drawLegend(v view, pens []pen) {
	entries, size := f.entries(), f.legendSize()
	if len(entries) == 0 {
		return
	}
	var corner vg.Point
	switch f.legendAt {
	case beside:
		corner = vg.Point{X: v.Max.X + f.barRoom(v.colors) + legendGap, Y: v.Max.Y - size.Y}
	case above:
		corner = vg.Point{X: min(v.Min.X, v.Center().X-size.X/2), Y: v.Max.Y + f.noteRoom()}
	case inside:
		corner, _ = f.legendPlace(v.Size())
		corner = corner.Add(v.Min)
		v.SetColor(v.paper)
		v.Fill(vg.Rectangle{Min: corner, Max: corner.Add(size)}.Path())
	}
	for i, e := range entries {
		left := corner.Add(vg.Point{X: legendPad, Y: size.Y - legendPad/2 - legendRow*(vg.Length(i)+0.5)})
		paint.Centered(v, f.plot.Legend.TextStyle, left.Add(vg.Point{X: keyWidth + legendPad}), e.text)
		if e.layer < 0 {
			continue
		}
		key := v
		key.Rectangle = vg.Rectangle{Min: left.Sub(vg.Point{Y: 4}), Max: left.Add(vg.Point{X: keyWidth, Y: 4})}
		if m, ok := f.layers[e.layer].mark.(keyedMark); ok {
			m.key(key, pens[e.layer])
		} else {
			v.StrokeLine2(pens[e.layer].LineStyle, left.X, left.Y, key.Max.X, left.Y)
		}
	}
}
