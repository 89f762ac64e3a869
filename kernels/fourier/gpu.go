package fourier

import (
	"runtime"
	"unsafe"

	"github.com/gopherlab/gopherlab/cuda"
	"github.com/gopherlab/gopherlab/kernels"
	"github.com/gopherlab/gopherlab/kernels/vec"
)

func onGPU[D, S kernels.Scalar](dst kernels.Array[D], x kernels.Array[S], shape []int, inverse bool) {
	t := cuda.Transform{Real: !kernels.IsComplex[D]() || !kernels.IsComplex[S](), Single: kernels.IsSingle[S]()}
	copy(t.Shape[:], shape)
	ctx := x.Device().Context()
	if err := ctx.FFT(t, dst.DeviceAddr(ctx), x.DeviceAddr(ctx), inverse); err != nil {
		panic(err)
	}
	runtime.KeepAlive(dst)
	runtime.KeepAlive(x)
}

// paired reports whether reals start where a complex number could, as cuFFT needs. A view may not.
func paired[R kernels.Real](x kernels.Array[R]) bool {
	return x.DeviceAddr(x.Device().Context())%(2*unsafe.Sizeof(R(0))) == 0
}

func realOnGPU[C kernels.Complex, R kernels.Real](dst kernels.Array[C], x kernels.Array[R], shape []int) {
	if !paired(x) {
		x = x.To(x.Device())
		defer x.Free()
	}
	onGPU(dst, x, shape, false)
}

func inverseRealOnGPU[R kernels.Real, C kernels.Complex](
	dst kernels.Array[R], x kernels.Array[C], shape []int, mend func(kernels.Array[C], []int),
) {
	work := kernels.Make[C](x.Device(), x.Len()) // cuFFT overwrites its input
	defer work.Free()
	vec.Scale(work, C(complex(1/float64(dst.Len()), 0)), x)
	mend(work, shape)
	if paired(dst) {
		onGPU(dst, work, shape, true)
		return
	}
	out := kernels.Make[R](dst.Device(), dst.Len())
	defer out.Free()
	onGPU(out, work, shape, true)
	dst.CopyFrom(out)
}
