package ops_test

import (
	"fmt"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"testing"

	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/internal/newvec"
	"github.com/gopherlab/gopherlab/internal/scalar"
	"github.com/gopherlab/gopherlab/ops"
)

// forAllTypes runs the instances of a test side by side, on each device.
func forAllTypes(t *testing.T, tests ...func(t *testing.T)) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		var all sync.WaitGroup
		for i, test := range tests {
			all.Go(func() { t.Run([]string{"float32", "float64", "complex64", "complex128"}[i], test) })
		}
		all.Wait()
	})
}

func random[T ops.Scalar](seed uint64, n int) []T {
	r, s := rand.New(rand.NewPCG(seed, 0)), make([]T, n)
	for i := range s {
		s[i] = scalar.Narrow[T](complex(r.NormFloat64(), r.NormFloat64()))
	}
	return s
}

// shapes are lengths around the sizes of packs, tiles and grains, with the offsets of views.
func shapes() [][2]int {
	if testing.Short() {
		return [][2]int{{67, 3}, {4099, 0}}
	}
	return [][2]int{{0, 0}, {1, 1}, {7, 0}, {67, 3}, {2048, 0}, {4099, 1}, {70001, 0}}
}

// unlessShort returns full, or short under a sanitizer's -short.
func unlessShort(full, short int) int {
	if testing.Short() {
		return short
	}
	return full
}

func TestElementwise(t *testing.T) {
	forAllTypes(t, elementwise[float32], elementwise[float64], elementwise[complex64], elementwise[complex128])
}

func elementwise[T ops.Scalar](t *testing.T) {
	a, b := scalar.Narrow[T](0.75-1.5i), scalar.Narrow[T](-2+0.25i)
	wa, wb := scalar.Widen(a), scalar.Widen(b)
	type vector = *ops.Vector[T]
	type wide = complex128
	for name, c := range map[string]struct {
		run  func(dst, x, y vector) vector
		want func(x, y wide) wide
	}{
		"Fill":      {func(d, _, _ vector) vector { return ops.Fill(d, a) }, func(_, _ wide) wide { return wa }},
		"Copy":      {func(d, x, _ vector) vector { return ops.Copy(d, x) }, func(x, _ wide) wide { return x }},
		"Add":       {ops.Add[T], func(x, y wide) wide { return x + y }},
		"Sub":       {ops.Sub[T], func(x, y wide) wide { return x - y }},
		"Mul":       {ops.Mul[T], func(x, y wide) wide { return x * y }},
		"Axy":       {func(d, x, y vector) vector { return ops.Axy(d, a, x, y) }, func(x, y wide) wide { return wa * x * y }},
		"Axpy":      {func(d, x, y vector) vector { return ops.Axpy(d, a, x, y) }, func(x, y wide) wide { return wa*x + y }},
		"Axpby":     {func(d, x, y vector) vector { return ops.Axpby(d, 2, x, b, y) }, func(x, y wide) wide { return 2*x + wb*y }},
		"Scale":     {func(d, x, _ vector) vector { return ops.Scale(d, a, x) }, func(x, _ wide) wide { return wa * x }},
		"ScaleReal": {func(d, x, _ vector) vector { return ops.ScaleReal(d, 0.3, x) }, func(x, _ wide) wide { return 0.3 * x }},
		"Conj":      {func(d, x, _ vector) vector { return ops.Conj(d, x) }, func(x, _ wide) wide { return cmplx.Conj(x) }},
		"RealPart": {
			func(d, x, _ vector) vector { return ops.FromReal(d, ops.RealPart[float64](nil, x)) },
			func(x, _ wide) wide { return complex(real(x), 0) },
		},
		"ImagPart": {
			func(d, x, _ vector) vector { return ops.FromReal(d, ops.ImagPart[float64](nil, x)) },
			func(x, _ wide) wide { return complex(imag(x), 0) },
		},
		"Abs2": {
			func(d, x, _ vector) vector { return ops.FromReal(d, ops.Abs2[float64](nil, x)) },
			func(x, _ wide) wide { return x * cmplx.Conj(x) },
		},
	} {
		for _, shape := range shapes() {
			n, offset := shape[0], shape[1]
			xs, ys := random[T](1, offset+n+2), random[T](2, n)
			// The destination is apart from x, is x, or is x shifted by one entry.
			for shift := -1; shift <= 1; shift += unlessShort(1, 2) {
				whole := ops.FromSlice(xs)
				x, start := whole.Slice(offset, offset+n), offset+max(shift, 0)
				if shift < 0 {
					x = x.Clone()
				}
				c.run(whole.Slice(start, start+n), x, ops.FromSlice(ys))
				for i, got := range whole.Host() {
					want := scalar.Widen(xs[i])
					if k := i - start; 0 <= k && k < n {
						want = c.want(scalar.Widen(xs[offset+k]), scalar.Widen(ys[k]))
					}
					if d := scalar.Widen(got) - want; !(math.Abs(real(d))+math.Abs(imag(d)) <= 100*scalar.Epsilon[T]()) {
						t.Fatalf("%s of %d entries at %d, shift %d: entry %d is %v, want %v", name, n, offset, shift, i, got, want)
					}
				}
			}
		}
	}
}

