package plots

import (
	"fmt"
	"slices"
)

// Overlay draws figures on common axes, later ones on top. The title, labels,
// scales and size come from the first, and a grid without a [Figure.Extent] takes
// the first that there is. What was added through [Figure.Plot] is not carried over.
func Overlay(figures ...*Figure) *Figure {
	f := newFigure()
	for i, g := range figures {
		if g == nil || g.panels != nil {
			panic(fmt.Sprintf("plots.Overlay: figure %d of %d is nil or has panels", i+1, len(figures)))
		}
		if i == 0 {
			f = g.clone()
		} else {
			f.layers = append(f.layers, g.layers...)
		}
	}
	f.shareExtent()
	return f.rebin().fit()
}

// clone copies all but the changes that were made through [Figure.Plot].
func (f *Figure) clone() *Figure {
	g := newFigure(slices.Clone(f.layers)...)
	g.settings, g.across = f.settings, f.across
	for _, p := range f.panels {
		if p != nil {
			p = p.clone()
		}
		g.panels = append(g.panels, p)
	}
	g.Title(f.plot.Title.Text).XLabel(f.plot.X.Label.Text).YLabel(f.plot.Y.Label.Text)
	return g.restyle().fit()
}
