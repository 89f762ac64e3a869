// Package observe lets the host of a program, such as the notebook, watch and
// stop what the library does. Without an [Observer] every call here is free.
package observe

import "sync/atomic"

// An Observer is told what the library does. Its methods are called from the
// goroutine that called the library, so they may run concurrently.
type Observer interface {
	// Poll is called several times a second during long work. It stops that
	// work by panicking; the library then releases what it holds and leaves
	// its arguments usable.
	Poll()
	// Progress is called as a task advances, and once more when it ends.
	Progress(p Progress)
	// Opened is called with the path of each file that a reader opens.
	Opened(path string)
	// Seeded is called with the seed of each new random generator.
	Seeded(seed uint64)
}

// Progress is a snapshot of a long task.
type Progress struct {
	Task     uint64    // the same in every snapshot of one task
	Label    string    // what runs, such as "CG"
	Steps    int       // iterations or sweeps so far
	Fraction float64   // estimated part that is done, from 0 to 1
	History  []float64 // a solver's residuals so far; valid during the call only
	Ended    bool      // the last snapshot
}

var (
	current atomic.Pointer[Observer]
	tasks   atomic.Uint64
)

// Set makes o the observer of this process. A nil o removes it.
func Set(o Observer) {
	if o == nil {
		current.Store(nil)
		return
	}
	current.Store(&o)
}

// Poll gives the observer a chance to stop the calling goroutine by a panic.
// Call it with no lock held that is not released by a deferred call.
func Poll() {
	if o := current.Load(); o != nil {
		(*o).Poll()
	}
}

// Opened reports a file that a reader has opened.
func Opened(path string) {
	if o := current.Load(); o != nil {
		(*o).Opened(path)
	}
}

// Seeded reports the seed of a new random generator.
func Seeded(seed uint64) {
	if o := current.Load(); o != nil {
		(*o).Seeded(seed)
	}
}

// Drew reports that a stream of a seed is in use, to an observer that has such a method.
func Drew(seed, stream uint64) {
	if o := current.Load(); o != nil {
		if o, ok := (*o).(interface{ Drew(seed, stream uint64) }); ok {
			o.Drew(seed, stream)
		}
	}
}

// A Task reports the progress of one long operation, from one goroutine.
type Task struct{ last Progress }

// Begin starts a task. The caller defers [Task.End].
func Begin(label string) *Task {
	return &Task{Progress{Task: tasks.Add(1), Label: label}}
}

// Advance reports progress and then polls. Only solvers have a history.
func (t *Task) Advance(steps int, fraction float64, history []float64) {
	t.last.Steps, t.last.Fraction, t.last.History = steps, fraction, history
	t.report()
	Poll()
}

// End reports that the task is over, finished or not.
func (t *Task) End() {
	t.last.Ended = true
	t.report()
}

func (t *Task) report() {
	if o := current.Load(); o != nil {
		(*o).Progress(t.last)
	}
}
