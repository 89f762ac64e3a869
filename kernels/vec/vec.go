// Package vec has the elementwise operations and the reductions of arrays.
//
// The arrays of a call have one length and one device. A destination may be one
// of the sources, but must not overlap one in any other way. Reductions work in
// double precision, in an order that depends only on the length and the kind of
// device.
package vec

import (
	"unsafe"

	"github.com/gopherlab/gopherlab/kernels"
)

const (
	grain          = 1 << 15 // the elements that one core takes at a time
	threads, depth = 256, 2  // as in pack.cuh
)

// tiles returns how many tiles of pack.cuh cover n elements of types A and B.
func tiles[A, B kernels.Scalar](n int) int {
	tile := threads * depth * 16 / int(max(unsafe.Sizeof(*new(A)), unsafe.Sizeof(*new(B))))
	return (n + tile - 1) / tile
}
