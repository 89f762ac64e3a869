// Package drawing lets a result of the library draw itself in a notebook, although it cannot import package plots.
package drawing

// A Figure is shown as a notebook shows a *plots.Figure.
type Figure interface {
	SimpleRender() map[string]any
	RenderMetadata() map[string]any
}

// Fit returns the figure of a *fit.Result. It is nil in a program without package plots.
var Fit func(result any) Figure
