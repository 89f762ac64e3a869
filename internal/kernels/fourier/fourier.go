// Package fourier has discrete Fourier transforms of any length in one to three dimensions: its
// own on the CPU, which work in double precision, and cuFFT's on a GPU.
//
// A shape lists the extents with the fastest first, and none may be zero. The transform of reals
// keeps the entries 0 to n/2 of the fastest axis. Inverses divide by the number of points.
package fourier

import (
	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/kernels/vec"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// Complex transforms x into dst, which is x or does not overlap it.
func Complex[C scalar.Complex](dst, x device.Array[C], shape []int, inverse bool) {
	if x.Device().IsGPU() {
		onGPU(dst, x, shape, inverse)
	} else {
		inDouble(dst, x, func(dst, x []complex128) { alongAll(dst, x, 1, shape, inverse) })
	}
	if inverse {
		vec.Scale(dst, C(complex(1/float64(x.Len()), 0)), dst)
	}
}

// Real transforms the reals x, of the given shape, into dst, of the same precision.
func Real[C scalar.Complex, R scalar.Real](dst device.Array[C], x device.Array[R], shape []int) {
	if x.Device().IsGPU() {
		realOnGPU(dst, x, shape)
		return
	}
	inDouble(dst, x, func(dst []complex128, x []float64) {
		realLines(dst, x, shape[0])
		alongAll(dst, dst, shape[0]/2+1, shape[1:], false)
	})
}

// A Mender sets dst to scale times the part of half a spectrum x that reals of some shape give.
type Mender[C scalar.Complex] func(dst, x device.Array[C], shape []int, scale float64)

// InverseReal undoes [Real], for a dst of the given shape. The CPU ignores the part of x that no
// reals give. cuFFT does not, so on a GPU mend is called to take that part out of a copy.
func InverseReal[R scalar.Real, C scalar.Complex](
	dst device.Array[R], x device.Array[C], shape []int, mend Mender[C],
) {
	if x.Device().IsGPU() {
		inverseRealOnGPU(dst, x, shape, mend)
		return
	}
	inDouble(dst, x, func(dst []float64, x []complex128) {
		if len(shape) > 1 {
			work := borrow(len(x))
			defer work.release()
			alongAll(work.data, x, shape[0]/2+1, shape[1:], true)
			x = work.data
		}
		inverseRealLines(dst, x, shape[0], 1/float64(len(dst)))
	})
}

// inDouble runs a transform on arrays of the CPU, through copies if they are in single precision.
func inDouble[D, S, WideD, WideS scalar.Type](dst device.Array[D], x device.Array[S], run func([]WideD, []WideS)) {
	if wide, ok := any(x).(device.Array[WideS]); ok {
		run(any(dst).(device.Array[WideD]).Data(), wide.Data())
		return
	}
	a, b := borrow(x.Len()), borrow(dst.Len())
	defer a.release()
	defer b.release()
	in, out := hostmem.Cast[WideS](a.data)[:x.Len()], hostmem.Cast[WideD](b.data)[:dst.Len()]
	vec.Convert(device.Wrap(in), x)
	run(out, in)
	vec.Convert(dst, device.Wrap(out))
}
