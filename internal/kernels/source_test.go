package kernels_test

import (
	"fmt"
	"math/cmplx"
	"path"
	"testing"

	"github.com/gopherlab/gopherlab/internal/cuda"
	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/internal/kernels"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// Templates are compiled only when instantiated, which each family's tests do.
func TestEveryFileCompiles(t *testing.T) {
	for _, file := range kernels.Files() {
		source := kernels.Source(file)
		if path.Ext(file) == ".cuh" {
			source = fmt.Sprintf("#include %q", file)
		}
		source = "#pragma nv_diag_suppress 177\n" + source // what only templates use looks unused
		t.Run(file, func(t *testing.T) { devtest.CompileSource(t, "main.cu", source) })
	}
}

const headerUse = `#include "reduce.cuh"
template <class T> __global__ void use(T* out, const T* x, T a, int64 n) {
    T v = threadIndex() < n ? x[threadIndex()] : T(0);
    v = conj(v) * a / (a + T(1)) - Real<T>(2) * v;
    Wide<T> sum = blockReduce(Wide<T>(v));
    if (threadIdx.x == 0) out[0] = T(sum), out[1] = T(abs(a) + abs2(a) + real(a) + imag(a));
}`

func TestHeadersCompile(t *testing.T) {
	devtest.CompileSource(t, "use.cu", headerUse, "use<float>", "use<double>", "use<complex64>", "use<complex128>")
}

func TestHeadersCompute(t *testing.T) {
	dev := devtest.GPU(t)
	const a = 3 + 4i
	x, want := make([]complex128, 100), complex128(0)
	for i := range x {
		x[i] = complex(float64(i), 1)
		want += scalar.Conj(x[i])*a/(a+1) - 2*x[i]
	}
	out := device.Make[complex128](dev, 2)
	device.Generated(dev, headerUse, "use<complex128>").Launch(cuda.Blocks(1, 128), out, device.Upload(dev, x), a, len(x))
	if got := out.Download(); cmplx.Abs(got[0]-want) > 1e-10 || got[1] != 5+25+3+4 {
		t.Errorf("got %v, want %v and 37", got, want)
	}
}
