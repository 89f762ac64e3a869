package cases

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/kernels/jit"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/rng"
)

func TestStencilsOfAnyShape(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		for _, n := range [][3]int{{1, 1, 1}, {7, 3, 2}, {8, 1, 9}, {33, 5, 4}, {300, 7, 3}, {2, 70000, 1}, {1, 2, devtest.Sized(70000, 9)}, {0, 4, 4}, {131, 67, devtest.Sized(70, 63)}} {
			nx, ny, nz := n[0], n[1], n[2]
			u, next := ops.NewGrid3[int32](nx, ny, nz), ops.NewGrid3[int32](nx, ny, nz)
			ops.For3(nx, ny, nz, func(i, j, k int) { u.Set(i, j, k, int32(i+1000*j-77*k)) })
			ops.For3(nx, ny, nz, func(i, j, k int) {
				next.Set(i, j, k, u.Wrap(i-1, j, k)+2*u.Wrap(i+1, j-1, k)+3*u.At((i+2)%nx, j, k)+u.Wrap(i, j, k+5))
			})
			total := 0
			for at, got := range next.Host() {
				i, j, k := at%nx, at/nx%ny, at/nx/ny
				value := func(i, j, k int) int { return wrapped(i, nx) + 1000*wrapped(j, ny) - 77*wrapped(k, nz) }
				if want := value(i-1, j, k) + 2*value(i+1, j-1, k) + 3*value(i+2, j, k) + value(i, j, k+5); int(got) != want {
					t.Fatalf("%v at (%d, %d, %d): %d, want %d", n, i, j, k, got, want)
				}
				total += int(got)
			}
			if got := ops.SumOver3(nx, ny, nz, func(i, j, k int) int { return int(next.At(i, j, k)) }); got != total {
				t.Errorf("%v: the sum is %d, want %d", n, got, total)
			}
		}
	})
}

func TestReductions(t *testing.T) {
	type moments struct {
		count int8
		mean  float32
		phase complex128
	}
	devtest.Each(t, func(t *testing.T, dev ops.Device) {
		for _, n := range []int{1, 63, 1000, devtest.Sized(3_000_001, 70_001)} {
			f := func(i int) moments { return moments{1, 0.1, complex(1/float64(i+1), -2)} }
			got := ops.SumOver(n, f)
			harmonic := 0.0
			for i := n; i > 0; i-- {
				harmonic += 1 / float64(i)
			}
			if got.count != int8(n) || got.mean != float32(float64(float32(0.1))*float64(n)) || math.Abs(real(got.phase)-harmonic) > 1e-12 || imag(got.phase) != -2*float64(n) {
				t.Errorf("n = %d: %+v", n, got)
			}
			// Without its translation, the CPU adds in the same order.
			if plain := sync.OnceValue(func() func(int) moments { return f }); !dev.IsGPU() && ops.SumOver(n, unmarked(plain())) != got {
				t.Errorf("n = %d: plain Go gives another sum", n)
			}
			extremes := func(i int) [2]int { return [2]int{(i*7919 + 5) % n, -i} }
			if low, high := ops.MinOver(n, extremes), ops.MaxOver(n, extremes); low != [2]int{0, 1 - n} || high != [2]int{n - 1, 0} {
				t.Errorf("n = %d: from %v to %v", n, low, high)
			}
			if top := ops.MaxOver(n, func(i int) float64 { return pick(i == n/2, math.NaN(), 1) }); !math.IsNaN(top) {
				t.Errorf("n = %d: the largest is %v, want NaN", n, top)
			}
		}
		if ops.SumOver(0, func(int) uint8 { return 1 }) != 0 {
			t.Error("an empty sum is not 0")
		}
	})
}

// unmarked returns a function that has no translation.
func unmarked[R any](f func(int) R) func(int) R {
	return slices.Repeat([]func(int) R{func(i int) R { defer func() { _ = recover() }(); return f(i) }}, 1)[0]
}

func TestAFunctionWithoutItsTranslation(t *testing.T) {
	devtest.Each(t, func(t *testing.T, dev ops.Device) {
		f := unmarked(negated)
		launch := func() {
			if got := ops.SumOver(4, func(i int) int { return f(i) }); got != -6 {
				t.Errorf("got %d", got)
			}
		}
		if dev.IsGPU() {
			devtest.Panics(t, launch, "has not been translated", "gopherlab go build")
		} else {
			launch()
		}
	})
}

