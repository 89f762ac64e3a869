package rng_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/kernels/philox"
	"github.com/gopherlab/gopherlab/internal/newvec"
	"github.com/gopherlab/gopherlab/internal/property"
	"github.com/gopherlab/gopherlab/internal/scalar"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/rng"
)

// The words are those of cuRAND 10.4.2's device API.
func TestWordsAreThoseOfCuRAND(t *testing.T) {
	var source rand.Source = rng.New(42)
	if a, b := source.Uint64(), source.Uint64(); a != 0x77f5493b_9ceaf053 || b != 0x5742b3d7_12bf50ad {
		t.Errorf("seed 42 gives %x %x", a, b)
	}
	g := rng.NewStream(0x0123456789abcdef, 0x100000002)
	if g.Skip(0x400000007); g.Uint64() != 0xe396389c_29517d5a || g.Position() != 0x40000000a {
		t.Errorf("wrong words before %v", g)
	}
}

type filler[T ops.Scalar] func(g *rng.Generator, x *ops.Vector[T])

func fillers[T ops.Scalar]() []filler[T] {
	low, high := scalar.Narrow[T](-1.5+2i), scalar.Narrow[T](0.3+7i)
	return []filler[T]{
		func(g *rng.Generator, x *ops.Vector[T]) { rng.Uniform(g, x, low, high) },
		func(g *rng.Generator, x *ops.Vector[T]) { rng.Normal(g, x, low, 0.7) },
	}
}

func realFillers[T ops.Real]() []filler[T] {
	return append(fillers[T](),
		func(g *rng.Generator, x *ops.Vector[T]) { rng.Exponential(g, x, 0.7) },
		func(g *rng.Generator, x *ops.Vector[T]) { rng.Integers(g, x, -1000, 12345) })
}

func checksums[T ops.Scalar](all []filler[T]) (sums []uint32) {
	for _, fill := range all {
		x := ops.Zeros[T](1<<20 + 3)
		fill(rng.New(2027), x)
		sums = append(sums, crc32.ChecksumIEEE(hostmem.Cast[byte](x.Host())))
	}
	return sums
}

// What a seed gives is the same on all devices, and must never change.
func TestBitsAreFixed(t *testing.T) {
	if testing.Short() {
		t.Skip("TestSplittingAndSavingChangeNothing runs the same kernels")
	}
	devtest.EachTranslated(t, func(t *testing.T, _ ops.Device) {
		got := fmt.Sprintf("%08x", slices.Concat(checksums(realFillers[float32]()), checksums(realFillers[float64]()),
			checksums(fillers[complex64]()), checksums(fillers[complex128]())))
		if want := "[afcd1715 358b4999 e9e8d6d4 722afb66 d5abd469 19232918 e836bcd4 cc57ebb5 9c8ad21b 3dcdeda7 c862fba1 c37fc700]"; got != want {
			t.Errorf("the checksums are\n%s, want\n%s", got, want)
		}
	})
}

func splitting[T ops.Scalar](all []filler[T]) func(*rapid.T) {
	return func(t *rapid.T) {
		fill := all[rapid.IntRange(0, len(all)-1).Draw(t, "law")]
		g := rng.New(rapid.Uint64().Draw(t, "seed"))
		g.Skip(rapid.Uint64Range(0, 1<<35).Draw(t, "skip"))
		whole, n := g.Clone(), rapid.IntRange(1, 300).Draw(t, "n")
		want, got := newvec.Zeros[T](device.CPU, n+1), ops.Zeros[T](n+1)
		fill(whole, want.Slice(0, n))
		for lo := 0; lo < n; {
			hi := rapid.IntRange(lo, n).Draw(t, "cut")
			fill(g, got.Slice(lo, hi))
			saved, _ := g.MarshalBinary()
			g, lo = new(rng.Generator), hi
			if err := g.UnmarshalBinary(saved); err != nil {
				t.Fatal(err)
			}
		}
		if !slices.Equal(got.Host(), want.Host()) || g.Uint64() != whole.Uint64() {
			t.Fatalf("in pieces %v, at once %v", got, want)
		}
	}
}

