package plots

import (
	"image"
	"image/color"
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
)

// A coloredMark shows values as colours.
type coloredMark interface{ values() spread }

// colored returns the layer that owns the colour bar, if any. Lines own it only
// if nothing else has colours.
func (f *Figure) colored() (owner *layer) {
	for i, l := range f.layers {
		if _, ok := l.mark.(coloredMark); ok && l.opaque() {
			return &f.layers[i]
		} else if ok && l.color == nil && owner == nil {
			owner = &f.layers[i]
		}
	}
	return owner
}

// opaque reports whether the layer paints areas or points, not lines.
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
	norm         func(x float64) float64 // Normalize, prepared for the span
	table        [129]color.RGBA         // odd, so that zero has a colour of its own
	ink, missing color.RGBA
	others       []uint32 // of further lines over the colours
	under, over  bool     // there are values beyond the ends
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
	s.under = values.lo < s.lo && (!s.log || values.least < s.lo*(1-1e-9))
	s.over = s.Normalize(s.lo, s.hi, values.hi) > 1+1e-9
	s.ticks = s.ticker().Ticks(s.lo, s.hi)
	m, used := viridis, span{0, 1}
	if _, ok := l.mark.(portrait); ok {
		m.at, s.ticks = func(t float64) color.RGBA { return cyclic(t, math.Sqrt(0.5)) }, phaseTicks
		s.span, s.scale, s.phases, s.under, s.over = span{-math.Pi, math.Pi}, scale{}, true, false, false
	} else if s.lo == -s.hi {
		m = colors.diverging
	} else if !l.opaque() { // lines must stand out from the paper
		used = [...]span{Light: {0, 0.8}, Dark: {0.3, 1}}[f.theme]
	}
	s.ink, s.others, s.norm = m.ink, m.others, s.scale.over(s.lo, s.hi)
	for i := range s.table {
		s.table[i] = m.at(used.at(float64(i) / float64(len(s.table)-1)))
	}
	return s
}

func (s *colorScale) ticker() ticker { return ticker{log: s.log, most: 7} }

// strip returns an image of the colours, from left to right or else upwards.
func (s *colorScale) strip(level bool) image.Image {
	n := len(s.table)
	img := image.NewRGBA(image.Rect(0, 0, 1, n))
	if level {
		img = image.NewRGBA(image.Rect(0, 0, n, 1))
	}
	for i, shade := range s.table {
		if level {
			img.SetRGBA(i, 0, shade)
		} else {
			img.SetRGBA(0, n-1-i, shade)
		}
	}
	return img
}

// ticksAlong returns the ticks that a bar of this length has room for, given that of a label.
func (s *colorScale) ticksAlong(length vg.Length, room func(label string) vg.Length) []plot.Tick {
	if s.phases {
		return s.ticks
	}
	return s.ticker().fitted(s.span, length, room).Ticks(s.lo, s.hi)
}

// signed reports whether both signs matter, which a little undershoot does not.
func (s spread) signed() bool {
	return s.lo < 0 && s.hi > 0 && min(-s.lo, s.hi) > 0.05*max(-s.lo, s.hi)
}

func (s *colorScale) color(x float64) color.RGBA {
	if !finite(x) {
		return s.missing
	}
	return s.table[int(clamp(s.norm(x), 0, 1)*float64(len(s.table)-1)+0.5)]
}

// lineInk returns the colour of the nth kind of line over a field, and of its casing.
func (s *colorScale) lineInk(n int) (ink, casing color.Color) {
	ink, casing = s.ink, withAlpha(color.Black, 70)
	if s.ink != rgb(0xffffff) {
		casing = withAlpha(color.White, 90)
	}
	if n %= len(s.others) + 1; n > 0 {
		ink = rgb(s.others[n-1])
	}
	return ink, casing
}

// lineColor is like color, but never as faint as the middle of a diverging scale.
func (s *colorScale) lineColor(x float64) color.RGBA {
	if s.lo != -s.hi {
		return s.color(x)
	}
	return mix(s.color(x), s.ink, 0.45*max(0, 1-2.5*math.Abs(x/s.hi)))
}
