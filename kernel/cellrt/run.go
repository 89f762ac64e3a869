// Package cellrt is the run-time support that compiled cells call: stopping at
// an interrupt, catching panics, keeping track of variables, and showing
// results. Only generated code and the worker use it.
//
// A goroutine that has to stop does so with [runtime.Goexit], so that its
// deferred calls run and no recover in the cell can hold it back.
package cellrt

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"runtime/pprof"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/gopherlab/gopherlab/internal/kernel/wire"
	"github.com/gopherlab/gopherlab/kernel/display"
)

const (
	grace    = 400 * time.Millisecond // how long to wait for a stopped cell
	lastWord = 2 * time.Millisecond   // for a goroutine that let the cell end while it panicked
)

// A Run is one execution of a cell, with the goroutines that it starts.
type Run struct {
	request wire.Run
	stop    chan struct{} // closed when the run has to stop
	idle    chan struct{} // signalled when it has no goroutine left

	// Its goroutines have a profiler label, which those that they start inherit.
	number string
	labels context.Context
	label  unsafe.Pointer

	settled   atomic.Bool // it has been stopped, and can write no more
	cutShort  atomic.Bool // one of its goroutines has been ended in the middle of another package's call
	appending sync.Map    // by path, whether to keep it from appending to a file

	mu    sync.Mutex
	live  int
	ended bool
	done  wire.Done
}

// A routine is a goroutine that a cell has started.
type routine struct {
	run     *Run
	leaving bool // its deferred calls are running, and are left in peace
	caught  any  // the panic that [Defer] holds for the call that it makes
}

var (
	routines sync.Map     // of *routine, by the result of goroutine
	living   atomic.Int64 // how many there are, of all runs
	latest   atomic.Pointer[Run]
	runs     atomic.Int64
)

const labelKey = "gopherlab.run"

// goroutine returns a number that no other living goroutine has.
func goroutine() uintptr

func self() *routine {
	r, _ := routines.Load(goroutine())
	me, _ := r.(*routine)
	return me
}

// Current returns the run to which the calling goroutine belongs.
func Current() *Run {
	if me := self(); me != nil {
		return me.run
	}
	return latest.Load()
}

// Begin starts a run.
func Begin(request wire.Run) *Run {
	r := &Run{request: request, stop: make(chan struct{}), idle: make(chan struct{}, 1)}
	r.number = fmt.Sprint(runs.Add(1))
	pprof.Do(context.Background(), pprof.Labels(labelKey, r.number), func(labels context.Context) {
		r.labels, r.label = labels, currentLabel()
	})
	latest.Store(r)
	updateClosures(request.Closures)
	return r
}

// Do calls the cell and waits until it has ended or been stopped. If it
// reports a call as unfinished, [Run.Settle] has to return before another run begins.
func (r *Run) Do(cell func()) wire.Done {
	returned := make(chan struct{})
	r.count(1)
	go r.guard(cell, returned)
	select {
	case <-returned:
		if living.Load() > 0 {
			time.Sleep(lastWord)
		}
	case <-r.stop:
	}
	r.mu.Lock()
	r.ended = true
	r.mu.Unlock()
	var unfinished *wire.Call
	if r.stopped() {
		unfinished = r.settle(time.After(grace))
	}
	countUnread()
	numbers := changedNumbers()
	r.mu.Lock()
	defer r.mu.Unlock()
	done := r.done
	r.done, done.Unfinished, done.Numbers = wire.Done{}, unfinished, numbers
	return done
}

// count changes the number of living goroutines.
func (r *Run) count(by int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	before := r.live
	r.live += by
	living.Add(int64(by))
	if r.stopped() && (before == 0) != (r.live == 0) {
		r.updateFlags()
	}
	if r.live == 0 && len(r.idle) == 0 {
		r.idle <- struct{}{}
	}
}

func (r *Run) stopped() bool {
	select {
	case <-r.stop:
		return true
	default:
		return false
	}
}

// Interrupt stops the run, unless it has ended.
func (r *Run) Interrupt() {
	r.fail(&wire.Fault{Kind: wire.Interrupt, Text: "the cell was interrupted"}, true)
}

// fail records why the run has failed, if it has, and stops all of its goroutines if asked.
func (r *Run) fail(fault *wire.Fault, stop bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.ended {
		if fault != nil && fault.Kind != wire.Interrupt {
			wire.Post(wire.Event{Fault: fault})
		}
		return
	}
	if r.done.Fault == nil {
		r.done.Fault = fault
	}
	if stop && !r.stopped() {
		r.updateFlags() // first, so that those whom the channel wakes find them set
		close(r.stop)
	}
}

// guard calls f as a goroutine of the run that has already been counted. For
// the cell's own goroutine it closes returned.
func (r *Run) guard(f func(), returned chan struct{}) {
	id := goroutine()
	pprof.SetGoroutineLabels(r.labels)
	routines.Store(id, &routine{run: r})
	defer func() {
		if value := recover(); value != nil {
			r.fail(panicFault(value), returned == nil)
		}
		routines.Delete(id)
		r.count(-1)
		if returned != nil {
			close(returned)
		}
	}()
	f()
}

func panicFault(value any) *wire.Fault {
	fault := &wire.Fault{Kind: wire.Panic, Text: display.Text(value), Stack: stack()}
	var lost interface{ Fatal() bool } // the GPU, after an illegal access
	if err, ok := value.(error); ok && errors.As(err, &lost) && lost.Fatal() {
		fault.Kind = wire.Died
	}
	return fault
}

func stack() []wire.Frame {
	pcs := make([]uintptr, 64)
	return framesAt(pcs[:runtime.Callers(2, pcs)])
}

func framesAt(addresses []uintptr) (all []wire.Frame) {
	frames := runtime.CallersFrames(addresses)
	for more := true; more; {
		var f runtime.Frame
		f, more = frames.Next()
		all = append(all, wire.Frame{Function: f.Function, File: f.File, Line: f.Line})
	}
	return all
}

// Go stands in for a go statement.
func Go(f func()) {
	r := Current()
	r.count(1)
	go r.guard(f, nil)
}

// Guard wraps a function that a library will call in a goroutine of its own.
func Guard(f func()) func() {
	r := Current()
	return func() { r.adopt(f) }
}

// GuardError is [Guard] for a function that returns an error.
func GuardError(f func() error) func() error {
	r := Current()
	return func() (err error) {
		r.adopt(func() { err = f() })
		return err
	}
}

// adopt calls f, in a goroutine that belongs to the run unless it has one already.
func (r *Run) adopt(f func()) {
	if self() != nil {
		f()
		return
	}
	r.count(1)
	r.guard(f, nil)
}

// Exit stands in for [os.Exit]. It ends the cell and keeps the worker. Status 0 is no fault.
func Exit(code int) {
	if code == 0 {
		exit(nil)
	}
	exit(&wire.Fault{Kind: wire.Exit, Text: fmt.Sprintf("os.Exit(%d)", code), Stack: stack()})
}

func exit(fault *wire.Fault) {
	if me := self(); me != nil {
		me.leaving = true
	}
	Current().fail(fault, true)
	runtime.Goexit()
}

// Fail ends the cell with a fault of the given kind.
func Fail(kind string, err error) {
	Current().fail(&wire.Fault{Kind: kind, Text: err.Error(), Stack: stack()}, false)
	runtime.Goexit()
}

// Replaying reports whether the calling goroutine's cell has run before.
func Replaying() bool { return Current().request.Replay != nil }
