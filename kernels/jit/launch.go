package jit

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/parallel"
	"github.com/gopherlab/gopherlab/kernels/jit/internal/cpu"
	"github.com/gopherlab/gopherlab/kernels/jit/internal/expand"
	"github.com/gopherlab/gopherlab/kernels/jit/internal/ir"
)

// A binding is a plan with the values of one launch.
type binding struct {
	*plan
	function unsafe.Pointer // the variable that the plan starts from
	found    expand.Found
	grids    []device.Location
	inputs   []byte
	device   *device.Device
	target   expand.Target
}

var bindings = sync.Pool{New: func() any { return new(binding) }}

func (b *binding) release() {
	clear(b.found[:cap(b.found)])
	clear(b.grids[:cap(b.grids)])
	b.function = nil
	bindings.Put(b)
}

// translate binds the translation of a kernel, and reports false if plain Go has to stand in for that.
func (b *binding) translate(l *Loop, r *reducer) bool {
	b.function = reflectedClosure(l.Body)
	err := b.prepare(l, r)
	if err == nil {
		b.checkUpdates(l)
		return true
	}
	_, unmarked := errors.AsType[*expand.Unmarked](err)
	switch {
	case unmarked && l.Default().IsGPU():
		panic(fmt.Errorf("%s: %w, so it cannot run on %v: %s", l.Op, err, l.Default(), missingStep))
	case !unmarked && !errors.Is(err, cpu.ErrNoCompiler):
		panic(located(err))
	}
	return false
}

// launch runs the translation of the kernel, and reports false if there is none.
func (l *Loop) launch(r *reducer) bool {
	b := bindings.Get().(*binding)
	defer b.release()
	if !b.translate(l, r) {
		return false
	}
	b.run(l, r)
	return true
}

func (b *binding) run(l *Loop, r *reducer) {
	epoch := atomic.LoadInt64(&interrupts)
	if !b.Whole {
		Poll() // for an interrupt that has come while the kernel was compiled
	}
	switch {
	case l.points() == 0:
	case !b.device.IsGPU():
		b.runOnCPU(l, r, epoch)
	case r == nil:
		b.onGPU.Run(b.inputs, l.Size, b.firstSite)
	default:
		b.onGPU.Reduce(b.inputs, l.Size, b.firstSite, r.totals)
	}
	b.count(l.points())
	runtime.KeepAlive(b.grids)
}

const missingStep = `build the program with "gopherlab go build" (or run, or test), or choose the CPU with GOPHERLAB_DEVICE=cpu`

// reflectedClosure returns the closure of a function. An interface holds a function as it holds a pointer.
func reflectedClosure(f any) unsafe.Pointer { return (*[2]unsafe.Pointer)(unsafe.Pointer(&f))[1] }

// bind reads a plan's inputs, and finds the target for them. It reports false if the plan is for other functions or types.
func (b *binding) bind(p *plan, l *Loop) bool {
	if !p.Capture.Follow(unsafe.Pointer(&b.function), &b.found) {
		return false
	}
	b.plan = p
	b.read(l)
	return true
}

// read takes the values of the inputs from where they have been found.
func (b *binding) read(l *Loop) {
	p := b.plan
	b.grids, b.device = slices.Grow(b.grids[:0], len(p.Capture.Grids))[:len(p.Capture.Grids)], nil
	small := max(l.Size[0], l.Size[1], l.Size[2]) < expand.SmallExtent(l.Rank)
	for i := range b.grids {
		device.Locate((*device.Array[byte])(b.found.At(p.Capture.Grids[i].Address)), &b.grids[i])
		small = small && b.grids[i].Len < expand.SmallSize
	}
	if cap(b.inputs) < max(p.Bytes, 8) {
		b.inputs = hostmem.Cast[byte](make([]uint64, p.Bytes/8+1))
	}
	b.inputs = b.inputs[:max(p.Bytes, 8)]
	first := ""
	for _, in := range p.Inputs {
		word := (*int)(unsafe.Pointer(&b.inputs[in.Offset]))
		switch source := in.Source.(type) {
		case expand.Bytes:
			copy(b.inputs[in.Offset:], bytesAt(b.found.At(source.Address), source.Size))
		case expand.Length:
			*word = b.grids[source.Grid].Len
		case expand.Plane:
			at, name := &b.grids[source.Grid], p.Capture.Grids[source.Grid].Name
			*word = int(at.Base) + source.Field.Plane*at.Total + source.Field.Size*at.First
			switch {
			case at.Freed:
				panic(fmt.Sprintf("%s: %s has been freed", l.Op, name))
			case b.device == nil:
				b.device, first = at.Device, name
			case at.Device != b.device && at.Device != nil:
				panic(fmt.Sprintf("%s: %s is on %v, but %s is on %v", l.Op, name, at.Device, first, b.device))
			}
		}
	}
	if b.device == nil {
		b.device = l.Default()
	}
	b.target = expand.Target{GPU: b.device.IsGPU(), Small: b.device.IsGPU() && small}
}

// interrupts counts the calls of Interrupt.
var interrupts int64

// Interrupt stops all translated kernels that are running or queued, even endless ones.
func Interrupt() {
	atomic.AddInt64(&interrupts, 1)
	for _, d := range gpus.Range {
		d.(openGPU)().Interrupt()
	}
}

// Settle waits for the kernels that [Interrupt] has stopped, so that no later call reports them.
func Settle() {
	for _, d := range gpus.Range {
		_ = d.(openGPU)().Recover()
	}
}

func (b *binding) runOnCPU(l *Loop, r *reducer, epoch int64) {
	n := l.points()
	shared := &cpu.Launch{Size: l.Size, Piece: n, Epoch: epoch, Interrupts: &interrupts}
	if b.Whole {
		shared.Interrupts = &shared.Epoch
	}
	// A core takes some ten microseconds of work at a time, and more of a long loop.
	grain := (max(400_000/(b.Cost+4), n/(16*runtime.GOMAXPROCS(0))) + strands) &^ (strands - 1)
	var partials []uint64
	if r != nil {
		shared.Piece = pieceLength(n)
		partials = make([]uint64, (n+shared.Piece-1)/shared.Piece*strands*len(r.parts))
		shared.Partials, grain = &partials[0], (grain/shared.Piece+1)*shared.Piece
	} else if grain > l.Size[0] {
		grain -= grain % l.Size[0]
	}
	// The fault with the lowest index is reported, whichever core meets one first.
	type failure struct {
		ir.Fault
		lo int
	}
	var first atomic.Pointer[failure]
	parallel.ForShares(n, grain, func(lo, hi int) {
		if known := first.Load(); known != nil && known.lo < lo {
			return
		}
		f := &failure{lo: lo}
		b.onCPU.Run(b.inputs, shared, lo, hi, &f.Fault)
		for known := first.Load(); f.Site != 0 && (known == nil || lo < known.lo) && !first.CompareAndSwap(known, f); {
			known = first.Load()
		}
	})
	if fault := first.Load(); fault != nil {
		b.raise(fault.Fault)
	}
	if r != nil {
		r.addStrands(partials)
	}
}

// raise panics with a fault on the CPU.
func (p *plan) raise(fault ir.Fault) {
	if fault.Site != ir.Stopped {
		fault.Site += int64(p.firstSite)
	}
	panic(explain(fault))
}
