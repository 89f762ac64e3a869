package parallel_test

import (
	"fmt"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/parallel"
)

// The ranges of a parallel sum depend on the length alone, so its bits do not depend on the cores.
func Example() {
	x := device.Upload(device.CPU, []float64{1, 2, 3, 4, 5})
	sums := parallel.Partials(x.Len(), 2, func(lo, hi int) (sum float64) {
		for _, v := range x.Data()[lo:hi] {
			sum += v
		}
		return sum
	})
	fmt.Println(x.Device(), sums)
	// Output: cpu [3 7 5]
}
