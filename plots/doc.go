// Package plots draws figures of numerical results, each in one call.
//
// A function such as [Convergence], [Line] or [Heatmap] returns a [Figure]. Its
// methods change it and return it, so that they chain:
//
//	plots.Line(t, energy).XLabel("time").LogY().Save("energy.pdf")
//
// [Overlay] puts figures on common axes, [Panels] sets them side by side and
// [Animate] shows them in turn. In a notebook, a figure that ends a cell is shown.
//
// A figure keeps a copy of its data. Any number of goroutines may draw or save
// one, while none changes it. Sizes that do not match cause a panic. Values that
// cannot be drawn, such as NaN, are left out, and a note on the figure counts them.
package plots
