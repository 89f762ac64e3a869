package kernels

import (
	"math"
	"runtime/debug"
	"strings"
	"unsafe"

	"github.com/gopherlab/gopherlab/cuda"
)

// checkedFrom is the size from which a host allocation is checked first.
const checkedFrom = 256 << 20

// HostSlice is make([]E, n), but panics with a [*cuda.MemoryError] where that
// would not fit in memory and the system would end the process.
func HostSlice[E any](n int) []E {
	CheckHostRoom(byteSize[E](n))
	s := make([]E, n)
	preferHugePages(Cast[byte](s))
	return s
}

// UndefinedSlice is [HostSlice] for elements without pointers that are about to be
// overwritten. Clearing them first, which make does on one core, takes longer than that.
func UndefinedSlice[E any](n int) []E {
	const aligned = 1 << 10 // bytes from which an allocation suits any type
	bytes := byteSize[E](n)
	if bytes < aligned {
		return make([]E, n)
	}
	CheckHostRoom(bytes)
	var b strings.Builder // whose growth is Go's one way to get memory that is not cleared
	b.Grow(int(bytes))
	b.WriteByte(0)
	memory := unsafe.Slice(unsafe.StringData(b.String()), bytes)
	preferHugePages(memory)
	return Cast[E](memory)
}

// CheckHostRoom panics as [HostSlice] does if so many bytes would not fit.
func CheckHostRoom(bytes uint64) {
	if bytes >= checkedFrom && bytes > hostAvailable() {
		debug.FreeOSMemory()
		if free := hostAvailable(); bytes > free {
			panic(&cuda.MemoryError{Device: CPU.String(), Asked: bytes, Free: free})
		}
	}
}

// hostAvailable returns the bytes that this process can still get, within its
// container's limit. Systems that do not tell are taken to have enough.
func hostAvailable() uint64 {
	free := systemNumber("/proc/meminfo", "MemAvailable") << 10
	if free == 0 {
		return math.MaxInt64 - 1
	}
	free += systemNumber("/proc/meminfo", "SwapFree") << 10
	if limit := systemNumber("/sys/fs/cgroup/memory.max", ""); limit > 0 {
		free = min(free, limit-min(limit, systemNumber("/sys/fs/cgroup/memory.stat", "anon ")))
	}
	return free
}
