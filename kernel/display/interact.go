package display

import (
	"crypto/rand"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/gopherlab/gopherlab/internal/kernel/wire"
)

// Interact shows controls, and under them what f returns for their values. It calls f
// at once with the starting values, and in Jupyter again whenever a control changes.
//
//	display.Interact(func(k float64) any { return picture(k) }, display.Slider("k", 1, 10, 2))
//
// f takes a value for each control, in order. It returns what to show, an error, both or nothing.
func Interact(f any, controls ...Control) {
	in := interaction{reflect.ValueOf(f), slices.Clone(controls)}
	if err := in.fit(); err != nil {
		panic(fmt.Errorf("display.Interact: %w", err))
	}
	panel := &wire.Panel{ID: rand.Text()}
	var start []float64
	var captions []string
	for i, c := range in.controls {
		panel.Controls, start = append(panel.Controls, c.spec), append(start, c.spec.Start)
		if c.spec.Kind == wire.Choice {
			captions = append(captions, c.spec.Name+" = "+c.spec.Options[0])
		} else if c.spec.Kind != wire.Button {
			captions = append(captions, fmt.Sprint(c.spec.Name, " = ", c.argument(c.spec.Start, in.f.Type().In(i))))
		}
	}
	still := in.call(start)
	caption := strings.Join(captions, ", ")
	if panel.Still = still != nil; wire.Connected() {
		wire.Panels.Store(panel.ID, in.show)
		wire.Post(wire.Event{Display: &wire.Bundle{Data: MIMEMap{MIMETypeText: caption}, Panel: panel}})
	} else {
		Show(caption)
	}
	if panel.Still {
		Show(*still)
	}
}

type interaction struct {
	f        reflect.Value
	controls []Control
}

var errorType = reflect.TypeFor[error]()

func (in interaction) fit() error {
	if in.f.Kind() != reflect.Func || in.f.IsNil() {
		return fmt.Errorf("the first argument must be a function, not %v", in.f)
	}
	t := in.f.Type()
	if t.NumIn() != len(in.controls) || t.IsVariadic() {
		const text = "there are %d controls, so the function must take %[1]d values, but it is a %v"
		return fmt.Errorf(text, len(in.controls), t)
	}
	if t.NumOut() > 2 || t.NumOut() == 2 && t.Out(1) != errorType {
		return fmt.Errorf("the function is a %v; return one thing to show, and perhaps an error", t)
	}
	for i := range in.controls {
		c := &in.controls[i]
		if c.spec.Kind == "" {
			return fmt.Errorf("control %d is empty; make it with display.Slider or the like", i+1)
		}
		if want := c.fit(t.In(i)); want != "" {
			const text = "for the %s %q, parameter %d must be %s, not %v"
			return fmt.Errorf(text, c.spec.Kind, c.spec.Name, i+1, want, t.In(i))
		}
	}
	return nil
}

// call returns what the function gives to show, or nil. It panics with the function's error.
func (in interaction) call(values []float64) *Data {
	args := make([]reflect.Value, len(in.controls))
	for i := range in.controls {
		args[i] = in.controls[i].argument(values[i], in.f.Type().In(i))
	}
	results := in.f.Call(args)
	if last := len(results) - 1; last >= 0 && results[last].Type() == errorType {
		if err, failed := results[last].Interface().(error); failed {
			panic(err)
		}
		results = results[:last]
	}
	if len(results) == 0 || results[0].Interface() == nil {
		return nil
	}
	return new(Render(results[0].Interface()))
}

func (in interaction) show(values []float64) {
	if d := in.call(values); d != nil {
		Show(*d)
	}
}
