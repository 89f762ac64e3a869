package tensor

import (
	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/each"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// Dense multiplies the dofs of each element by its own matrix, columns(row, element, column), of
// size 4 or 6. For the smallest elements that is less work than sum factorisation.
func Dense[T scalar.Real](dst, src, columns device.Array[T]) {
	// The size is a constant of each kernel, so that a GPU has all its reads under way at once.
	pairs := translated1(func(lo, hi int) { densePairs(dst.Data(), src.Data(), columns.Data(), lo, hi, 4) }, (*T)(nil), &dst, &src, &columns)
	if columns.Len() == 6*dst.Len() {
		pairs = translated2(func(lo, hi int) { densePairs(dst.Data(), src.Data(), columns.Data(), lo, hi, 6) }, (*T)(nil), &dst, &src, &columns)
	}
	each.Range(dst.Device(), dst.Len()/2, grainWords/8, pairs)
}

// densePairs computes two rows at a time.
func densePairs[T scalar.Real](y, x, a []T, lo, hi, size int) {
	first := 2 * lo / size * size
	for i := 2 * lo; i < 2*hi; i += 2 {
		if i == first+size {
			first = i
		}
		var even, odd T
		u, at := x[first:][:size], i
		for k := range size {
			even, odd, at = even+a[at]*u[k], odd+a[at+1]*u[k], at+len(y)
		}
		y[i], y[i+1] = even, odd
	}
}