func TestReductions(t *testing.T) {
	forAllTypes(t, reductions[float32], reductions[float64], reductions[complex64], reductions[complex128])
}

func reductions[T ops.Scalar](t *testing.T) {
	for _, shape := range shapes() {
		n, offset := shape[0], shape[1]
		xs, ys := random[T](3, offset+n), random[T](4, n)
		x, y := ops.FromSlice(xs).Slice(offset, offset+n), ops.FromSlice(ys)
		var sum, dot, dotU complex128
		var one, squares, largest float64
		for i := range ys {
			u, v := scalar.Widen(xs[offset+i]), scalar.Widen(ys[i])
			sum, dot, dotU = sum+u, dot+cmplx.Conj(u)*v, dotU+u*v
			one, squares, largest = one+cmplx.Abs(u), squares+real(u*cmplx.Conj(u)), max(largest, cmplx.Abs(u))
		}
		all := func(x *ops.Vector[T]) []complex128 {
			return []complex128{scalar.Widen(ops.Sum(x)), scalar.Widen(ops.Dot(x, y)), scalar.Widen(ops.DotU(x, y)),
				complex(ops.Norm1(x), 0), complex(ops.Norm2(x), ops.NormInf(x))}
		}
		got := all(x)
		for k, want := range []complex128{sum, dot, dotU, complex(one, 0), complex(math.Sqrt(squares), largest)} {
			if !(cmplx.Abs(got[k]-want) <= scalar.Epsilon[T]()*cmplx.Abs(want)+1e-13*one) {
				t.Errorf("reduction %d of %d entries is %v, want %v", k, n, got[k], want)
			}
		}
		if aligned := all(x.Clone()); !slices.Equal(got, aligned) {
			t.Errorf("a view of %d entries gives %v, and its copy %v", n, got, aligned)
		}
		if re := ops.RealPart[float32](nil, x); n > 0 && (ops.Min(re) != slices.Min(re.Host()) || ops.Max(re) != slices.Max(re.Host())) {
			t.Errorf("the extremes of %v are %v and %v", re, ops.Min(re), ops.Max(re))
		}
	}
}

func TestSumsDoNotDependOnCores(t *testing.T) {
	x := newvec.Wrap(random[float64](5, 1<<19+3))
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	want := ops.Sum(x)
	if runtime.GOMAXPROCS(5); ops.Sum(x) != want {
		t.Errorf("five cores give %v, one gives %v", ops.Sum(x), want)
	}
}

