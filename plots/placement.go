package plots

import (
	"math"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/gopherlab/gopherlab/plots/internal/paint"
)

// A placement is what stands around a figure's axes, fitted to a page.
type placement struct {
	page      vg.Rectangle // that text must stay in
	legend    legend
	bar       colorBar
	noteRoom  vg.Length
	spaceRoom vg.Length // for the axes of a 3D figure
	bare      bool      // the figure has panels, and nothing around them
}

func (f *Figure) placeWithin(room vg.Point) placement {
	p := placement{
		legend: f.legendWithin(room), bar: f.newBar(false, room), bare: f.panels != nil,
		noteRoom: height(paint.Style(noteSize, nil, 0, 0), f.notes()),
	}
	if f.space() != nil {
		p.spaceRoom = spaceRoom
	}
	return p
}

// placement returns that of the current layout. There is none where the user draws the plot.
func (f *Figure) placement() *placement {
	if f.placing != nil {
		return f.placing
	}
	anywhere := vg.Point{X: far, Y: far}
	p := f.placeWithin(anywhere)
	p.page = vg.Rectangle{Min: anywhere.Scale(-1), Max: anywhere}
	return &p
}

// barRoom is the width beside the axes up to the end of the colour bar.
func (p *placement) barRoom() vg.Length { return max(p.spaceRoom/2, p.bar.roomBeside()) }

func (p *placement) sideRoom() vg.Length {
	switch {
	case p.bare:
		return 0
	case p.legend.side == beside:
		return p.barRoom() + legendGap + p.legend.size.X
	}
	return max(p.barRoom(), 6)
}

func (p *placement) topRoom() vg.Length {
	if p.legend.side == above {
		return p.noteRoom + p.legend.size.Y
	}
	return max(p.noteRoom, 3)
}

// height is the room for a text with its gap.
func height(style text.Style, s string) vg.Length {
	if s == "" {
		return 0
	}
	return style.Height(s) + 4
}

// A caption is a text that has been fitted to its room.
type caption struct {
	text.Style
	text string
}

// newCaption breaks a text into a few more lines if it must, and failing that makes it smaller.
func newCaption(style text.Style, s string, room vg.Length) caption {
	const moreLines = 2
	c := caption{style, paint.Wrap(style, s, room)}
	for c.Font.Size > 0.7*style.Font.Size && len(c.Handler.Lines(c.text)) > len(c.Handler.Lines(s))+moreLines {
		c.Font.Size *= 0.92
		c.text = paint.Wrap(c.Style, s, room)
	}
	if width := c.width(); width > room {
		c.Font.Size *= max(room, 10) / width
	}
	return c
}

func (c caption) width() vg.Length {
	if c.text == "" {
		return 0
	}
	return c.Width(c.text)
}

// room is what the label of an axis takes across it.
func (c caption) room() vg.Length { return max(0, height(c.Style, c.text)-3) }

// draw centres the caption on a point, or as near to it as the page allows.
func (c caption) draw(on draw.Canvas, at vg.Point, page vg.Rectangle) {
	if c.text != "" {
		at.X = max(page.Min.X+c.width()/2, min(at.X, page.Max.X-c.width()/2))
		on.FillText(c.Style, at, c.text)
	}
}

// drawUpright is draw for a caption that runs up the page.
func (c caption) drawUpright(on draw.Canvas, at vg.Point, page vg.Rectangle) {
	if c.text != "" {
		at.Y = max(page.Min.Y+c.width()/2, min(at.Y, page.Max.Y-c.width()/2))
		c.Rotation += math.Pi / 2
		on.FillText(c.Style, at, c.text)
	}
}
