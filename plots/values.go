package plots

import (
	"fmt"
	"reflect"
	"slices"
)

// Values are numbers to draw, of any integer or floating-point type: a slice or
// an array, rows of those, or a vector or a grid of package ops on any device.
// True and false are 1 and 0. Only [Complex] takes complex numbers.
type Values = any

// flatten returns the numbers as one slice, with the lengths of their axes, the
// fastest first. It reports whether the slice is a copy.
func flatten(values Values) (list any, shape []int, copied bool) {
	v := reflect.ValueOf(values)
	if host := hostMethod(v); host.IsValid() {
		v, copied = host.Call(nil)[0], true
		if grid, ok := values.(interface{ Shape() []int }); ok {
			return v.Interface(), grid.Shape(), true
		}
	}
	if !v.IsValid() || !isList(v.Type()) {
		panic(fmt.Sprintf("plots: cannot draw a %T; data is a slice, vector or grid of numbers, and not nil", values))
	}
	if v.Kind() == reflect.Slice && !isList(v.Type().Elem()) {
		return v.Convert(reflect.SliceOf(v.Type().Elem())).Interface(), []int{v.Len()}, copied
	}
	element := v.Type()
	for first := v; isList(element); element = element.Elem() {
		n := 0
		if first.IsValid() {
			n = first.Len()
		}
		shape = slices.Insert(shape, 0, n)
		if n > 0 {
			first = first.Index(0)
		} else {
			first = reflect.Value{}
		}
		if len(shape) > 16 { // a type that is a list of itself
			panic(fmt.Sprintf("plots: a %T does not hold numbers", values))
		}
	}
	return appendRows(reflect.Zero(reflect.SliceOf(element)), v, shape).Interface(), shape, true
}

// hostMethod returns the method that copies a vector or a grid to a slice, if there is one.
func hostMethod(v reflect.Value) reflect.Value {
	if !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil() {
		return reflect.Value{}
	}
	if m := v.MethodByName("Host"); m.IsValid() && m.Type().NumIn() == 0 && m.Type().NumOut() == 1 {
		return m
	}
	return reflect.Value{}
}

func isList(t reflect.Type) bool { return t.Kind() == reflect.Slice || t.Kind() == reflect.Array }

func appendRows(list, rows reflect.Value, shape []int) reflect.Value {
	inner, n := shape[:len(shape)-1], shape[len(shape)-1]
	if rows.Len() != n {
		panic(fmt.Sprintf("plots: the first row has %d values and another has %d", n, rows.Len()))
	}
	if len(inner) == 0 && rows.Kind() == reflect.Slice {
		return reflect.AppendSlice(list, rows)
	}
	for i := range n {
		if len(inner) == 0 {
			list = reflect.Append(list, rows.Index(i))
		} else {
			list = appendRows(list, rows.Index(i), inner)
		}
	}
	return list
}

// reals returns a copy of real values, and the lengths of their axes.
func reals(values Values) (data []float64, shape []int) {
	list, shape, copied := flatten(values)
	switch list := list.(type) {
	case []float64:
		if copied {
			return list, shape
		}
		return slices.Clone(list), shape
	case []float32:
		return widen(len(list), func(i int) float64 { return float64(list[i]) }), shape
	}
	v := reflect.ValueOf(list)
	switch zero := reflect.Zero(v.Type().Elem()); {
	case zero.CanInt():
		return widen(v.Len(), func(i int) float64 { return float64(v.Index(i).Int()) }), shape
	case zero.CanUint():
		return widen(v.Len(), func(i int) float64 { return float64(v.Index(i).Uint()) }), shape
	case zero.CanFloat():
		return widen(v.Len(), func(i int) float64 { return v.Index(i).Float() }), shape
	case zero.Kind() == reflect.Bool:
		return widen(v.Len(), func(i int) float64 {
			if v.Index(i).Bool() {
				return 1
			}
			return 0
		}), shape
	case zero.CanComplex():
		panic(fmt.Sprintf("plots: a %T holds complex numbers; draw their parts, or a field with plots.Complex", values))
	}
	panic(fmt.Sprintf("plots: a %T does not hold numbers; copy the part to draw into a slice or grid", values))
}

// floats returns a copy of real values, whatever their shape.
func floats(values Values) []float64 {
	data, _ := reals(values)
	return data
}

func widen(n int, at func(i int) float64) []float64 {
	out := make([]float64, n)
	for i := range out {
		out[i] = at(i)
	}
	return out
}

func indices(n int) []float64 { return widen(n, func(i int) float64 { return float64(i) }) }

// integers reports whether a list, a vector or a grid is of an integer type.
func integers(values Values) bool {
	list := reflect.TypeOf(values)
	if host := hostMethod(reflect.ValueOf(values)); host.IsValid() {
		list = host.Type().Out(0)
	}
	zero := reflect.Zero(list.Elem())
	return zero.CanInt() || zero.CanUint()
}

// fieldOf returns a copy of a real field, with its own shape or the one that is given.
func fieldOf(op string, values Values, given []int) (data []float64, shape []int) {
	data, own := reals(values)
	return data, shapeOf(op, own, given)
}

// planeOf is fieldOf for two dimensions.
func planeOf(op string, values Values, given []int) (data []float64, nx, ny int) {
	data, shape := fieldOf(op, values, given)
	nx, ny = twoSides(op, shape)
	return data, nx, ny
}

func shapeOf(op string, own, given []int) []int {
	if len(given) == 0 {
		return own
	}
	count := 1.0 // which does not overflow
	for _, n := range given {
		count *= float64(n)
	}
	if len(own) > 1 && !slices.Equal(own, given) {
		panic(fmt.Sprintf("plots.%s: the field is %s, not %s", op, sides(own), sides(given)))
	} else if len(own) == 1 && (count != float64(own[0]) || slices.Min(given) < 0) {
		panic(fmt.Sprintf("plots.%s: %d values do not fill a grid of %s", op, own[0], sides(given)))
	}
	return given
}

func twoSides(op string, shape []int) (nx, ny int) {
	if len(shape) == 1 {
		if op == "Contours" {
			op = "Contour"
		}
		panic(fmt.Sprintf("plots: a list of %d values has no shape; write plots.%s(…, nx, ny)", shape[0], op))
	} else if len(shape) != 2 {
		panic(fmt.Sprintf("plots.%s: the field is %s, not 2D; plots.Slice draws a plane of it", op, sides(shape)))
	}
	return shape[0], shape[1]
}

func sides(shape []int) (text string) {
	for _, n := range shape[1:] {
		text += fmt.Sprint(" by ", n)
	}
	return fmt.Sprint(shape[0], text)
}

func sameLength(op, a string, x []float64, b string, y []float64) {
	if len(x) != len(y) {
		panic(fmt.Sprintf("plots.%s: %s has %d values and %s has %d", op, a, len(x), b, len(y)))
	}
}
