// Package newvec makes the library's own vectors, as package device makes arrays: on a
// device of its choice, and where it can without clearing or copying.
package newvec

import (
	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/ops"
)

// Over returns the vector that shares the memory of a. Structs and arrays must be stored in planes.
func Over[E any](a device.Array[E]) *ops.Vector[E] {
	v := new(ops.Vector[E])
	device.Hold(v, a)
	return v
}

// Zeros returns n zeros.
func Zeros[E any](dev ops.Device, n int) *ops.Vector[E] { return Over(device.Zeros[E](dev, n)) }

// Make returns n entries whose values are not defined.
func Make[E any](dev ops.Device, n int) *ops.Vector[E] { return Over(device.Make[E](dev, n)) }

// Place returns some numbers on a device, without a copy on the CPU. The caller gives s up.
func Place[E any](dev ops.Device, s []E) *ops.Vector[E] { return Over(device.Place(dev, s)) }

// Wrap returns a vector on the CPU that shares the memory of some numbers.
func Wrap[E any](s []E) *ops.Vector[E] { return Over(device.Wrap(s)) }