func TestSplittingAndSavingChangeNothing(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		property.Check(t, splitting(realFillers[float32]()))
		property.Check(t, splitting(realFillers[float64]()))
		property.Check(t, splitting(fillers[complex64]()))
		property.Check(t, splitting(fillers[complex128]()))
	})
}

// On a GPU with room for it, this passes 2³¹ entries.
func TestSkipReachesTheEndOfALongFill(t *testing.T) {
	devtest.Each(t, func(t *testing.T, dev ops.Device) {
		n := 1<<23 + 100
		if testing.Short() {
			n = 20_000
		} else if dev.IsGPU() && dev.Info().Memory > 32<<30 {
			n = 1<<31 + 100
		}
		x, tail, g := ops.Zeros[float32](n), newvec.Zeros[float32](device.CPU, 9000), rng.New(1)
		defer x.Free()
		g.Skip(1)
		rng.Normal(g.Clone(), x, 0, 1)
		g.Skip(uint64(n - tail.Len()))
		if rng.Normal(g, tail, 0, 1); !slices.Equal(x.Slice(n-tail.Len(), n).Host(), tail.Host()) {
			t.Errorf("%v does not end in %v", x, tail)
		}
	})
}

func TestHalfUsedWordsAreNotUsedAgain(t *testing.T) {
	g, x := rng.New(1), ops.Zeros[float32](1)
	uniform, normal := fillers[float32]()[0], fillers[float32]()[1]
	for i, step := range []struct {
		fill filler[float32]
		end  uint64
	}{{uniform, 1}, {normal, 4}, {uniform, 5}, {normal, 8}, {normal, 8}, {normal, 10}} {
		if step.fill(g, x); g.Position() != step.end {
			t.Errorf("step %d ends at word %d, want %d", i, g.Position(), step.end)
		}
	}
}

func bounds[T ops.Real](t *testing.T, intervals ...[2]T) {
	x := ops.Zeros[T](5000)
	for _, b := range intervals {
		rng.Uniform(rng.New(3), x, b[0], b[1])
		lo, hi := ops.Min(x), ops.Max(x)
		if inside := b[0] <= lo && hi < b[1]; !inside || lo > b[0]*0.75+b[1]*0.25 {
			t.Errorf("%v gives values from %v to %v", b, lo, hi)
		}
	}
}

func TestUniformStaysBelowHigh(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		bounds(t, [][2]float32{{1, 1 + 0x1p-23}, {1e8, 1e8 + 64}, {-0x1p-147, 0}, {-math.MaxFloat32, math.MaxFloat32}}...)
		bounds(t, [][2]float64{{1, 1 + 0x1p-52}, {1e17, 1e17 + 64}, {-0x1p-1072, 0}, {-math.MaxFloat64, math.MaxFloat64}}...)
		z := ops.Zeros[complex64](1001)
		rng.Uniform(rng.New(3), z, 2-1i, 2+1i)
		if re, im := ops.RealPart[float32](nil, z), ops.ImagPart[float32](nil, z); ops.Min(re) != 2 || ops.Max(re) != 2 || ops.Min(im) > -0.9 || ops.Max(im) < 0.9 {
			t.Errorf("a fixed real part gives %v", z)
		}
	})
}

