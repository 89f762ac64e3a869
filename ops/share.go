package ops

import (
	"fmt"
	"unsafe"

	"github.com/gopherlab/gopherlab/internal/device"
)

// Pointer returns the device address of a vector on a GPU, for another CUDA
// library that works in that GPU's primary context. The address is valid until v
// is freed or unreachable; see runtime.KeepAlive. Work on the default stream is
// in order with ours, and around any other, both sides must synchronise.
func (v *Vector[T]) Pointer() uintptr {
	if !live("ops.Vector.Pointer", "the vector", v).Device().IsGPU() {
		panic("ops.Vector.Pointer: the vector is on the cpu, so it has no device address")
	}
	if planesOf[T]() != nil {
		panic(fmt.Sprintf("ops.Vector.Pointer: the fields of a %T are stored apart; share vectors of numbers", *new(T)))
	}
	return v.data().DeviceAddr(device.Context(v.Device()))
}

// FromPointer returns a vector for n entries that another library has allocated
// in a GPU's primary context, without a copy. The vector keeps owner, which may
// be nil, reachable, and never frees the memory.
func FromPointer[T Scalar](dev Device, addr uintptr, n int, owner any) *Vector[T] {
	switch size := unsafe.Sizeof(*new(T)); {
	case !dev.IsGPU():
		panic("ops.FromPointer: the device is the cpu, which has no device addresses")
	case addr == 0 || addr%size != 0:
		panic(fmt.Sprintf("ops.FromPointer: the address %#x is null or not a multiple of %d", addr, size))
	}
	return over(device.Borrow[T](dev, addr, n, owner))
}
