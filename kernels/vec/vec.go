// Package vec has the elementwise operations and the reductions of arrays.
//
// The arrays of a call have one length and one device. A destination may be one
// of the sources, but must not overlap one in any other way. Reductions work in
// double precision, in an order that depends only on the length and the kind of
// device.
package vec

import (
	"sync"
	"unsafe"

	"github.com/gopherlab/gopherlab/cuda"
	"github.com/gopherlab/gopherlab/kernels"
)

const (
	grain          = 1 << 15 // the elements that one core takes at a time
	threads, depth = 256, 2  // as in pack.cuh
)

// tiles returns how many tiles of pack.cuh cover n elements of types A and B.
func tiles[A, B kernels.Scalar](n int) int {
	tile := threads * depth * 16 / int(max(unsafe.Sizeof(*new(A)), unsafe.Sizeof(*new(B))))
	return (n + tile - 1) / tile
}

type kernelKey struct {
	dev   *kernels.Device
	op    string
	types any
}

var loaded sync.Map // kernelKey to *cuda.Kernel

// kernel returns the kernel of an operation on the types in Types. Putting its
// name together each time would be much of the cost of a short call.
func kernel[Types any](dev *kernels.Device, file, op string, name func() string) *cuda.Kernel {
	k, ok := loaded.Load(kernelKey{dev, op, (*Types)(nil)})
	if !ok {
		k = dev.Kernel(file, name())
		loaded.Store(kernelKey{dev, op, (*Types)(nil)}, k)
	}
	return k.(*cuda.Kernel)
}

// present returns how many of x and y are not the zero Array.
func present[T any](x, y kernels.Array[T]) int {
	switch {
	case x.Device() == nil:
		return 0
	case y.Device() == nil:
		return 1
	}
	return 2
}

// putArrays adds the arrays that are present to a kernel's arguments.
func putArrays[T any](args *cuda.Arguments, arrays ...kernels.Array[T]) {
	for _, a := range arrays {
		if dev := a.Device(); dev != nil {
			cuda.Put(args, a.DeviceAddr(dev.Context()))
		}
	}
}
