package cuda

import (
	"runtime"
	"sync"
	"sync/atomic"
	"unsafe"
	"weak"
)

var cuMemGetInfo = driverEntry("cuMemGetInfo_v2")

// minHeadroom is the least growth of device memory between two collections.
const minHeadroom = 1 << 30

// A store is where a pool gets its memory, under the pool's lock. What is given
// back may still be in use by queued work, and is kept for reuse until trim.
type store interface {
	take(bytes int) (addr uintptr, err error)
	giveBack(addr uintptr, bytes int)
	trim()
}

// A pool hands out the memory of a store. Go's collector sees only the small
// handles, so the pool runs it whenever the bytes in use have doubled, and then
// frees the buffers whose handles are gone.
type pool struct {
	sync.Mutex
	store store
	live  map[uintptr]allocation // by device address
	used  int
	peak  int // of used, since Peak was last called
	limit int // of used, at which to collect
}

type allocation struct {
	owner weak.Pointer[Buffer]
	bytes int
}

// A Buffer is device memory. It is freed by [Buffer.Free] or some time after it
// has become unreachable.
type Buffer struct {
	ctx   *Context
	addr  atomic.Uintptr // 0 once freed
	bytes int
	owner any // of memory that is not from the pool
}

func (c *Context) createPool() (err error) {
	c.pool.live, c.pool.limit = map[uintptr]allocation{}, minHeadroom
	if c.Pools {
		c.pool.store, err = newDriverPool(c)
		c.Pools = !hasStatus(err, statusNotSupported)
	}
	if !c.Pools {
		c.pool.store, err = &spareList{ctx: c, bySize: map[int][]uintptr{}}, nil
	}
	return err
}

// Alloc returns bytes of uninitialised memory, aligned to 256 bytes.
func (c *Context) Alloc(bytes int) *Buffer {
	addr, ok := c.reserve(bytes)
	if !ok {
		c.Trim()
		panic(&MemoryError{Device: c.String(), Asked: uint64(bytes), Free: c.Available()})
	}
	p := &c.pool
	p.Lock()
	defer p.Unlock()
	b := &Buffer{ctx: c, bytes: bytes}
	b.addr.Store(addr)
	p.live[addr] = allocation{weak.Make(b), bytes}
	p.used += bytes
	p.peak = max(p.peak, p.used)
	if p.used > p.limit {
		c.collect()
	}
	return b
}

// reserve asks the store for memory and reports whether there was enough.
func (c *Context) reserve(bytes int) (addr uintptr, ok bool) {
	if uint64(bytes) > c.Memory {
		return 0, false
	}
	c.pool.Lock()
	defer c.pool.Unlock()
	addr, err := c.pool.store.take(bytes)
	if outOfMemory(err) {
		c.collect()
		c.pool.store.trim()
		addr, err = c.pool.store.take(bytes)
	}
	if err != nil && !outOfMemory(err) {
		panic(err)
	}
	return addr, err == nil
}

// collect frees the buffers that are unreachable.
func (c *Context) collect() {
	runtime.GC()
	for addr, a := range c.pool.live {
		if a.owner.Value() == nil {
			c.release(addr)
		}
	}
	c.pool.limit = c.pool.used + max(c.pool.used, minHeadroom)
}

func (c *Context) release(addr uintptr) {
	bytes := c.pool.live[addr].bytes
	c.pool.used -= bytes
	delete(c.pool.live, addr)
	c.pool.limit = min(c.pool.limit, max(2*c.pool.used, c.pool.used+int(c.Memory/8)))
	c.pool.store.giveBack(addr, bytes)
}

// Trim frees the buffers that are unreachable and gives the memory that the
// pool keeps for reuse back to the system, for other processes.
func (c *Context) Trim() {
	c.pool.Lock()
	defer c.pool.Unlock()
	c.collect()
	c.pool.store.trim()
}

// Used returns the bytes in buffers that have not been freed or collected.
func (c *Context) Used() int {
	c.pool.Lock()
	defer c.pool.Unlock()
	return c.pool.used
}

// Peak returns the most that [Context.Used] has been since the last call of Peak.
func (c *Context) Peak() int {
	c.pool.Lock()
	defer c.pool.Unlock()
	peak := c.pool.peak
	c.pool.peak = c.pool.used
	return peak
}

// Available returns the bytes of the GPU that no process and no pool holds.
func (c *Context) Available() uint64 {
	var free, total uint64
	c.must(cuMemGetInfo, uintptr(unsafe.Pointer(&free)), uintptr(unsafe.Pointer(&total)))
	return free
}

// Borrow returns a Buffer for memory that another library allocated in the
// primary context. The Buffer keeps owner reachable and never frees the memory.
func (c *Context) Borrow(addr uintptr, bytes int, owner any) *Buffer {
	b := &Buffer{ctx: c, bytes: bytes, owner: &owner}
	b.addr.Store(addr)
	return b
}

// Free returns the memory to the pool once the work queued so far is done with
// it. It may be called again; any other use of b then panics.
func (b *Buffer) Free() {
	b.ctx.queue.Lock()
	addr := b.addr.Swap(0)
	b.ctx.queue.Unlock()
	if addr == 0 || b.owner != nil {
		return
	}
	b.ctx.pool.Lock()
	defer b.ctx.pool.Unlock()
	b.ctx.release(addr)
	runtime.KeepAlive(b) // or a collection could release addr too
}
