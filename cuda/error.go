package cuda

import (
	"errors"
	"fmt"
	"unsafe"
)

// Values of the driver's CUresult.
const (
	statusOutOfMemory = 2
	statusStubLibrary = 34
	statusNoDevice    = 100
)

// An Error is a failed call of the driver. Work is asynchronous, so the fault
// may lie in a kernel that was launched before that call.
type Error struct {
	Call string // the driver function
	Code int    // its CUresult
	Text string // the driver's description
}

func newError(e *entry, status int) *Error {
	var text *byte
	cuGetErrorString.call(uintptr(status), uintptr(unsafe.Pointer(&text)))
	return &Error{Call: e.name, Code: status, Text: goString(text)}
}

func outOfMemory(err error) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.Code == statusOutOfMemory
}

// Error returns the driver's description with the call and the code.
func (e *Error) Error() string {
	return fmt.Sprintf("cuda: %s (%s, error %d)", e.Text, e.Call, e.Code)
}

// Fatal reports whether the GPU is lost to this process, with all that was in
// its memory, as after an illegal access in a kernel.
func (e *Error) Fatal() bool {
	switch e.Code {
	case 214, 700, 702, 710, 714, 715, 716, 717, 718, 719:
		// Uncorrectable memory, bad address, time-out, assertion, stack,
		// instruction, alignment, address space, program counter, launch.
		return true
	}
	return false
}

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
