package kernels

import (
	"math"
	"runtime/debug"

	"github.com/gopherlab/gopherlab/cuda"
)

// checkedFrom is the size from which a host allocation is checked first.
const checkedFrom = 256 << 20

// HostSlice is make([]E, n), but panics with a [*cuda.MemoryError] where that
// would not fit in memory and the system would end the process.
func HostSlice[E any](n int) []E {
	if bytes := byteSize[E](n); bytes >= checkedFrom && bytes > hostAvailable() {
		debug.FreeOSMemory()
		if free := hostAvailable(); bytes > free {
			panic(&cuda.MemoryError{Device: CPU.String(), Asked: bytes, Free: free})
		}
	}
	s := make([]E, n)
	preferHugePages(Cast[byte](s))
	return s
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
