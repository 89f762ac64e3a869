package cuda

import (
	"errors"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"unsafe"
)

var (
	cuDeviceGet              = driverEntry("cuDeviceGet")
	cuDeviceGetName          = driverEntry("cuDeviceGetName")
	cuDeviceGetAttribute     = driverEntry("cuDeviceGetAttribute")
	cuDeviceTotalMem         = driverEntry("cuDeviceTotalMem_v2")
	cuDevicePrimaryCtxRetain = driverEntry("cuDevicePrimaryCtxRetain")
	cuCtxSetCurrent          = driverEntry("cuCtxSetCurrent")
	cuStreamSynchronize      = driverEntry("cuStreamSynchronize")
)

// oldestArch is the first architecture with the memory model that barriers between blocks use.
const oldestArch = 70

// Properties describes a GPU.
type Properties struct {
	Ordinal         int
	Name            string
	Arch            int    // compute capability times ten: 90 for an H100
	Memory          uint64 // bytes
	Multiprocessors int
	SharedPerBlock  int  // the most shared memory that a block can ask for, in bytes
	L2              int  // bytes
	Pools           bool // the driver has stream-ordered memory pools for it; without them, memory costs more time
}

// A Context is an open GPU.
type Context struct {
	Properties
	Compiler *Compiler // an NVRTC that suits this GPU and its driver

	handle uintptr
	pool   pool
	stages stages
	queue  sync.Mutex // orders launches against frees, and guards launch
	launch launch

	watcher atomic.Pointer[func() error]
}

var contexts struct {
	sync.Mutex
	open map[int]*Context
}

// Describe returns the properties of a GPU without opening it.
func Describe(ordinal int) (Properties, error) {
	p := Properties{Ordinal: ordinal}
	driver, err := FindDriver()
	if err != nil {
		return p, err
	}
	if ordinal < 0 || ordinal >= driver.Devices {
		return p, fmt.Errorf("%w number %d: this machine has %d, numbered from 0", ErrNoGPU, ordinal, driver.Devices)
	}
	device, err := deviceHandle(ordinal)
	attribute := func(which uintptr) int {
		var value int32
		err = errors.Join(err, cuDeviceGetAttribute.try(uintptr(unsafe.Pointer(&value)), which, device))
		return int(value)
	}
	const multiprocessors, l2, major, minor, sharedOptIn, pools = 16, 38, 75, 76, 97, 115
	p.Arch = 10*attribute(major) + attribute(minor)
	p.Multiprocessors, p.L2, p.SharedPerBlock = attribute(multiprocessors), attribute(l2), attribute(sharedOptIn)
	p.Pools = attribute(pools) != 0
	var name [256]byte
	err = errors.Join(err,
		cuDeviceGetName.try(uintptr(unsafe.Pointer(&name)), uintptr(len(name)), device),
		cuDeviceTotalMem.try(uintptr(unsafe.Pointer(&p.Memory)), device))
	p.Name = goString(&name[0])
	return p, err
}

// Supported returns an error for a GPU that is too old for any driver or compiler to help.
func (p Properties) Supported() error {
	if p.Arch < oldestArch {
		const text = "%s cannot be used: compute capability %d.0 (Volta) or later is needed"
		return fmt.Errorf(text, p.Name, oldestArch/10)
	}
	return nil
}

func deviceHandle(ordinal int) (uintptr, error) {
	var device int32
	err := cuDeviceGet.try(uintptr(unsafe.Pointer(&device)), uintptr(ordinal))
	return uintptr(device), err
}

// Open returns the context of a GPU, the same one each time. Its error says
// how to fix the cause.
func Open(ordinal int) (*Context, error) {
	contexts.Lock()
	defer contexts.Unlock()
	if c := contexts.open[ordinal]; c != nil {
		return c, nil
	}
	p, err := Describe(ordinal)
	if err != nil {
		return nil, err
	}
	if err := p.Supported(); err != nil {
		return nil, err
	}
	c := &Context{Properties: p}
	if c.Compiler, err = FindCompiler(p.Arch); err != nil {
		return nil, fmt.Errorf("%s cannot be used: %w", p.Name, err)
	}
	if err := c.start(); err != nil {
		return nil, fmt.Errorf("%s cannot be used; %s: %w", p.Name, adviceOn(err), err)
	}
	if contexts.open == nil {
		contexts.open = map[int]*Context{}
	}
	contexts.open[ordinal] = c
	return c, nil
}

// adviceOn says what to do about a context that does not start.
func adviceOn(err error) string {
	switch {
	case hasStatus(err, statusUnavailable), outOfMemory(err):
		return "see in nvidia-smi whether another process holds it"
	case hasStatus(err, statusNotLicensed):
		return "this virtual GPU needs a licence; see nvidia-smi -q"
	}
	return "check its state with nvidia-smi -q"
}

func (c *Context) start() error {
	device, err := deviceHandle(c.Ordinal)
	if err != nil {
		return err
	}
	if err := cuDevicePrimaryCtxRetain.try(uintptr(unsafe.Pointer(&c.handle)), device); err != nil {
		return err
	}
	return c.createPool()
}

// String returns a name such as "cuda:0".
func (c *Context) String() string { return fmt.Sprintf("cuda:%d", c.Ordinal) }

// Handle returns the CUcontext, for use with other CUDA libraries.
func (c *Context) Handle() uintptr { return c.handle }

// Sync waits for all queued work, and returns the fault of any of it.
func (c *Context) Sync() error {
	if err := c.Drain(); err != nil {
		return err
	}
	return c.reported()
}

// Drain is [Context.Sync] for a watcher itself.
func (c *Context) Drain() error { return c.try(cuStreamSynchronize, 0) }

// Watch has check called whenever the host has waited for the GPU. Its error, which
// is about work that reports its own faults, takes the place of any result.
func (c *Context) Watch(check func() error) { c.watcher.Store(&check) }

func (c *Context) reported() error {
	if check := c.watcher.Load(); check != nil {
		return (*check)()
	}
	return nil
}

// try is attempt, but where the GPU is full it trims the pool and attempts again.
// Its caller does not hold the pool's lock.
//
//go:uintptrescapes
func (c *Context) try(e *entry, args ...uintptr) error {
	err := c.attempt(e, args...)
	if err != nil && outOfMemory(err) {
		c.Trim()
		return c.attempt(e, args...)
	}
	return err
}

// attempt calls a driver function with c current. The driver keeps the current
// context per thread, and a goroutine can change threads between any two calls.
//
//go:uintptrescapes
func (c *Context) attempt(e *entry, args ...uintptr) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := cuCtxSetCurrent.try(unsafe.Slice(&c.handle, 1)...); err != nil {
		return err
	}
	return e.try(args...)
}

// must is try for calls that only fail when the context has.
//
//go:uintptrescapes
func (c *Context) must(e *entry, args ...uintptr) {
	if err := c.try(e, args...); err != nil {
		panic(err)
	}
}
