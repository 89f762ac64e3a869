// Package scan has prefix sums. Floats are added in double precision, in an order
// that depends only on the length and the kind of device.
package scan

import (
	"fmt"

	"github.com/gopherlab/gopherlab/internal/cuda"
	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/parallel"
)

// Through sets each number of dst, which may be x, to the sum of those of x up to and including it.
func Through(dst, x device.Column) {
	if !x.Device().IsGPU() {
		run := device.ForSums(x, onCPU[uint32, uint32], onCPU[uint64, uint64],
			onCPU[float32, float64], onCPU[float64, float64])
		run(dst, x)
		return
	}
	own, sum := x.SumNames()
	onGPU(x.Device(), own, sum, dst.Bytes(), x.Bytes(), x.Len(), true)
}

// Before replaces each count by the sum of those before it.
func Before(counts device.Array[int64]) {
	if dev := counts.Device(); dev.IsGPU() {
		onGPU(dev, counter, counter, counts, counts, counts.Len(), false)
		return
	}
	data, sum := counts.Data(), int64(0)
	for i, count := range data {
		data[i], sum = sum, sum+count
	}
}

var counter = device.Unsigned(8)

// Prepare starts to compile what [Before] needs on a GPU.
func Prepare(dev *device.Device) { device.Prepare(dev, file, names(counter, counter)...) }

const file = "scan/scan.cu"

func names(own, sum string) []string {
	return []string{fmt.Sprintf("sumTiles<%s, %s>", own, sum), fmt.Sprintf("scanTiles<%s, %s>", own, sum)}
}

func onGPU(dev *device.Device, own, sum string, dst, x cuda.Memory, n int, inclusive bool) {
	const threads, perThread = 256, 8 // as in scan.cu
	kernel, tiles := names(own, sum), (n+threads*perThread-1)/(threads*perThread)
	device.Prepare(dev, file, kernel...)
	var starts device.Array[complex128] // which has room for sums of any type
	if tiles > 1 {
		starts = device.Make[complex128](dev, tiles)
		defer starts.Free()
		device.Kernel(dev, file, kernel[0]).Launch(cuda.Blocks(tiles, threads), starts, x, n)
		onGPU(dev, sum, sum, starts, starts, tiles, false)
	}
	device.Kernel(dev, file, kernel[1]).Launch(cuda.Blocks(tiles, threads), dst, x, starts, n, inclusive)
}

// onCPU adds each piece from zero, and its start only afterwards. So the sums of numbers
// that are not negative never fall, not even by rounding where two pieces meet.
func onCPU[T, Sum device.Addend](to, from device.Column) {
	dst, x, step := device.As[T](to).Data(), device.As[T](from).Data(), from.Parts()
	const piece = 1 << 15
	for part := range min(step, len(x)) {
		dst, x := dst[part:], x[part:]
		starts := append([]Sum{0}, parallel.Partials((len(x)-1)/piece*piece, piece, func(lo, hi int) Sum {
			return total[T, Sum](x[lo:hi], step)
		})...)
		for i := 1; i < len(starts); i++ {
			starts[i] += starts[i-1]
		}
		parallel.For(len(x), piece, func(lo, hi int) { running(dst[lo:hi], x[lo:hi], step, starts[lo/piece]) })
	}
}

func total[T, Sum device.Addend](x []T, step int) (sum Sum) {
	for i := uint(0); i < uint(len(x)); i += uint(step) {
		sum += Sum(x[i])
	}
	return sum
}

func running[T, Sum device.Addend](dst, x []T, step int, start Sum) {
	var sum Sum
	dst = dst[:len(x)]
	for i := uint(0); i < uint(len(x)); i += uint(step) {
		sum += Sum(x[i])
		dst[i] = T(start + sum)
	}
}
