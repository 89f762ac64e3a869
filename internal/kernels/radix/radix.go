// Package radix sorts integers and floats by their digits, stably. NaNs come last.
package radix

import "github.com/gopherlab/gopherlab/internal/device"

// Sort sets dst to the numbers of x in ascending order. On a GPU they must not overlap.
func Sort(dst, x device.Column) {
	if x.Len() > 0 {
		device.ForSize(x, sort[uint8], sort[uint16], sort[uint32], sort[uint64])(dst, x)
	}
}

func sort[K device.Word](dst, x device.Column) {
	c := codingOf(x, false)
	if x.Device().IsGPU() {
		sortOnGPU(device.As[K](dst), device.Array[None]{}, x, c)
		return
	}
	out, keys := device.As[K](dst).Data(), device.As[K](x).Data()
	sortOnCPU(len(keys), func(lo int, entries [][1]uint64) {
		for i := range entries {
			entries[i][0] = uint64(rank(&c, keys[lo+i]))
		}
	}, func(lo int, entries [][1]uint64) {
		for i, e := range entries {
			out[lo+i] = number(&c, K(e[0]))
		}
	})
}

// Order sets places to the indices of the numbers of x in ascending order. Equal ones keep their
// order, and so do the two zeros and the NaNs. The two arrays must not overlap.
func Order(places device.Array[int], x device.Column) {
	if x.Len() > 0 {
		device.ForSize(x, order[uint8], order[uint16], order[uint32], order[uint64])(places, x)
	}
}

func order[K device.Word](places device.Array[int], x device.Column) {
	c := codingOf(x, true)
	if dev := x.Device(); dev.IsGPU() {
		sorted := device.Make[K](dev, x.Len())
		defer sorted.Free()
		sortOnGPU(sorted, places, x, c)
		return
	}
	out, keys := places.Data(), device.As[K](x).Data()
	if !x.IsFloat() && orderByCounting(out, keys, K(c.sign)) {
		return
	}
	sortOnCPU(len(keys), func(lo int, entries [][2]uint64) {
		for i := range entries {
			entries[i] = [2]uint64{uint64(rank(&c, keys[lo+i])), uint64(lo + i)}
		}
	}, func(lo int, entries [][2]uint64) {
		for i, e := range entries {
			out[lo+i] = int(e[1])
		}
	})
}

// Indices sorts integers on a GPU into sorted, and sets places as [Order] does. If one of them is
// not in [0, n), it returns false and does nothing.
func Indices[K device.Word](sorted device.Array[K], places device.Array[int], index device.Column, n int) bool {
	c := codingOf(index, true)
	Prepare[K, int, None](index.Device())
	least, greatest := extentOnGPU(index, c)
	if least < c.sign || greatest-c.sign >= uint64(n) {
		return false
	}
	passes(sorted, places, index, c, least, greatest)
	return true
}
