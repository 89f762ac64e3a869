package cuda

import (
	"errors"
	"fmt"
	"math"
	"runtime"
	"unsafe"
)

var (
	cuModuleLoadData          = driverEntry("cuModuleLoadData")
	cuModuleGetFunction       = driverEntry("cuModuleGetFunction")
	cuFuncSetAttribute        = driverEntry("cuFuncSetAttribute")
	cuOccupancy               = driverEntry("cuOccupancyMaxActiveBlocksPerMultiprocessor")
	cuLaunchKernel            = driverEntry("cuLaunchKernel")
	cuLaunchCooperativeKernel = driverEntry("cuLaunchCooperativeKernel")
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

// A Shape says how many threads run a kernel. In Grid and Block, a second or
// third extent of 0 means 1.
type Shape struct {
	Grid, Block [3]int
	Shared      int  // bytes of dynamic shared memory a block
	Cooperative bool // all blocks run at once, so they may wait for each other
}

// Blocks returns the one-dimensional shape of so many blocks and threads.
func Blocks(blocks, threads int) Shape {
	return Shape{Grid: [3]int{blocks}, Block: [3]int{threads}}
}

// Cover returns the smallest one-dimensional shape with at least n threads.
func Cover(n, threadsPerBlock int) Shape {
	return Blocks((n+threadsPerBlock-1)/threadsPerBlock, threadsPerBlock)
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

// Launch queues the kernel; with no blocks it does nothing. An argument is a
// [Memory], nil for a null pointer, or a value without pointers that has the
// layout of the parameter: an int is a long long, an int32 an int.
func (k *Kernel) Launch(s Shape, args ...any) {
	k.LaunchWith(s, func(a *Arguments) {
		for _, arg := range args {
			a.putAny(k.ctx, arg)
		}
	})
}

// LaunchWith is [Kernel.Launch] without any allocation, for calls so short that
// this matters. put gives the arguments to [Put], while nothing can be freed.
func (k *Kernel) LaunchWith(s Shape, put func(*Arguments)) {
	if s.Grid[0] == 0 {
		return
	}
	var dims [6]uintptr
	for i, extent := range [6]int{s.Grid[0], s.Grid[1], s.Grid[2], s.Block[0], s.Block[1], s.Block[2]} {
		if extent < 0 || extent > math.MaxInt32 {
			panic(fmt.Sprintf("cuda: %s launched with grid %v and block %v", k.name, s.Grid, s.Block))
		}
		dims[i] = uintptr(max(extent, 1))
	}
	c := k.ctx
	c.queue.Lock()
	defer c.queue.Unlock()
	k.allowShared(s.Shared)
	launch := cuLaunchKernel
	if s.Cooperative {
		launch = cuLaunchCooperativeKernel // which ignores the last argument
	}
	c.call = [...]uintptr{k.handle, dims[0], dims[1], dims[2], dims[3], dims[4], dims[5], uintptr(s.Shared), 0, uintptr(c.args.pack(k, put)), 0}
	if err, failed := errors.AsType[*Error](c.try(launch, c.call[:]...)); failed {
		err.Call = fmt.Sprintf("launch of %s with grid %v and block %v", k.name, [3]uintptr(dims[:3]), [3]uintptr(dims[3:]))
		panic(err)
	}
	runtime.KeepAlive(put) // and with it the memory that it has passed
}
