package mat3

import (
	"fmt"
	"testing"

	"github.com/gopherlab/gopherlab/internal/cuda"
	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/devtest"
)

// userKernel uses every part of the header.
const userKernel = `#include "mat3/su3.cuh"
template <class T> __global__ void use(su3::Mat<T>* out, su3::Mat<T> a, bool show) {
    for (int k = 1; k <= 8; k++) out[k] = su3::gellMann<T>(k);
    double reals[18];
    toReals(reals, a);
    out[0] = T(0, 2) * su3::fromReals<T>(reals) - 0.5 * adj(a) + su3::identity<T>() + su3::zero<T>();
    out[9] = outer(a * col(a, 2), col(expAlgebra(tracelessAntiHermitian(a)), 0));
    int next = 0;
    out[10] = su3::haar<T>([&] { return reals[next++]; });
    auto inverse = a, projected = a, singular = su3::zero<T>();
    const bool ok = invert(inverse) && project(projected) && !invert(singular) && !project(singular);
    out[11] = ok ? inverse : singular, out[12] = projected, out[13] = exp(a);
    const su3::Mat<float> r = {{{1, 2, 0}, {0, 1, 0}, {4, 0, -1}}};
    out[14] = realMul(r, adjMul(a, mulAdj(a * a, a)));
    const su3::Mat2<T> p = {{{a[0][0], a[0][1]}, {a[1][0], a[1][1]}}};
    out[15] = {{{trace(a), det(a), T(defect(a))}, {(p * p)[0][1], (p * p)[1][0], 0}, {0, 0, 0}}};
    if (show) print(a);
}`

func TestHeaderCompiles(t *testing.T) {
	devtest.CompileSource(t, "use.cu", userKernel, "use<complex64>", "use<complex128>")
}

func TestHeaderComputes(t *testing.T) {
	t.Run("complex64", func(t *testing.T) { testHeader[complex64](t, "use<complex64>", 1e-6) })
	t.Run("complex128", func(t *testing.T) { testHeader[complex128](t, "use<complex128>", 1e-14) })
}

func testHeader[T Complex](t *testing.T, name string, tolerance float64) {
	dev := devtest.GPU(t)
	a := Wide{{1, 2i, 0.5}, {-1i, 0.25, 3}, {2, 1 + 1i, -1}}
	inverse, _ := a.Inverse()
	projected, _ := a.Project()
	p := Mat2[complex128]{{a[0][0], a[0][1]}, {a[1][0], a[1][1]}}
	want := [...]Wide{
		0:  a.Scale(2i).Sub(a.Adj().Scale(0.5)).Add(Identity[complex128]()),
		9:  a.MulVec(a.Col(2)).Outer(a.TracelessAntiHermitian().Exp().Col(0)),
		10: Reunitarize(a), inverse, projected, a.Exp(),
		14: RealMul([3][3]float32{{1, 2, 0}, {0, 1, 0}, {4, 0, -1}}, a.AdjMul(a.Mul(a).MulAdj(a))),
		15: {{a.Trace(), a.Det(), complex(a.Defect(), 0)}, {p.Mul(p)[0][1], p.Mul(p)[1][0]}},
	}
	for k := 1; k <= 8; k++ {
		want[k] = GellMann[complex128](k)
	}
	out := device.Make[Mat[T]](dev, len(want))
	device.Generated(dev, userKernel, name).Launch(cuda.Blocks(1, 1), out, Convert[T](a), false)
	for k, got := range out.Download() {
		near(t, fmt.Sprint("matrix ", k), Convert[complex128](got), want[k], tolerance)
	}
}
