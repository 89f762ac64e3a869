package jupyter

import (
	"cmp"
	"fmt"
	"html"
	"maps"
	"math"

	"github.com/gopherlab/gopherlab/internal/kernel/wire"
)

const frameMilliseconds = 33

// modelOf returns the standard widget for a control, and its state. Where ipywidgets 7 and 8 differ, that has both forms.
func modelOf(c wire.Control) (model string, state object) {
	state = object{"description": html.EscapeString(c.Name), "description_allow_html": true} // 7 always takes it for HTML
	set := func(pairs object) object {
		maps.Copy(state, pairs)
		return state
	}
	switch {
	case c.Kind == wire.Choice:
		return "Dropdown", set(object{"_options_labels": c.Options, "index": 0})
	case c.Kind == wire.Checkbox:
		return "Checkbox", set(object{"value": c.Start != 0, "indent": false})
	case c.Kind == wire.Button:
		return "Button", object{"description": c.Name}
	case c.Kind == wire.Play:
		return "Play", object{"value": 0, "min": 0, "max": c.High, "interval": frameMilliseconds, "show_repeat": false}
	case c.Kind == wire.LogSlider:
		low, high := math.Log10(c.Low), math.Log10(c.High)
		format := map[bool]string{false: ".3g", true: ".0f"}[c.Whole]
		return "FloatLogSlider", set(object{
			"base": 10, "min": low, "max": high, "step": cmp.Or(c.Step, roundStep(high-low)), "value": c.Start, "readout_format": format,
		})
	case c.Whole:
		return "IntSlider", set(object{"min": c.Low, "max": c.High, "step": max(math.Round(c.Step), 1), "value": c.Start})
	}
	step := cmp.Or(c.Step, roundStep(c.High-c.Low))
	return "FloatSlider", set(object{"min": c.Low, "max": c.High, "step": step, "value": c.Start, "readout_format": readout(c, step)})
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
