// Package bins counts and adds numbers by the bin that each belongs to. The results
// repeat to the bit, since no floating-point number is added atomically.
package bins

import (
	"fmt"
	"math"
	"runtime"

	"github.com/gopherlab/gopherlab/internal/cuda"
	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/parallel"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

const (
	file    = "bins/bins.cu"
	threads = 256
)

// Edges cut an interval into bins of one width, at the numbers of numpy.linspace.
// A bin holds its lower edge, and the last one its upper edge too.
type Edges struct {
	low, high, width, scale float64
	bins                    int
}

// NewEdges reports false unless the bins are finite, and wide enough for their edges to differ.
func NewEdges(bins int, low, high float64) (Edges, bool) {
	e := Edges{low, high, (high - low) / float64(bins), float64(bins) / (high - low), bins}
	return e, bins > 0 && e.scale > 0 && !math.IsInf(e.scale, 0) && e.width >= 0x1p-51*max(-low, high)
}

func (e *Edges) at(k int) float64 { return float64(float64(k)*e.width) + e.low }

// Histogram sets counts to how many of the integers or real numbers x are in each bin.
func Histogram(counts device.Array[int], x device.Column, e Edges) {
	counts.Clear()
	switch {
	case x.Device().IsGPU():
		histogramOnGPU(counts, x, e)
	case x.IsFloat():
		device.ForSize(x, nil, nil, histogram[float32], histogram[float64])(counts.Data(), x, e)
	case x.IsSigned():
		device.ForSize(x, histogram[int8], histogram[int16], histogram[int32], histogram[int64])(counts.Data(), x, e)
	default:
		run := device.ForSize(x, histogram[uint8], histogram[uint16], histogram[uint32], histogram[uint64])
		run(counts.Data(), x, e)
	}
}

func histogramOnGPU(counts device.Array[int], x device.Column, e Edges) {
	const mostLocal = 12 << 10 // bins that fit in the shared memory of any block
	local, n := e.bins <= mostLocal, x.Len()
	shape := cuda.Cover(min(n, 1024*threads), threads)
	if local {
		shape.Shared = 4 * e.bins
	}
	device.Kernel(x.Device(), file, fmt.Sprintf("histogram<%s, %t>", x.CName(), local)).Launch(shape, counts, x.Bytes(), n, e)
}

type number interface {
	device.Word | scalar.Real | int8 | int16 | int32 | int64
}

func histogram[T number](counts []int, column device.Column, e Edges) {
	x := device.As[T](column).Data()
	grain := max(1<<15, e.bins, len(x)/runtime.GOMAXPROCS(0)+1) // each piece has counts of its own
	for _, own := range parallel.Partials(len(x), grain, func(lo, hi int) []int { return count(x[lo:hi], e) }) {
		for k, n := range own {
			counts[k] += n
		}
	}
}

func count[T number](x []T, e Edges) []int {
	counts := make([]int, e.bins)
	for _, value := range x {
		v := float64(value)
		if !(v >= e.low && v <= e.high) {
			continue
		}
		k := min(int((v-e.low)*e.scale), e.bins-1) // which rounding may have put next to the right one
		if v < e.at(k) {
			k--
		} else if v >= e.at(k+1) && k < e.bins-1 {
			k++
		}
		counts[k]++
	}
	return counts
}
