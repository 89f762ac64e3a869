// Package each runs a loop that is written once, over the Data of device arrays, on either device.
//
// The CPU runs it as the plain Go that it is, with no compiler. For a GPU it is translated like a
// user's kernel, and each thread takes a range of one index. So the function must be marked: write
// translated(func…) and run make generate. It must end soon, since neither an interrupt nor an
// earlier kernel's fault stops it.
package each

import (
	"reflect"
	"unsafe"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/parallel"
	"github.com/gopherlab/gopherlab/kernels/jit"
)

// Translate makes the CPU run the translations too, so that tests can check them without a GPU.
var Translate bool

// Translates reports whether loops on a device run as kernels.
func Translates(dev *device.Device) bool { return dev.IsGPU() || Translate }

// Range calls body on ranges that cover [0, n). A core takes grain indices at a time.
func Range(dev *device.Device, n, grain int, body func(lo, hi int)) {
	if !Translates(dev) {
		parallel.For(n, grain, body)
		return
	}
	loop(dev, n, body).Run(func(lo, hi, _, _ int) { body(lo, hi) })
}

// Sum is [Range] that adds up what body returns.
func Sum(dev *device.Device, n, grain int, body func(lo, hi int) int64) int {
	return reduce(dev, n, grain, body, jit.Sum, func(a, b int64) int64 { return a + b })
}

// Max is [Range] that returns the greatest of zero and what body returns.
func Max(dev *device.Device, n, grain int, body func(lo, hi int) int64) int {
	return reduce(dev, n, grain, body, jit.Max, func(a, b int64) int64 { return max(a, b) })
}

func reduce(dev *device.Device, n, grain int, body func(lo, hi int) int64, how jit.Reduction,
	combine func(a, b int64) int64) int {
	var result int64
	if n == 0 || !Translates(dev) {
		for _, part := range parallel.Partials(n, grain, body) {
			result = combine(result, part)
		}
		return int(result)
	}
	loop(dev, n, body).Reduce(how, reflect.TypeFor[int64](), unsafe.Pointer(&result), nil)
	return int(combine(result, 0))
}

func loop(dev *device.Device, n int, body any) jit.Loop {
	return jit.Loop{Op: "gopherlab", Body: body, Size: [3]int{n, 1, 1}, Rank: 1,
		Default: func() *device.Device { return dev }}
}
