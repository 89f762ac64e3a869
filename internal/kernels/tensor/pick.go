package tensor

import (
	"fmt"
	"unsafe"

	"github.com/gopherlab/gopherlab/internal/cuda"
	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/parallel"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// Pick moves dofs between a space and its elements. index has one or two numbers for each entry of
// dst, which becomes the sum of what they name: k+1 names src[k], -(k+1) names minus·src[k], and 0
// nothing. Where the first is 0 and rest is not the zero Array, the entry is copied from rest.
func Pick[T scalar.Real](dst, src device.Array[T], index device.Array[int32], rest device.Array[T], minus T) {
	n := dst.Len()
	width := index.Len() / n
	if dev := dst.Device(); dev.IsGPU() {
		device.Kernel(dev, "tensor/pick.cu", fmt.Sprintf("pick<%s, %d>", scalar.CName[T](), width)).
			Launch(cuda.Cover(n, 256), dst, src, index, rest, minus, n)
		return
	}
	y, x, names, others := dst.Data(), src.Data(), index.Data(), rest.Data()
	parallel.For(n, grainWords/4, func(lo, hi int) {
		if width == 1 {
			pickOne(y[lo:hi], x, names[lo:hi], minus)
		} else {
			pickTwo(y[lo:hi], x, hostmem.Cast[[2]int32](names)[lo:hi], minus)
		}
		for i := lo; i < hi && others != nil; i++ {
			if names[width*i] == 0 {
				y[i] = others[i]
			}
		}
	})
}

// pickOne runs out of registers if it is inlined.
//
//go:noinline
func pickOne[T scalar.Real](y, x []T, names []int32, minus T) {
	signs := [2]T{1, minus}
	for i, k := range names[:len(y)] {
		var v T
		if k != 0 {
			v = signs[uint32(k)>>31] * x[uint32((k>>31|1)*k-1)]
		}
		y[i] = v
	}
}

func pickTwo[T scalar.Real](y, x []T, names [][2]int32, minus T) {
	signs := [2]T{1, minus}
	for i := range y {
		var v T
		first, second := names[i][0], names[i][1]
		if first != 0 {
			v = signs[uint32(first)>>31] * x[uint32((first>>31|1)*first-1)]
		}
		if second != 0 {
			v += signs[uint32(second)>>31] * x[uint32((second>>31|1)*second-1)]
		}
		y[i] = v
	}
}

// Put sets dst[index[i]] to src[i]. The numbers in index have no sign, and none is there twice.
func Put[E int32 | scalar.Real](dst, src device.Array[E], index device.Array[int32]) {
	if dev := dst.Device(); dev.IsGPU() {
		word := map[uintptr]string{4: "int", 8: "long long"}[unsafe.Sizeof(E(0))]
		device.Kernel(dev, "tensor/pick.cu", "put<"+word+">").Launch(cuda.Cover(src.Len(), 256), dst, src, index, src.Len())
		return
	}
	y, x := dst.Data(), src.Data()
	for i, k := range index.Data() {
		y[uint32(k)] = x[i]
	}
}
