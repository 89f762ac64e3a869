package fuse

import (
	"fmt"
	"slices"
	"time"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// A Program is a recorded sequence of steps.
type Program[T scalar.Type] struct {
	m        *Machine[T]
	phases   []*phase[T]
	fused    bool // on a GPU all phases are one kernel, rather than one each
	launches []*launch[T]
}

// A phase is one pass over n rows followed by scalar logic, or else a call.
type phase[T scalar.Type] struct {
	n     int
	steps []step[T]
	logic []statement
	call  func()
}

// maxSums is the most sums in a phase, each of which may have two parts.
const maxSums = device.GridSums / 2

// Record returns the program of the steps that state calls on m.
func (m *Machine[T]) Record(state func()) *Program[T] {
	defer func(outer *Program[T]) { m.recording = outer }(m.recording)
	m.recording = &Program[T]{m: m}
	state()
	p := m.recording
	if m.dev.IsGPU() {
		// A pass that needs no barrier is faster as a kernel of its own.
		needsNone := slices.ContainsFunc(p.phases, func(ph *phase[T]) bool { return !ph.changesScalars() })
		p.fused = len(p.phases) > 1 && p.canFuse() && (!needsNone || p.mixesLengths())
		m.gpu.unloaded = append(m.gpu.unloaded, p)
	}
	return p
}

// A Loop is a program that repeats itself until it stops.
type Loop[T scalar.Type] struct{ round *Program[T] }

// RecordLoop is [Machine.Record] for one round of a loop.
func (m *Machine[T]) RecordLoop(state func()) Loop[T] {
	p := m.Record(state)
	p.fused = m.dev.IsGPU() && p.canFuse()
	return Loop[T]{p}
}

func (p *Program[T]) canFuse() bool {
	calls := slices.ContainsFunc(p.phases, func(ph *phase[T]) bool { return ph.call != nil })
	return len(p.phases) > 0 && !calls && (p.m.FuseLengths || !p.mixesLengths())
}

func (p *Program[T]) mixesLengths() bool {
	return slices.ContainsFunc(p.phases, func(ph *phase[T]) bool { return ph.n != p.phases[0].n })
}

// lastPhase returns the last phase if it fits, and otherwise a new one.
func (m *Machine[T]) lastPhase(fits func(*phase[T]) bool) *phase[T] {
	p := m.recording
	if k := len(p.phases) - 1; k < 0 || p.phases[k].call != nil || !fits(p.phases[k]) {
		p.phases = append(p.phases, &phase[T]{})
	}
	return p.phases[len(p.phases)-1]
}

func (m *Machine[T]) add(s step[T]) {
	for _, t := range s.terms {
		if t.vec.n != s.n {
			panic(fmt.Sprintf("fuse: a step on vectors of %d and %d entries", s.n, t.vec.n))
		}
	}
	ph := m.lastPhase(s.joins)
	ph.n, ph.steps = s.n, append(ph.steps, s)
}

func (m *Machine[T]) addLogic(s statement) {
	ph := m.lastPhase(func(*phase[T]) bool { return true })
	ph.logic = append(ph.logic, s)
}

// joins reports whether s can be done in the same pass as the steps of ph.
func (s step[T]) joins(ph *phase[T]) bool {
	if len(ph.steps) == 0 || ph.n != s.n {
		return false
	}
	if s.sum != nil || s.private {
		// It reads no scalar and changes nothing that a stop would keep, so it may pass the logic.
		return len(ph.sums()) < maxSums && ph.steps[0].kind != sumChunks
	}
	return len(ph.logic) == 0 && s.kind != sumChunks && !slices.ContainsFunc(ph.steps, func(before step[T]) bool {
		return before.kind == sumChunks || s.gathersResultOf(before) || before.gathersResultOf(s) ||
			before.sum != nil && slices.ContainsFunc(s.terms, func(t Term) bool { return t.coef.reads(before.sum) })
	})
}

func (s step[T]) gathersResultOf(other step[T]) bool {
	return other.sum == nil && slices.Contains(s.gather.arrays[:], other.dst.array())
}

// sums returns the variables that receive the sums of ph.
func (ph *phase[T]) sums() (sums []*Scalar) {
	for _, s := range ph.steps {
		if s.sum != nil {
			sums = append(sums, s.sum)
		}
	}
	return sums
}

func (ph *phase[T]) changesScalars() bool { return len(ph.logic) > 0 || len(ph.sums()) > 0 }

func (ph *phase[T]) canStop() bool {
	return slices.ContainsFunc(ph.logic, func(s statement) bool { return s.stop != 0 })
}

// Run runs the program once. On a GPU it waits only where the program can stop.
func (p *Program[T]) Run() Stop {
	m := p.m
	if p.fused {
		if p.runOnGPU(0); slices.ContainsFunc(p.phases, (*phase[T]).canStop) {
			return m.takeStop()
		}
		return 0
	}
	for k, ph := range p.phases {
		switch {
		case ph.call != nil:
			ph.call()
		case m.dev.IsGPU():
			p.runOnGPU(k)
		default:
			m.runOnCPU(ph)
		}
		if ph.canStop() {
			if stop := m.takeStop(); stop != 0 {
				return stop
			}
		}
	}
	return 0
}

func (m *Machine[T]) takeStop() Stop {
	m.fetch()
	stop := m.stop
	m.stop = 0
	return stop
}

// pause is about how long a loop runs before it comes up for air.
const pause = 50 * time.Millisecond

// Run runs the loop until it stops. It calls between, which may panic to end it,
// several times a second.
func (l Loop[T]) Run(between func()) Stop {
	batch := l.round.batchFromHost
	if l.round.fused {
		batch = l.round.batchOnGPU
	}
	for {
		if stop := batch(); stop != 0 {
			return stop
		}
		between()
	}
}

func (p *Program[T]) batchFromHost() Stop {
	for start := time.Now(); time.Since(start) < pause; {
		if stop := p.Run(); stop != 0 {
			return stop
		}
	}
	return 0
}