func TestCapturedValuesAreReadAtTheLaunch(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		x, by, f := ops.Ones[float64](50), 1.0, math.Sqrt
		var big [600]float64 // more than travels with a launch
		var optional *vec
		step := func(i int) {
			if x.Set(i, f(x.At(i))*by+big[i*12]*gravity); optional != nil {
				x.Set(i, x.At(i)+optional.y)
			}
		}
		defer func(old float64) { gravity = old }(gravity)
		ops.For(50, step)
		source := ops.KernelSource()
		by, big[588], gravity, x = 4, 1, 5, x.Clone()
		ops.For(50, step)
		if x.At(49) != 9 || ops.KernelSource() != source || source == "" {
			t.Errorf("got %v, or new values gave new code", x.At(49))
		}
		f, optional = shifted(1), &vec{0, 0.5}
		if ops.For(50, step); x.At(49) != 45.5 {
			t.Errorf("got %v, want 45.5", x.At(49))
		}
	})
}

func TestMapsOfOverlappingVectors(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		x := ops.Linspace(0, 99, 100)
		ops.Map2(x.Slice(1, 100), x.Slice(0, 99), x.Slice(1, 100), func(a, b float64) float64 { return a + b })
		odd := ops.Map(nil, x, func(v float64) int16 { return int16(v) })
		if odd.At(0) != 0 || odd.At(99) != 197 || odd.At(50) != 99 {
			t.Errorf("got %v", odd)
		}
	})
}

func line() int {
	_, _, number, _ := runtime.Caller(1)
	return number
}

func TestFaultsKeepTheState(t *testing.T) {
	devtest.Each(t, func(t *testing.T, dev ops.Device) {
		u, v, zero := ops.NewGrid2[float64](40, 30), ops.Ones[float64](1000), 0
		var missing *vec
		for _, c := range []struct {
			line   int
			kernel func(i int)
			want   string
		}{
			{line(), func(i int) { v.Set(i, v.At(i+1)) }, "index out of range [1000] with length 1000 in v.At, at index 999 of ops.For"},
			{line(), func(i int) { u.Set(0, pick(i == 7, -1, 0), 0) }, "index out of range [-1] with length 30 in u.Set, along y, at index 7 "},
			{line(), func(i int) { _ = [3]int{}[i/333] }, "index out of range [3] with length 3, at index 999 "},
			{line(), func(i int) { _ = 5 / (i - 12 + zero) }, "integer divide by zero, at index 12 "},
			{line(), func(i int) { _ = 1 << (i - 1) }, "negative shift amount -1, at index 0 "},
			{line(), func(i int) { _ = pick(i == 3, missing, &vec{}).x }, "nil pointer dereference, at index 3 "},
			{line(), func(i int) { _ = v.At(int(math.Log(float64(i)))) }, "index out of range [-9223372036854775808]"},
			{line() + 2, func(i int) {
				if x := float64(i) / 2; x == 4.5 {
					panic(fmt.Sprintf("x is %.2f at %d", x, i))
				}
			}, "panic: x is 4.50 at 9, at index 9 "},
		} {
			want := fmt.Sprintf("launch_test.go:%d: %s", c.line, c.want)
			devtest.Panics(t, func() { ops.For(1000, c.kernel); v.Host() }, want)
			if total := ops.SumOver(1000, func(i int) float64 { return v.At(i) }); total != 1000 || dev.Sync() != nil {
				t.Fatalf("after %q the sum is %v", want, total)
			}
		}
		devtest.Panics(t, func() { ops.SumOver2(41, 30, func(i, j int) float64 { return u.At(i, j) }) }, "[40] with length 40 in u.At, along x, at index (40, ")
		if dev.IsGPU() {
			other := v.To(ops.CPU())
			devtest.Panics(t, func() { ops.For(1, func(i int) { v.Set(i, other.At(i)) }) }, "other is on cpu", "v is on cuda")
		}
		v.Free()
		devtest.Panics(t, func() { ops.For(1, func(i int) { v.Set(i, 0) }) }, "ops.For: v has been freed")
	})
}

func TestIndicesThatMustCollideAreRefused(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		counts := ops.Zeros[int](4)
		count := func(i int) { counts.Set(i%4, counts.At(i%4)+1) }
		devtest.Panics(t, func() { ops.For(5, count) }, "5 indices update the 4 entries of counts", "ops.Histogram")
		devtest.Panics(t, func() { ops.For(2, func(i int) { counts.Set(3, counts.At(3)+i) }) }, "2 indices update one entry of counts", "ops.SumOver")
		if ops.For(4, count); counts.At(3) != 1 {
			t.Errorf("got %v", counts)
		}
	})
}

