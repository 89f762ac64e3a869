package device

import (
	"fmt"
	"sync/atomic"

	"github.com/gopherlab/gopherlab/internal/cuda"
	"github.com/gopherlab/gopherlab/internal/hostmem"
)

// An Array is a run of elements, which must hold no pointers, on one device.
// Like a slice, it is a small value that shares its memory with its copies.
// It can be passed to a kernel as a pointer; the zero Array is a null pointer.
//
// Every cell that mentions a vector compiles these methods anew, with those of the generic types that they and
// the fields lead to. So what is seldom needed, or leads to other arrays, is a function.
type Array[E any] struct {
	store  *store[E]
	off, n int
}

type store[E any] struct {
	_     [0]E // for ElementOf
	dev   *Device
	total int
	host  atomic.Pointer[[]E] // nil once freed, on either device
	gpu   *cuda.Buffer
}

func newArray[E any](dev *Device, n int, host []E, gpu *cuda.Buffer) Array[E] {
	s := &store[E]{dev: dev, total: n, gpu: gpu}
	s.host.Store(&host)
	return Array[E]{store: s, n: n}
}

// Make returns an array of n elements whose values are not defined. If they do
// not fit, it panics with a [*cuda.MemoryError].
func Make[E any](dev *Device, n int) Array[E] {
	if dev.gpu == nil {
		return Wrap(hostmem.Undefined[E](n))
	}
	return newArray[E](dev, n, nil, dev.gpu.Alloc(int(hostmem.Bytes[E](n))))
}

// Zeros returns an array of n zeros.
func Zeros[E any](dev *Device, n int) Array[E] {
	if dev.gpu == nil {
		return Wrap(hostmem.Make[E](n))
	}
	a := Make[E](dev, n)
	a.Clear()
	return a
}

// Wrap returns an array on the CPU that shares the memory of s.
func Wrap[E any](s []E) Array[E] { return newArray(CPU, len(s), s, nil) }

// Borrow returns an array for n elements at a device address that another
// library allocated. It keeps owner reachable and never frees the memory.
func Borrow[E any](dev *Device, addr uintptr, n int, owner any) Array[E] {
	return newArray[E](dev, n, nil, dev.gpu.Borrow(addr, int(hostmem.Bytes[E](n)), owner))
}

// Upload returns a copy of s on a device.
func Upload[E any](dev *Device, s []E) Array[E] {
	a := Make[E](dev, len(s))
	a.Write(s)
	return a
}

// Place returns s on a device, without a copy on the CPU. The caller gives s up.
func Place[E any](dev *Device, s []E) Array[E] {
	if dev.gpu == nil {
		return Wrap(s)
	}
	return Upload(dev, s)
}

// Len returns the number of elements.
func (a Array[E]) Len() int { return a.n }

// Device returns the device that holds a, and nil for the zero Array.
func (a Array[E]) Device() *Device {
	if a.store == nil {
		return nil
	}
	return a.store.dev
}

// Slice returns the elements [lo, hi) of a, sharing its memory.
func (a Array[E]) Slice(lo, hi int) Array[E] {
	if lo < 0 || hi < lo || hi > a.n {
		panic(fmt.Sprintf("gopherlab: range [%d:%d] of %d elements", lo, hi, a.n))
	}
	return Array[E]{a.store, a.off + lo, hi - lo}
}

// Overlaps reports whether a and b have an element in common.
func (a Array[E]) Overlaps(b Array[E]) bool {
	return a.store == b.store && max(a.off, b.off) < min(a.off+a.n, b.off+b.n)
}

// Free releases the memory, which all slices of a share. It may be called again.
func (a Array[E]) Free() {
	if a.store != nil && a.store.host.Swap(nil) != nil && a.store.gpu != nil {
		a.store.gpu.Free()
	}
}

// FreeAll frees arrays of any types.
func FreeAll(arrays ...interface{ Free() }) {
	for _, a := range arrays {
		a.Free()
	}
}

// Freed reports whether a's memory has been released.
func (a Array[E]) Freed() bool { return a.store != nil && a.store.host.Load() == nil }

// Data returns the memory of an array on the CPU, and nil for the zero Array.
func (a Array[E]) Data() []E {
	if a.store == nil {
		return nil
	}
	if a.store.gpu != nil {
		panic(fmt.Sprintf("gopherlab: data on %v is used on the cpu", a.store.dev))
	}
	host := a.store.host.Load()
	if host == nil {
		panic("gopherlab: use of a freed buffer")
	}
	return (*host)[a.off : a.off+a.n : a.off+a.n]
}

// Local returns the memory of an array on the CPU, and nil for any other or a freed one.
func (a Array[E]) Local() []E {
	if a.store != nil && a.store.gpu == nil {
		if host := a.store.host.Load(); host != nil {
			return (*host)[a.off : a.off+a.n]
		}
	}
	return nil
}

// DeviceAddr returns the address of an array on the GPU of c. It stays valid
// while a is reachable and not freed.
func (a Array[E]) DeviceAddr(c *cuda.Context) uintptr {
	if a.store == nil {
		return 0
	}
	if a.store.dev.gpu != c {
		panic(fmt.Sprintf("gopherlab: data on %v is used on %v", a.store.dev, c))
	}
	return a.store.gpu.Addr(a.byteRange())
}

func (a Array[E]) byteRange() (offset, bytes int) {
	return int(hostmem.Bytes[E](a.off)), int(hostmem.Bytes[E](a.n))
}