func TestSpecialValues(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		nan, inf := math.NaN(), math.Inf(1)
		for _, size := range []float64{0, 0x1p-1074, 1e-200, 1e-160, 1e160, 1e200, 1e307} {
			z := ops.Fill(ops.Zeros[complex128](4), complex(3*size, -4*size))
			got := []float64{ops.Norm2(z) / 10, ops.Norm1(z.Slice(0, 2)) / 10, ops.NormInf(z) / 5, ops.Norm2(ops.RealPart[float64](nil, z)) / 6}
			if slices.ContainsFunc(got, func(v float64) bool { return !(math.Abs(v-size) <= 1e-15*size) }) {
				t.Errorf("the norms at %v give %v", size, got)
			}
		}
		if got := ops.Norm2(ops.FromSlice([]float32{0x3p100, 0x4p100})); got != 0x5p100 {
			t.Errorf("a large float32 norm is %v", got)
		}
		for _, at := range []int{0, 17, 4999} {
			x := ops.Fill(ops.Zeros[float64](5000), -1)
			if x.Set(at, -inf); ops.Norm2(x) != inf || ops.Min(x) != -inf || ops.Max(x) != -1 {
				t.Errorf("an infinity at %d gives %v, %v and %v", at, ops.Norm2(x), ops.Min(x), ops.Max(x))
			}
			x.Set(at, nan)
			got := fmt.Sprint(ops.Min(x), ops.Max(x), ops.NormInf(x), ops.Norm2(x), ops.NormInf(ops.FromReal[complex128](nil, x)))
			if got != "NaN NaN NaN NaN NaN" {
				t.Errorf("a NaN at %d gives %s", at, got)
			}
			if sum := ops.Sum(ops.Axpby(x, 2, ops.Fill(x.Clone(), 1), 0, x)); sum != 10000 {
				t.Errorf("Axpby with b = 0 sums to %v", sum)
			}
		}
		z := ops.FromParts[complex64](nil, ops.FromSlice([]float64{inf}), ops.FromSlice([]float64{1}))
		if got := ops.Convert[complex128](nil, ops.ScaleReal(z, 2, z)).At(0); got != complex(inf, 2) {
			t.Errorf("twice (Inf+1i) is %v", got)
		}
	})
}

// On a GPU with room for it, this passes 2³¹ entries.
func TestLongVector(t *testing.T) {
	devtest.Each(t, func(t *testing.T, dev ops.Device) {
		n := unlessShort(1<<24, 1<<16) + 5
		if !testing.Short() && dev.IsGPU() && dev.Info().Memory > 32<<30 {
			n = 1<<31 + 5
		}
		x := ops.Fill(ops.Zeros[float32](n), 0.1)
		defer x.Free()
		x.Set(n-1, 7)
		ops.Add(x, x, x)
		want := float64(n-1)*float64(float32(0.2)) + 14
		if got := float64(ops.Sum(x)); math.Abs(got/want-1) > 1e-7 || ops.Max(x) != 14 {
			t.Errorf("%v has the sum %v, want %v, and the maximum %v", x, got, want, ops.Max(x))
		}
	})
}

func TestMisuse(t *testing.T) {
	devtest.Each(t, func(t *testing.T, dev ops.Device) {
		x, y, freed := ops.Zeros[float64](3), ops.Zeros[float64](4), ops.Zeros[float64](3)
		freed.Free()
		devtest.Panics(t, func() { ops.Add(nil, x, y) }, "ops.Add", "y has length 4", "3")
		devtest.Panics(t, func() { ops.Copy(y, x) }, "ops.Copy", "dst has length 4", "3")
		devtest.Panics(t, func() { ops.Scale(freed, 2, x) }, "ops.Scale", "dst has been freed")
		devtest.Panics(t, func() { ops.Dot(x, nil) }, "ops.Dot", "y is nil")
		devtest.Panics(t, func() { ops.Max(x.Slice(1, 1)) }, "ops.Max", "length 0")
		devtest.Panics(t, func() { x.At(3) }, "index 3", "length 3")
		devtest.Panics(t, func() { x.Slice(2, 4) }, "[2:4]", "length 3")
		devtest.Panics(t, func() { x.SetHost(nil) }, "length 3", "0")
		devtest.Panics(t, func() { ops.Convert[float64](nil, ops.Zeros[complex128](1)) }, "imaginary")
		devtest.Panics(t, func() { ops.Zeros[float64](1 << 44) }, "out of memory", "131072.0 GiB", "free")
		devtest.Panics(t, func() { x.To(ops.CPU()).Pointer() }, "on the cpu")
		devtest.Panics(t, func() { ops.FromPointer[float64](ops.CPU(), 8, 1, nil) }, "cpu")
		if dev.IsGPU() {
			devtest.Panics(t, func() { ops.Dot(x, x.To(ops.CPU())) }, "ops.Dot", "cpu", "cuda")
		}
	})
}

func TestSharedPointer(t *testing.T) {
	dev := devtest.GPU(t)
	x := newvec.Zeros[float32](dev, 3)
	view := ops.Fill(ops.FromPointer[float32](dev, x.Slice(1, 3).Pointer(), 2, x), 5)
	if view.Free(); !slices.Equal(x.Host(), []float32{0, 5, 5}) {
		t.Errorf("got %v", x)
	}
}

