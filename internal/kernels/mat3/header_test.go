package mat3

import (
	"testing"

	"github.com/gopherlab/gopherlab/internal/cuda"
	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/devtest"
)

// userKernel uses the parts of the header that no batch operation does.
const userKernel = `#include "mat3/su3.cuh"
template <class T> __global__ void use(su3::Mat<T>* out, su3::Mat<T> a, bool show) {
    for (int k = 1; k <= 8; k++) out[k] = su3::gellMann<T>(k);
    double reals[18];
    toReals(reals, a);
    out[0] = T(0, 2) * su3::fromReals<T>(reals) - 0.5 * adj(a) + su3::identity<T>() + su3::zero<T>();
    out[9] = outer(a * col(a, 2), col(expAlgebra(tracelessAntiHermitian(a)), 0));
    int next = 0;
    out[10] = su3::haar<T>([&] { return reals[next++]; });
    if (show) print(a);
}`

func TestHeaderCompiles(t *testing.T) {
	devtest.CompileSource(t, "use.cu", userKernel, "use<complex64>", "use<complex128>")
}

func TestHeaderComputes(t *testing.T) {
	dev := devtest.GPU(t)
	a := Wide{{1, 2i, 0.5}, {-1i, 0.25, 3}, {2, 1 + 1i, -1}}
	out := device.Make[Wide](dev, 11)
	device.Generated(dev, userKernel, "use<complex128>").Launch(cuda.Blocks(1, 1), out, a, false)
	got, random := out.Download(), a
	for k := 1; k <= 8; k++ {
		near(t, "a Gell-Mann matrix", got[k], GellMann[complex128](k), 0)
	}
	near(t, "a sum", got[0], a.Scale(2i).Sub(a.Adj().Scale(0.5)).Add(Identity[complex128]()), 1e-15)
	near(t, "an outer product", got[9], a.MulVec(a.Col(2)).Outer(a.TracelessAntiHermitian().Exp().Col(0)), 1e-14)
	random = Reunitarize(random)
	near(t, "a Haar matrix", got[10], random, 1e-14)
}
