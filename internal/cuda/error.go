package cuda

import (
	"errors"
	"fmt"
	"unsafe"

	public "github.com/gopherlab/gopherlab/cuda"
)

// Values of the driver's CUresult.
const (
	statusOutOfMemory  = 2
	statusStubLibrary  = 34
	statusUnavailable  = 46
	statusNoDevice     = 100
	statusNotLicensed  = 102
	statusNotSupported = 801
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

func hasStatus(err error, status int) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.Code == status
}

func outOfMemory(err error) bool { return hasStatus(err, statusOutOfMemory) }

// Error returns the driver's description with the call and the code.
func (e *Error) Error() string {
	return fmt.Sprintf("cuda: %s (%s, error %d)", e.Text, e.Call, e.Code)
}

// Fatal reports whether the GPU is lost to this process, with all that was in
// its memory, as after an illegal access in a kernel.
func (e *Error) Fatal() bool {
	switch e.Code {
	case 214, 220, 226, // uncorrectable errors of memory and of NVLink; an error that the GPU has contained
		700, 702, 709, 710, // bad address, time-out, destroyed context, assertion
		714, 715, 716, 717, 718, // stack, instruction, alignment, address space, program counter
		719, 721, // failed launch, leaked tensor memory
		810, 911: // ended by the MPS server, fault of an external device
		return true
	}
	return false
}

// A MemoryError is an allocation that does not fit.
type MemoryError = public.MemoryError
