package plots

import (
	"cmp"
	"fmt"
	"image/color"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
)

// A Figure is a picture of data, with its axes, legend and colour bar.
type Figure struct {
	plot *plot.Plot
	settings
	layers []layer
	panels []*Figure // in place of layers
	across int       // panels in a row

	sketch  atomic.Pointer[sketch]
	drawing sync.Mutex // guards placing
	placing *placement // of the layout that is measuring or drawing the plot
}

// settings is what an overlay takes from its first figure.
type settings struct {
	theme      Theme
	size       vg.Point // zero until the user sets it
	x, y       axis
	colors     axis
	colorLabel string
	equalUpTo  float64 // the ratio of the sides up to which a unit is as long on both axes
	unframed   bool    // no axes are drawn
	downward   bool    // y grows down the page
	camera     camera  // of a 3D figure
	zLabel     string
	wholeSpace bool // its ticks are integers
}

// A layer is one set of data in a figure.
type layer struct {
	mark
	label, detail string // the legend joins them
	dashed        bool
	color         color.Color // nil takes the theme's
	role          role
	x, y          spread  // where the mark lies
	space         *box    // in their place, if it is 3D
	extent        []span  // of a grid, if the user gave one
	shared        *spread // its values in all frames of an animation
}

// A role decides the default colour of a layer.
type role int

const (
	series    role = iota // the next colour of the theme
	companion             // that of the layer before
	guide                 // that of the axes
	backdrop              // from the colour scale; fills the axes
)

// A mark draws data, and does not change once it is made.
type mark interface {
	draw(v view, p pen)
}

func newFigure(layers ...layer) *Figure {
	f := &Figure{plot: plot.New(), layers: layers}
	f.camera = newCamera(32, 26)
	f.plot.Add(content{f})
	return f.Theme(Theme(defaultTheme.Load())).fit()
}

// Plot returns the gonum plot behind the figure, to restyle it or add plotters.
// The changes show when the figure is next shown or saved. Make them last:
// methods of the figure that set a range, scale or theme overwrite theirs.
func (f *Figure) Plot() *plot.Plot { return f.plot }

// Title sets the text above the figure.
func (f *Figure) Title(text string) *Figure { f.plot.Title.Text = text; return f }

// XLabel names the horizontal axis.
func (f *Figure) XLabel(text string) *Figure { f.plot.X.Label.Text = text; return f }

// YLabel names the vertical axis.
func (f *Figure) YLabel(text string) *Figure { f.plot.Y.Label.Text = text; return f }

// ColorLabel names the colour bar.
func (f *Figure) ColorLabel(text string) *Figure {
	return f.change(func(g *Figure) { g.colorLabel = text })
}

// LogX makes the horizontal axis logarithmic.
func (f *Figure) LogX() *Figure { return f.rescale(xAxis, true, nil) }

// LogY makes the vertical axis logarithmic. Values of zero or less lie on its end.
func (f *Figure) LogY() *Figure { return f.rescale(yAxis, true, nil) }

// LogColor makes the colour scale logarithmic.
func (f *Figure) LogColor() *Figure { return f.rescale(colorAxis, true, nil) }

// XRange sets the ends of the horizontal axis.
func (f *Figure) XRange(lo, hi float64) *Figure {
	return f.rescale(xAxis, false, newSpan("XRange", lo, hi))
}

// YRange sets the ends of the vertical axis.
func (f *Figure) YRange(lo, hi float64) *Figure {
	return f.rescale(yAxis, false, newSpan("YRange", lo, hi))
}

// ColorRange sets the ends of the colour scale. It diverges if lo is -hi.
func (f *Figure) ColorRange(lo, hi float64) *Figure {
	return f.rescale(colorAxis, false, newSpan("ColorRange", lo, hi))
}

func xAxis(f *Figure) *axis     { return &f.x }
func yAxis(f *Figure) *axis     { return &f.y }
func colorAxis(f *Figure) *axis { return &f.colors }

