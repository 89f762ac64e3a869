package tensor

import (
	"fmt"

	"github.com/gopherlab/gopherlab/cuda"
	"github.com/gopherlab/gopherlab/kernels"
)

// Pick moves dofs between a space and its elements. index has one or two numbers for each entry of
// dst, which becomes the sum of what they name: k+1 names src[k], -(k+1) names minus·src[k], and 0
// nothing. Where the first is 0 and rest is not the zero Array, the entry is copied from rest.
func Pick[T kernels.Real](dst, src kernels.Array[T], index kernels.Array[int32], rest kernels.Array[T], minus T) {
	n := dst.Len()
	width := index.Len() / n
	if dev := dst.Device(); dev.IsGPU() {
		dev.Kernel("tensor/pick.cu", fmt.Sprintf("pick<%s, %d>", kernels.CName[T](), width)).
			Launch(cuda.Cover(n, 256), dst, src, index, rest, minus, n)
		return
	}
	y, x, names, others := dst.Data(), src.Data(), index.Data(), rest.Data()
	kernels.For(n, grainWords/2, func(lo, hi int) {
		signs := [2]T{1, minus}
		for i := lo; i < hi; i++ {
			first := names[width*i]
			sum := entry(x, first, &signs)
			if width == 2 {
				sum += entry(x, names[2*i+1], &signs)
			}
			if first == 0 && others != nil {
				sum = others[i]
			}
			y[i] = sum
		}
	})
}

func entry[T kernels.Real](x []T, k int32, signs *[2]T) T {
	if k == 0 {
		return 0
	}
	sign := k>>31 | 1
	return signs[uint32(k)>>31] * x[k*sign-1]
}
