package device_test

import (
	"errors"
	"math"
	"slices"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/gopherlab/gopherlab/internal/cuda"
	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/internal/property"
)

func TestArrayActsLikeSlice(t *testing.T) {
	devtest.Each(t, func(t *testing.T, dev *device.Device) {
		property.Check(t, func(t *rapid.T) {
			want := rapid.SliceOf(rapid.Int32()).Draw(t, "values")
			a := device.Upload(dev, want)
			n := rapid.IntRange(0, len(want)).Draw(t, "n")
			start := rapid.IntRange(0, len(want)-n)
			to, from, zero := start.Draw(t, "to"), start.Draw(t, "from"), start.Draw(t, "zero")
			a.Slice(to, to+n).CopyFrom(a.Slice(from, from+n))
			copy(want[to:to+n], want[from:])
			a.Slice(zero, zero+n/2).Clear()
			clear(want[zero : zero+n/2])
			if got := a.To(device.CPU).To(dev).Download(); !slices.Equal(got, want) {
				t.Fatalf("got %v, want %v", got, want)
			}
		})
	})
}

func TestArrayMisuse(t *testing.T) {
	devtest.Each(t, func(t *testing.T, dev *device.Device) {
		a := device.Zeros[float64](dev, 4)
		devtest.Panics(t, func() { a.Slice(2, 5) }, "[2:5]", "4")
		devtest.Panics(t, func() { a.Write(make([]float64, 3)) }, "3", "4")
		devtest.Panics(t, func() { device.Make[byte](dev, -1) }, "negative")
		view := a.Slice(1, 3)
		a.Free()
		a.Free()
		devtest.Panics(t, func() { view.Download() }, "freed")
	})
}

func TestOutOfMemoryIsSurvived(t *testing.T) {
	devtest.Each(t, func(t *testing.T, dev *device.Device) {
		sizes := []int{1 << 45, math.MaxInt}
		if dev.IsGPU() {
			sizes = append(sizes, int(dev.Info().Memory/8))
		}
		for _, n := range sizes {
			func() {
				defer func() {
					err, _ := recover().(error)
					if e, ok := errors.AsType[*cuda.MemoryError](err); !ok || e.Asked <= e.Free {
						t.Errorf("%d elements: got %v, want a MemoryError", n, err)
					}
				}()
				device.Make[float64](dev, n)
			}()
		}
		if got := device.Zeros[float64](dev, 3).At(2); got != 0 {
			t.Errorf("got %v after the failure", got)
		}
	})
}

func TestDroppedArraysAreCollected(t *testing.T) {
	dev := devtest.GPU(t)
	kept := device.Upload(dev, []int{7})
	for range 200 {
		device.Make[byte](dev, 1<<30)
		if used := device.Context(dev).Used(); used > 6<<30 {
			t.Fatalf("%d bytes in use", used)
		}
	}
	device.Context(dev).Trim()
	if used := device.Context(dev).Used(); used >= 1<<30 || kept.At(0) != 7 {
		t.Errorf("%d bytes in use, kept %v", used, kept.Download())
	}
}

const addSource = `struct Pair { int a; double b; };
__global__ void add(double* x, long long n, Pair p) { if (threadIdx.x < n) x[threadIdx.x] += p.a * p.b; }`

type pair struct {
	a int32
	b float64
}

func TestLaunchFromManyGoroutines(t *testing.T) {
	dev := devtest.GPU(t)
	var wg sync.WaitGroup
	for g := range int32(16) {
		wg.Go(func() {
			x := device.Zeros[float64](dev, 5)
			defer x.Free()
			for range 100 {
				device.Generated(dev, addSource, "add").Launch(cuda.Cover(5, 32), x, 5, pair{g, 0.5})
			}
			if got := x.At(4); got != 50*float64(g) {
				t.Errorf("goroutine %d got %v", g, got)
			}
		})
	}
	wg.Wait()
}

func TestLaunchChecksArguments(t *testing.T) {
	dev := devtest.GPU(t)
	add, x, one := device.Generated(dev, addSource, "add"), device.Zeros[float64](dev, 5), cuda.Blocks(1, 32)
	devtest.Panics(t, func() { add.Launch(one, x, 5) }, "takes 3 arguments")
	devtest.Panics(t, func() { add.Launch(one, x, int32(5), pair{}) }, "argument 2", "the value has 4")
	devtest.Panics(t, func() { add.Launch(one, []float64{1}, 5, pair{}) }, "[]float64")
	devtest.Panics(t, func() { add.Launch(one, x.To(device.CPU), 5, pair{}) }, "cpu", "cuda:")
}
