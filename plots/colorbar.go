package plots

import (
	"image"
	"image/color"
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/gopherlab/gopherlab/plots/internal/paint"
)

// A coloredMark shows values as colours.
type coloredMark interface{ values() spread }

// colored returns the layer that owns the colour bar, if any.
func (f *Figure) colored() *layer {
	for i, l := range f.layers {
		if _, ok := l.mark.(coloredMark); ok && (l.color == nil || l.opaque()) {
			return &f.layers[i]
		}
	}
	return nil
}

// opaque reports whether the layer paints an area, not lines.
func (l *layer) opaque() bool {
	switch l.mark.(type) {
	case contours, arrows, streamlines:
		return false
	}
	return true
}

// A colorScale gives colours to values.
type colorScale struct {
	span
	scale
	table        [129]color.RGBA // odd, so that zero has a colour of its own
	ink, missing color.RGBA
	ticks        []plot.Tick
	phases       bool
}

func (f *Figure) colorScale() *colorScale {
	l := f.colored()
	if l == nil {
		return nil
	}
	_, _, values := f.spreads()
	values = f.colors.held(values)
	colors := f.theme.palette()
	s := &colorScale{span: f.colors.ends(values, 0), scale: scale{f.colors.log}, missing: colors.missing}
	if f.colors.fixed == nil && !f.colors.log && values.signed() {
		s.hi = max(-s.lo, s.hi)
		s.lo = -s.hi
	}
	s.ticks = s.ticker().Ticks(s.lo, s.hi)
	m, used := viridis, span{0, 1}
	if _, ok := l.mark.(portrait); ok {
		m, s.ticks = colorMap{func(t float64) color.RGBA { return cyclic(t, math.Sqrt(0.5)) }, m.ink}, phaseTicks
		s.span, s.scale, s.phases = span{-math.Pi, math.Pi}, scale{}, true
	} else if s.lo == -s.hi {
		m = colors.diverging
	} else if !l.opaque() { // lines must stand out from the paper
		used = [...]span{Light: {0, 0.8}, Dark: {0.3, 1}}[f.theme]
	}
	s.ink = m.ink
	for i := range s.table {
		s.table[i] = m.at(used.at(float64(i) / float64(len(s.table)-1)))
	}
	return s
}

func (s *colorScale) ticker() ticker { return ticker{log: s.log, most: 7} }

// ticksAlong returns the ticks whose labels a bar of this height has room for.
func (s *colorScale) ticksAlong(height vg.Length) []plot.Tick {
	if s.phases {
		return s.ticks
	}
	return s.ticker().fitted(s.span, height, func(string) vg.Length { return labelRow + 2 }).Ticks(s.lo, s.hi)
}

// signed reports whether both signs matter, which a little undershoot does not.
func (s spread) signed() bool {
	return s.lo < 0 && s.hi > 0 && min(-s.lo, s.hi) > 0.05*max(-s.lo, s.hi)
}

func (s *colorScale) color(x float64) color.RGBA {
	if !finite(x) {
		return s.missing
	}
	return s.table[int(clamp(s.Normalize(s.lo, s.hi, x), 0, 1)*float64(len(s.table)-1)+0.5)]
}

// lineColor is like color, but never as faint as the middle of a diverging scale.
func (s *colorScale) lineColor(x float64) color.RGBA {
	if s.lo != -s.hi {
		return s.color(x)
	}
	return mix(s.color(x), s.ink, 0.45*max(0, 1-2.5*math.Abs(x/s.hi)))
}

// Lengths of the colour bar, in points.
const barGap, barWidth = 9, 10

// barRoom is the width that the colour bar takes beside the axes.
func (f *Figure) barRoom(s *colorScale) vg.Length {
	if s == nil {
		return 0
	}
	var widest vg.Length
	for _, t := range s.ticks {
		widest = max(widest, f.plot.Y.Tick.Label.Width(t.Label))
	}
	return barGap + barWidth + tickLength + 2 + widest + height(f.plot.Y.Label.TextStyle, f.colorLabel)
}

func (f *Figure) drawColorBar(c draw.Canvas, s *colorScale) {
	bar := c.Rectangle
	bar.Min.X = c.Max.X + barGap
	bar.Max.X = bar.Min.X + barWidth
	img := image.NewRGBA(image.Rect(0, 0, 1, len(s.table)))
	for i, shade := range s.table {
		img.SetRGBA(0, len(s.table)-1-i, shade)
	}
	c.DrawImage(bar, img)
	axis := f.plot.Y
	axis.Width = frameWidth // also where the axes are hidden
	frame(c, bar, axis.LineStyle)
	style := axis.Tick.Label
	style.XAlign = text.XLeft
	for _, t := range s.ticksAlong(bar.Size().Y) {
		y := c.Y(s.Normalize(s.lo, s.hi, t.Value))
		if t.IsMinor() {
			c.StrokeLine2(axis.LineStyle, bar.Max.X, y, bar.Max.X+tickLength/2, y)
			continue
		}
		c.StrokeLine2(axis.LineStyle, bar.Max.X, y, bar.Max.X+tickLength, y)
		paint.Centered(c, style, vg.Point{X: bar.Max.X + tickLength + 2, Y: y}, t.Label)
	}
	style = axis.Label.TextStyle
	style.Rotation = math.Pi / 2
	c.FillText(style, vg.Point{X: c.Max.X + f.barRoom(s), Y: c.Center().Y}, f.colorLabel)
}
