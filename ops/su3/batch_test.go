package su3_test

import (
	"errors"
	"math"
	"math/cmplx"
	"slices"
	"testing"

	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/internal/devtest/long"
	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/scalar"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/rng"
	"github.com/gopherlab/gopherlab/ops/su3"
)

func must[V any](v V, err error) V {
	if err != nil {
		panic(err)
	}
	return v
}

func within(t testing.TB, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %.15g, want %.15g within %.2g", what, got, want, tolerance)
	}
}

// closeTo compares entries, relative to the larger of 1 and what is wanted.
func closeTo[T ops.Complex](t testing.TB, what string, got, want []T, tolerance float64) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%s has %d entries, want %d", what, len(got), len(want))
	}
	for i := range got {
		if !(cmplx.Abs(complex128(got[i]-want[i])) <= tolerance*max(1, cmplx.Abs(complex128(want[i])))) {
			t.Errorf("%s: entry %d of %d is %v, want %v", what, i, len(got), got[i], want[i])
			return
		}
	}
}

// bothPrecisions runs the two instances of a test on every device.
func bothPrecisions(t *testing.T, single, double func(*testing.T)) {
	devtest.Each(t, func(t *testing.T, dev ops.Device) {
		if long.Wanted() || dev.IsGPU() { // each kernel is compiled again for it
			t.Run("complex64", single)
		}
		t.Run("complex128", double)
	})
}

func normals[T ops.Scalar](g *rng.Generator, n int) *ops.Vector[T] {
	v := ops.Zeros[T](n)
	rng.Normal(g, v, 0, 1)
	return v
}

// entriesOf joins the entries of f(0), …, f(n-1).
func entriesOf[T, V any](n int, f func(i int) V) []T {
	items := make([]V, n)
	for i := range items {
		items[i] = f(i)
	}
	return hostmem.Cast[T](items)
}

func TestBatchesAgreeWithValues(t *testing.T) {
	bothPrecisions(t, testBatches[complex64, float64], testBatches[complex128, float32])
}

