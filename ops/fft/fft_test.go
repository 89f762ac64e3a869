package fft_test

import (
	"fmt"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/internal/property"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/fft"
	"github.com/gopherlab/gopherlab/ops/rng"
)

func noise[T ops.Scalar](n int) *ops.Vector[T] {
	x := ops.Zeros[T](n)
	rng.Normal(rng.New(n), x, 0, 1)
	return x
}

// definition returns entry k of the transform of x, both with the fastest index first.
func definition(x []complex128, shape []int, k int) (sum complex128) {
	for j, z := range x {
		turns, stride := 0.0, 1
		for _, n := range shape {
			turns += float64(j/stride%n*(k/stride%n)%n) / float64(n)
			stride *= n
		}
		sum += z * cmplx.Rect(1, -2*math.Pi*turns)
	}
	return sum
}

// isTransform checks some entries of got, which may hold only the start of each line along x.
func isTransform[T, C ops.Scalar](t testing.TB, got *ops.Vector[C], x *ops.Vector[T], tolerance float64, shape ...int) {
	t.Helper()
	in, out := ops.Convert[complex128](nil, x).Host(), ops.Convert[complex128](nil, got).Host()
	kept, g := len(out)/(len(in)/shape[0]), rand.New(rand.NewPCG(1, 2))
	for _, k := range []int{0, len(out) - 1, len(out) / 2, g.IntN(len(out)), g.IntN(len(out)), g.IntN(len(out))} {
		want := definition(in, shape, k/kept*shape[0]+k%kept)
		if !(cmplx.Abs(out[k]-want) <= tolerance*math.Sqrt(float64(len(in)))) {
			t.Fatalf("entry %d for %v of %T is %v, want %v", k, shape, *new(T), out[k], want)
		}
	}
}

func same[T ops.Scalar](t testing.TB, got, want *ops.Vector[T], tolerance float64) {
	t.Helper()
	if d := ops.NormInf(ops.Sub(nil, got, want)); !(d <= tolerance) {
		t.Fatalf("got %v, want %v: they differ by %g", got, want, d)
	}
}

func checkLength[C ops.Complex, R ops.Real](t testing.TB, n int, tolerance float64) {
	z, x := noise[C](n), noise[R](n+1).Slice(1, n+1) // a view that no complex number lines up with
	spectrum := fft.Forward(nil, z)
	isTransform(t, spectrum, z, tolerance, n)
	same(t, fft.Inverse(spectrum, spectrum), z, tolerance)
	half := fft.Real[C](nil, x)
	isTransform(t, half, x, tolerance, n)
	kept := half.Clone()
	same(t, fft.InverseReal(ops.Zeros[R](n+1).Slice(1, n+1), half, n), x, tolerance)
	same(t, half, kept, 0)
}

func TestEveryKindOfLength(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		for _, n := range []int{1, 2, 3, 4, 6, 8, 49, 61, 67, 134, 360, 1001, 4096, 16411, 1 << 17, 4 * 32771, 67 * 1979,
			270_000} {
			checkLength[complex128, float64](t, n, 1e-13)
		}
		for _, n := range []int{1, 7, 256, 1000} {
			checkLength[complex64, float32](t, n, 1e-5)
		}
	})
}

func TestAnyLength(t *testing.T) {
	devtest.OnCPU(t)
	property.Check(t, func(r *rapid.T) { checkLength[complex128, float64](t, rapid.IntRange(1, 600).Draw(r, "n"), 1e-13) })
}

func TestOverlapAndMisuse(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		z := noise[complex128](101)
		want := fft.Forward(nil, z.Slice(0, 100))
		same(t, fft.Forward(z.Slice(1, 101), z.Slice(0, 100)), want, 0)
		devtest.Panics(t, func() { fft.Forward(z, want) }, "fft.Forward", "101", "100")
		devtest.Panics(t, func() { fft.InverseReal[float64](nil, z, 100) }, "fft.InverseReal", "101", "51")
		devtest.Panics(t, func() { fft.Real[complex64](nil, noise[float64](4)) }, "same precision")
		devtest.Panics(t, func() { fft.Forward(nil, z.Slice(0, 0)) }, "at least one point")
	})
}

// The values are those of numpy.fft.fftfreq and rfftfreq.
func TestFrequencies(t *testing.T) {
	got := slices.Concat(fft.Frequencies(4, 0.5), fft.Frequencies(5, 0.1), fft.RealFrequencies(4, 0.5))
	if want := []float64{0, 0.5, -1, -0.5, 0, 2, 4, -4, -2, 0, 0.5, 1}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func Example() {
	const n, dt = 1000, 0.001
	signal := make([]float64, n)
	for i := range signal {
		signal[i] = math.Sin(2 * math.Pi * 50 * dt * float64(i))
	}
	power := ops.Abs2[float64](nil, fft.Real[complex128](nil, ops.FromSlice(signal))).Host()
	fmt.Println(fft.RealFrequencies(n, dt)[slices.Index(power, slices.Max(power))], "Hz")
	// Output: 50 Hz
}
