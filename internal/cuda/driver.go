package cuda

import (
	"fmt"
	"sync"
	"unsafe"

	"github.com/ebitengine/purego"

	public "github.com/gopherlab/gopherlab/cuda"
)

// ErrNoGPU is wrapped by errors that mean that this machine has no NVIDIA GPU,
// as opposed to one that is present but cannot be used.
var ErrNoGPU = public.ErrNoGPU

// A Version is a release of CUDA.
type Version struct{ Major, Minor int }

// String returns a version such as "13.0".
func (v Version) String() string { return fmt.Sprintf("%d.%d", v.Major, v.Minor) }

// oldestMajor is the first CUDA release that is supported.
const oldestMajor = 12

// An entry is a C function that takes integers and pointers and returns a status.
type entry struct {
	name string
	addr uintptr
}

// call returns the function's status, which is 0 for success.
//
//go:uintptrescapes
func (e *entry) call(args ...uintptr) int {
	status, _, _ := purego.SyscallN(e.addr, args...)
	return int(int32(status))
}

// bind looks up the entries in a shared library.
func bind(lib uintptr, entries ...*entry) error {
	for _, e := range entries {
		addr, err := purego.Dlsym(lib, e.name)
		if err != nil {
			return err
		}
		e.addr = addr
	}
	return nil
}

// goString copies a C string.
func goString(p *byte) string {
	n := 0
	for p != nil && *(*byte)(unsafe.Add(unsafe.Pointer(p), n)) != 0 {
		n++
	}
	return string(unsafe.Slice(p, n))
}

// cString returns a NUL-terminated copy of s.
func cString(s string) *byte { return &append([]byte(s), 0)[0] }

var driverEntries []*entry

// driverEntry declares a function that loadDriver must find.
func driverEntry(name string) *entry {
	e := &entry{name: name}
	driverEntries = append(driverEntries, e)
	return e
}

var (
	cuInit           = driverEntry("cuInit")
	cuDeviceGetCount = driverEntry("cuDeviceGetCount")
	cuGetErrorString = driverEntry("cuGetErrorString")

	cuDriverGetVersion = &entry{name: "cuDriverGetVersion"}
	cuFuncGetParamInfo = &entry{name: "cuFuncGetParamInfo"} // from CUDA 12.4
)

// Driver describes the installed NVIDIA driver.
type Driver struct {
	Version Version // the newest CUDA release that it supports
	Devices int     // the GPUs that it offers this process
}

// FindDriver loads and starts the driver. Its error says how to fix the cause.
func FindDriver() (Driver, error) { return loadDriver() }

var loadDriver = sync.OnceValues(func() (Driver, error) {
	var d Driver
	lib, err := purego.Dlopen("libcuda.so.1", purego.RTLD_NOW)
	if err == nil {
		err = bind(lib, cuDriverGetVersion)
	}
	if err != nil {
		return d, fmt.Errorf("%w: the driver's library libcuda.so.1 was not found; if there is a GPU, install NVIDIA's driver", ErrNoGPU)
	}
	var number int32
	cuDriverGetVersion.call(uintptr(unsafe.Pointer(&number)))
	d.Version = Version{int(number) / 1000, int(number) % 1000 / 10}
	if d.Version.Major < oldestMajor {
		return d, fmt.Errorf("the NVIDIA driver supports CUDA %v; update it to one for CUDA %d or later", d.Version, oldestMajor)
	}
	if err := bind(lib, driverEntries...); err != nil {
		return d, fmt.Errorf("the NVIDIA driver is incomplete; install it again: %w", err)
	}
	_ = bind(lib, cuFuncGetParamInfo) // without it, kernel arguments go unchecked
	switch status := cuInit.call(0); status {
	case 0:
	case statusNoDevice, statusStubLibrary:
		return d, fmt.Errorf("%w: the driver reports none; check nvidia-smi and CUDA_VISIBLE_DEVICES", ErrNoGPU)
	default:
		return d, fmt.Errorf("the NVIDIA driver does not start; check nvidia-smi, and reboot after a driver update: %w", newError(cuInit, status))
	}
	err = cuDeviceGetCount.try(uintptr(unsafe.Pointer(&number)))
	d.Devices = int(number)
	return d, err
})

// try calls a driver function and returns its failure as an *Error.
//
//go:uintptrescapes
func (e *entry) try(args ...uintptr) error {
	if status := e.call(args...); status != 0 {
		return newError(e, status)
	}
	return nil
}
