package cuda

import (
	"errors"
	"runtime"
	"sync"
	"sync/atomic"
	"unsafe"
)

var (
	cuMemcpyAsync      = driverEntry("cuMemcpyAsync")
	cuEventCreate      = driverEntry("cuEventCreate")
	cuEventRecord      = driverEntry("cuEventRecord")
	cuEventSynchronize = driverEntry("cuEventSynchronize")
)

// The driver copies ordinary memory through a pinned buffer of its own on one
// thread, at a fraction of what the bus carries. So all but a short transfer goes
// through pinned stages, and a large one in pieces on several goroutines. The
// driver's asynchronous upload is faster for a short one, but does not promise
// to be done with ordinary memory when it returns.
const (
	stagedFrom = 32 << 10 // bytes
	stageBytes = 2 << 20
	stageCount = 8
)

// A stage is pinned host memory, which the GPU can reach by itself.
type stage struct {
	memory *byte
	done   uintptr // a CUevent after the last copy of memory
}

// stages are those of a context. They are made when first needed, and last until
// the process ends.
type stages struct {
	sync.Mutex
	all  []stage
	turn int // moves on, so that an upload need not wait for the stage of the last
}

// staged calls move on all cores with the pieces of host, each with its offset
// and a stage that the GPU is done with.
func (c *Context) staged(host []byte, move func(s *stage, piece []byte, offset int) error) {
	c.stages.Lock()
	defer c.stages.Unlock()
	if c.stages.all == nil {
		c.makeStages()
	}
	size, workers := stageBytes, 1
	if len(host) > stageBytes {
		size = min(stageBytes, max(len(host)/(2*stageCount), stageBytes/stageCount)) &^ 4095
		workers = min(stageCount, runtime.GOMAXPROCS(0))
	}
	c.stages.turn++
	var taken atomic.Int64
	work := func(worker int) (err error) {
		s := &c.stages.all[(c.stages.turn+worker)%stageCount]
		for err == nil {
			offset := int(taken.Add(1)-1) * size
			if offset >= len(host) {
				break
			}
			if err = c.await(s); err == nil {
				err = move(s, host[offset:min(offset+size, len(host))], offset)
			}
		}
		return err
	}
	errs := make([]error, workers)
	var helpers sync.WaitGroup
	for i := 1; i < len(errs); i++ {
		helpers.Go(func() { errs[i] = work(i) })
	}
	errs[0] = work(0)
	helpers.Wait()
	if err, failed := errors.AsType[*Error](errors.Join(errs...)); failed {
		panic(err)
	}
}

// makeStages allocates all stages in one call, as each call takes a millisecond.
func (c *Context) makeStages() {
	const untimed = 2
	var memory *byte
	c.must(cuMemHostAlloc, uintptr(unsafe.Pointer(&memory)), stageCount*stageBytes, 0)
	all := make([]stage, stageCount)
	for i := range all {
		all[i].memory = (*byte)(unsafe.Add(unsafe.Pointer(memory), i*stageBytes))
		c.must(cuEventCreate, uintptr(unsafe.Pointer(&all[i].done)), untimed)
	}
	c.stages.all = all
}

// await waits for the last copy of s, if there has been one.
func (c *Context) await(s *stage) error { return c.try(cuEventSynchronize, s.done) }

// queueCopy queues a copy of which one side is the memory of s.
func (c *Context) queueCopy(s *stage, to, from uintptr, bytes int) error {
	if err := c.try(cuMemcpyAsync, to, from, uintptr(bytes), 0); err != nil {
		return err
	}
	return c.try(cuEventRecord, s.done, 0)
}

func (c *Context) upload(to uintptr, src []byte) {
	c.staged(src, func(s *stage, piece []byte, offset int) error {
		copy(unsafe.Slice(s.memory, len(piece)), piece)
		return c.queueCopy(s, to+uintptr(offset), uintptr(unsafe.Pointer(s.memory)), len(piece))
	})
}

func (c *Context) download(dst []byte, from uintptr) {
	c.staged(dst, func(s *stage, piece []byte, offset int) error {
		err := c.queueCopy(s, uintptr(unsafe.Pointer(s.memory)), from+uintptr(offset), len(piece))
		if err == nil {
			err = c.await(s)
		}
		copy(piece, unsafe.Slice(s.memory, len(piece)))
		return err
	})
}