func testBatches[T ops.Complex, R ops.Real](t *testing.T) {
	type M = su3.Mat[T]
	for _, n := range []int{0, 1, 33, 2500} {
		g := rng.New(uint64(n))
		a, b := su3.AsBatch(normals[T](g, 9*n)), su3.AsBatch(normals[T](g, 9*n))
		u, v, p, q, r := normals[T](g, 3*n), normals[T](g, 3*n), normals[T](g, 4*n), normals[T](g, 4*n), normals[R](g, 9*n)
		x, y, hr := a.Host(), b.Host(), hostmem.Cast[[3][3]R](r.Host())
		hu, hv := hostmem.Cast[su3.Vec[T]](u.Host()), hostmem.Cast[su3.Vec[T]](v.Host())
		hp, hq := hostmem.Cast[su3.Mat2[T]](p.Host()), hostmem.Cast[su3.Mat2[T]](q.Host())

		tolerance := 20 * scalar.Epsilon[T]()
		vectors := func(what string, got *ops.Vector[T], want []T) { closeTo(t, what, got.Host(), want, tolerance) }
		// Each operation runs into a new batch, and in place.
		batches := func(what string, op func(dst, a *su3.Batch[T]) *su3.Batch[T], f func(i int) M) {
			vectors(what, op(nil, a).Vector(), entriesOf[T](n, f))
			c := a.Clone()
			op(c, c)
			vectors(what+" in place", c.Vector(), entriesOf[T](n, f))
		}
		with := func(op func(dst, a, b *su3.Batch[T]) *su3.Batch[T]) func(dst, a *su3.Batch[T]) *su3.Batch[T] {
			return func(dst, a *su3.Batch[T]) *su3.Batch[T] { return op(dst, a, b) }
		}
		batches("Add", with(su3.Add), func(i int) M { return x[i].Add(y[i]) })
		batches("Sub", with(su3.Sub), func(i int) M { return x[i].Sub(y[i]) })
		batches("Sub from", func(dst, a *su3.Batch[T]) *su3.Batch[T] { return su3.Sub(dst, b, a) }, func(i int) M { return y[i].Sub(x[i]) })
		batches("Scale", func(dst, a *su3.Batch[T]) *su3.Batch[T] { return su3.Scale(dst, 2-1i, a) }, func(i int) M { return x[i].Scale(2 - 1i) })
		batches("Mul", with(su3.Mul), func(i int) M { return x[i].Mul(y[i]) })
		batches("square", func(dst, a *su3.Batch[T]) *su3.Batch[T] { return su3.Mul(dst, a, a) }, func(i int) M { return x[i].Mul(x[i]) })
		batches("MulAdj", with(su3.MulAdj), func(i int) M { return x[i].MulAdj(y[i]) })
		batches("AdjMul", with(su3.AdjMul), func(i int) M { return x[i].AdjMul(y[i]) })
		batches("RealMulEach", func(dst, a *su3.Batch[T]) *su3.Batch[T] { return su3.RealMulEach(dst, r, a) }, func(i int) M { return su3.RealMul(hr[i], x[i]) })
		batches("Adj", su3.Adj, func(i int) M { return x[i].Adj() })
		batches("TracelessAntiHermitian", su3.TracelessAntiHermitian, func(i int) M { return x[i].TracelessAntiHermitian() })
		vectors("Trace", su3.Trace(nil, a), entriesOf[T](n, func(i int) T { return x[i].Trace() }))
		vectors("Det", su3.Det(nil, a), entriesOf[T](n, func(i int) T { return x[i].Det() }))
		vectors("Col", su3.Col(nil, a, 1), entriesOf[T](n, func(i int) su3.Vec[T] { return x[i].Col(1) }))
		vectors("MulVec", su3.MulVec(nil, a, v), entriesOf[T](n, func(i int) su3.Vec[T] { return x[i].MulVec(hv[i]) }))
		vectors("Outer", su3.Outer(nil, u, v).Vector(), entriesOf[T](n, func(i int) M { return hu[i].Outer(hv[i]) }))
		vectors("Mul2", su3.Mul2(nil, p, q), entriesOf[T](n, func(i int) su3.Mat2[T] { return hp[i].Mul(hq[i]) }))
		vectors("Identities", su3.Identities[T](n).Vector(), entriesOf[T](n, func(int) M { return su3.Identity[T]() }))
		vectors("Zeros", su3.Zeros[T](n).Vector(), make([]T, 9*n))

		flat := su3.Flatten[R](nil, a)
		reals := hostmem.Cast[[18]R](flat.Host())
		vectors("Unflatten", su3.Unflatten[T](nil, flat).Vector(), entriesOf[T](n, func(i int) M { return su3.FromReals[T](reals[i]) }))
		closeTo(t, "Flatten", entriesOf[T](n, func(i int) M { return su3.FromReals[T](reals[i]) }), a.Vector().Host(), 1e-7)

		tolerance += 1e-12 // these amplify rounding
		batches("Exp", su3.Exp, func(i int) M { return x[i].Exp() })
		batches("Inverse", func(dst, a *su3.Batch[T]) *su3.Batch[T] { return must(su3.Inverse(dst, a)) }, func(i int) M { return must(x[i].Inverse()) })
		batches("Project", func(dst, a *su3.Batch[T]) *su3.Batch[T] { return must(su3.Project(dst, a)) }, func(i int) M { return must(x[i].Project()) })
	}
}

func TestProjectAtTheEndsOfTheRange(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		u := su3.Haar[complex128](rng.New(1))
		b := su3.FromSlice([]su3.Mat[complex128]{u.Scale(1.7e308), u.Scale(1e300), u.Scale(1e-300), u.Scale(1e-308)})
		closeTo(t, "the projections", must(su3.Project(nil, b)).Vector().Host(), hostmem.Cast[complex128](slices.Repeat([]su3.Mat[complex128]{u}, 4)), 1e-14)

		tiny := su3.Mat[complex128]{{1}, {0, 6e-309}, {0, 0, 6e-309}} // whose inverse has no finite sum
		if p, err := su3.Project(nil, su3.FromSlice([]su3.Mat[complex128]{tiny})); !errors.Is(err, su3.ErrSingular) || p.At(0) != tiny {
			t.Errorf("got %v and\n%v", err, p)
		}
	})
}

func TestInverseReportsSingularMatrices(t *testing.T) {
	bothPrecisions(t, testSingular[complex64], testSingular[complex128])
}

func testSingular[T ops.Complex](t *testing.T) {
	const n = 1<<18 + 100 // more than the CPU takes at a time
	u := su3.Haar[T](rng.New(1))
	host := slices.Repeat([]su3.Mat[T]{u}, n)
	host[0], host[1], host[2] = u.Scale(1e30), u.Scale(1e-30), su3.Mat[T]{{0, 1e30, 0}, {0, 0, 1e-30i}, {1, 0, 0}}
	host[n-50], host[n-3], host[n-1] = su3.Mat[T]{{1, 2, 3}, {4, 5, 6}, {7, 8, 9}}, su3.Mat[T]{}, u.Scale(T(cmplx.NaN()))
	b := su3.FromSlice(host)
	_, err := su3.Inverse(b, b)
	if e, ok := errors.AsType[*su3.SingularError](err); !ok || !errors.Is(err, su3.ErrSingular) || e.First != n-50 || e.Count != 3 {
		t.Errorf("got %v, want index %d of 3", err, n-50)
	}
	if b.At(n-50) != host[n-50] || b.At(n-3) != host[n-3] {
		t.Error("a singular matrix has changed")
	}
	for _, i := range []int{0, 1, 2, n - 2} {
		if product := b.At(i).Mul(host[i]); !(cmplx.Abs(complex128(product.Trace())-3)+product.Defect() < 1e-5) {
			t.Errorf("matrix %d times its inverse is\n%v", i, product)
		}
	}
	if _, err := su3.Project(nil, b.Slice(n-60, n)); !errors.Is(err, su3.ErrSingular) {
		t.Errorf("Project gives %v", err)
	}
}

