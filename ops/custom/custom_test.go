package custom_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gopherlab/gopherlab/internal/cuda"
	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/custom"
	"github.com/gopherlab/gopherlab/ops/rng"
)

const source = `#include "philox/philox.cuh"
#include "mat3/su3.cuh"
typedef float number;
#define INDEX int // __global__ void notThis() {}
/* __global__ void norThis() {} */
__device__ double remembered;
extern "C" __global__ void __launch_bounds__(256) scale(INDEX n, number a, const number* __restrict__ x, number y[]) {
    if (int64 i = threadIndex(); i < n) y[i] = a * x[i];
}
__global__ void remember(double grid);
__global__ void remember(double grid) { remembered = grid; }
namespace a::b { __global__ void recall(double* type, int* count) { *type = remembered, *count += 1; } }
#if 0
__global__ void gone(int n) {}
#endif
__global__ void draw(size_t n, double* x, philox::Stream s) {
    if (int64 i = threadIndex(); i < n) x[i] = i % 2 ? philox::normal(s.block(i / 2)).y : philox::normal(s.block(i / 2)).x;
}
__global__ void copy(su3::Mat<complex64>* links, Complex<double> z, double2* w, bool on, unsigned bits) {}
template <class T> __global__ void shift(int64 n, T* x, T by, double times) {
    if (int64 i = threadIndex(); i < n) x[i] += by * Real<T>(times);
}
template <typename T> __global__ void turn(T* x) { x->re = x->im; }
__global__ void nothing(void) {}
`

func compile(t *testing.T, source string) (*custom.Module, error) {
	devtest.Compiler(t)
	return custom.CompileFor(devtest.Arch, source)
}

func must[V any](v V, err error) V {
	if err != nil {
		panic(err)
	}
	return v
}

func TestGoSource(t *testing.T) {
	text := must(must(compile(t, source)).GoSource())
	var got []string
	for line := range strings.Lines(text) {
		if rest, ok := strings.CutPrefix(line, "func "); ok {
			got = append(got, strings.NewReplacer("grid _custom.Grid", "…", " {\n", "", "_ops.", "", "_custom.", "").Replace(rest))
		}
	}
	want := []string{
		"scale(…, n int, a float32, x *Vector[float32], y *Vector[float32])",
		"remember(…, grid_ float64)",
		"recall(…, arg1 *Vector[float64], count Array[int32])",
		"draw(…, n int, x *Vector[float64], s Stream)",
		"copy_(…, links *Vector[complex64], z complex128, w *Vector[complex128], on bool, bits uint32)",
		"shift[T float64 | float32 | complex128 | complex64](…, n int, x *Vector[T], by T, times float64)",
		"turn[T complex128 | complex64](…, x *Vector[T])",
		"nothing(…)",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
	if _, err := os.Stat("custom.go"); err != nil {
		t.Skip("the wrappers can only be built within the module")
	}
	file := filepath.Join(t.TempDir(), "wrappers.go")
	if err := os.WriteFile(file, []byte("package wrappers\n"+text), 0o600); err != nil {
		t.Fatal(err)
	}
	if out, err := exec.Command("go", "build", file).CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}

func TestMessagesNameTheLine(t *testing.T) {
	for source, want := range map[string]string{
		"\n__global__ void k(int n) {\n  m = n;\n}":                                 `line 3: identifier "m" is undefined`,
		"\n#include <vector>":                                                       `line 2: could not open source file "vector"`,
		"__global__ void k() {\n":                                                   `expected a "}"`,
		"__global__ void k(int) {}\n__global__ void k(float) {}":                    "line 1: k is overloaded",
		"struct S { int a; };\n__global__ void k(int n, S s) {}":                    "line 2: parameter 2 of k has a type that Go cannot pass",
		"__global__ void k(double** p) {}":                                          "line 1: parameter 1 of k",
		"template <class T> __global__ void k(T* x) {\n x->nothing(); }":            "line 2: ",
		"\ntemplate <int N> __global__ void k(float* x) {}":                         "line 2: k cannot be called from Go",
		"#include \"reduce.cuh\"\nstruct S {};\nS f(S s) { return warpReduce(s); }": "line 3: ",
		"int f() { return 1; }":                                                     "no __global__ function",
		"\n\x00":                                                                    "line 2: the source has a NUL",
	} {
		m, err := compile(t, source)
		if err == nil {
			_, err = m.GoSource()
		}
		if _, ok := errors.AsType[custom.Error](err); !ok || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", source, err, want)
		}
	}
	if w := must(compile(t, "__global__ void k() {\n int unused; }")).Warnings(); len(w) != 1 || w[0].Line != 2 {
		t.Errorf("the warnings are %v", w)
	}
}

