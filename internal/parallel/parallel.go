// Package parallel runs loops on all cores of the CPU.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// For calls body on the ranges [0, grain), [grain, 2·grain), … that cover
// [0, n), on all cores, and waits for them. The ranges do not depend on the
// number of cores. If a call panics, the rest are skipped and For panics too.
// The same goes for [runtime.Goexit].
func For(n, grain int, body func(lo, hi int)) { spread(n, grain, body, false) }

// ForShares is [For] in which each core begins with a share of its own, and only then helps
// the others. Over many loops, such as time steps, the data so stays in that core's caches.
func ForShares(n, grain int, body func(lo, hi int)) { spread(n, grain, body, true) }

func spread(n, grain int, body func(lo, hi int), shared bool) {
	chunks := (n + grain - 1) / grain
	if chunks <= 1 || runtime.GOMAXPROCS(0) == 1 {
		for lo := 0; lo < n; lo += grain {
			body(lo, min(lo+grain, n))
		}
		return
	}
	workers := min(chunks, runtime.GOMAXPROCS(0))
	l := newLoop()
	l.n, l.grain, l.chunks, l.body = n, grain, chunks, body
	if l.shares = append(l.shares[:0], share{}); shared {
		l.shares = append(l.shares, make([]share, workers-1)...)
	}
	l.users.Store(int32(workers))
	l.pending.Add(chunks)
	l.recruit(workers - 1)
	defer l.finish(chunks) // also if body ends the goroutine, as an interrupted cell does
	l.work(0)
}

// exited is the failure of a call that has ended its goroutine.
var exited any

// finish waits for chunks and not for goroutines, so a core that is slow to wake
// up does not hold up a short loop.
func (l *loop) finish(chunks int) {
	l.work(0) // after a failure, to skip what is left
	spinUntil(func() bool { return int(l.done.Load()) == chunks })
	l.pending.Wait()
	failure := l.failure.Load()
	l.leave()
	if failure == &exited {
		runtime.Goexit()
	} else if failure != nil {
		panic(*failure)
	}
}

// A loop is one call of For. Loops are reused, so that For allocates nothing.
type loop struct {
	n, grain int
	chunks   int
	shares   []share
	helpers  atomic.Int32
	body     func(lo, hi int)
	help     func() // what the other goroutines run
	users    atomic.Int32
	done     atomic.Int64 // chunks
	pending  sync.WaitGroup
	failure  atomic.Pointer[any]
}

// A share is some neighbouring chunks.
type share struct {
	taken atomic.Int64
	_     [56]byte // a cache line to itself
}

var idleLoops sync.Pool

func newLoop() *loop {
	if l, ok := idleLoops.Get().(*loop); ok {
		return l
	}
	l := new(loop)
	l.help = func() {
		own := int(l.helpers.Add(1)) // which it keeps while it lingers
		for l := l; l != nil; l = linger() {
			l.work(own)
			l.leave()
		}
	}
	return l
}

func (l *loop) leave() {
	if l.users.Add(-1) == 0 {
		l.body = nil
		l.helpers.Store(0)
		l.done.Store(0)
		l.failure.Store(nil)
		idleLoops.Put(l)
	}
}

// work takes chunks from its own share, and then from the others.
func (l *loop) work(own int) {
	for k := range l.shares {
		s := (own + k) % len(l.shares)
		first, end := s*l.chunks/len(l.shares), (s+1)*l.chunks/len(l.shares)
		for {
			chunk := first + int(l.shares[s].taken.Add(1)-1)
			if chunk >= end {
				break
			}
			l.run(chunk * l.grain)
		}
	}
}

func (l *loop) run(lo int) {
	defer l.done.Add(1)
	defer l.pending.Done()
	returned := false
	defer func() {
		if r := recover(); r != nil {
			failure := r
			l.failure.CompareAndSwap(nil, &failure)
		} else if !returned {
			l.failure.CompareAndSwap(nil, &exited)
		}
	}()
	if l.failure.Load() == nil {
		l.body(lo, min(lo+l.grain, l.n))
	}
	returned = true
}

// Partials is [For] with a result for each range, in order. Combining them in
// that order gives the same bits on any number of cores.
func Partials[S any](n, grain int, body func(lo, hi int) S) []S {
	results := make([]S, (n+grain-1)/grain)
	For(n, grain, func(lo, hi int) { results[lo/grain] = body(lo, hi) })
	return results
}
