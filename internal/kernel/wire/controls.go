package wire

import "sync"

// A Panel is the controls of one call of display.Interact.
type Panel struct {
	ID       string
	Controls []Control
	Still    bool // the next display is what the function has returned for the starting values
	// Picture is set for a figure of display.Explore, which has no controls. The values of its
	// moves are gestures, and the last display of each is the read-out.
	Picture *Bundle `json:",omitempty"`
}

// A gesture is its number, its kind, its position on the picture, and the factor of a
// zoom or the two lengths of a drag.
const (
	Hover = iota
	Zoom
	Drag
	Reset

	GestureLength = 6
)

// The kinds of Control.
const (
	Slider    = "slider"
	LogSlider = "logarithmic slider"
	Choice    = "choice"
	Checkbox  = "check box"
	Button    = "button"
	Play      = "play control"
)

// A Control has one number as its value: that of a slider, the index of an
// option, 1 for true and 0 for false, or the steps that have been played.
type Control struct {
	Kind, Name             string
	Start, Low, High, Step float64
	Whole                  bool     // the function takes an integer
	Options                []string // of a choice
}

// A Move asks for the function of a panel to be called with these values.
type Move struct {
	Panel  string
	Values []float64
}

// Panels holds, in a worker, the func([]float64) that shows a panel's result, by its ID.
var Panels sync.Map
