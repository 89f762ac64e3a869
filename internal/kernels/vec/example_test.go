package vec_test

import (
	"fmt"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/vec"
)

// The destination may be one of the sources.
func Example() {
	x, y := device.Wrap([]float64{1, 2}), device.Wrap([]float64{1, 0})
	vec.Axpy(y, 2, x, y)
	fmt.Println(y.Download(), vec.Norm2(y))
	// Output: [3 4] 5
}
