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
// Work on a GPU is queued in order, and whatever returns a number waits for it.
// Any goroutine may call anything, but as with slices, two that use the same
// entries, one of them to write, must take turns.
package ops

import (
	"fmt"
	"strings"

	"github.com/gopherlab/gopherlab/internal/operand"
	"github.com/gopherlab/gopherlab/kernels"
	"github.com/gopherlab/gopherlab/ops/internal/need"
)

// Scalar is float32, float64, complex64 or complex128.
type Scalar = kernels.Scalar

// Real is float32 or float64.
type Real = kernels.Real

// Complex is complex64 or complex128.
type Complex = kernels.Complex

// A Vector is a run of numbers on one device.
type Vector[T Scalar] struct{ data kernels.Array[T] }

// Zeros returns n zeros on the default device.
func Zeros[T Scalar](n int) *Vector[T] { return Adopt(kernels.Zeros[T](Default(), n)) }

// FromSlice returns a copy of s on the default device.
func FromSlice[T Scalar](s []T) *Vector[T] { return Adopt(kernels.Upload(Default(), s)) }

// Adopt returns the vector that shares the memory of a compute primitive's array.
func Adopt[T Scalar](a kernels.Array[T]) *Vector[T] { return &Vector[T]{a} }

// Array returns the memory of v, for compute primitives.
func (v *Vector[T]) Array() kernels.Array[T] { return v.data }

// Len returns the number of entries.
func (v *Vector[T]) Len() int { return v.data.Len() }

// Device returns the device that holds v.
func (v *Vector[T]) Device() Device { return v.data.Device() }

// Host returns a copy of the entries.
func (v *Vector[T]) Host() []T { return live("ops.Vector.Host", "the vector", v).Download() }

// SetHost copies s, which has the length of v, into v.
func (v *Vector[T]) SetHost(s []T) {
	const op = "ops.Vector.SetHost"
	operand.Check(op, "the vector", live(op, "the vector", v), v.Device(), len(s))
	v.data.Write(s)
}

// At returns entry i. On a GPU each call is a transfer; for many, use Host.
func (v *Vector[T]) At(i int) T { return v.entry("ops.Vector.At", i).At(0) }

// Set changes entry i. On a GPU each call is a transfer; for many, use SetHost.
func (v *Vector[T]) Set(i int, value T) { v.entry("ops.Vector.Set", i).Write([]T{value}) }

func (v *Vector[T]) entry(op string, i int) kernels.Array[T] {
	if i < 0 || i >= v.Len() {
		panic(fmt.Sprintf("%s: index %d in a vector of length %d", op, i, v.Len()))
	}
	return live(op, "the vector", v).Slice(i, i+1)
}

// Slice returns a view of the entries [lo, hi), which shares v's memory.
func (v *Vector[T]) Slice(lo, hi int) *Vector[T] {
	if lo < 0 || hi < lo || hi > v.Len() {
		panic(fmt.Sprintf("ops.Vector.Slice: range [%d:%d] of a vector of length %d", lo, hi, v.Len()))
	}
	return Adopt(v.data.Slice(lo, hi))
}

// Clone returns a copy of v on the same device.
func (v *Vector[T]) Clone() *Vector[T] { return Copy(nil, v) }

// To returns a copy of v on a device.
func (v *Vector[T]) To(dev Device) *Vector[T] {
	const op = "ops.Vector.To"
	return Adopt(live(op, "the vector", v).To(need.Device(op, dev)))
}

// Free releases the memory at once, which v shares with its views and with the
// vector that it is a view of. It is optional, and may be called again.
func (v *Vector[T]) Free() {
	if v != nil {
		v.data.Free()
	}
}

// String returns the type, length, device and the first and last few entries.
func (v *Vector[T]) String() string {
	const shown = 3 // at each end
	name := fmt.Sprintf("Vector[%T]", *new(T))
	if v == nil || v.Device() == nil {
		return name + "(nil)"
	}
	n := v.Len()
	head := fmt.Sprintf("%s of length %d on %v", name, n, v.Device())
	list := func(lo, hi int) string {
		return strings.Trim(fmt.Sprintf("%.6g", v.data.Slice(lo, hi).OnHost()), "[]")
	}
	switch {
	case v.data.Freed():
		return head + ", freed"
	case n <= 3*shown:
		return head + ": [" + list(0, n) + "]"
	}
	return head + ": [" + list(0, shown) + " … " + list(n-shown, n) + "]"
}

// live returns the memory of the operand called name, which must have some.
func live[T Scalar](op, name string, v *Vector[T]) kernels.Array[T] { return need.Vector(op, name, v) }

// matching is live for an operand that must have the length and device of like.
func matching[T, S Scalar](op, name string, v *Vector[T], like kernels.Array[S]) kernels.Array[T] {
	operand.Check(op, name, live(op, name, v), like.Device(), like.Len())
	return v.data
}
