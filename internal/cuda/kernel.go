package cuda

import "unsafe"

var (
	cuModuleLoadData    = driverEntry("cuModuleLoadData")
	cuModuleGetFunction = driverEntry("cuModuleGetFunction")
	cuFuncSetAttribute  = driverEntry("cuFuncSetAttribute")
	cuOccupancy         = driverEntry("cuOccupancyMaxActiveBlocksPerMultiprocessor")
)

// A Kernel is a __global__ function that is loaded on a GPU.
type Kernel struct {
	ctx    *Context
	name   string
	handle uintptr
	sizes  []int // of its parameters; nil if the driver does not tell
	shared int   // the dynamic shared memory that it has been allowed; guarded by ctx.queue
}

// Load compiles a program for c, or takes it from the disk cache, and returns
// the kernels that it names, in order. They stay loaded until the process ends.
func (c *Context) Load(p Program) ([]*Kernel, error) {
	binary, err := c.Compiler.cached(p, c.Arch)
	if err != nil {
		return nil, err
	}
	var module uintptr
	if err := c.try(cuModuleLoadData, uintptr(unsafe.Pointer(&module)), uintptr(unsafe.Pointer(&binary.Cubin[0]))); err != nil {
		return nil, err
	}
	kernels := make([]*Kernel, len(p.Kernels))
	for i, symbol := range binary.Symbols {
		k := &Kernel{ctx: c, name: p.Kernels[i]}
		if err := c.try(cuModuleGetFunction, uintptr(unsafe.Pointer(&k.handle)), module, uintptr(unsafe.Pointer(cString(symbol)))); err != nil {
			return nil, err
		}
		k.readParameters()
		kernels[i] = k
	}
	return kernels, nil
}

func (k *Kernel) readParameters() {
	if cuFuncGetParamInfo.addr == 0 {
		return
	}
	k.sizes = []int{}
	var offset, bytes uintptr
	for k.ctx.try(cuFuncGetParamInfo, k.handle, uintptr(len(k.sizes)), uintptr(unsafe.Pointer(&offset)), uintptr(unsafe.Pointer(&bytes))) == nil {
		k.sizes = append(k.sizes, int(bytes))
	}
}

// Resident returns how many blocks of this size the GPU can run at once.
func (k *Kernel) Resident(threads, shared int) int {
	k.ctx.queue.Lock()
	defer k.ctx.queue.Unlock()
	k.allowShared(shared)
	var blocks int32
	k.ctx.must(cuOccupancy, uintptr(unsafe.Pointer(&blocks)), k.handle, uintptr(threads), uintptr(shared))
	return int(blocks) * k.ctx.Multiprocessors
}

// allowShared opts in to more than the 48 KiB that a block gets by default.
func (k *Kernel) allowShared(bytes int) {
	const maxDynamicShared = 8
	if bytes > k.shared {
		k.ctx.must(cuFuncSetAttribute, k.handle, maxDynamicShared, uintptr(bytes))
		k.shared = bytes
	}
}
