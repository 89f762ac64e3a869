// Package ops has the devices, and typed vectors on them with their arithmetic.
//
//	x := ops.FromSlice([]float64{3, 4})
//	y := ops.Scale(nil, 2, x) // a new vector
//	ops.Axpy(y, -1, x, y)     // in place
//	ops.Norm2(y)              // 5
//
// The destination comes first and is returned; for nil, a new vector is made on
// the device of the other operands. It may overlap them in any way. Operands of
// different lengths or devices, and freed ones, cause a panic, and so does a
// vector that does not fit in memory.
//
// Formulas of your own are kernels: Go functions that [For], [Map] or [SumOver]
// run for every index, on the device that holds their vectors and grids.
//
// Work on a GPU is queued in order, and whatever returns a number waits for it.
// Any goroutine may call anything, but as with slices, two that use the same
// entries, one of them to write, must take turns.
package ops

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/operand"
	"github.com/gopherlab/gopherlab/internal/scalar"
	"github.com/gopherlab/gopherlab/ops/internal/need"
)

// Scalar is float32, float64, complex64 or complex128.
type Scalar = scalar.Type

// Real is float32 or float64.
type Real = scalar.Real

// Complex is complex64 or complex128.
type Complex = scalar.Complex

// A Vector is a run of entries on one device. The arithmetic of this package and the
// solvers take vectors of a [Scalar]. Kernels take those of any number or bool, and
// of structs and arrays of them.
type Vector[T any] struct{ handle[T] }

// The alias keeps the embedded field private.
type handle[T any] = device.Handle[T]

// data returns the memory of v. Structs and arrays are stored in planes; see [device.Plane].
func (v *Vector[T]) data() device.Array[T] { return device.Array[T](v.handle) }

// over returns the vector that shares the memory of a.
func over[T any](a device.Array[T]) *Vector[T] { return &Vector[T]{handle[T](a)} }

// Zeros returns n zeros on the default device.
func Zeros[T any](n int) *Vector[T] { return zerosOn[T](Default(), n) }

func zerosOn[T any](dev Device, n int) *Vector[T] {
	planesOf[T]()
	return over(device.Zeros[T](dev, n))
}

// undefinedOn returns a vector whose entries are about to be written.
func undefinedOn[T any](dev Device, n int) *Vector[T] {
	planesOf[T]()
	return over(device.Make[T](dev, n))
}

// planesOf returns nil for a number, and panics for a type that no device can hold.
func planesOf[T any]() []device.Field {
	t := reflect.TypeFor[T]()
	if t.Kind() <= reflect.Complex128 {
		return nil
	}
	fields, err := device.FieldsOf(t)
	if err != nil {
		panic("ops: a vector or grid cannot hold this type: " + err.Error())
	}
	return fields
}

// FromSlice returns a copy of s on the default device.
func FromSlice[T any](s []T) *Vector[T] {
	v := undefinedOn[T](Default(), len(s))
	v.SetHost(s)
	return v
}

// Len returns the number of entries.
func (v *Vector[T]) Len() int { return v.data().Len() }

// Device returns the device that holds v.
func (v *Vector[T]) Device() Device { return v.data().Device() }

// Host returns a copy of the entries.
func (v *Vector[T]) Host() []T {
	data := live("ops.Vector.Host", "the vector", v)
	if planesOf[T]() == nil {
		return data.Download()
	}
	s := hostmem.Make[T](v.Len())
	device.ReadPlanes(data, planesOf[T](), s)
	return s
}

// SetHost copies s, which has the length of v, into v.
func (v *Vector[T]) SetHost(s []T) {
	const op = "ops.Vector.SetHost"
	operand.Check(op, "the vector", live(op, "the vector", v), v.Device(), len(s))
	if planesOf[T]() == nil {
		v.data().Write(s)
	} else {
		device.WritePlanes(v.data(), planesOf[T](), s)
	}
}

