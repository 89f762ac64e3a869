package fourier

import (
	"runtime"
	"unsafe"

	"github.com/gopherlab/gopherlab/internal/cuda"
	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

func onGPU[D, S scalar.Type](dst device.Array[D], x device.Array[S], shape []int, inverse bool) {
	t := cuda.Transform{Real: !scalar.IsComplex[D]() || !scalar.IsComplex[S](), Single: scalar.IsSingle[S]()}
	copy(t.Shape[:], shape)
	ctx := device.Context(x.Device())
	if err := ctx.FFT(t, dst.DeviceAddr(ctx), x.DeviceAddr(ctx), inverse); err != nil {
		panic(err)
	}
	runtime.KeepAlive(dst)
	runtime.KeepAlive(x)
}

// paired reports whether reals start where a complex number could, as cuFFT needs. A view may not.
func paired[R scalar.Real](x device.Array[R]) bool {
	return x.DeviceAddr(device.Context(x.Device()))%(2*unsafe.Sizeof(R(0))) == 0
}

func realOnGPU[C scalar.Complex, R scalar.Real](dst device.Array[C], x device.Array[R], shape []int) {
	if !paired(x) {
		x = x.To(x.Device())
		defer x.Free()
	}
	onGPU(dst, x, shape, false)
}

func inverseRealOnGPU[R scalar.Real, C scalar.Complex](
	dst device.Array[R], x device.Array[C], shape []int, mend Mender[C],
) {
	work := device.Make[C](x.Device(), x.Len()) // cuFFT overwrites its input
	defer work.Free()
	mend(work, x, shape, 1/float64(dst.Len()))
	if paired(dst) {
		onGPU(dst, work, shape, true)
		return
	}
	out := device.Make[R](dst.Device(), dst.Len())
	defer out.Free()
	onGPU(out, work, shape, true)
	dst.CopyFrom(out)
}
