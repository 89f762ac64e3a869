package each

import (
	"sync"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/kernels/jit"
)

// A Formula is one kernel for one type of operands, for calls so short that the host's time matters.
// The zero value is ready for use.
type Formula struct{ idle sync.Pool }

type kept[A any] struct {
	jit.Kept
	operands A
	dev      *device.Device
	row      func(lo, hi, j, k int)
}

// Run runs a formula for every i in [0, n), on a device that [Translates]. kernel returns the same marked function
// each time, which reads only numbers and arrays through its pointer.
func Run[A any](f *Formula, dev *device.Device, n int, operands A, kernel func(*A) func(i int)) {
	k, _ := f.idle.Get().(*kept[A])
	if k == nil {
		k = keep(kernel)
	}
	k.operands, k.dev, k.Size[0] = operands, dev, n
	k.Run(k.row)
	k.operands = *new(A)
	f.idle.Put(k)
}

func keep[A any](kernel func(*A) func(i int)) *kept[A] {
	k := new(kept[A])
	body := kernel(&k.operands)
	k.Loop = loop(nil, 0, body)
	k.Default = func() *device.Device { return k.dev }
	k.row = func(lo, hi, _, _ int) {
		for i := lo; i < hi; i++ {
			body(i)
		}
	}
	return k
}