func TestBadParametersChangeNothing(t *testing.T) {
	g, x, z := rng.New(1), ops.Zeros[float32](2), ops.Zeros[complex128](2)
	nan, inf := float32(math.NaN()), float32(math.Inf(1))
	for _, b := range [][2]float32{{1, 0}, {1, 1}, {nan, 1}, {0, nan}, {0, inf}, {-inf, 0}} {
		devtest.Panics(t, func() { rng.Uniform(g, x, b[0], b[1]) }, "rng.Uniform", fmt.Sprint("low is ", b[0]))
	}
	devtest.Panics(t, func() { rng.Uniform(g, z, 1i, 1) }, "in order")
	devtest.Panics(t, func() { rng.Normal(g, x, 0, -1) }, "sd is -1")
	devtest.Panics(t, func() { rng.Normal(g, x, 0, 1e300) }, "finite")
	devtest.Panics(t, func() { rng.Normal(g, x, nan, 1) }, "mean is NaN")
	devtest.Panics(t, func() { rng.Exponential(g, x, 0) }, "positive")
	devtest.Panics(t, func() { rng.Integers(g, x, 0, 1<<25) }, "16777216", "float32")
	devtest.Panics(t, func() { rng.Ints(g, []int{0}, 3, 3) }, "in order")
	devtest.Panics(t, func() { g.Skip(math.MaxUint64) }, "end of the stream")
	devtest.Panics(t, func() { g.Reserve(-1) }, "-1 blocks")
	if g.Position() != 0 || ops.Norm1(x) != 0 {
		t.Errorf("now there are %v and %v", g, x)
	}
}

func FuzzUnmarshalBinary(f *testing.F) {
	saved, _ := rng.New(5).MarshalBinary()
	f.Add(saved)
	f.Add(saved[1:])
	f.Add(append(saved[:32:32], 1, 0, 0, 0, 0, 0, 0, 0))
	f.Fuzz(func(t *testing.T, data []byte) {
		g, want := rng.New(5), data
		if g.UnmarshalBinary(data) != nil {
			want = saved
		}
		if got, _ := g.MarshalBinary(); !bytes.Equal(got, want) {
			t.Errorf("the state is %x, want %x", got, want)
		}
	})
}

func TestSharedGeneratorHandsOutEachValueOnce(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		const parts, each = 32, 1001
		g, got, want := rng.New(9), ops.Zeros[float64](parts*each), ops.Zeros[float64](parts*each)
		rng.Normal(g.Clone(), want, 0, 1)
		var all sync.WaitGroup
		for k := range parts {
			all.Go(func() {
				g.Stream(k).Uint64()
				rng.Normal(g, got.Slice(k*each, (k+1)*each), 0, 1)
			})
		}
		all.Wait()
		if !slices.Equal(slices.Sorted(slices.Values(got.Host())), slices.Sorted(slices.Values(want.Host()))) {
			t.Error("the goroutines drew other values than one fill does")
		}
	})
}

func TestStateSurvivesJSON(t *testing.T) {
	saved, restored := struct{ G *rng.Generator }{rng.NewStream(7, 9)}, struct{ G *rng.Generator }{}
	saved.G.Skip(1001)
	text, err := json.Marshal(saved)
	if err == nil {
		err = json.Unmarshal(text, &restored)
	}
	if err != nil || restored.G.Uint64() != saved.G.Uint64() {
		t.Errorf("%s gives %v, %v", text, restored.G, err)
	}
	if restored.G.UnmarshalText([]byte("seed 7")) == nil {
		t.Error("other text is taken for a state")
	}
}

func TestNilOperandsAreNamed(t *testing.T) {
	devtest.Panics(t, func() { rng.Uniform[float64](rng.New(1), nil, 0, 1) }, "rng.Uniform: x is nil")
	devtest.Panics(t, func() { rng.Normal(nil, ops.Zeros[float64](1), 0, 1) }, "generator is nil")
}

func TestReserveNormalsTakesWhatNormalWould(t *testing.T) {
	g, x := rng.New(3), ops.Zeros[float64](3)
	rng.Normal(g, x, 0, 1)
	s, skip := rng.ReserveNormals[float64](g.Clone(), 3)
	rng.Normal(g, x, 0, 1)
	if _, second := philox.Normal64(s.Block(0)); skip != 1 || second != x.At(0) {
		t.Errorf("number %d of its block is %v, but Normal gives %v", skip, second, x.At(0))
	}
}
