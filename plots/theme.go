package plots

import (
	"fmt"
	"image/color"
	"sync/atomic"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/gopherlab/gopherlab/plots/internal/paint"
)

// A Theme is a set of colours. Backgrounds are opaque, so a figure in either
// theme can be read on any page.
type Theme int32

// The themes. Light is the default.
const (
	Light Theme = iota
	Dark
)

var defaultTheme atomic.Int32

// SetTheme sets the theme of the figures that are made from now on.
func SetTheme(t Theme) {
	t.palette()
	defaultTheme.Store(int32(t))
}

// Theme sets the figure's theme, and that of its panels.
func (f *Figure) Theme(t Theme) *Figure {
	f.theme = t
	for _, p := range f.panels {
		if p != nil {
			p.Theme(t)
		}
	}
	return f.restyle()
}

type palette struct {
	paper, ink, faint, grid color.RGBA
	missing                 color.RGBA // where a field is NaN
	series                  []uint32
	diverging               colorMap
}

// The series begin with Okabe and Ito's colours, which colour-blind readers can
// tell apart, made darker or lighter where they would not stand out from the paper.
var palettes = [...]palette{
	Light: {
		paper: rgb(0xffffff), ink: rgb(0x1a1a1a), faint: rgb(0x666666), grid: rgb(0xe7e7e7), missing: rgb(0xb0b0b0),
		series:    []uint32{0x0072b2, 0xd55e00, 0x009e73, 0xc2639a, 0xbf8500, 0x3a9bd4, 0x5d3a9b, 0x555555},
		diverging: colorMap{diverging(0.38, 0.975), rgb(0x1a1a1a), []uint32{0x008a5a, 0xb030b0, 0x9a7400}},
	},
	Dark: {
		paper: rgb(0x111111), ink: rgb(0xe6e6e6), faint: rgb(0xa8a8a8), grid: rgb(0x2c2c2c), missing: rgb(0x707070),
		series:    []uint32{0x56b4e9, 0xf5853f, 0x2fc79b, 0xe08fbd, 0xf0e442, 0x5f86f2, 0xb79cf0, 0xbbbbbb},
		diverging: colorMap{diverging(0.82, 0.22), rgb(0xffffff), []uint32{0x2fc79b, 0xf0e442, 0xe08fe0}},
	},
}

func (t Theme) palette() *palette {
	if t != Light && t != Dark {
		panic(fmt.Sprintf("plots: theme %d is neither Light nor Dark", t))
	}
	return &palettes[t]
}

func rgb(hex uint32) color.RGBA {
	return color.RGBA{uint8(hex >> 16), uint8(hex >> 8), uint8(hex), 255}
}

// withAlpha returns c with another opacity.
func withAlpha(c color.Color, alpha uint8) color.Color {
	plain := color.NRGBAModel.Convert(c).(color.NRGBA)
	plain.A = alpha
	return plain
}

// mix returns the colour that is the part t of the way from a to b, which are opaque.
func mix(a, b color.Color, t float64) color.RGBA {
	p, q := color.RGBAModel.Convert(a).(color.RGBA), color.RGBAModel.Convert(b).(color.RGBA)
	between := func(x, y uint8) uint8 { return uint8(float64(x)*(1-t) + float64(y)*t + 0.5) }
	return color.RGBA{between(p.R, q.R), between(p.G, q.G), between(p.B, q.B), 255}
}

// Sizes in points.
const (
	titleSize  = 11
	labelSize  = 10
	tickSize   = 9
	noteSize   = 8
	tickLength = 3.5
	frameWidth = 0.75
	curveWidth = 1.4
)

func (f *Figure) restyle() *Figure {
	p, colors := f.plot, f.theme.palette()
	p.BackgroundColor = colors.paper
	p.Title.TextStyle = paint.Style(titleSize, colors.ink, text.XCenter, text.YTop)
	p.Legend.TextStyle = paint.Style(tickSize, colors.ink, text.XLeft, text.YBottom)
	p.X.Tick.Label = paint.Style(tickSize, colors.ink, text.XCenter, 1.15*text.YTop) // clear of the ticks
	p.Y.Tick.Label = paint.Style(tickSize, colors.ink, text.XRight, text.YCenter)
	for _, a := range []*plot.Axis{&p.X, &p.Y} {
		a.Label.TextStyle = paint.Style(labelSize, colors.ink, text.XCenter, text.YBottom)
		a.LineStyle = draw.LineStyle{Color: colors.ink, Width: frameWidth}
		a.Tick.LineStyle = a.LineStyle
		a.Tick.Length = tickLength
		a.Padding = -frameWidth / 2 // the axis lies on the frame
	}
	p.Y.Padding -= p.Y.Label.TextStyle.Width(" ") - p.Y.Tick.Label.Width(" ") // gonum reserves one and uses the other
	if f.unframed {
		p.HideAxes()
	}
	return f
}

// A pen is how one layer is drawn.
type pen struct {
	draw.LineStyle
	shape  int         // of its points
	scale  *colorScale // nil unless the layer owns the colour bar
	casing color.Color // sets its lines off from a field under them; nil if there is none
	shared *spread     // the layer's values in all frames of an animation
}

var dashPatterns = [][]vg.Length{nil, {5, 2.5}, {1.4, 1.8}, {6, 2, 1.4, 2}}

// pens returns a pen for each layer.
func (f *Figure) pens() []pen {
	colors, owner := f.theme.palette(), f.colored()
	scale := f.colorScale()
	pens := make([]pen, len(f.layers))
	n, inks := 0, 0
	for i, l := range f.layers {
		p := pen{LineStyle: draw.LineStyle{Color: colors.ink, Width: curveWidth}}
		switch l.role {
		case series:
			p.Color = rgb(colors.series[n%len(colors.series)])
			p.Dashes, p.shape = dashPatterns[n/len(colors.series)%len(dashPatterns)], n
			if l.color == nil {
				n++
			}
		case companion:
			p = pens[i-1]
		case guide:
			p.Width = 0.9
		case backdrop:
			if &f.layers[i] == owner {
				p.scale = scale
			} else if owner != nil && owner.opaque() && owner.role == backdrop && !l.opaque() {
				p.Color, p.casing = scale.lineInk(inks)
				inks++
			}
		}
		p.shared = l.shared
		if l.color != nil {
			p.Color, p.scale = l.color, nil
		}
		if l.dashed {
			p.Dashes = dashPatterns[1]
		}
		pens[i] = p
	}
	return pens
}
