// Package cases has tests that are built with their kernels translated; see ../../jit_test.go.
package cases

import (
	"math"
	"os"
	"reflect"
	"runtime/debug"
	"testing"
	"unsafe"

	"github.com/gopherlab/gopherlab/internal/cuda"
	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/kernels/jit/internal/cpu"
	"github.com/gopherlab/gopherlab/kernels/jit/internal/expand"
	"github.com/gopherlab/gopherlab/kernels/jit/internal/gpu"
	"github.com/gopherlab/gopherlab/kernels/jit/internal/ir"
	"github.com/gopherlab/gopherlab/ops"
)

// GOPHERLAB_TEST_VECTORS is "avx2" or "none" for narrower vectors than the CPU has.
func TestMain(m *testing.M) {
	if narrower, ok := map[string][]string{"avx2": {"-mavx2"}, "none": nil}[os.Getenv("GOPHERLAB_TEST_VECTORS")]; ok {
		cpu.Instructions = narrower
	}
	m.Run()
}

const points = 301

type point struct {
	id    int32
	z     complex128
	alive bool
	mass  float32
}

// data is what kernels capture.
type data struct {
	name     string
	history  []float64
	n, shift int
	weights  [50]float64
	grid     *ops.Grid2[float64]
	bytes    *ops.Grid2[int8]
	scratch  *ops.Grid2[int]
	points   *ops.Vector[point]
}

func newData() *data {
	d := &data{n: 97, shift: 3, scratch: ops.NewGrid2[int](points, 3)}
	reals, bytes, all := make([]float64, 90*7), make([]int8, 131*2), make([]point, d.n)
	for i := range reals {
		reals[i], bytes[i%len(bytes)], d.weights[i%50] = 10*math.Sin(float64(i*i)), int8(i*37), math.Cos(float64(i))
		all[i%d.n] = point{int32(i * i), complex(reals[i], 1/float64(i+1)), i%3 == 0, float32(i) / 7}
	}
	d.grid, d.bytes, d.points = ops.FromSlice(reals).Grid2(90, 7), ops.FromSlice(bytes).Grid2(131, 2), ops.FromSlice(all)
	return d
}

// agree checks that a translated kernel gives what it gives as plain Go, on every device, to a relative tolerance.
func agree[R any](t *testing.T, tolerance float64, kernel func(*data) func(int) R) {
	t.Helper()
	want := make([]R, points)
	devtest.On(ops.CPU(), func() {
		f := kernel(newData())
		for i := range want {
			want[i] = f(i)
		}
	})
	devtest.Each(t, func(t *testing.T, dev ops.Device) {
		defer func() {
			if r := recover(); r != nil {
				t.Errorf("%v\n%s", r, debug.Stack())
			}
		}()
		f, out := kernel(newData()), ops.Zeros[R](points)
		body := func(i int) { out.Set(i, f(i)) }
		if err := ops.IsKernel(body); err != nil {
			t.Fatal(err)
		}
		ops.For(points, body)
		for i, got := range out.Host() {
			if !near(reflect.ValueOf(got), reflect.ValueOf(want[i]), tolerance) {
				t.Fatalf("index %d:\n got %+v\nwant %+v", i, got, want[i])
			}
		}
		if first, _ := ops.Open(os.Getenv("GOPHERLAB_DEVICE")); !first.IsGPU() && os.Getenv("GOPHERLAB_TEST_VECTORS") == "" {
			compilesForGPU(t, body)
		}
	})
}

func compilesForGPU(t *testing.T, body func(int)) {
	t.Run("nvrtc", func(t *testing.T) {
		p := programFor(t, body, 0, true)
		p.Options = append(p.Options, "--Ofast-compile=max")
		if binary, err := devtest.Compiler(t).Compile(p, devtest.Arch); err != nil || binary.Log != "" {
			t.Fatal(err, binary)
		}
	})
}

func programFor[F any](t *testing.T, body F, combine ir.Op, small bool) cuda.Program {
	signature := reflect.TypeOf(body)
	k, err := expand.Expand(unsafe.Pointer(&body), signature, signature.NumIn(), combine, expand.Target{GPU: true, Small: small})
	if err != nil {
		t.Fatal(err)
	}
	return gpu.Program(gpu.Source(&k.Program, small))
}