func TestAnEndlessKernelCanBeInterrupted(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		v, forever := ops.Ones[float64](5000), 1<<60
		for _, launch := range []func(n int){
			func(n int) {
				ops.For(5000, func(i int) {
					for n > 1 && v.At(i) > 0 {
					}
				})
			},
			func(n int) { ops.SumOver(n, func(i int) float64 { return math.Sqrt(float64(i)) }) },
			func(n int) { ops.For(n, func(i int) { v.Set(i%5000, 1) }) },
		} {
			launch(1) // which compiles it
			ended := make(chan any)
			go func() {
				defer func() { ended <- recover() }()
				launch(forever)
				v.Host()
			}()
			for stopped := false; !stopped; {
				select {
				case r := <-ended:
					if err, _ := r.(error); !errors.Is(err, jit.ErrInterrupted) {
						t.Fatalf("the kernel ended with %v", r)
					}
					stopped = true
				case <-time.After(100 * time.Millisecond):
					jit.Interrupt()
				}
			}
			if jit.Settle(); ops.SumOver(5000, v.At) != 5000 {
				t.Fatal("the vector has changed")
			}
		}
	})
}

func TestManyGoroutines(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		var wg sync.WaitGroup
		for k := range 8 {
			wg.Go(func() {
				for n := 1; n < 2000; n *= 3 {
					if got := ops.SumOver(n, func(i int) int { return k }); got != n*k {
						t.Errorf("%d × %d = %d", n, k, got)
					}
				}
			})
		}
		wg.Wait()
	})
}

// A GPU divides and takes roots in its own way where it works on several points or turns at once.
func TestQuotientsAndRootsAreRoundedCorrectly(t *testing.T) {
	devtest.Each(t, func(t *testing.T, dev ops.Device) {
		n, lanes := pick(dev.IsGPU(), devtest.Sized(5_000_003, 600_001), 1003), rng.New(1).Lanes()
		x := ops.Zeros[float64](n + 8)
		ops.For(n+8, func(i int) {
			r := lanes.At(i)
			x.Set(i, pick(i%100 == 0, math.Float64frombits(r.Uint64()), pick(i%7 == 0, float64(r.IntN(50)), 1+r.Float64())))
		})
		each, turns, count := ops.Zeros[[2]float64](n), ops.Zeros[uint64](n), 7
		ops.For(n, func(i int) { each.Set(i, [2]float64{x.At(i) / x.At(i+1), math.Sqrt(x.At(i))}) })
		hash := func(i int, at func(int) float64) (h uint64) {
			for k := range count {
				if q := at(i) / math.Sqrt(at(i+k)); q == q {
					h = 31*h + math.Float64bits(q)
				}
			}
			return h
		}
		ops.For(n, func(i int) { turns.Set(i, hash(i, x.At)) })
		xs, hashes := x.Host(), turns.Host()
		for i, got := range each.Host() {
			want := [2]float64{xs[i] / xs[i+1], math.Sqrt(xs[i])}
			if got != want && !near(reflect.ValueOf(got), reflect.ValueOf(want), 0) || hashes[i] != hash(i, func(i int) float64 { return xs[i] }) {
				t.Fatalf("from %v on: %v, want %v", xs[i:i+8], got, want)
			}
		}
	})
}

// Along a row, the CPU's code changes wherever a comparison of the index does.
func TestThresholdsWithinARow(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		const nx, ny = 75, 80
		u, out, wall := ops.Linspace(1, nx*ny, nx*ny).Grid2(nx, ny), ops.NewGrid2[[2]float64](nx, ny), 0
		value := func(at func(i, j int) float64, i, j int) (v float64) {
			if min(i, j-2) > 0 && max(i, j) < nx-3 {
				v = at(i-1, j-3) + at(i+3, j)
			}
			if i == wall || i+5 <= j {
				v = -v - 1
			}
			for k := i; wall < k && k > 60; k -= 7 {
				v += 0.5
			}
			return v
		}
		for _, wall = range []int{-1, 8, 31, math.MinInt, math.MaxInt} {
			ops.For2(nx, ny, func(i, j int) {
				if v := value(u.At, i, j); i > 2 {
					out.Set(i-3, j, [2]float64{v, float64(i)})
				}
			})
			for p, got := range out.Host() {
				i, j := p%nx+3, p/nx
				want := [2]float64{value(func(i, j int) float64 { return float64(j*nx + i + 1) }, i, j), float64(i)}
				if i < nx && !near(reflect.ValueOf(got), reflect.ValueOf(want), 1e-14) {
					t.Fatalf("wall %d, at (%d, %d): got %v, want %v", wall, i, j, got, want)
				}
			}
		}
	})
}
