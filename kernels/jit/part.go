package jit

import (
	"runtime"
	"sync/atomic"

	"github.com/gopherlab/gopherlab/kernels/jit/internal/cpu"
	"github.com/gopherlab/gopherlab/kernels/jit/internal/gpu"
	"github.com/gopherlab/gopherlab/kernels/jit/internal/ir"
)

// A solver runs a kernel within its own passes over memory: in pieces on the CPU, and as a part of its kernel on a GPU.

// Pieces returns the function that runs a kernel on the CPU for the points [lo, hi), counted x fastest,
// with what it captures now. It may be called from many goroutines. row is as for [Loop.Run].
func (l Loop) Pieces(row func(lo, hi, j, k int)) func(lo, hi int) {
	b := new(binding)
	if !b.translate(&l, nil) {
		return func(lo, hi int) { l.rows(lo, hi, row) }
	}
	shared := &cpu.Launch{Size: l.Size, Piece: l.points(), Epoch: atomic.LoadInt64(&interrupts), Interrupts: &interrupts}
	return func(lo, hi int) {
		var fault ir.Fault
		if b.onCPU.Run(b.inputs, shared, lo, hi, &fault); fault.Site != 0 {
			b.raise(fault)
		}
		runtime.KeepAlive(b)
	}
}

// A Part is a kernel that ends by setting an entry of a vector, as CUDA C++ that returns the entry instead.
type Part struct {
	Source   string // equal for equal code; see [Part.Named]
	Argument []byte // the value of its type, with what the kernel captures now
	Keep     any    // the memory that this points to
}

// Part returns the kernel as a part on a GPU. Its Source is "" if it is too large for that, or sets more than that entry.
func (l Loop) Part() Part {
	l.asPart = true
	b := new(binding)
	if !b.translate(&l, nil) || b.source == "" {
		return Part{}
	}
	return Part{b.source, b.onGPU.PartArgument(b.inputs, l.Size, b.firstSite), b.grids}
}

// Named returns the source under a name of its own, and its type, whose method at gives the entry at a point.
func (p Part) Named(name string) (source, cType string) { return gpu.Named(p.Source, name) }
