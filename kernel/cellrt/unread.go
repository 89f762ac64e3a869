package cellrt

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/gopherlab/gopherlab/internal/kernel/wire"
	"github.com/gopherlab/gopherlab/kernel/display"
)

// Unread shows an error that the cell does not look at, if it is the first on its line.
// Those that follow are counted.
func Unread(err error) {
	if err == nil {
		return
	}
	var callers [8]uintptr
	runtime.Callers(2, callers[:])
	if !wire.Connected() { // a program has no cell at whose end to count
		if _, seen := unreadCalls.LoadOrStore(callers, true); !seen {
			warn(wire.Unchecked + display.Text(err))
		}
		return
	}
	place, known := unreadCalls.Load(callers)
	if !known {
		frames := framesAt(callers[:])
		at := frames[max(slices.IndexFunc(frames, isCell), 0)]
		place = wire.Frame{File: at.File, Line: at.Line}
		unreadCalls.Store(callers, place)
	}
	unread.Lock()
	unread.counts[place.(wire.Frame)]++
	isFirst := unread.counts[place.(wire.Frame)] == 1
	unread.Unlock()
	if isFirst {
		warn(wire.Unchecked + display.Text(err))
	}
}

var (
	unreadCalls sync.Map // the line of a cell, by the addresses of the calls that lead from it to Unread
	unread      = struct {
		sync.Mutex
		counts map[wire.Frame]int // since the last cell ended
	}{counts: map[wire.Frame]int{}}
)

// countUnread tells of the lines that have had more errors than the one that was shown.
func countUnread() {
	unread.Lock()
	defer unread.Unlock()
	byLine := func(a, b wire.Frame) int { return cmp.Or(a.Line-b.Line, strings.Compare(a.File, b.File)) }
	for _, at := range slices.SortedFunc(maps.Keys(unread.counts), byLine) {
		if n := unread.counts[at]; n > 1 {
			text := fmt.Sprintf("%d errors in all went unread here", n)
			wire.Post(wire.Event{Warning: &wire.Warning{Text: text, Stack: []wire.Frame{at}}})
		}
	}
	clear(unread.counts)
}

// Concrete returns a value of a concrete error type as an error. Its zero value,
// such as a nil pointer, is none.
func Concrete(err error) error {
	if reflect.ValueOf(err).IsZero() {
		return nil
	}
	return err
}

// Unread1 is [Unread] within an expression, for an error of any type.
func Unread1[E error](err E) E {
	if isInterface := any(*new(E)) == nil; isInterface {
		Unread(err)
	} else {
		Unread(Concrete(err))
	}
	return err
}

// Unread2 is [Unread1] for a call with two results.
func Unread2[A any, E error](a A, err E) (A, E) { return a, Unread1(err) }

// Unread3 is [Unread1] for a call with three results.
func Unread3[A, B any, E error](a A, b B, err E) (A, B, E) { return a, b, Unread1(err) }

// Unread4 is [Unread1] for a call with four results.
func Unread4[A, B, C any, E error](a A, b B, c C, err E) (A, B, C, E) { return a, b, c, Unread1(err) }

// UnreadDeferred is [Unread] for a deferred call, which often closes a file again.
func UnreadDeferred(err error) {
	if !errors.Is(err, os.ErrClosed) {
		Unread(err)
	}
}

// holding counts the calls of [Defer] that hold a panic.
var holding atomic.Int32

// Defer is deferred in place of a call whose error is to be shown. Since that
// call is then no deferred one to Go, its recover cannot see a panic. So Defer
// catches the panic, holds it for [Recover], and raises it again if it is left.
func Defer(call func()) {
	caught, me := recover(), self()
	if caught == nil {
		call()
		return
	}
	me.caught = caught
	holding.Add(1)
	defer holding.Add(-1)
	if call(); me.caught != nil {
		panic(caught)
	}
}

// Recover passes on the result of recover. To a function that [Defer] is calling
// it gives the panic that is held for it.
//
//go:noinline
func Recover(value any) any {
	if value != nil || holding.Load() == 0 {
		return value
	}
	// Above this are the function, the call that Defer was given, and Defer.
	pc, _, _, _ := runtime.Caller(3)
	if me := self(); me != nil && strings.HasSuffix(runtime.FuncForPC(pc).Name(), "cellrt.Defer") {
		value, me.caught = me.caught, nil
	}
	return value
}
