package device

import (
	"fmt"

	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/parallel"
)

// copyGrain is the number of elements that one core copies or clears at a time.
const copyGrain = 1 << 17

// Write copies src, which has the length of a, from the host into a.
func (a Array[E]) Write(src []E) { a.CopyFrom(Wrap(src)) }

// Read copies a into dst, which has its length, on the host.
func (a Array[E]) Read(dst []E) { Wrap(dst).CopyFrom(a) }

// Download returns a copy of a on the host.
func (a Array[E]) Download() []E {
	dst := hostmem.Undefined[E](a.n)
	a.Read(dst)
	return dst
}

// OnHost returns the elements of a for reading: its own memory on the CPU, a
// copy from a GPU.
func (a Array[E]) OnHost() []E {
	if a.Device() == CPU {
		return a.Data()
	}
	return a.Download()
}

// At returns one element.
func (a Array[E]) At(i int) E { return a.Slice(i, i+1).OnHost()[0] }

// To returns a copy of a on a device.
func (a Array[E]) To(dev *Device) Array[E] {
	dst := Make[E](dev, a.n)
	dst.CopyFrom(a)
	return dst
}

// CopyFrom copies src into a. They have the same length, may overlap, and may
// be on different devices.
func (a Array[E]) CopyFrom(src Array[E]) {
	if a.n != src.n {
		panic(fmt.Sprintf("gopherlab: copy of %d elements into %d", src.n, a.n))
	}
	if a.n == 0 || a == src {
		return
	}
	to, bytes := a.byteRange()
	from, _ := src.byteRange()
	switch {
	case a.Overlaps(src):
		staged := src.To(src.Device())
		defer staged.Free()
		a.CopyFrom(staged)
	case a.Device() == CPU && src.Device() == CPU:
		d, s := a.Data(), src.Data()
		parallel.For(a.n, copyGrain, func(lo, hi int) { copy(d[lo:hi], s[lo:hi]) })
	case a.Device() == CPU:
		src.store.gpu.Read(hostmem.Cast[byte](a.Data()), from)
	case a.Device() == src.Device():
		a.store.gpu.Copy(to, src.store.gpu, from, bytes)
	default:
		a.store.gpu.Write(to, hostmem.Cast[byte](src.OnHost()))
	}
}

// Clear sets every element to zero.
func (a Array[E]) Clear() {
	if a.n > 0 && a.store.gpu != nil {
		a.store.gpu.Clear(a.byteRange())
		return
	}
	if a.n > 0 {
		d := a.Data()
		parallel.For(a.n, copyGrain, func(lo, hi int) { clear(d[lo:hi]) })
	}
}
