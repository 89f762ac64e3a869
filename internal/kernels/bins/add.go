package bins

import (
	"fmt"
	"slices"

	"github.com/gopherlab/gopherlab/internal/cuda"
	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/kernels/radix"
)

// Add adds each number in the columns of values to the one of dst that index names, and returns -1.
// If an index is out of range, it changes nothing and returns the place of the first such one.
func Add(dst []device.Column, index device.Column, values []device.Column) int {
	if index.Len() == 0 {
		return -1
	}
	return device.ForSize(index, add[uint8], add[uint16], add[uint32], add[uint64])(dst, index, values)
}

func add[K device.Word](dst []device.Column, index device.Column, values []device.Column) int {
	dev, n, bins := index.Device(), index.Len(), dst[0].Len()
	if !dev.IsGPU() {
		if at := outOfRange[K](index, bins); at >= 0 {
			return at
		}
		for c, column := range values {
			run := device.ForSums(column, addEach[K, uint32], addEach[K, uint64], addWidened[K], addEach[K, float64])
			run(dst[c], device.As[K](index).Data(), column)
		}
		return -1
	}
	for _, column := range values {
		device.Prepare(dev, file, runKernels(index, column)...)
	}
	sorted, places := device.Make[K](dev, n), device.Make[int](dev, n)
	defer device.FreeAll(sorted, places)
	if !radix.Indices(sorted, places, index, bins) {
		return outOfRange[K](index, bins)
	}
	for c, column := range values {
		names := runKernels(index, column)
		first, later := device.Kernel(dev, file, names[0]), device.Kernel(dev, file, names[len(names)-1])
		addRuns(first, later, dst[c], sorted, column.Bytes(), places)
	}
	return -1
}

func outOfRange[K device.Word](index device.Column, bins int) int {
	limit := uint64(bins)
	if index.IsSigned() {
		limit = min(limit, 1<<(8*index.Size-1))
	}
	return slices.IndexFunc(device.As[K](index).OnHost(), func(k K) bool { return uint64(k) >= limit })
}

// runKernels names the kernel for the values and, if that is another, the one for sums of them.
func runKernels(index, values device.Column) []string {
	own, sum := values.SumNames()
	start := fmt.Sprintf("addRuns<%s, %s, %s, ", device.Unsigned(index.Size), own, sum)
	return slices.Compact([]string{start + own + ">", start + sum + ">"})
}

// addRuns launches kernel, and then later on what that leaves over, until nothing is.
func addRuns[K any](kernel, later *cuda.Kernel, dst device.Column, keys device.Array[K], values, places cuda.Memory) {
	var leftKeys device.Array[K]
	var leftSums device.Array[complex128] // which has room for sums of any type
	n := keys.Len()
	if n > 32 {
		left := 2 * ((n + 31) / 32)
		leftKeys, leftSums = device.Make[K](keys.Device(), left), device.Make[complex128](keys.Device(), left)
		defer device.FreeAll(leftKeys, leftSums)
	}
	kernel.Launch(cuda.Cover(n, threads), dst.Bytes(), leftKeys, leftSums, keys, values, places, n)
	if n > 32 {
		addRuns(later, later, dst, leftKeys, leftSums, nil)
	}
}

// addEach adds in the order of the values.
func addEach[K device.Word, T device.Addend](dst device.Column, index []K, values device.Column) {
	scatter(device.As[T](dst).Data(), index, device.As[T](values).Data())
}

// addWidened is addEach for single precision, in which a sum of many values would lose its digits.
func addWidened[K device.Word](dst device.Column, index []K, values device.Column) {
	out, parts := device.As[float32](dst).Data(), dst.Parts()
	sums := hostmem.Make[float64](len(out))
	scatter(sums, index, device.As[float32](values).Data())
	for _, k := range index {
		for at := int(k) * parts; at < (int(k)+1)*parts; at++ {
			out[at], sums[at] = float32(float64(out[at])+sums[at]), 0
		}
	}
}

func scatter[K device.Word, Sum, T device.Addend](sums []Sum, index []K, values []T) {
	if len(values) == len(index) {
		for i, k := range index {
			sums[k] += Sum(values[i])
		}
		return
	}
	for i, k := range index { // of complex numbers
		sums[2*int(k)] += Sum(values[2*i])
		sums[2*int(k)+1] += Sum(values[2*i+1])
	}
}