func TestPartsCompile(t *testing.T) {
	u, v, n := ops.NewGrid3[complex64](2, 2, 2), ops.NewGrid3[complex64](2, 2, 2), 5
	body := func(i, j, k int) {
		sum := u.Wrap(i, j-1, k)
		for q := range n {
			sum *= u.At(i, j, k+q)
		}
		v.Set(i, j, k, sum)
	}
	k, err := expand.Expand(unsafe.Pointer(&body), reflect.TypeOf(body), 3, 0, expand.Target{GPU: true, Small: true})
	if err != nil {
		t.Fatal(err)
	}
	source, cType := gpu.Named(gpu.PartSource(&k.Program), "first")
	second, _ := gpu.Named(gpu.PartSource(&k.Program), "second")
	devtest.CompileSource(t, "host.cu", `#include "fuse/fuse.cuh"`+"\n"+source+second+
		"__global__ void run(complex64 *out, const __grid_constant__ "+cType+" p) {"+
		"bool unusual = false; *out = p.at<complex64>(threadIdx.x, false, unusual); }", "run")
}

func TestEveryKindOfLaunchCompiles(t *testing.T) {
	d, u := newData(), ops.NewGrid3[complex64](2, 2, 2)
	var far [500]float64
	for _, small := range []bool{true, false} {
		devtest.CompileProgram(t, programFor(t, func(i, j, k int) { u.Set(i, j, k, u.Wrap(i-1, j, k)*2i) }, 0, small))
		devtest.CompileProgram(t, programFor(t, func(i, j, k int) (s struct {
			n uint8
			x float64
		}) {
			for q := range d.n {
				s.x += far[q] * d.grid.At(q+i, j)
			}
			return s
		}, pick(small, ir.Add, ir.Min), small))
	}
}

func near(a, b reflect.Value, tolerance float64) bool {
	switch {
	case a.CanFloat():
		x, y := a.Float(), b.Float()
		return x == y && math.Signbit(x) == math.Signbit(y) || x != x && y != y || tolerance > 0 && math.Abs(x-y) <= tolerance*max(1e-3, math.Abs(y)) && !math.IsInf(y, 0)
	case a.CanComplex():
		parts := func(z complex128) reflect.Value { return reflect.ValueOf([2]float64{real(z), imag(z)}) }
		return near(parts(a.Complex()), parts(b.Complex()), tolerance)
	case a.Kind() == reflect.Struct:
		for i := range a.NumField() {
			if !near(a.Field(i), b.Field(i), tolerance) {
				return false
			}
		}
		return true
	case a.Kind() == reflect.Array:
		for i := range a.Len() {
			if !near(a.Index(i), b.Index(i), tolerance) {
				return false
			}
		}
		return true
	}
	return a.Equal(b)
}

// What the random kernels use.

type state struct {
	int        int
	i8         int8
	i16        int16
	i32        int32
	u8         uint8
	u16        uint16
	u32        uint32
	u64        uint64
	f32        float32
	f64, other float64
	small      [5]int16
	flag       bool
}

func (d *data) start(i int) state {
	h := uint64(i+1) * 0x9E3779B97F4A7C15
	edges := [...]int{0, -1, 1, math.MinInt64, math.MaxInt64, math.MinInt32, math.MaxInt32, -128, 1 << 52}
	if i < 27 {
		h = uint64(edges[i%9])
	}
	return state{int(h) >> (i % 64 / 27 * 28), int8(h), int16(h), int32(h), uint8(h >> 8), uint16(h >> 16), uint32(h >> 7), h,
		float32(d.grid.Wrap(i, 1)), d.grid.Wrap(i, 2), 0.5, [5]int16{1, 2, 3}, i%2 == 0}
}

func (s *state) mix(v int) { s.u32, s.i8 = s.u32*31+uint32(v), s.i8-int8(s.u32) }

type number interface {
	~int | ~int8 | ~int16 | ~int32 | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~float32 | ~float64
}

func twice[T number](x T) T { return T(2 * x) }

func negated(x int) int { return -x }

func pick[T any](first bool, a, b T) T {
	if first {
		return a
	}
	return b
}

func before(i, n int) int {
	if i == 0 {
		return n - 1
	}
	return i - 1
}

func wrapped(i, n int) int { return (i%n + n) % n }