// At returns entry i. Outside a kernel, each call is a transfer from a GPU; for many, use Host.
func (v *Vector[T]) At(i int) (value T) {
	switch local := v.data().Local(); {
	case uint(i) >= uint(len(local)):
		return v.entry("ops.Vector.At", i).Host()[0]
	case planesOf[T]() == nil:
		return local[i]
	}
	device.Exchange(v.data(), planesOf[T](), i, &value, false)
	return value
}

// Set changes entry i. Outside a kernel, each call is a transfer to a GPU; for many, use SetHost.
func (v *Vector[T]) Set(i int, value T) {
	switch local := v.data().Local(); {
	case uint(i) >= uint(len(local)):
		v.entry("ops.Vector.Set", i).SetHost([]T{value})
	case planesOf[T]() == nil:
		local[i] = value
	default:
		device.Exchange(v.data(), planesOf[T](), i, &value, true)
	}
}

func (v *Vector[T]) entry(op string, i int) *Vector[T] {
	if i < 0 || i >= v.Len() {
		panic(fmt.Sprintf("%s: index %d in a vector of length %d", op, i, v.Len()))
	}
	live(op, "the vector", v)
	return v.Slice(i, i+1)
}

// Slice returns a view of the entries [lo, hi), which shares v's memory.
func (v *Vector[T]) Slice(lo, hi int) *Vector[T] {
	if lo < 0 || hi < lo || hi > v.Len() {
		panic(fmt.Sprintf("ops.Vector.Slice: range [%d:%d] of a vector of length %d", lo, hi, v.Len()))
	}
	return over(v.data().Slice(lo, hi))
}

// Clone returns a copy of v on the same device.
func (v *Vector[T]) Clone() *Vector[T] {
	return v.To(live("ops.Vector.Clone", "the vector", v).Device())
}

// To returns a copy of v on a device.
func (v *Vector[T]) To(dev Device) *Vector[T] {
	const op = "ops.Vector.To"
	data := live(op, "the vector", v)
	dst := undefinedOn[T](need.Device(op, dev), v.Len())
	if planesOf[T]() == nil {
		dst.data().CopyFrom(data)
	}
	for _, f := range planesOf[T]() {
		device.Plane(dst.data(), f).CopyFrom(device.Plane(data, f))
	}
	return dst
}

// Free releases the memory at once, which v shares with its views and with the
// vector that it is a view of. It is optional, and may be called again.
func (v *Vector[T]) Free() {
	if v != nil {
		v.data().Free()
	}
}

// String returns the type, length, device and the first and last few entries.
func (v *Vector[T]) String() string {
	name := fmt.Sprintf("Vector[%T]", *new(T))
	if v == nil || v.Device() == nil {
		return name + "(nil)"
	}
	return fmt.Sprintf("%s of length %d on %v%s", name, v.Len(), v.Device(), v.preview())
}

func (v *Vector[T]) preview() string {
	const shown = 3 // at each end
	verb := "%v"
	if kind := reflect.TypeFor[T]().Kind(); reflect.Float32 <= kind && kind <= reflect.Complex128 {
		verb = "%.6g"
	}
	list := func(lo, hi int) string {
		return strings.TrimSuffix(fmt.Sprintf(verb, v.Slice(lo, hi).Host())[1:], "]")
	}
	switch n := v.Len(); {
	case v.data().Freed():
		return ", freed"
	case n <= 3*shown:
		return ": [" + list(0, n) + "]"
	default:
		return ": [" + list(0, shown) + " … " + list(n-shown, n) + "]"
	}
}

// live returns the memory of the operand called name, which must have some.
func live[T any](op, name string, v *Vector[T]) device.Array[T] { return need.Vector(op, name, v) }

// matching is live for an operand that must have the length and device of like.
func matching[T, S any](op, name string, v *Vector[T], like device.Array[S]) device.Array[T] {
	operand.Check(op, name, live(op, name, v), like.Device(), like.Len())
	return v.data()
}
