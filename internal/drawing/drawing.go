// Package drawing lends what package plots can do to those that do not import it: a result
// that draws itself in a notebook, and package display.
package drawing

// A Figure is shown as a notebook shows a *plots.Figure.
type Figure interface {
	SimpleRender() map[string]any
	RenderMetadata() map[string]any
}

// Fit returns the figure of a *fit.Result. It is nil in a program without package plots.
var Fit func(result any) Figure

// A Pointer moves a figure as a mouse would, by changing its ranges and its view.
// Positions are parts of the picture's width and height, from its upper left corner.
type Pointer interface {
	// Zoom magnifies the axes at a position by a factor, and keeps the data there in place.
	Zoom(x, y, factor float64)
	// Drag shifts the axes at a position, or turns them if they are 3D.
	Drag(x, y, dx, dy float64)
	// Reset undoes all that.
	Reset()
	// ReadOut describes the data at a position.
	ReadOut(x, y float64) string
}

// PointerOf returns the pointer of a *plots.Figure. It is nil in a program without package plots.
var PointerOf func(Figure) Pointer
