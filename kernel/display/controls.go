package display

import (
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/gopherlab/gopherlab/internal/kernel/wire"
)

// A Control is an input of [Interact].
type Control struct {
	spec    wire.Control
	options []any // of a choice
}

// sliding is a type of which a slider's ends can be given.
type sliding interface {
	~int | ~int32 | ~int64 | ~uint | ~uint32 | ~uint64 | ~float32 | ~float64
}

// Slider returns a control for a number from low to high. It moves in whole
// steps if the function takes an integer.
func Slider[N sliding](name string, low, high, start N) Control {
	return slider(wire.Slider, name, float64(low), float64(high), float64(start))
}

// LogSlider is [Slider] with the same room for each power of ten. low must be positive.
func LogSlider[N sliding](name string, low, high, start N) Control {
	if low <= 0 || math.IsNaN(float64(low)) {
		panic(fmt.Sprintf("display.LogSlider %q: the low end is %v, but must be positive", name, low))
	}
	return slider(wire.LogSlider, name, float64(low), float64(high), float64(start))
}

func slider(kind, name string, low, high, start float64) Control {
	ordered := low <= start && start <= high && low < high // and none is NaN
	if !ordered || math.IsInf(high-low, 0) {
		const text = "display: the %s %q goes from %v to %v and starts at %v; give low, high and a start between them"
		panic(fmt.Sprintf(text, kind, name, low, high, start))
	}
	return Control{spec: wire.Control{Kind: kind, Name: name, Low: low, High: high, Start: start}}
}

// Step returns a slider that moves in steps of this size; a logarithmic one, by this factor.
func (c Control) Step(size float64) Control {
	if c.spec.Step = size; c.spec.Kind == wire.LogSlider {
		c.spec.Step = math.Log10(size)
	}
	if c.spec.Kind != wire.Slider && c.spec.Kind != wire.LogSlider || !(c.spec.Step > 0) || math.IsInf(size, 0) {
		panic(fmt.Sprintf("display: the %s %q cannot move in steps of %v", c.spec.Kind, c.spec.Name, size))
	}
	return c
}

// Choice returns a menu of options, which starts at the first. The function takes the option itself.
func Choice[T any](name string, options ...T) Control {
	if len(options) == 0 {
		panic(fmt.Sprintf("display.Choice %q: there are no options", name))
	}
	c := Control{spec: wire.Control{Kind: wire.Choice, Name: name, High: float64(len(options) - 1)}}
	for i, option := range options {
		label := Text(option)
		if slices.Contains(c.spec.Options, label) { // front ends tell options apart by their labels
			label = fmt.Sprintf("%s (%d)", label, i+1)
		}
		c.options, c.spec.Options = append(c.options, option), append(c.spec.Options, label)
	}
	return c
}

// Checkbox returns a control for a bool.
func Checkbox(name string, start bool) Control {
	c := Control{spec: wire.Control{Kind: wire.Checkbox, Name: name, High: 1}}
	if start {
		c.spec.Start = 1
	}
	return c
}

// Button returns a control for a bool that is true in one call for each click.
func Button(name string) Control {
	return Control{spec: wire.Control{Kind: wire.Button, Name: name, High: 1}}
}

// Play returns buttons to play, pause and stop, for an int. While it plays, that goes up by one
// from call to call, as fast as the results can be shown and up to 30 times a second. Stop sets it to 0.
func Play(name string) Control {
	return Control{spec: wire.Control{Kind: wire.Play, Name: name, High: math.MaxInt32}}
}

// fit adapts c to the parameter that takes its value, or says what that has to be.
func (c *Control) fit(t reflect.Type) (want string) {
	zero := reflect.Zero(t)
	c.spec.Whole = zero.CanInt() || zero.CanUint()
	switch s := &c.spec; s.Kind {
	case wire.Choice:
		for i, option := range c.options {
			if !optionAs(option, t).IsValid() {
				return fmt.Sprintf("a %T, such as %s", option, s.Options[i])
			}
		}
	case wire.Checkbox, wire.Button:
		if t.Kind() != reflect.Bool {
			return "a bool"
		}
	case wire.Play:
		if !c.spec.Whole {
			return "an int"
		}
	default:
		for _, x := range []float64{s.Low, s.High, s.Start} {
			if !exactly(reflect.ValueOf(x), t).IsValid() {
				return fmt.Sprint("a number that can be ", x)
			}
		}
	}
	return ""
}

// optionAs returns an option as a value of type t, or the zero Value if it is none.
func optionAs(option any, t reflect.Type) reflect.Value {
	v := reflect.ValueOf(option)
	switch {
	case option == nil && t.Kind() == reflect.Interface:
		return reflect.Zero(t)
	case option == nil, v.Type().AssignableTo(t):
		return v
	}
	return exactly(v, t) // as for 1, 2, 4 and a function that takes a float64
}

// exactly converts a number to t, or returns the zero Value if t is no number or would change it beyond rounding.
func exactly(v reflect.Value, t reflect.Type) reflect.Value {
	isNumber := func(v reflect.Value) bool { return v.CanInt() || v.CanUint() || v.CanFloat() }
	if !isNumber(v) || !isNumber(reflect.Zero(t)) {
		return reflect.Value{}
	}
	if converted := v.Convert(t); converted.CanFloat() || converted.Convert(v.Type()).Equal(v) {
		return converted
	}
	return reflect.Value{}
}

// argument returns the value for a parameter that c has been fitted to.
func (c *Control) argument(x float64, t reflect.Type) reflect.Value {
	x = min(max(x, c.spec.Low), c.spec.High) // a front end may round past an end
	switch {
	case c.spec.Kind == wire.Choice:
		return optionAs(c.options[int(x)], t)
	case t.Kind() == reflect.Bool:
		return reflect.ValueOf(x != 0).Convert(t)
	case c.spec.Whole:
		x = math.Round(x)
	}
	return reflect.ValueOf(x).Convert(t)
}
