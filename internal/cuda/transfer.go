package cuda

import (
	"fmt"
	"runtime"
	"unsafe"
)

var (
	cuMemcpyHtoD      = driverEntry("cuMemcpyHtoD_v2")
	cuMemcpyDtoH      = driverEntry("cuMemcpyDtoH_v2")
	cuMemcpyDtoDAsync = driverEntry("cuMemcpyDtoDAsync_v2")
	cuMemsetD8Async   = driverEntry("cuMemsetD8Async")
)

// Addr returns the device address of the bytes [offset, offset+bytes) of b.
// It stays valid while b is reachable and not freed.
func (b *Buffer) Addr(offset, bytes int) uintptr {
	addr := b.addr.Load()
	if addr == 0 {
		panic("cuda: use of a freed buffer")
	}
	if offset < 0 || bytes < 0 || bytes > b.bytes-offset {
		panic(fmt.Sprintf("cuda: %d bytes at offset %d of a buffer of %d", bytes, offset, b.bytes))
	}
	return addr + uintptr(offset)
}

// Write copies src into b at offset. src may be changed once it returns.
func (b *Buffer) Write(offset int, src []byte) {
	if to := b.Addr(offset, len(src)); len(src) < stagedFrom {
		b.ctx.must(cuMemcpyHtoD, to, uintptr(unsafe.Pointer(unsafe.SliceData(src))), uintptr(len(src)))
	} else {
		b.ctx.upload(to, src)
	}
	runtime.KeepAlive(b)
}

// Read waits for the queued work and fills dst from b at offset.
func (b *Buffer) Read(dst []byte, offset int) {
	if from := b.Addr(offset, len(dst)); len(dst) < stagedFrom {
		b.ctx.must(cuMemcpyDtoH, uintptr(unsafe.Pointer(unsafe.SliceData(dst))), from, uintptr(len(dst)))
	} else {
		b.ctx.download(dst, from)
	}
	runtime.KeepAlive(b)
	if err := b.ctx.reported(); err != nil {
		panic(err)
	}
}

// Copy queues a copy into b at offset from src at srcOffset. The two ranges
// must not overlap.
func (b *Buffer) Copy(offset int, src *Buffer, srcOffset, bytes int) {
	b.ctx.must(cuMemcpyDtoDAsync, b.Addr(offset, bytes), src.Addr(srcOffset, bytes), uintptr(bytes), 0)
	runtime.KeepAlive(b)
	runtime.KeepAlive(src)
}

// Clear queues setting a range of b to zero.
func (b *Buffer) Clear(offset, bytes int) {
	b.ctx.must(cuMemsetD8Async, b.Addr(offset, bytes), 0, uintptr(bytes), 0)
	runtime.KeepAlive(b)
}
