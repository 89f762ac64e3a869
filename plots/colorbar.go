package plots

import (
	"image/color"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/gopherlab/gopherlab/plots/internal/paint"
)

// A colorBar shows a figure's colour scale, beside its axes or below them.
type colorBar struct {
	*colorScale // nil if the figure has no bar
	below       bool
	gap         vg.Length // from the axes, if it is beside them
	drop        vg.Length // from the axes to the end of what stands under them
	label       caption
	numbers     text.Style
	pen         draw.LineStyle
}

// Lengths of the colour bar, in points.
const barGap, barWidth, barTip = 9, 10, 8

func (f *Figure) newBar(below bool, room vg.Point) colorBar {
	axis := f.plot.Y
	b := colorBar{colorScale: f.colorScale(), below: below, gap: barGap, numbers: axis.Tick.Label, pen: axis.LineStyle}
	if b.colorScale == nil {
		return b
	}
	b.pen.Width, b.numbers.XAlign = frameWidth, text.XLeft // also where the axes are hidden
	length := room.Y
	if below {
		length, b.numbers.XAlign = room.X, text.XCenter
	} else if f.space() != nil {
		b.gap += spaceRoom / 2
	}
	b.label = newCaption(axis.Label.TextStyle, f.colorLabel, length)
	return b
}

func (b colorBar) roomBeside() vg.Length {
	if b.colorScale == nil || b.below {
		return 0
	}
	var widest vg.Length
	for _, t := range b.ticks {
		widest = max(widest, b.numbers.Width(t.Label))
	}
	return b.gap + barWidth + tickLength + 2 + widest + height(b.label.Style, b.label.text)
}

func (b colorBar) roomBelow() vg.Length {
	if !b.below {
		return 0
	}
	return barGap/2 + barWidth + tickLength + labelRow + 1 + b.label.room()
}

// draw draws the bar for the axes of c. An end is pointed if there are values beyond it.
func (b colorBar) draw(c draw.Canvas, page vg.Rectangle) {
	if b.colorScale == nil {
		return
	}
	// at returns the point that lies so far along the bar, and so far from its inner side.
	length, at := c.Size().Y, func(along, out vg.Length) vg.Point {
		return vg.Point{X: c.Max.X + b.gap + out, Y: c.Min.Y + along}
	}
	if b.below {
		length, at = c.Size().X, func(along, out vg.Length) vg.Point {
			return vg.Point{X: c.Min.X + along, Y: c.Min.Y - b.drop - barGap/2 - out}
		}
	}
	var outline []vg.Point
	end := func(tip, base, first vg.Length, shade color.Color) {
		corners := []vg.Point{at(base, first), at(tip, barWidth/2), at(base, barWidth-first)}
		c.FillPolygon(shade, corners)
		outline = append(outline, corners...)
	}
	from, to := vg.Length(0), length
	if b.under {
		from += min(barTip, length/4)
	}
	if b.over {
		to -= min(barTip, length/4)
	}
	end(0, from, 0, b.table[0])
	end(length, to, barWidth, b.table[len(b.table)-1])
	lo, hi := at(from, 0), at(to, barWidth)
	lo.Y, hi.Y = min(lo.Y, hi.Y), max(lo.Y, hi.Y)
	c.DrawImage(vg.Rectangle{Min: lo, Max: hi}, b.strip(b.below))
	c.StrokeLines(b.pen, append(outline, outline[:2]...))
	b.drawTicks(c, to-from, page, func(along, out vg.Length) vg.Point { return at(from+along, barWidth+out) })
	if b.below {
		b.label.draw(c, at(length/2, b.roomBelow()-barGap/2), page)
	} else {
		b.label.drawUpright(c, at(length/2, b.roomBeside()-b.gap), page)
	}
}

func (b colorBar) drawTicks(c draw.Canvas, length vg.Length, page vg.Rectangle, at func(_, _ vg.Length) vg.Point) {
	room := func(label string) vg.Length {
		if b.below {
			return b.numbers.Width(label) + 8
		}
		return labelRow + 2
	}
	for _, t := range b.ticksAlong(length, room) {
		along := length * vg.Length(b.Normalize(b.lo, b.hi, t.Value))
		if t.IsMinor() {
			c.StrokeLines(b.pen, []vg.Point{at(along, 0), at(along, tickLength/2)})
			continue
		}
		c.StrokeLines(b.pen, []vg.Point{at(along, 0), at(along, tickLength)})
		if b.below {
			caption{b.numbers, t.Label}.draw(c, at(along, tickLength+labelRow/2), page)
		} else {
			paint.Centered(c, b.numbers, at(along, tickLength+2), t.Label)
		}
	}
}
