package cellrt

import (
	"bytes"
	"reflect"
	"regexp"
	"runtime"
	"strconv"
	"sync/atomic"

	"github.com/gopherlab/gopherlab/internal/kernel/wire"
)

// The values of a closure's flag, besides zero.
const (
	Changed = 1 // it has to look up the functions that it calls
	Stale   = 2 // it also has to call [Outdated]
)

type closure struct {
	wire.Closure
	flag   *uint8
	warned *Run

	// For [Switched]: the address of the code to run, and the two that it can be.
	code              atomic.Uintptr
	direct, following uintptr
}

func closureNamed(id string) *closure {
	if state.closures[id] == nil {
		state.closures[id] = &closure{flag: new(uint8)}
	}
	return state.closures[id]
}

func (c *closure) setFlag() {
	switch {
	case c.Stale != "":
		*c.flag = Stale
	case c.Changed || atomic.LoadInt32(&Overdue) != 0: // its following copy calls CalledBack
		*c.flag = Changed
	default:
		*c.flag = 0
	}
	if *c.flag == 0 {
		c.code.Store(c.direct)
	} else {
		c.code.Store(c.following)
	}
}

// Switched returns a function that is direct while a closure's flag is not set, and
// otherwise following. Neither may capture a variable.
func Switched[F any](id string, direct, following F) F {
	// In Go's calling convention a function value points to the address of its code.
	value := Switch(id, direct, following)
	return *(*F)(Pointer(&value))
}

// Switch is the part of [Switched] that is the same for all types.
//
//go:noinline
func Switch(id string, direct, following any) Pointer {
	state.Lock()
	defer state.Unlock()
	c := closureNamed(id)
	c.direct, c.following = reflect.ValueOf(direct).Pointer(), reflect.ValueOf(following).Pointer()
	c.setFlag()
	return Pointer(&c.code)
}

// Watch registers the flag that the closures from one function literal test
// when they are called.
func Watch(id string, flag *uint8) {
	state.Lock()
	defer state.Unlock()
	c := closureNamed(id)
	c.flag = flag
	c.setFlag()
}

func updateClosures(changes map[string]wire.Closure) {
	state.Lock()
	defer state.Unlock()
	for id, change := range changes {
		c := closureNamed(id)
		c.Closure = change
		c.setFlag()
	}
}

func setClosureFlags() {
	state.Lock()
	defer state.Unlock()
	for _, c := range state.closures {
		c.setFlag()
	}
}

// Outdated warns, once in a cell, that a closure runs with an old definition.
//
//go:noinline
func Outdated(id string) {
	state.Lock()
	defer state.Unlock()
	closureNamed(id).warnOnce()
}

func (c *closure) warnOnce() {
	if c.warned != latest.Load() {
		c.warned = latest.Load()
		warn(c.Stale)
	}
}

// Retire makes the function in a slot give a warning, once in a cell, when it is
// called. That is for one whose name now stands for something of another type.
func Retire(slot any, warning string) {
	f := reflect.ValueOf(slot).Elem()
	old, c := reflect.ValueOf(f.Interface()), closure{Closure: wire.Closure{Stale: warning}}
	call := old.Call
	if old.Type().IsVariadic() {
		call = old.CallSlice
	}
	f.Set(reflect.MakeFunc(old.Type(), func(args []reflect.Value) []reflect.Value {
		state.Lock()
		c.warnOnce()
		state.Unlock()
		return call(args)
	}))
}

var frameLine = regexp.MustCompile(`\n\t(\S+):(\d+)`)

// NameUnderway warns of the goroutines that are in the middle of code which the
// run's definitions cannot reach, and keeps the variables that they use.
func (r *Run) NameUnderway() {
	if len(r.request.Underway) == 0 {
		return
	}
	named := map[string]bool{}
	for trace := range bytes.SplitSeq(allStacks(), []byte("\n\n")) {
		if bytes.Contains(trace, []byte("cellrt.(*Run).Do")) {
			continue // an interrupted cell, which goes no further
		}
		for _, m := range frameLine.FindAllSubmatch(trace, -1) {
			loss, ok := r.request.Underway[string(m[1])]
			if !ok || named[loss.Warning] {
				continue
			}
			named[loss.Warning], r.request.Keep = true, append(r.request.Keep, loss.Names...)
			line, _ := strconv.Atoi(string(m[2]))
			at := []wire.Frame{{File: string(m[1]), Line: line}}
			wire.Post(wire.Event{Warning: &wire.Warning{Text: loss.Warning, Stack: at}})
		}
	}
}

func allStacks() []byte {
	for size := 1024 * (runtime.NumGoroutine() + 64); ; size *= 4 {
		buffer := make([]byte, size)
		if n := runtime.Stack(buffer, true); n < size {
			return buffer[:n]
		}
	}
}
