package npy

import (
	"slices"

	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/observe"
	"github.com/gopherlab/gopherlab/internal/parallel"
)

// transpose returns entries of a size, which are given with the first index
// running fastest, with the last one running fastest.
func transpose(data []byte, shape []int, size int) []byte {
	out := aligned(len(data))
	shape = slices.DeleteFunc(slices.Clone(shape), func(extent int) bool { return extent == 1 })
	switch size {
	case 4:
		reorder(hostmem.Cast[uint32](out), hostmem.Cast[uint32](data), shape, 1)
	case 8:
		reorder(hostmem.Cast[uint64](out), hostmem.Cast[uint64](data), shape, 1)
	case 16:
		reorder(hostmem.Cast[[2]uint64](out), hostmem.Cast[[2]uint64](data), shape, 1)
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
	const height, width = 64, 256 // of a tile
	rows, inner, columns := shape[0], shape[1:len(shape)-1], shape[len(shape)-1]
	planes := 1
	for _, extent := range inner {
		planes *= extent
	}
	down, across := (rows+height-1)/height, (columns+width-1)/width
	observe.Poll()
	parallel.For(planes*down*across, 8, func(lo, hi int) {
		for t := lo; t < hi; t++ {
			plane, top, left := t/across/down, t/across%down*height, t%across*width
			target, rest := 0, plane
			for _, extent := range inner {
				target, rest = target*extent+rest%extent, rest/extent
			}
			for i := top; i < min(top+height, rows); i++ {
				to, from := ((i*planes+target)*columns+left)*step, ((left*planes+plane)*rows+i)*step
				gather(dst[to:to+(min(width, columns-left)-1)*step+1], step, src[from:], planes*rows*step)
			}
		}
	})
}

// gather is not inlined, so that its few variables stay in registers.
//
//go:noinline
func gather[E any](dst []E, dstStep int, src []E, srcStep int) {
	for to, from := uint(0), 0; to < uint(len(dst)); to, from = to+uint(dstStep), from+srcStep {
		dst[to] = src[from]
	}
}
