package jit

import (
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/kernels/jit/internal/cpu"
	"github.com/gopherlab/gopherlab/kernels/jit/internal/expand"
	"github.com/gopherlab/gopherlab/kernels/jit/internal/gpu"
	"github.com/gopherlab/gopherlab/kernels/jit/internal/ir"
)

// A plan is a kernel that has been compiled for one device, and for the functions and
// types that it had captured then. It serves any values of the numbers and grids.
type plan struct {
	*expand.Kernel
	device    *device.Device
	target    expand.Target
	source    string
	firstSite int
	traffic   []stream
	updates   []update
	onCPU     cpu.Kernel
	onGPU     gpu.Kernel
}

// A family is the plans for one place in the source, such as the kernel within ops.Map.
type family struct {
	code    *byte
	rank    int
	combine ir.Op
	asPart  bool
}

const mostPlans = 64 // of a family; an older one is expanded again, but not compiled

var (
	plans    sync.Map // family to []*plan, the latest first
	compiled sync.Map // a codeKey to a func() (any, error)
	gpus     sync.Map // *device.Device to openGPU
	// lastTarget is tried first, since the target is only known after an expansion.
	lastTarget atomic.Pointer[expand.Target]
)

type openGPU = func() *gpu.Device

type codeKey struct {
	device *device.Device
	source string
}

// prepare binds a plan that is ready to run.
func (b *binding) prepare(l *Loop, r *reducer) error {
	key := family{code: unsafe.StringData(expand.CodeOf(b.function)), rank: l.Rank, asPart: l.asPart}
	if r != nil {
		key.combine = [...]ir.Op{Sum: ir.Add, Min: ir.Min, Max: ir.Max}[r.how]
	}
	known, _ := plans.Load(key)
	earlier, _ := known.([]*plan)
	for _, p := range earlier {
		if b.bind(p, l) && b.device == p.device && b.target == p.target {
			return nil
		}
	}
	p := new(plan)
	if last := lastTarget.Load(); last != nil {
		p.target = *last
	}
	for {
		var err error
		p.Kernel, err = expand.Expand(unsafe.Pointer(&b.function), reflect.TypeOf(l.Body), l.Rank, key.combine, p.target)
		if err != nil {
			return err
		}
		if b.bind(p, l) && b.target == p.target {
			break
		}
		p.target = b.target
	}
	lastTarget.Store(&p.target)
	if p.device = b.device; l.points() == 0 {
		return nil
	}
	if err := p.compile(l.asPart); err != nil {
		return err
	}
	p.firstSite, p.traffic = register(l.Op, l.Rank, p.Sites), streams(&p.Program)
	p.updates = updates(&p.Program)
	plans.Store(key, slices.Concat([]*plan{p}, earlier[:min(len(earlier), mostPlans)]))
	return nil
}

func (p *plan) compile(asPart bool) error {
	var build func() (any, error)
	if p.device.IsGPU() {
		open, _ := gpus.LoadOrStore(p.device, sync.OnceValue(func() *gpu.Device { return gpu.Open(p.device, explain, Poll) }))
		if asPart {
			if p.onGPU.Device = open.(openGPU)(); p.target.Small {
				p.source = gpu.PartSource(&p.Program)
			}
			return nil
		}
		p.source = gpu.Source(&p.Program, p.target.Small)
		build = func() (any, error) { return open.(openGPU)().Compile(&p.Program, p.source) }
	} else {
		p.source = cpu.Source(&p.Program)
		build = func() (any, error) { return cpu.Compile(p.source) }
	}
	key := codeKey{p.device, p.source}
	once, _ := compiled.LoadOrStore(key, sync.OnceValues(build))
	kernel, err := once.(func() (any, error))()
	if err != nil {
		compiled.Delete(key) // the cause may pass, as a full disk does
	}
	p.onCPU, _ = kernel.(cpu.Kernel)
	p.onGPU, _ = kernel.(gpu.Kernel)
	return err
}
