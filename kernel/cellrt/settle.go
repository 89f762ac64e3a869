package cellrt

import (
	"regexp"
	"runtime/pprof"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/gopherlab/gopherlab/internal/kernel/wire"
)

// A goroutine that is inside another package cannot be stopped, and that package may go on
// writing to what it was given. So a stopped run has settled only when each of its goroutines
// has ended, or waits in a way that is known to write nothing.

const (
	quickCall = 50 * time.Millisecond // for which a call may go on calling back, so that a short one stays whole
	longPause = 50 * time.Millisecond // between two looks
	calmLooks = 3                     // in a row, since a goroutine that has just been woken still looks blocked
)

// Settle waits for the call that [Run.Do] has reported as unfinished.
func (r *Run) Settle() { r.settle(nil) }

// settle waits until the stopped run can write no more. If its time is up first, it
// returns the call that is holding it up.
func (r *Run) settle(timeUp <-chan time.Time) *wire.Call {
	start, calm := time.Now(), 0
	for pause := time.Millisecond; calm < calmLooks; pause = min(2*pause, longPause) {
		select {
		case <-r.idle:
		case <-time.After(pause):
		}
		r.mu.Lock()
		gone := r.live == 0
		r.mu.Unlock()
		if gone && !r.cutShort.Load() {
			break
		}
		call := r.unfinished()
		if call == nil {
			calm++
			continue
		}
		calm = 0
		if time.Since(start) > quickCall {
			setOverdue(1)
		}
		select {
		case <-timeUp:
			r.stoppedAt(call.Stack)
			return call
		default:
		}
	}
	setOverdue(0)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.settled.Store(true)
	r.updateFlags()
	return nil
}

func setOverdue(flag int32) {
	if atomic.SwapInt32(&Overdue, flag) != flag {
		setClosureFlags()
	}
}

var (
	// onlyWaits matches the calls that write to nothing of their caller's, however long they take.
	onlyWaits = regexp.MustCompile(`^(sync|golang\.org/x/sync/\w+)\..*\.(Wait|R?Lock|Acquire)$|^net\..*(Accept|Dial)|` +
		`^net/http\.(Get|Head|ListenAndServe|Serve$|\(\*(Client|Server)\))|^io\.ReadAll$|^os\.(Open|ReadFile)$`)
	// blocks matches where the runtime holds a goroutine until another one acts.
	blocks = regexp.MustCompile(`^(runtime\.(chanrecv|chansend|selectgo|block|semacquire1|coroswitch)|` +
		`sync\.runtime_notifyListWait)$`)
)

// unfinished returns a call of the run that may still write, or nil.
func (r *Run) unfinished() *wire.Call {
	var helper *wire.Call
	for _, frames := range r.goroutines() {
		has := func(test func(name string) bool) bool {
			return slices.ContainsFunc(frames, func(f wire.Frame) bool { return test(f.Function) })
		}
		isOwn := has(func(name string) bool { return strings.HasSuffix(name, "cellrt.(*Run).guard") }) ||
			frames[len(frames)-1].Function != "runtime.goexit" // its stack is too deep to tell
		call := &wire.Call{Function: calledByCell(frames), Stack: frames}
		blocked := has(blocks.MatchString)
		if isOwn && blocked { // it will not get to say so itself
			r.stoppedAt(frames)
		}
		switch {
		case onlyWaits.MatchString(call.Function):
		case blocked && (call.Function == "" || r.cutShort.Load()): // for the cell, or for a goroutine that is gone
		case isOwn:
			return call
		case r.cutShort.Load() && !has(func(name string) bool { return name == "runtime.netpollblock" }):
			helper = call
		}
	}
	return helper
}

// calledByCell returns the function of another package that a goroutine has entered
// from a cell's code, or at its start, or else "".
func calledByCell(frames []wire.Frame) (name string) {
	for _, f := range frames {
		if isCell(f) {
			break
		} else if isLibrary(f) {
			name = f.Function
		}
	}
	return name
}

// profileEntry matches the addresses of a stack in a profile, and its label.
var profileEntry = regexp.MustCompile(`(?m)^\d+ @ (.*)\n# labels: .*"` + labelKey + `": ?"(\d+)"`)

// goroutines returns the stacks of all that the run has started, or others for it.
func (r *Run) goroutines() (stacks [][]wire.Frame) {
	var profile strings.Builder
	_ = pprof.Lookup("goroutine").WriteTo(&profile, 1) // into memory
	for _, m := range profileEntry.FindAllStringSubmatch(profile.String(), -1) {
		if m[2] != r.number {
			continue
		}
		var addresses []uintptr
		for word := range strings.FieldsSeq(m[1]) {
			address, _ := strconv.ParseUint(word, 0, 64)
			addresses = append(addresses, uintptr(address))
		}
		stacks = append(stacks, framesAt(addresses))
	}
	return stacks
}
