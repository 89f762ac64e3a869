package npy

import (
	"slices"

	"github.com/gopherlab/gopherlab/kernels"
	"github.com/gopherlab/gopherlab/ops/observe"
)

// transpose returns entries of a size, which are given with the first index
// running fastest, with the last one running fastest.
func transpose(data []byte, shape []int, size int) []byte {
	out := aligned(len(data))
	if len(data) == 0 {
		return out
	}
	shape = slices.DeleteFunc(slices.Clone(shape), func(extent int) bool { return extent == 1 })
	switch size {
	case 4:
		reorder(kernels.Cast[uint32](out), kernels.Cast[uint32](data), shape, 1)
	case 8:
		reorder(kernels.Cast[uint64](out), kernels.Cast[uint64](data), shape, 1)
	case 16:
		reorder(kernels.Cast[[2]uint64](out), kernels.Cast[[2]uint64](data), shape, 1)
	default:
		for b := range size {
			reorder(out[b:], data[b:], shape, size)
		}
	}
	return out
}

// reorder is transpose for entries that lie step elements apart. It exchanges the
// first and last of at least two indices in tiles that stay in a cache.
func reorder[E any](dst, src []E, shape []int, step int) {
	const tile = 32
	rows, inner, columns := shape[0], shape[1:len(shape)-1], shape[len(shape)-1]
	planes := 1
	for _, extent := range inner {
		planes *= extent
	}
	down, across := (rows+tile-1)/tile, (columns+tile-1)/tile
	observe.Poll()
	kernels.For(planes*down*across, 64, func(lo, hi int) {
		for t := lo; t < hi; t++ {
			plane, top, left := t/across/down, t/across%down*tile, t%across*tile
			target, rest := 0, plane
			for _, extent := range inner {
				target, rest = target*extent+rest%extent, rest/extent
			}
			for i := top; i < min(top+tile, rows); i++ {
				to, from := ((i*planes+target)*columns+left)*step, ((left*planes+plane)*rows+i)*step
				for range min(tile, columns-left) {
					dst[to] = src[from]
					to, from = to+step, from+planes*rows*step
				}
			}
		}
	})
}
