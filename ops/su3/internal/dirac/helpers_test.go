package dirac_test

import (
	"math"
	"math/cmplx"
	"testing"

	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/rng"
	"github.com/gopherlab/gopherlab/ops/su3"
)

type (
	field  = su3.Field[complex128]
	vector = ops.Vector[complex128]
	mat    = su3.Mat[complex128]
	spinor = su3.Spinor[complex128]
)

func must[V any](v V, err error) V {
	if err != nil {
		panic(err)
	}
	return v
}

// warm returns a field between a cold and a hot one.
func warm(seed int, dims ...int) *field {
	links := su3.Hot[complex128](rng.New(seed), dims...).Links(nil).Host()
	for i, u := range links {
		links[i] = u.TracelessAntiHermitian().Scale(0.6).Exp()
	}
	return must(su3.FromLinks(su3.FromSlice(links), dims...))
}

func noise(seed, sites int) *vector {
	x := ops.Zeros[complex128](12 * sites)
	rng.Normal(rng.New(seed), x, 0, 1)
	return x
}

func product[T ops.Complex](apply func(y, x *ops.Vector[T]), x *ops.Vector[T]) *ops.Vector[T] {
	y := ops.Like(x)
	apply(y, x)
	return y
}

// spinors returns the field of v on the host.
func spinors(v *vector) []spinor {
	f, all := su3.AsSpinors(v.To(ops.CPU())), make([]spinor, v.Len()/12)
	for i := range all {
		all[i] = f.At(i)
	}
	return all
}

// mapSites returns the field that has f of each spinor of v.
func mapSites(v *vector, f func(site int, psi spinor) spinor) *vector {
	out := v.To(ops.CPU())
	for i, psi := range spinors(v) {
		su3.AsSpinors(out).Set(i, f(i, psi))
	}
	return out.To(v.Device())
}

func coordinates(site int, dims []int) (x [4]int) {
	for mu, n := range dims {
		site, x[mu] = site/n, site%n
	}
	return x
}

func number(x [4]int, dims []int) (site int) {
	for mu := 3; mu >= 0; mu-- {
		site = site*dims[mu] + (x[mu]+2*dims[mu])%dims[mu]
	}
	return site
}

func same(t *testing.T, what string, got, want *vector, tolerance float64) {
	t.Helper()
	if d := ops.Norm2(ops.Sub(nil, got, want)) / ops.Norm2(want); !(d < tolerance) {
		t.Errorf("%s is off by %g", what, d)
	}
}

// sameEach holds each number to a relative tolerance, however small it is.
func sameEach(t *testing.T, what string, got, want []float64, tolerance float64) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%s has %d numbers, want %d", what, len(got), len(want))
	}
	for i := range want {
		if !(math.Abs(got[i]-want[i]) <= tolerance*math.Abs(want[i])) {
			t.Errorf("%s has %g at %d, want %g", what, got[i], i, want[i])
		}
	}
}

func adjoint(a su3.Spin) (b su3.Spin) {
	for k := range 16 {
		b[k/4][k%4] = cmplx.Conj(a[k%4][k/4])
	}
	return b
}
