package cuda

import (
	"errors"
	"fmt"
	"math"
	"runtime"
	"unsafe"
)

var cuLaunchKernelEx = driverEntry("cuLaunchKernelEx")

// A Shape says how many threads run a kernel. In Grid and Block, a second or
// third extent of 0 means 1.
type Shape struct {
	Grid, Block [3]int
	Shared      int  // bytes of dynamic shared memory a block
	Cooperative bool // all blocks run at once, so they may wait for each other
	// Early lets the kernel start before the one ahead of it has ended, which
	// makes the launch cheaper. Every thread must first call awaitEarlier of
	// "early.cuh". GPUs before compute capability 9.0 ignore it.
	Early bool
}

// Blocks returns the one-dimensional shape of so many blocks and threads.
func Blocks(blocks, threads int) Shape {
	return Shape{Grid: [3]int{blocks}, Block: [3]int{threads}}
}

// Cover returns the smallest one-dimensional shape with at least n threads.
func Cover(n, threadsPerBlock int) Shape {
	return Blocks((n+threadsPerBlock-1)/threadsPerBlock, threadsPerBlock)
}

// Launch queues the kernel; with no blocks it does nothing. An argument is a
// [Memory], nil for a null pointer, or a value without pointers that has the
// layout of the parameter: an int is a long long, an int32 an int. A []byte is such a value's bytes.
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
	c := k.ctx
	c.queue.Lock()
	defer c.queue.Unlock()
	l := &c.launch
	if !l.configure(&s, c.Arch) {
		panic(fmt.Sprintf("cuda: %s launched with grid %v, block %v and %d bytes of shared memory", k.name, s.Grid, s.Block, s.Shared))
	}
	k.allowShared(s.Shared)
	l.call = [...]uintptr{uintptr(unsafe.Pointer(&l.config)), k.handle, uintptr(l.args.pack(k, put)), 0}
	// The thread mostly has c current already. If not, the driver refuses the kernel.
	if cuLaunchKernelEx.call(l.call[:]...) != 0 {
		if err, failed := errors.AsType[*Error](c.try(cuLaunchKernelEx, l.call[:]...)); failed {
			err.Call = fmt.Sprintf("launch of %s with grid %v and block %v", k.name, l.config.grid, l.config.block)
			panic(err)
		}
	}
	runtime.KeepAlive(put) // and with it the memory that it has passed
}

// A launch is what the driver reads when it queues a kernel. A context reuses one.
type launch struct {
	config struct { // a CUlaunchConfig
		grid, block [3]uint32
		shared      uint32
		stream      uintptr
		attributes  unsafe.Pointer
		count       uint32
	}
	attribute [9]uint64 // a CUlaunchAttribute: its number, then its value
	args      Arguments
	call      [4]uintptr
}

// configure sets the launch's shape, and reports whether its numbers are in range.
func (l *launch) configure(s *Shape, arch int) bool {
	const cooperative, programmaticStreamSerialization = 2, 6
	bits := s.Shared
	for i := range 3 {
		l.config.grid[i], l.config.block[i] = uint32(max(s.Grid[i], 1)), uint32(max(s.Block[i], 1))
		bits |= s.Grid[i] | s.Block[i]
	}
	l.config.shared, l.config.attributes, l.config.count = uint32(s.Shared), unsafe.Pointer(&l.attribute), 1
	switch {
	case s.Cooperative:
		l.attribute[0], l.attribute[1] = cooperative, 1
	case s.Early && arch >= 90:
		l.attribute[0], l.attribute[1] = programmaticStreamSerialization, 1
	default:
		l.config.count = 0
	}
	return bits >= 0 && bits <= math.MaxInt32
}
