package jupyter

import (
	"cmp"
	"fmt"
	"html"
	"math"

	"github.com/gopherlab/gopherlab/internal/kernel/wire"
)

const frameMilliseconds = 33

// modelOf returns the standard widget for a control, and its state.
func modelOf(c wire.Control) (model string, state object) {
	switch c.Kind {
	case wire.Button:
		return "Button", object{"description": c.Name}
	case wire.Play:
		return "Play", object{"value": 0, "min": 0, "max": c.High, "interval": frameMilliseconds, "show_repeat": false}
	case wire.Choice:
		model, state = "Dropdown", object{"_options_labels": c.Options, "index": 0}
	case wire.Checkbox:
		model, state = "Checkbox", object{"value": c.Start != 0, "indent": false}
	default:
		model, state = sliderOf(c)
	}
	// The front end of ipywidgets 7 always takes a description for HTML.
	state["description"], state["description_allow_html"] = html.EscapeString(c.Name), true
	return model, state
}

func sliderOf(c wire.Control) (model string, state object) {
	model, low, high := "FloatSlider", c.Low, c.High
	if c.Kind == wire.LogSlider {
		model, low, high = "FloatLogSlider", math.Log10(low), math.Log10(high)
	}
	step, format := cmp.Or(c.Step, roundStep(high-low)), ".3g"
	switch {
	case c.Whole && c.Kind == wire.Slider:
		model, step, format = "IntSlider", max(math.Round(c.Step), 1), "d"
	case c.Whole:
		format = ".0f"
	case c.Kind == wire.Slider:
		format = readout(c, step)
	}
	return model, object{"min": low, "max": high, "step": step, "value": c.Start, "readout_format": format}
}

// roundStep returns the power of ten, or half of one, that cuts a range into 100 to 500 steps.
func roundStep(length float64) float64 {
	power := math.Pow10(int(math.Floor(math.Log10(length / 100))))
	if length/power >= 500 {
		return 5 * power
	}
	return power
}

// readout returns a format with as many digits as tell one step from the next.
func readout(c wire.Control, step float64) string {
	largest := max(math.Abs(c.Low), math.Abs(c.High))
	decimals := 0
	for scaled := step; decimals <= 6 && math.Abs(scaled-math.Round(scaled)) > 1e-9*scaled; scaled *= 10 {
		decimals++
	}
	if decimals <= 6 && largest < 1e6 {
		return fmt.Sprintf(".%df", decimals)
	}
	return fmt.Sprintf(".%.0fg", min(max(math.Log10(largest/step), 0)+1.5, 16))
}
