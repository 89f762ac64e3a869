package fuse

import (
	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/scalar"
	"github.com/gopherlab/gopherlab/kernels/jit"
)

// A Kernel returns the kernel in Go that sets each entry of dst from any entries of x, with its plain form.
type Kernel[T scalar.Type] func(dst, x device.Array[T]) (l jit.Loop, row func(lo, hi, j, k int))

// Apply states dst = k(x), where x does not involve dst.
func (m *Machine[T]) Apply(dst Vec, k Kernel[T], x Vec) {
	s := step[T]{kind: apply, n: dst.n, dst: dst, gather: m.Stored(x), kernel: k}
	if m.dev.IsGPU() {
		l, _ := m.bound(s)
		if s.part = l.Part(); s.part.Source == "" {
			m.Call(func() { jit.Loop.Run(m.bound(s)) })
			return
		}
	}
	m.add(s)
}

func (m *Machine[T]) bound(s step[T]) (jit.Loop, func(lo, hi, j, k int)) {
	return s.kernel(m.Array(s.dst), m.Array(s.gather))
}

// applications returns the steps of some phases that apply a kernel.
func applications[T scalar.Type](phases []*phase[T]) (steps []step[T]) {
	for _, ph := range phases {
		for _, s := range ph.steps {
			if s.kind == apply {
				steps = append(steps, s)
			}
		}
	}
	return steps
}

// currentPart returns the part of a step, with the values that its kernel captures now.
func (m *Machine[T]) currentPart(s step[T]) jit.Part {
	l, _ := m.bound(s)
	part := l.Part()
	if part.Source != s.part.Source {
		panic(l.Op + ": a function or pointer that the kernel captures has changed during the solve")
	}
	return part
}
