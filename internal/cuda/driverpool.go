package cuda

import (
	"math"
	"unsafe"
)

var (
	cuMemPoolCreate         = driverEntry("cuMemPoolCreate")
	cuMemPoolSetAttribute   = driverEntry("cuMemPoolSetAttribute")
	cuMemPoolTrimTo         = driverEntry("cuMemPoolTrimTo")
	cuMemAllocFromPoolAsync = driverEntry("cuMemAllocFromPoolAsync")
	cuMemFreeAsync          = driverEntry("cuMemFreeAsync")
)

// A driverPool is a stream-ordered pool of the driver.
type driverPool struct {
	ctx    *Context
	handle uintptr
}

func newDriverPool(c *Context) (*driverPool, error) {
	const pinned, onDevice, releaseThreshold = 1, 1, 4
	var props [22]int32 // a CUmemPoolProps
	props[0], props[2], props[3] = pinned, onDevice, int32(c.Ordinal)
	p := &driverPool{ctx: c}
	err := c.attempt(cuMemPoolCreate, uintptr(unsafe.Pointer(&p.handle)), uintptr(unsafe.Pointer(&props)))
	if err != nil {
		return nil, err
	}
	keep := uint64(math.MaxUint64)
	return p, c.attempt(cuMemPoolSetAttribute, p.handle, releaseThreshold, uintptr(unsafe.Pointer(&keep)))
}

func (p *driverPool) take(bytes int) (addr uintptr, err error) {
	err = p.ctx.attempt(cuMemAllocFromPoolAsync, uintptr(unsafe.Pointer(&addr)), uintptr(max(bytes, 1)), p.handle, 0)
	return addr, err
}

func (p *driverPool) giveBack(addr uintptr, _ int) {
	// This only fails once the context has, and its memory is gone anyway.
	_ = p.ctx.attempt(cuMemFreeAsync, addr, 0)
}

func (p *driverPool) trim() {
	if p.ctx.attempt(cuStreamSynchronize, 0) == nil { // or else the next call reports the fault
		_ = p.ctx.attempt(cuMemPoolTrimTo, p.handle, 0)
	}
}
