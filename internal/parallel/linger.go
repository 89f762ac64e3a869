package parallel

import (
	"runtime"
	"sync/atomic"
	"time"
)

// patience is how long a core keeps busy while it waits. Waking one that has gone
// to sleep takes about as long, which is the whole of a loop over a few megabytes.
const patience = 50 * time.Microsecond

// A seat is where a helper that has finished one loop waits for the next. It holds
// nil if it is free, then waiting, and then any loop that has been handed over.
type seat struct {
	atomic.Pointer[loop]
	_ [56]byte // a cache line to itself
}

var (
	seats   = make([]seat, runtime.NumCPU()-1)
	waiting = new(loop)
)

// linger returns a loop that begins soon and wants a helper, or else nil.
func linger() *loop {
	for i := range seats {
		if s := &seats[i]; s.Load() == nil && s.CompareAndSwap(nil, waiting) {
			spinUntil(func() bool { return s.Load() != waiting })
			if l := s.Swap(nil); l != waiting {
				return l
			}
			break
		}
	}
	return nil
}

// recruit gives l so many helpers, first of those that linger.
func (l *loop) recruit(helpers int) {
	for i := 0; i < len(seats) && helpers > 0; i++ {
		if s := &seats[i]; s.Load() == waiting && s.CompareAndSwap(waiting, l) {
			helpers--
		}
	}
	for range helpers {
		go l.help()
	}
}

// spinUntil returns when a condition holds, or patience has run out.
func spinUntil(condition func() bool) {
	if condition() {
		return
	}
	for start := time.Now(); !condition() && time.Since(start) < patience; {
	}
}
