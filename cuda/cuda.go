// Package cuda has the errors by which a program can tell what is wrong with a device.
// Devices and their memory are in package ops, and kernels in CUDA C++ in package custom.
//
// The driver and the NVRTC compiler are loaded at run time, so a program builds and starts without either.
package cuda

import (
	"errors"
	"fmt"
)

// ErrNoGPU is wrapped by the error for a GPU that is asked for on a machine that has none.
var ErrNoGPU = errors.New("no NVIDIA GPU")

// A MemoryError is an allocation that does not fit. Nothing else is affected.
type MemoryError struct {
	Device      string
	Asked, Free uint64 // bytes
}

// Error names the device and both sizes.
func (e *MemoryError) Error() string {
	return fmt.Sprintf("out of memory on %s: asked for %s, %s free", e.Device, size(e.Asked), size(e.Free))
}

func size(bytes uint64) string {
	if bytes < 1<<30 {
		return fmt.Sprintf("%.1f MiB", float64(bytes)/(1<<20))
	}
	return fmt.Sprintf("%.1f GiB", float64(bytes)/(1<<30))
}
