package cellrt

import (
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/gopherlab/gopherlab/internal/kernel/wire"
)

// Generated code tests these flags without synchronisation, which costs one load.
var (
	// Stopping is set until nothing of a stopped cell computes any more. Code that
	// only computes calls [Poll] then.
	Stopping int32
	// Doomed counts the stopped cells that still have goroutines. Code that may have
	// been blocked all the while calls [Poll] then.
	Doomed int32
	// Overdue is set while a stopped cell is slow to come back from another package.
	// Functions that such a package can call start with [CalledBack] then.
	Overdue int32
)

// doomed holds the runs that Doomed counts.
var doomed struct {
	sync.Mutex
	runs atomic.Pointer[[]*Run]
}

// updateFlags brings the flags up to date with a stopped run, whose lock is held.
func (r *Run) updateFlags() {
	doomed.Lock()
	defer doomed.Unlock()
	runs := slices.DeleteFunc(slices.Clone(doomedRuns()), func(other *Run) bool { return other == r })
	if r.live > 0 || !r.settled.Load() {
		runs = append(runs, r)
	}
	doomed.runs.Store(&runs)
	var stopping int32
	if slices.ContainsFunc(runs, func(r *Run) bool { return !r.settled.Load() }) {
		stopping = 1
	}
	atomic.StoreInt32(&Stopping, stopping)
	atomic.StoreInt32(&Doomed, int32(len(runs)))
}

func doomedRuns() []*Run {
	if runs := doomed.runs.Load(); runs != nil {
		return *runs
	}
	return nil
}

// currentLabel returns the calling goroutine's profiler labels. Goroutines inherit them,
// so they tell for which cell another package has started one.
//
//go:linkname currentLabel runtime/pprof.runtime_getProfLabel
func currentLabel() unsafe.Pointer

// Tick is [Poll] for a counted loop, which calls it once in many turns.
//
//go:noinline
func Tick() {
	if atomic.LoadInt32(&Doomed) != 0 {
		Poll()
	}
}

// Poll ends the calling goroutine if its cell has been stopped.
//
//go:noinline
func Poll() {
	if r := mustStop(); r != nil {
		r.leave(stack())
	}
}

// CalledBack is [Poll] for a function that another package has called. Other callers
// are left to reach a look of their own, since they may be about to clean up.
//
//go:noinline
func CalledBack() {
	r := mustStop()
	if r == nil {
		return
	}
	frames := stack()
	callers := frames[2:] // after this function and the one that has been called
	if i := slices.IndexFunc(callers, wire.IsWritten); i >= 0 && isLibrary(callers[i]) {
		r.leave(frames)
	}
}

// mustStop returns the stopped run for which the calling goroutine works, or nil.
func mustStop() *Run {
	var labelled *Run
	for _, r := range doomedRuns() {
		if r.label == currentLabel() {
			labelled = r
		}
	}
	if labelled == nil && atomic.LoadInt32(&Stopping) == 0 {
		return nil // the quick way out, for all the time that a stopped goroutine stays blocked
	}
	switch me := self(); {
	case me != nil && !me.leaving && me.run.stopped():
		return me.run
	case me == nil && labelled != nil && !labelled.settled.Load(): // later it may work for other cells
		return labelled
	}
	return nil
}

// leave ends the calling goroutine, unless it is running its deferred calls on the way out.
func (r *Run) leave(frames []wire.Frame) {
	if me := self(); me != nil {
		me.leaving = true
	}
	if slices.ContainsFunc(frames, func(f wire.Frame) bool { return f.Function == "runtime.Goexit" }) {
		return
	}
	if slices.ContainsFunc(frames, isLibrary) {
		r.cutShort.Store(true)
	}
	r.stoppedAt(frames)
	runtime.Goexit()
}

// stoppedAt gives an interrupt the first stack that names a line of a cell.
func (r *Run) stoppedAt(frames []wire.Frame) {
	r.mu.Lock()
	defer r.mu.Unlock()
	fault := r.done.Fault
	if fault != nil && fault.Kind == wire.Interrupt && !slices.ContainsFunc(fault.Stack, isCell) {
		fault.Stack = frames
	}
}

func isCell(f wire.Frame) bool { return strings.HasPrefix(f.File, wire.CellDir) }

// isLibrary reports whether a frame is of a package that a cell has imported.
func isLibrary(f wire.Frame) bool { return wire.IsWritten(f) && !isCell(f) && !wire.IsMachinery(f) }

// Step notes that a cell has done so many of the things at its top level. In a replay,
// that may be where it was stopped the first time.
//
//go:noinline
func Step(done int) {
	r := Current()
	r.mu.Lock()
	r.done.Step = done
	r.done.Steps++
	isLast := r.request.Replay != nil && r.done.Steps == r.request.Replay.Steps
	r.mu.Unlock()
	if isLast {
		r.Interrupt()
	}
	Tick()
}
