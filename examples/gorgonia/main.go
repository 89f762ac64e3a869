//go:build gorgonia

// Command gorgonia exchanges device memory with gorgonia.org/cu, both ways and
// without a copy. docs/cuda.md says how to build it.
package main

import (
	"fmt"
	"log"
	"math"
	"runtime"
	"unsafe"

	"gorgonia.org/cu"

	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/rng"
)

const n = 1 << 20

func main() {
	gpu := must(ops.Open("cuda:0"))
	ops.SetDefault(gpu)

	// Both libraries work in the GPU's primary context. Package cu needs it to be
	// current on the thread that calls.
	runtime.LockOSThread()
	check(cu.SetCurrentContext(must(must(cu.GetDevice(0)).RetainPrimaryCtx())))

	// Our memory, written by cu.
	x := ops.Zeros[float32](n)
	check(cu.MemsetD32(cu.DevicePtr(x.Pointer()), math.Float32bits(0.5), n))
	sum := ops.Sum(x)
	fmt.Println("cu wrote halves into a vector, whose sum is now", sum)

	// cu's memory, written by us.
	theirs := must(cu.MemAlloc(4 * n))
	y := ops.FromPointer[float32](gpu, uintptr(theirs), n, nil)
	rng.Uniform(rng.New(42), y, 0, 1)
	ops.Add(y, x, y)
	var first float32
	check(cu.MemcpyDtoH(unsafe.Pointer(&first), theirs, 4))
	fmt.Println("we added them to random numbers in cu's memory, where cu reads", first)

	y.Free() // which only ends the use of y
	check(cu.MemFree(theirs))
	if sum != n/2 || first < 1.1129 || first > 1.113 {
		log.Fatal("the libraries did not see each other's work")
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[V any](v V, err error) V {
	check(err)
	return v
}
