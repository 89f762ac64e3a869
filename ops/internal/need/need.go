// Package need panics, with the name of the operation, on a vector or a device that is missing.
package need

import (
	"fmt"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/operand"
)

// Vector returns the memory of the *ops.Vector that op calls name, which must be neither nil nor freed.
func Vector[E, V any, P interface {
	*V
	device.Holder[E]
}](op, name string, v P) (a device.Array[E]) {
	if v != nil {
		a = device.Of[E](v)
	}
	if a.Device() == nil {
		panic(fmt.Sprintf("%s: %s is nil; make it with ops.Zeros or ops.FromSlice", op, name))
	}
	operand.Check(op, name, a, a.Device(), a.Len())
	return a
}

// Sized is [Vector] for one that must also have n entries and be on dev.
func Sized[E, V any, P interface {
	*V
	device.Holder[E]
}](op, name string, v P, dev *device.Device, n int) device.Array[E] {
	a := Vector[E](op, name, v)
	operand.Check(op, name, a, dev, n)
	return a
}

// Device returns dev, which must not be nil.
func Device(op string, dev *device.Device) *device.Device {
	if dev == nil {
		panic(op + ": the device is nil; use ops.CPU or ops.Default")
	}
	return dev
}
