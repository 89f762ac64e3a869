package fuse

import (
	"runtime"
	"slices"
	"sync"
	"unsafe"

	"github.com/gopherlab/gopherlab/internal/cuda"
	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/spmv"
	"github.com/gopherlab/gopherlab/internal/parallel"
	"github.com/gopherlab/gopherlab/internal/scalar"
	"github.com/gopherlab/gopherlab/kernels/jit"
)

// ringSize is how many records a GPU holds until the host fetches them.
const ringSize = 512

// state is the State of fuse.cuh.
type state struct {
	stop, emitted int64
	vars          [maxVars]complex128
	ring          [ringSize]complex128
}

type gpuState[T scalar.Type] struct {
	unloaded []*Program[T] // recorded, but without their launches
	grid     device.Grid
	state    device.Array[state]
	copy     []state
	stale    bool  // a kernel may have changed the state since the last fetch
	pending  int   // the most records that it may have added
	fetched  int64 // records so far
}

func (g *gpuState[T]) free() {
	g.grid.Free()
	g.state.Free()
}

// fetch brings the host's view of the scalars up to date.
func (m *Machine[T]) fetch() {
	g := &m.gpu
	if !g.stale {
		return
	}
	g.state.Read(g.copy)
	s := &g.copy[0]
	m.vars, m.stop = s.vars, Stop(s.stop)
	for ; g.fetched < s.emitted; g.fetched++ {
		m.records = append(m.records, s.ring[g.fetched%ringSize])
	}
	g.stale, g.pending = false, 0
}

// A composed kernel serves all phases of one structure, on any machine.
type composed struct {
	kernel   *cuda.Kernel
	tile     int   // the rows that a thread takes at a time
	barriers int   // in a round; without any it changes no scalar, and takes no Grid
	emits    int   // the most records in a round
	arrays   []int // what its parameters stand for
	inputs   []int
}

// A launch is a composed kernel for particular phases.
type launch[T scalar.Type] struct {
	*composed
	n        int
	others   []any // the lengths of the phases that have another
	width    int   // the threads that it can keep busy
	matrices []*spmv.Matrix[T]
	kernels  []step[T]
}

// composedKernels maps the structure of phases to their *composed, since
// writing the source again would take longer than a small solve.
var composedKernels sync.Map

// find returns the launch of some phases. If their kernel is new, it also
// returns the function that compiles it and so completes the launch.
func (m *Machine[T]) find(phases []*phase[T], loop bool) (l *launch[T], compile func()) {
	l = &launch[T]{n: phases[0].n, width: phases[0].n, matrices: matricesOf(phases), kernels: applications(phases)}
	for _, ph := range phases {
		if ph.n != l.n {
			l.others, l.width = append(l.others, ph.n), max(l.width, ph.n)
		}
	}
	for _, a := range l.matrices {
		l.width = max(l.width, 32*a.OnDevice().Chunks())
	}
	key := structure{m.dev, scalar.CName[T](), loop, device.GridPrelude(m.dev) + string(describe(phases, l.matrices))}
	if known, ok := composedKernels.Load(key); ok {
		l.composed = known.(*composed)
		return l, nil
	}
	return l, func() {
		c, source := compose(phases, loop)
		c.kernel = device.Generated(m.dev, device.GridPrelude(m.dev)+source, "run")
		composedKernels.Store(key, c)
		l.composed = c
	}
}

// load finds the launches of all programs recorded so far, compiling side by side.
func (m *Machine[T]) load() {
	var missing []func()
	for _, p := range m.gpu.unloaded {
		together := 1
		if p.fused {
			together = len(p.phases)
		}
		p.launches = nil
		for phases := range slices.Chunk(p.phases, together) {
			var l *launch[T]
			var compile func()
			if phases[0].call == nil {
				l, compile = m.find(phases, p.fused)
			}
			if p.launches = append(p.launches, l); compile != nil {
				missing = append(missing, compile)
			}
		}
	}
	parallel.For(len(missing), 1, func(k, _ int) { missing[k]() })
	m.gpu.unloaded = nil
}

func (m *Machine[T]) start(l *launch[T], rounds int) {
	g := &m.gpu
	if g.copy == nil && (m.numVars > 0 || l.barriers > 0) {
		g.state, g.copy = device.Zeros[state](m.dev, 1), make([]state, 1)
	}
	args := append([]any{g.state, l.n, rounds}, l.others...)
	for _, array := range l.arrays {
		args = append(args, m.arrays[array-1])
	}
	for _, in := range l.inputs {
		args = append(args, m.inputs[in])
	}
	for _, a := range l.matrices {
		args = append(args, a.OnDevice().Argument())
	}
	var parts []jit.Part
	for k, s := range l.kernels {
		parts = append(parts, m.currentPart(s))
		args = append(args, parts[k].Argument)
	}
	if l.barriers == 0 {
		l.kernel.Launch(device.CoverEarly((l.width+l.tile-1)/l.tile, plainThreads), args...)
	} else {
		if g.pending+rounds*l.emits > ringSize {
			m.fetch()
		}
		g.grid.Launch(m.dev, l.kernel, l.width, rounds*l.barriers, args...)
		g.stale, g.pending = true, g.pending+rounds*l.emits
	}
	runtime.KeepAlive(l.matrices)
	runtime.KeepAlive(parts)
}

// runOnGPU runs the k-th kernel once.
func (p *Program[T]) runOnGPU(k int) {
	p.m.load()
	p.m.start(p.launches[k], 1)
}

// batchOnGPU runs as many rounds in one launch as take about one pause at the
// speed of a fast GPU. A clock would make the order of sums vary between runs.
func (p *Program[T]) batchOnGPU() Stop {
	p.m.load()
	const bytesPerSecond = 1e12
	entries := 1
	for _, ph := range p.phases {
		for _, s := range ph.steps {
			entries += 2 * s.n
			if s.matrix != nil {
				entries += s.matrix.Val.Len()
			}
		}
	}
	rounds := int(pause.Seconds() * bytesPerSecond / float64(entries*int(unsafe.Sizeof(T(0)))))
	loop := p.launches[0]
	p.m.start(loop, max(1, min(rounds, ringSize/max(loop.emits, 1))))
	return p.m.takeStop()
}
