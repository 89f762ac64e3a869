package tensor

import (
	"fmt"

	"github.com/gopherlab/gopherlab/internal/cuda"
	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/parallel"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// Dense multiplies the dofs of each element by its own matrix, columns(row, element, column), of
// an even size. For the smallest elements that is less work than sum factorisation.
func Dense[T scalar.Real](dst, src, columns device.Array[T]) {
	n := dst.Len()
	size := columns.Len() / n
	if dev := dst.Device(); dev.IsGPU() {
		device.Kernel(dev, "tensor/dense.cu", fmt.Sprintf("dense<%s, %d>", scalar.CName[T](), size)).Launch(cuda.Cover(n, 256), dst, src, columns, n)
		return
	}
	y, x, a := dst.Data(), src.Data(), columns.Data()
	parallel.For(n, grainWords/size/size*size, func(lo, hi int) {
		for first := lo; first < hi; first += size {
			u := x[first:][:size]
			for i := first; i < first+size; i += 2 {
				var even, odd T
				at := i
				for _, v := range u {
					even, odd, at = even+a[at]*v, odd+a[at+1]*v, at+n
				}
				y[i], y[i+1] = even, odd
			}
		}
	})
}
