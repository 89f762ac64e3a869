package mat3

import (
	"github.com/gopherlab/gopherlab/internal/cuda"
	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/kernels/philox"
	"github.com/gopherlab/gopherlab/internal/kernels/simd"
	"github.com/gopherlab/gopherlab/internal/parallel"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// Normals is a sequence of standard normal numbers: those of a stream, from
// number Skip on. A Haar-random matrix takes 18, in its own precision.
type Normals struct {
	Stream philox.Stream
	Skip   int
}

// haarGrain is the number of random matrices that a core makes at a time, within its first cache.
const haarGrain = 96

// FillHaar sets the matrices of out to independent ones that are uniform on SU(3).
func FillHaar[T Complex](out device.Array[T], from Normals) {
	n := out.Len() / 9
	if dev := out.Device(); dev.IsGPU() {
		device.Kernel(dev, file, scalar.Instance[T]("fillHaar")).Launch(cuda.Cover(n, threads), out, from, n)
		return
	}
	parallel.For(n, haarGrain, func(lo, hi int) {
		part := out.Slice(9*lo, 9*hi)
		if IsWide[T]() {
			fillNormal[float64](part, from, 18*lo, 2)
		} else {
			fillNormal[float32](part, from, 18*lo, 4)
		}
		var room [haarGrain]Wide
		wide := room[:hi-lo]
		simd.Convert(hostmem.Cast[complex128](wide), part.Data())
		Reunitarize(wide)
		simd.Convert(part.Data(), hostmem.Cast[complex128](wide))
	})
}

// fillNormal starts with number first of the sequence.
func fillNormal[R Real, T Complex](out device.Array[T], from Normals, first, perBlock int) {
	first += from.Skip
	from.Stream.Start += uint64(first / perBlock)
	philox.Fill(out, from.Stream, first%perBlock, philox.Normal, philox.Affine[R]{Scale: [2]R{1, 1}})
}