func TestString(t *testing.T) {
	devtest.Each(t, func(t *testing.T, dev ops.Device) {
		x := ops.FromSlice([]float32{1, 2, 1.0 / 3, 4, 5, 6, 7, 8, 9, 1e10})
		got := x.String()
		x.Free()
		got = fmt.Sprint(got, "; ", x, "; ", (*ops.Vector[float64])(nil))
		want := fmt.Sprintf("Vector[float32] of length 10 on %v: [1 2 0.333333 … 8 9 1e+10]; Vector[float32] of length 10 on %[1]v, freed; Vector[float64](nil)", dev)
		if got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	})
}

func TestManyGoroutines(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		const n = 70001
		ones := ops.Fill(ops.Zeros[float64](n), 1)
		var all sync.WaitGroup
		for k := range unlessShort(16, 4) {
			all.Go(func() {
				x := ops.Zeros[float64](n)
				defer x.Free()
				for round := 1; round <= unlessShort(10, 2); round++ {
					if got := ops.Dot(ops.Axpy(x, float64(k), ones, x), ones); got != float64(n*k*round) {
						t.Errorf("goroutine %d got %v in round %d", k, got, round)
					}
				}
			})
		}
		all.Wait()
	})
}

// A launch may start before the one ahead of it has ended. Here each reads what
// other blocks of that one write.
func TestQueuedCallsStayInOrder(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		for _, n := range []int{5000, unlessShort(200_000, 9000)} {
			x, y, ones := ops.Zeros[float64](n+3000), ops.Zeros[float64](n+3000), ops.Fill(ops.Zeros[float64](n), 1)
			rounds := unlessShort(300, 5)
			for range rounds {
				ops.Add(y.Slice(3000, n+3000), x.Slice(0, n), ones)
				ops.Add(x.Slice(0, n), y.Slice(3000, n+3000), ones)
			}
			if lo, hi := ops.Min(x.Slice(0, n)), ops.Max(x); lo != hi || hi != float64(2*rounds) {
				t.Errorf("%d entries lie between %v and %v, want %d", n, lo, hi, 2*rounds)
			}
		}
	})
}

// Large transfers go in pieces, and large results on the CPU past the caches.
func TestLargeTransfers(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		var all sync.WaitGroup
		for seed, n := range []int{4095, 4096, 1 << 18, 1<<18 + 1, 600_001, unlessShort(4_500_007, 1)} {
			all.Go(func() {
				s := random[float64](uint64(seed), n)
				want, x := slices.Clone(s), ops.Zeros[float64](n+1).Slice(1, n+1)
				x.SetHost(s)
				clear(s)
				if !slices.EqualFunc(ops.Scale(nil, 2, x).Host(), want, func(a, b float64) bool { return a == 2*b }) {
					t.Errorf("%d entries change on their way", n)
				}
			})
		}
		all.Wait()
	})
}

// Uploads return before they have arrived, and there are more here than pinned stages.
func TestUploadsKeepWhatTheyWereGiven(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		const n, rounds = 100_000, 30
		x, sum, host := ops.Zeros[float64](n), ops.Zeros[float64](n), make([]float64, n)
		for k := range rounds {
			for i := range host {
				host[i] = float64(k + 1)
			}
			x.SetHost(host)
			ops.Add(sum, sum, x)
		}
		if lo, hi := ops.Min(sum), ops.Max(sum); lo != hi || hi != rounds*(rounds+1)/2 {
			t.Errorf("the sums lie between %v and %v", lo, hi)
		}
	})
}

func TestScaleRealBeyondSinglePrecision(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		for _, c := range [][3]float64{{0x3p140, 0x1p-140, 3}, {-0x5p-200, 0x1p120, -0x5p-80}, {1e300, 0, 0}, {1e-300, 1, 0}} {
			if got := ops.ScaleReal(nil, c[0], ops.FromSlice([]float32{float32(c[1])})).At(0); float64(got) != c[2] {
				t.Errorf("%v times %v is %v, want %v", c[0], c[1], got, c[2])
			}
		}
	})
}

func TestShortLivedVectorsSeldomStartACollection(t *testing.T) {
	devtest.OnCPU(t)
	x := ops.Zeros[float64](100_000)
	var before, after runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&before)
	for range 100 {
		x.Clone()
	}
	if runtime.ReadMemStats(&after); after.NumGC-before.NumGC > 10 {
		t.Errorf("%d collections for 80 MB", after.NumGC-before.NumGC)
	}
}
