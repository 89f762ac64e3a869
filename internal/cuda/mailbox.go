package cuda

import (
	"fmt"
	"unsafe"
)

var cuMemHostAlloc = driverEntry("cuMemHostAlloc")

// A Mailbox is pinned host memory into which a kernel writes a small result
// directly, which saves the transfer of reading it from a [Buffer]. It is a
// [Memory], and lasts until the process ends.
type Mailbox[V any] struct {
	ctx   *Context
	value *V
}

// NewMailbox returns a mailbox on c for a V, which must hold no pointers.
func NewMailbox[V any](c *Context) *Mailbox[V] {
	const deviceMapped = 2
	m := &Mailbox[V]{ctx: c}
	c.must(cuMemHostAlloc, uintptr(unsafe.Pointer(&m.value)), unsafe.Sizeof(*m.value), deviceMapped)
	return m
}

// DeviceAddr returns the mailbox's address, which is the same on both sides.
func (m *Mailbox[V]) DeviceAddr(c *Context) uintptr {
	if c != m.ctx {
		panic(fmt.Sprintf("cuda: a mailbox of %v is used on %v", m.ctx, c))
	}
	return uintptr(unsafe.Pointer(m.value))
}

// Read waits for the queued work and returns what it has left in the mailbox.
func (m *Mailbox[V]) Read() V {
	if err := m.ctx.Sync(); err != nil {
		panic(err)
	}
	return *m.value
}

// Shared returns the mailbox's memory at once, while kernels may be using it.
func (m *Mailbox[V]) Shared() *V { return m.value }
