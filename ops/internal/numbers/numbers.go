// Package numbers takes real numbers from the containers that users keep them in.
package numbers

import (
	"fmt"
	"reflect"
)

// Elements returns the slice or array that values is, or that its method Host returns, as those of
// vectors and grids do. It reports whether there is one.
func Elements(values any) (reflect.Value, bool) {
	v := reflect.ValueOf(values)
	if !v.IsValid() {
		return reflect.ValueOf([]float64(nil)), true
	}
	if host := v.MethodByName("Host"); host.IsValid() && host.Type().NumIn() == 0 && host.Type().NumOut() == 1 {
		v = host.Call(nil)[0]
	}
	return v, v.Kind() == reflect.Slice || v.Kind() == reflect.Array
}

// Floats returns the [Elements] of values, which must be real numbers or booleans, for op to read.
// A []float64 is not copied.
func Floats(op string, values any) []float64 {
	v, ok := Elements(values)
	if ok && v.Kind() == reflect.Slice && v.Type().Elem() == reflect.TypeFor[float64]() {
		return v.Convert(reflect.TypeFor[[]float64]()).Interface().([]float64)
	}
	if ok {
		_, ok = Float(reflect.Zero(v.Type().Elem()))
	}
	if !ok {
		panic(fmt.Sprintf("%s: got a %T, but need a slice, vector or grid of real numbers", op, values))
	}
	x := make([]float64, v.Len())
	for i := range x {
		x[i], _ = Float(v.Index(i))
	}
	return x
}

// Float returns a real number, or 1 for true and 0 for false, and reports whether v is one of those.
func Float(v reflect.Value) (float64, bool) {
	switch {
	case v.CanFloat():
		return v.Float(), true
	case v.CanInt():
		return float64(v.Int()), true
	case v.CanUint():
		return float64(v.Uint()), true
	case v.Kind() == reflect.Bool && v.Bool():
		return 1, true
	}
	return 0, v.Kind() == reflect.Bool
}

// Finite reports whether x is neither infinite nor NaN.
func Finite(x float64) bool { return x-x == 0 }
