// Package ops has the devices and the typed vectors on them.
package ops

import "github.com/gopherlab/gopherlab/kernels"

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
func (v *Vector[T]) Host() []T { return v.data.Download() }

// Free releases the memory at once. It is optional, and may be called again.
func (v *Vector[T]) Free() { v.data.Free() }
