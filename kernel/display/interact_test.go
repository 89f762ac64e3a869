package display

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"
)

func ExampleInteract() {
	power := func(x float64, n int, label string) string { return fmt.Sprint(label, " ", math.Pow(x, float64(n))) }
	Interact(power, Slider("x", 0, 10, 1.5), Slider("n", 1, 5, 2), Choice("label", "power", "result"))
	// Output:
	// x = 1.5, n = 2, label = power
	// power 2.25
}

func TestControlsGiveValuesOfTheFunctionsTypes(t *testing.T) {
	type mode int
	var got string
	in := interaction{reflect.ValueOf(func(a float32, b uint8, c mode, d float64, e any, f bool, g int) {
		got = fmt.Sprint(a, b, c, d, e, f, g)
	}), []Control{
		Slider("a", 0, 1, 0.1), LogSlider("b", 1, 200, 10), Choice("c", mode(4), 8), Choice("d", 1, 2),
		Choice[any]("e", 1, nil), Checkbox("f", false), Play("g"),
	}}
	if err := in.fit(); err != nil {
		t.Fatal(err)
	}
	if in.call([]float64{1.0000001, 31.6, 1, 7, 1, 1, 3}) != nil || got != "1 32 8 2 <nil> true 3" {
		t.Error(got)
	}
}

func TestMisuseOfControlsNamesTheCause(t *testing.T) {
	k := Slider("k", 0, 1, 0.5)
	for want, misuse := range map[string]func(){
		"must be a function":             func() { Interact(nil, k) },
		"must take 2 values":             func() { Interact(func(float64) {}, k, k) },
		"a number that can be 0.5":       func() { Interact(func(int) {}, k) },
		"can be -1, not uint":            func() { Interact(func(uint) {}, Slider("n", -1, 1, 0)) },
		"must be a string, such as fast": func() { Interact(func(int) {}, Choice("mode", "fast")) },
		"must be a bool":                 func() { Interact(func(int) {}, Button("go")) },
		"one thing to show":              func() { Interact(func(float64) (a, b int) { return }, k) },
		"no luck":                        func() { Interact(func(float64) (int, error) { return 0, errors.New("no luck") }, k) },
		"is empty":                       func() { Interact(func(int) {}, Control{}) },
		"a start between them":           func() { Slider("k", 0, 1, math.NaN()) },
		"must be positive":               func() { LogSlider("k", 0, 1, 1) },
		"no options":                     func() { Choice[int]("k") },
		"steps of 1":                     func() { LogSlider("k", 1, 9, 1).Step(1) },
	} {
		func() {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, want) {
					t.Errorf("got %s, want %q", got, want)
				}
			}()
			misuse()
		}()
	}
}
