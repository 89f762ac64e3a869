package cuda

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"unsafe"

	"github.com/ebitengine/purego"
)

// A Transform is a kind of discrete Fourier transform.
type Transform struct {
	Shape  [3]int // the extents, the fastest first, and then zeros
	Real   bool   // from reals, or to them if it is an inverse
	Single bool   // in single precision
}

// cufft is the loaded library, with the plans that were used last.
type cufft struct {
	path                                         string
	create, autoAllocate, plan, setWork, destroy entry
	execute                                      map[fftKind]*entry

	sync.Mutex
	plans []fftPlan // the latest last
}

// An fftKind is a value of cufftType.
type fftKind uintptr

type fftKey struct {
	ctx   *Context
	shape [3]int
	kind  fftKind
}

type fftPlan struct {
	fftKey
	handle    uintptr
	workBytes int
}

const keptPlans = 16

func (t Transform) kind(inverse bool) fftKind {
	const complexToComplex, realToComplex, complexToReal, double = 0x29, 0x2a, 0x2c, 0x40
	kind := fftKind(complexToComplex)
	if t.Real && inverse {
		kind = complexToReal
	} else if t.Real {
		kind = realToComplex
	}
	if !t.Single {
		kind |= double
	}
	return kind
}

func loadFFT(path string) (*cufft, error) {
	handle, err := purego.Dlopen(path, purego.RTLD_NOW)
	if err != nil {
		return nil, err
	}
	lib := &cufft{
		path: path, create: entry{name: "cufftCreate"}, autoAllocate: entry{name: "cufftSetAutoAllocation"},
		plan: entry{name: "cufftMakePlanMany64"}, setWork: entry{name: "cufftSetWorkArea"},
		destroy: entry{name: "cufftDestroy"}, execute: map[fftKind]*entry{},
	}
	entries := []*entry{&lib.create, &lib.autoAllocate, &lib.plan, &lib.setWork, &lib.destroy}
	for kind, name := range map[fftKind]string{0x29: "C2C", 0x2a: "R2C", 0x2c: "C2R", 0x69: "Z2Z", 0x6a: "D2Z",
		0x6c: "Z2D"} {
		lib.execute[kind] = &entry{name: "cufftExec" + name}
		entries = append(entries, lib.execute[kind])
	}
	if err := bind(handle, entries...); err != nil {
		return nil, err
	}
	return lib, nil
}

// FFT queues a transform, without scaling, of the memory at src into that at dst. They may be the
// same unless it is real. A real inverse overwrites src.
func (c *Context) FFT(t Transform, dst, src uintptr, inverse bool) error {
	lib, err := findFFT(c.Arch)
	if err != nil {
		return err
	}
	lib.Lock()
	defer lib.Unlock()
	p, err := lib.planFor(fftKey{c, t.Shape, t.kind(inverse)})
	if err != nil {
		return err
	}
	if p.workBytes > 0 { // from the pool, so that a plan at rest holds little memory
		work := c.Alloc(p.workBytes)
		defer work.Free()
		if err := c.callFFT(&lib.setWork, p.handle, work.Addr(0, p.workBytes)); err != nil {
			return err
		}
	}
	sign := -1
	if inverse {
		sign = 1
	}
	return c.callFFT(lib.execute[p.kind], p.handle, src, dst, uintptr(sign)) // real transforms ignore the sign
}

func (lib *cufft) planFor(key fftKey) (fftPlan, error) {
	if i := slices.IndexFunc(lib.plans, func(p fftPlan) bool { return p.fftKey == key }); i >= 0 {
		p := lib.plans[i]
		lib.plans = append(slices.Delete(lib.plans, i, i+1), p)
		return p, nil
	}
	if len(lib.plans) == keptPlans {
		old := lib.plans[0]
		lib.plans = slices.Delete(lib.plans, 0, 1)
		if err := errors.Join(old.ctx.Sync(), old.ctx.callFFT(&lib.destroy, old.handle)); err != nil {
			return fftPlan{}, err
		}
	}
	p, err := lib.newPlan(key)
	if err != nil { // most likely for want of memory that the pool holds
		key.ctx.Trim()
		p, err = lib.newPlan(key)
	}
	if err == nil {
		lib.plans = append(lib.plans, p)
	}
	return p, err
}

func (lib *cufft) newPlan(key fftKey) (fftPlan, error) {
	var handle int32
	if err := key.ctx.callFFT(&lib.create, uintptr(unsafe.Pointer(&handle))); err != nil {
		return fftPlan{}, err
	}
	p := fftPlan{fftKey: key, handle: uintptr(handle)}
	extents := slices.DeleteFunc(slices.Clone(key.shape[:]), func(n int) bool { return n == 0 })
	slices.Reverse(extents)
	err := key.ctx.callFFT(&lib.autoAllocate, p.handle, 0)
	if err == nil { // null embeddings ask for packed arrays
		err = key.ctx.callFFT(&lib.plan, p.handle, uintptr(len(extents)), uintptr(unsafe.Pointer(&extents[0])),
			0, 1, 0, 0, 1, 0, uintptr(key.kind), 1, uintptr(unsafe.Pointer(&p.workBytes)))
	}
	if err != nil {
		_ = key.ctx.callFFT(&lib.destroy, p.handle) // the first error is the one to report
	}
	return p, err
}

// callFFT calls cuFFT with c current.
//
//go:uintptrescapes
func (c *Context) callFFT(e *entry, args ...uintptr) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := cuCtxSetCurrent.try(unsafe.Slice(&c.handle, 1)...); err != nil {
		return err
	}
	status := e.call(args...)
	if status == 0 {
		return nil
	}
	if err := c.Sync(); err != nil { // an earlier kernel's fault is the cause
		return err
	}
	if status == 2 {
		return fmt.Errorf("cuFFT is out of memory on %v (%s)", c, e.name)
	}
	return fmt.Errorf("cuFFT fails on %v (%s, error %d)", c, e.name, status)
}