// rescale makes an axis logarithmic or gives it a range, or panics and leaves the figure as it was.
func (f *Figure) rescale(of func(*Figure) *axis, log bool, fixed *span) *Figure {
	for _, g := range f.leaves() {
		if s := cmp.Or(fixed, of(g).fixed); (log || of(g).log) && s != nil && s.lo <= 0 {
			panic(fmt.Sprintf("plots: a logarithmic range cannot start at %g", s.lo))
		}
	}
	return f.change(func(g *Figure) {
		a := of(g)
		a.log, a.fixed = log || a.log, cmp.Or(fixed, a.fixed)
		g.rebin()
	})
}

// EqualAxes sets whether a unit is as long on one axis as on the other.
// By default it is for fields, unless one side is over eight times the other.
func (f *Figure) EqualAxes(equal bool) *Figure {
	var upTo float64
	if equal {
		upTo = math.MaxFloat64
	}
	return f.change(func(g *Figure) { g.equalUpTo = upTo })
}

// fieldRatio is the default equalUpTo of a field.
const fieldRatio = 8

// Size sets the width and height in inches, from 1 to 40. Text keeps its size.
func (f *Figure) Size(width, height float64) *Figure {
	if !(min(width, height) >= 1 && max(width, height) <= largest) {
		panic(fmt.Sprintf("plots.Size: %g by %g is not between 1 and %d inches", width, height, largest))
	}
	f.size = vg.Point{X: vg.Length(width), Y: vg.Length(height)}.Scale(vg.Inch)
	return f
}

// largest is the longest side of a figure in inches.
const largest = 40

// Label names the figure's data in the legend. Given several names, it names
// the curves in order.
func (f *Figure) Label(names ...string) *Figure {
	data := f.data()
	if len(names) > len(data) {
		panic(fmt.Sprintf("plots.Label: %d names for %d sets of data", len(names), len(data)))
	}
	for i, name := range names {
		data[i].label = name
	}
	return f
}

// Dashed draws the figure's curves dashed.
func (f *Figure) Dashed() *Figure {
	for _, l := range f.data() {
		l.dashed = true
	}
	return f
}

// Color draws the figure's curves and points in one colour.
func (f *Figure) Color(c color.Color) *Figure {
	for _, l := range f.data() {
		l.color = c
	}
	return f
}

// data returns the layers that the user's data went into.
func (f *Figure) data() []*layer {
	var data []*layer
	for _, g := range f.leaves() {
		for i, l := range g.layers {
			if l.role == series || l.role == backdrop {
				data = append(data, &g.layers[i])
			}
		}
	}
	return data
}

// over gives the figure whole ticks if its x values are integers.
func (f *Figure) over(x any) *Figure {
	f.x.whole = integers(x)
	return f.fit()
}

func (f *Figure) add(layers ...layer) *Figure {
	return f.change(func(g *Figure) { g.layers = append(g.layers, layers...) })
}

// spreads summarises the positions of all layers, and the values that have colours.
func (f *Figure) spreads() (x, y, colors spread) {
	x, y, colors = spreadOf(), spreadOf(), spreadOf()
	for _, l := range f.layers {
		x, y = x.with(l.x), y.with(l.y)
	}
	if b := f.space(); b != nil {
		x, y = f.camera.shadow(*b)
	}
	owner := f.colored()
	for i, l := range f.layers {
		if m, ok := l.mark.(coloredMark); ok && (&f.layers[i] == owner || l.opaque()) {
			colors = colors.with(m.values())
		}
	}
	return x, y, colors
}

// fit sets the plot's axes from the layers.
func (f *Figure) fit() *Figure {
	f.sketch.Store(nil)
	margin := 0.04
	if f.filled() {
		margin = 0
	}
	x, y, _ := f.spreads()
	f.x.apply(&f.plot.X, x, margin)
	f.y.apply(&f.plot.Y, y, 1.25*margin)
	if f.unframed {
		f.plot.HideAxes()
	}
	if f.downward {
		f.plot.Y.Scale = plot.InvertedScale{Normalizer: f.plot.Y.Scale}
	}
	return f
}

// filled reports whether a field fills the axes.
func (f *Figure) filled() bool {
	return slices.ContainsFunc(f.layers, func(l layer) bool { return l.role == backdrop })
}
