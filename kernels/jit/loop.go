package jit

import (
	"fmt"
	"reflect"
	"unsafe"

	"github.com/gopherlab/gopherlab/internal/device"
)

// A Loop is a kernel with the indices for which it is to run.
type Loop struct {
	Op      string // for messages
	Body    any    // a function of Rank ints
	Size    [3]int
	Rank    int
	Default func() *device.Device // for a kernel that uses no vector or grid

	asPart bool
}

func (l *Loop) points() int { return l.Size[0] * l.Size[1] * l.Size[2] }

// Run runs the kernel. If that has not been translated, row stands in for it:
// it calls the kernel for the indices from (lo, j, k) up to (hi, j, k).
func (l Loop) Run(row func(lo, hi, j, k int)) {
	if reflect.ValueOf(l.Body).IsNil() {
		panic(l.Op + ": the kernel is nil")
	}
	if !l.launch(nil) {
		l.runPlain(row)
	}
}

// Reduce combines the kernel's results, which are of type t, and stores that at
// result. If the kernel has not been translated, fill stands in for it: it puts
// the results from (i, j, k) on along x into some bytes.
func (l Loop) Reduce(how Reduction, t reflect.Type, result unsafe.Pointer, fill func(i, j, k int, into []byte)) {
	r, err := newReducer(how, t)
	switch {
	case err != nil:
		panic(fmt.Sprintf("%s: %v", l.Op, err))
	case reflect.ValueOf(l.Body).IsNil():
		panic(l.Op + ": the kernel is nil")
	case l.points() == 0 && how != Sum:
		panic(l.Op + ": there is no value, since n is 0")
	}
	if !l.launch(r) {
		l.reducePlain(r, fill)
	}
	r.store(result)
}

// A Kept is a loop that runs again and again with the same variables, of which only numbers and arrays may change.
// That saves most of the host's time for a launch. One goroutine at a time may use it.
type Kept struct {
	Loop
	binding binding
}

// Run is [Loop.Run].
func (k *Kept) Run(row func(lo, hi, j, k int)) {
	b := &k.binding
	if b.plan != nil {
		b.read(&k.Loop)
	}
	switch ready := b.plan != nil && b.device == b.plan.device && b.target == b.plan.target; {
	case k.points() == 0:
	case ready || b.translateOrForget(&k.Loop):
		b.run(&k.Loop, nil)
	default:
		k.runPlain(row)
	}
	clear(b.grids)
}

// translateOrForget is translate, but leaves no plan unless that has been compiled.
func (b *binding) translateOrForget(l *Loop) (ok bool) {
	defer func() {
		if !ok {
			b.plan = nil
		}
	}()
	return b.translate(l, nil)
}
