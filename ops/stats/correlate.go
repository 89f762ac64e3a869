package stats

import (
	"fmt"
	"math"
	"math/bits"

	"github.com/gopherlab/gopherlab/kernels"
	"github.com/gopherlab/gopherlab/ops/observe"
)

// Autocorrelation returns ρ(t) for every lag t from 0 to len(series)-1, with
// ρ(0) = 1. A constant series never forgets its start, so its ρ stays 1.
func Autocorrelation(series []float64) ([]float64, error) {
	if err := check(series); err != nil {
		return nil, fmt.Errorf("stats.Autocorrelation: %w", err)
	}
	_, _, rho := correlate(series)
	return rho, nil
}

// correlate returns the mean, the root mean square deviation and the
// autocorrelation function, in time n log n.
func correlate(series []float64) (mean, sd float64, rho []float64) {
	n := len(series)
	mean = average(series)
	scale := 0.0
	for _, x := range series {
		if d := math.Abs(x - mean); d > scale {
			scale = d
		}
	}
	if rho = make([]float64, n); scale == 0 {
		for t := range rho {
			rho[t] = 1
		}
		return mean, 0, rho
	}
	sums := kernels.HostSlice[complex128](max(4, 1<<bits.Len(uint(n-1))))
	for i, x := range series {
		sums[i] = complex((x-mean)/scale, 0)
	}
	observe.Poll()
	lagSums(sums)
	squares := real(sums[0])
	for t := range rho {
		rho[t] = real(sums[t]) / squares
	}
	return mean, scale * math.Sqrt(squares/float64(len(sums))/float64(n)), rho
}
