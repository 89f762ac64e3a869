package tensor

import (
	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/each"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// Pick moves dofs between a space and its elements. index has one or two numbers for each entry of
// dst, which becomes the sum of what they name: k+1 names src[k], -(k+1) names minus·src[k], and 0
// nothing. Where the first is 0 and rest is not the zero Array, the entry is copied from rest.
func Pick[T scalar.Real](dst, src device.Array[T], index device.Array[int32], rest device.Array[T], minus T) {
	const grain = grainWords / 4
	dev, n, fill := dst.Device(), dst.Len(), rest.Len() > 0
	if !fill {
		rest = src // a kernel needs an array, but reads nothing from this one
	}
	if index.Len() == n {
		each.Range(dev, n, grain, translated3(func(lo, hi int) {
			y, names := dst.Data()[lo:hi], index.Data()[lo:hi]
			if pickOne(y, src.Data(), names, minus); fill {
				fillUnnamed(y, rest.Data()[lo:hi], names, 1)
			}
		}, (*T)(nil), &dst, &index, &src, &minus, &fill, &rest))
		return
	}
	each.Range(dev, n, grain, translated4(func(lo, hi int) {
		y, names := dst.Data()[lo:hi], index.Data()[2*lo:2*hi]
		if pickTwo(y, src.Data(), names, minus); fill {
			fillUnnamed(y, rest.Data()[lo:hi], names, 2)
		}
	}, (*T)(nil), &dst, &index, &src, &minus, &fill, &rest))
}

func fillUnnamed[T scalar.Real](y, rest []T, names []int32, width int) {
	for i := range y {
		if names[width*i] == 0 {
			y[i] = rest[i]
		}
	}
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

func pickTwo[T scalar.Real](y, x []T, names []int32, minus T) {
	signs := [2]T{1, minus}
	for i := range y {
		var v T
		second, first := names[2*i+1], names[2*i]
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
	each.Range(dst.Device(), src.Len(), grainWords, translated5(func(lo, hi int) {
		y, x, places := dst.Data(), src.Data(), index.Data()
		for i := lo; i < hi; i++ {
			y[uint32(places[i])] = x[i]
		}
	}, (*E)(nil), &dst, &src, &index))
}
