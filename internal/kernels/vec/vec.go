// Package vec has the elementwise operations and the reductions of arrays.
//
// The arrays of a call have one length and one device. A destination may be one
// of the sources, but must not overlap one in any other way. Reductions work in
// double precision, in an order that depends only on the length and the kind of
// device.
package vec

import (
	"sync/atomic"
	"unsafe"

	"github.com/gopherlab/gopherlab/internal/cuda"
	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

const (
	grain          = 1 << 15 // the elements that one core takes at a time
	threads, depth = 256, 2  // as in reduce.cu
)

// tiles returns how many tiles of reduce.cu cover n elements of a type.
func tiles[T scalar.Type](n int) int {
	tile := threads * depth * 16 / int(unsafe.Sizeof(*new(T)))
	return (n + tile - 1) / tile
}

func shape(blocks int) cuda.Shape {
	return cuda.Shape{Grid: [3]int{blocks}, Block: [3]int{threads}, Early: true}
}

// An operation is one of those in reduce.cu.
type operation struct {
	name string
	// last has the kernel that ran last for each type.
	// Putting its name together each time would be much of the cost of a short call.
	last [4]atomic.Pointer[loaded]
}

type loaded struct {
	dev    *device.Device
	kernel *cuda.Kernel
}

// kernel returns the kernel of op for a type. instance names it.
func kernel[T scalar.Type](op *operation, dev *device.Device, file string, instance func() string) *cuda.Kernel {
	slot := &op.last[number[T]()]
	l := slot.Load()
	if l == nil || l.dev != dev {
		l = &loaded{dev, device.Kernel(dev, file, instance())}
		slot.Store(l)
	}
	return l.kernel
}

// number tells the scalar types apart.
func number[T scalar.Type]() int {
	if scalar.IsComplex[T]() {
		return 2 + int(unsafe.Sizeof(*new(T))/16)
	}
	return int(unsafe.Sizeof(*new(T)) / 8)
}

// present returns how many of x and y are not the zero Array.
func present[T any](x, y device.Array[T]) int {
	switch {
	case x.Device() == nil:
		return 0
	case y.Device() == nil:
		return 1
	}
	return 2
}

// putArrays adds the arrays that are present to a kernel's arguments.
func putArrays[T any](args *cuda.Arguments, arrays ...device.Array[T]) {
	for _, a := range arrays {
		if dev := a.Device(); dev != nil {
			cuda.Put(args, a.DeviceAddr(device.Context(dev)))
		}
	}
}