func TestWrongArguments(t *testing.T) {
	m := must(compile(t, "__global__ void k(int n, double* x) {}"))
	if _, err := custom.Func[func(custom.Grid, int, *ops.Vector[float32])](m, "k"); err == nil || !strings.Contains(err.Error(), "Vector[float64]") {
		t.Errorf("a wrong type gives %v", err)
	}
	if _, err := custom.Func[func(custom.Grid)](m, "other"); err == nil || !strings.Contains(err.Error(), "no kernel other") {
		t.Errorf("a wrong name gives %v", err)
	}
	k := must(custom.Func[func(custom.Grid, int, *ops.Vector[float64])](m, "k"))
	devtest.On(ops.CPU(), func() {
		x, one := ops.Zeros[float64](1), custom.Threads(1)
		devtest.Panics(t, func() { k(one, 1<<31, x) }, "argument 1", "2147483648", "int32")
		devtest.Panics(t, func() { k(one, 1, x) }, "argument 2", "on the cpu")
		devtest.Panics(t, func() { k(one, 1, nil) }, "needs a GPU")
		devtest.Panics(t, func() { m.Launch("k", one, 1) }, "takes 2 arguments")
		devtest.Panics(t, func() { m.Launch("k", one, 1.5, x) }, "float64", "int is needed")
		x.Free()
		devtest.Panics(t, func() { k(one, 1, x) }, "freed")
	})
}

func TestManyGoroutinesShareAModule(t *testing.T) {
	m := must(compile(t, "template <int N> __global__ void k(float* x) {}"))
	var all sync.WaitGroup
	for i := range 16 {
		all.Go(func() {
			if _, err := custom.Func[func(custom.Grid, *ops.Vector[float32])](m, fmt.Sprintf("k<%d>", i%3)); err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
}

func TestWithoutGPU(t *testing.T) {
	if _, err := cuda.FindDriver(); !errors.Is(err, cuda.ErrNoGPU) {
		t.Skip("there is a GPU")
	}
	if _, err := custom.Compile(source); !errors.Is(err, cuda.ErrNoGPU) {
		t.Errorf("got %v", err)
	}
}

func TestKernelsRun(t *testing.T) {
	devtest.On(devtest.GPU(t), func() {
		m, one := custom.MustCompile(source), custom.Blocks(1, 1)
		x, y := ops.FromSlice([]float32{1, 2, 3}), ops.Zeros[float32](4)
		scale := must(custom.Func[func(custom.Grid, int, float32, *ops.Vector[float32], *ops.Vector[float32])](m, "scale"))
		scale(custom.Threads(3), 3, 2, x, y.Slice(1, 4))
		if got := y.Host(); !slices.Equal(got, []float32{0, 2, 4, 6}) {
			t.Errorf("scale gives %v", got)
		}

		v, count := ops.Zeros[float64](1001), custom.ArrayOf([]int32{4})
		m.Launch("remember", one, 2.5)
		m.Launch("a::b::recall", one, v, count)
		if v.At(0) != 2.5 || count.Download()[0] != 5 {
			t.Errorf("recall gives %v and %v", v.At(0), count.Download()[0])
		}

		want := ops.Zeros[float64](v.Len())
		rng.Normal(rng.New(7), want, 0, 1)
		m.Launch("draw", custom.Threads(v.Len()), v.Len(), v, rng.New(7).Reserve(501))
		if !slices.Equal(v.Host(), want.Host()) {
			t.Errorf("draw gives %v, want %v", v, want)
		}

		z := ops.FromSlice([]complex64{1i})
		m.Launch(custom.Instance[complex64]("shift"), one, 1, z, complex64(1+1i), 2.0)
		if z.At(0) != 2+3i {
			t.Errorf("shift gives %v", z)
		}
	})
}

func TestAnOpenBraceIsReportedAtItsLine(t *testing.T) {
	devtest.Compiler(t)
	_, err := custom.CompileFor(devtest.Arch, "\ufeff// saved with a byte-order mark\r\n__global__ void k(int n) {\r\n\tn++;\r\n")
	// Only recent compilers say which brace it is.
	if e, ok := errors.AsType[custom.Error](err); !ok || len(e) != 1 || e[0].Line != 2 && e[0].Line != 0 ||
		!strings.HasPrefix(e[0].Text, `expected a "}" at the end of the source`) {
		t.Errorf("got %v", err)
	}
}
