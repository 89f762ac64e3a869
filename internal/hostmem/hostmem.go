// Package hostmem allocates large slices without overrunning the machine's memory.
package hostmem

import (
	"fmt"
	"math"
	"runtime/debug"
	"strings"
	"unsafe"

	"github.com/gopherlab/gopherlab/cuda"
)

// checkedFrom is the size from which a host allocation is checked first.
const checkedFrom = 256 << 20

// Make is make([]E, n), but panics with a [*cuda.MemoryError] where that
// would not fit in memory and the system would end the process.
func Make[E any](n int) []E {
	CheckRoom(Bytes[E](n))
	s := make([]E, n)
	preferHugePages(Cast[byte](s))
	return s
}

// Undefined is [Make] for elements without pointers that are about to be
// overwritten. Clearing them first, which make does on one core, takes longer than that:
// time steps that give nil as their destinations would take up to half as long again.
func Undefined[E any](n int) []E {
	const aligned = 1 << 10 // bytes from which an allocation suits any type
	bytes := Bytes[E](n)
	if bytes < aligned {
		return make([]E, n)
	}
	CheckRoom(bytes)
	var b strings.Builder // whose growth is Go's one way to get memory that is not cleared
	b.Grow(int(bytes))
	b.WriteByte(0)
	memory := unsafe.Slice(unsafe.StringData(b.String()), bytes)
	preferHugePages(memory)
	return Cast[E](memory)
}

// CheckRoom panics as [Make] does if so many bytes would not fit.
func CheckRoom(bytes uint64) {
	if bytes >= checkedFrom && bytes > available() {
		debug.FreeOSMemory()
		if free := available(); bytes > free {
			panic(&cuda.MemoryError{Device: "cpu", Asked: bytes, Free: free})
		}
	}
}

// Bytes returns the bytes of n elements, or math.MaxInt64 if they are more.
func Bytes[E any](n int) uint64 {
	if n < 0 {
		panic(fmt.Sprintf("gopherlab: negative length %d", n))
	}
	var e E
	size := uint64(unsafe.Sizeof(e))
	if uint64(n) > math.MaxInt64/size {
		return math.MaxInt64
	}
	return uint64(n) * size
}

// Cast returns the memory of s as elements of another type without pointers,
// such as the real and imaginary parts of complex numbers.
func Cast[To, From any](s []From) []To {
	var to To
	var from From
	n := uintptr(len(s)) * unsafe.Sizeof(from) / unsafe.Sizeof(to)
	if n == 0 && s != nil {
		return []To{} // a *To might reach past the end of the allocation, which ends a program built with -race
	}
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(s))), n)
}