// A Haar-random matrix is made from 18 numbers of rng.Normal, wherever in a block they start.
func TestHaarTakesNormalNumbers(t *testing.T) {
	bothPrecisions(t, testHaarDraws[complex64, float32], testHaarDraws[complex128, float64])
}

func testHaarDraws[T ops.Complex, R ops.Real](t *testing.T) {
	for used := range 4 {
		g := rng.New(4)
		normals[R](g, used)
		h, i := g.Clone(), g.Clone()
		drawn := su3.AsBatch(normals[T](h, 9*210)).Host()
		got := su3.Random[T](g, len(drawn))
		for k, u := range got.Host() {
			// Orthonormal rows make the overlaps with the drawn ones triangular.
			w := drawn[k].MulAdj(u)
			closeTo(t, "the overlaps", []T{w[0][1], w[0][2], w[1][2]}, make([]T, 3), 50*scalar.Epsilon[T]())
		}
		closeTo(t, "a hot start", entries(su3.Hot[T](i, 5, 7, 2)), got.Vector().Host(), 0)
		if g.String() != h.String() || i.String() != h.String() {
			t.Errorf("the generators are at %v and %v, want %v", g, i, h)
		}
	}
}

func TestHaarMoments(t *testing.T) {
	skipIfShort(t)
	bothPrecisions(t, testHaar[complex64], testHaar[complex128])
}

func testHaar[T ops.Complex](t *testing.T) {
	const n = 200_000
	b := su3.Random[T](rng.New(3), n)
	first := su3.Haar[T](rng.New(3))
	closeTo(t, "Haar", hostmem.Cast[T]([]su3.Mat[T]{first}), b.Slice(0, 1).Vector().Host(), 1e-6)
	within(t, "the defect", first.Defect(), 0, 10*scalar.Epsilon[T]())
	traces := su3.Trace(nil, b).Host()
	// The mean of tr^p·conj(tr)^q counts the singlets in p triplets and q antitriplets.
	for _, m := range []struct {
		p, q int
		want complex128
	}{{1, 0, 0}, {2, 0, 0}, {1, 1, 1}, {3, 0, 1}, {2, 1, 0}, {2, 2, 2}, {6, 0, 5}, {3, 3, 6}, {4, 4, 23}} {
		var mean complex128
		variance := 0.0
		for _, trace := range traces {
			z := complex128(1)
			for range m.p {
				z *= complex128(trace)
			}
			for range m.q {
				z *= cmplx.Conj(complex128(trace))
			}
			mean += z / n
			variance += real((z-m.want)*cmplx.Conj(z-m.want)) / n
		}
		if cmplx.Abs(mean-m.want) > 4*math.Sqrt(variance/n) {
			t.Errorf("moment %d, %d is %v, want %v", m.p, m.q, mean, m.want)
		}
	}
}

func TestBatchMisuse(t *testing.T) {
	a, freed := su3.Zeros[complex128](4), su3.Zeros[complex128](4)
	freed.Free()
	devtest.Panics(t, func() { su3.Mul(nil, a, su3.Zeros[complex128](5)) }, "su3.Mul", "b has 5", "4 are needed")
	devtest.Panics(t, func() { su3.Trace(ops.Zeros[complex128](3), a) }, "su3.Trace", "3", "4")
	devtest.Panics(t, func() { su3.Adj(a.Slice(0, 3), a.Slice(1, 4)) }, "overlaps")
	devtest.Panics(t, func() { su3.Exp(nil, freed) }, "su3.Exp", "freed")
	devtest.Panics(t, func() { su3.AsBatch(ops.Zeros[complex64](10)) }, "no multiple of 9")
	devtest.Panics(t, func() { su3.Col(nil, a, 3) }, "column 3")
	devtest.Panics(t, func() { su3.GellMann[complex64](0) }, "1..8")
	devtest.Panics(t, func() { su3.Zeros[complex64](-1) }, "-1")
}
