package session_test

import (
	"errors"
	"os/exec"
	"testing"

	"github.com/gopherlab/gopherlab/internal/cuda"
	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/ops"
)

const kernelCell = `%%cuda
#include "scalar.cuh"
template <class T> __global__ void scale(int n, T a, T* x) {
	int i = blockIdx.x * blockDim.x + threadIdx.x;
	if (i < n) x[i] = a * x[i];
}
__global__ void stray(double* x) { x[1ll << 40] = 1; }`

const launchCell = `x := ops.FromSlice([]float64{1, 2})
scale(custom.Threads(2), 2, 3.0, x)
x.Host()`

func TestCUDACell(t *testing.T) {
	t.Parallel()
	n := openOn(t, devtest.GPU(t))
	n.run(kernelCell)
	n.expect(launchCell, "[3 6]")
	mustContain(t, n.try(`stray(custom.Threads(1), "x")`).failure(), "CompileError: cell 3, line 1")
	mustContain(t, n.try("%%cuda\n\n__global__ void f() { nothing(); }").failure(), "CompileError: cell 4, line 3", "nothing")
	if testing.Short() {
		return // a sanitizer would report the fault that follows
	}
	mustContain(t, n.try("stray(custom.Threads(1), x)").failure(), "WorkerDied", "illegal memory access", "%replay")
	n.expect("%replay\nx.Host()", "[3 6]")
}

func TestCUDACellWithoutAGPU(t *testing.T) {
	t.Parallel()
	if _, err := ops.Open("cuda"); !errors.Is(err, cuda.ErrNoGPU) {
		t.Skip("there is a GPU")
	}
	mustContain(t, open(t).try(kernelCell).failure(), "no NVIDIA GPU")
}

func TestExportOfKernels(t *testing.T) {
	t.Parallel()
	devtest.Compiler(t)
	n, dir := open(t), t.TempDir()
	if err := n.Export(t.Context(), []string{kernelCell, launchCell}, dir); err != nil {
		t.Fatal(err)
	}
	if out, err := exec.Command("go", "-C", dir, "build", "-trimpath", "-buildvcs=false", ".").CombinedOutput(); err != nil {
		t.Errorf("%v: %s", err, out)
	}
	err := n.Export(t.Context(), []string{"", "%%cuda\n\n__global__ void f() { nothing(); }"}, dir)
	if err == nil {
		t.Fatal("a kernel that does not compile is exported")
	}
	mustContain(t, err.Error(), "cell 2, line 3", "nothing")
}
