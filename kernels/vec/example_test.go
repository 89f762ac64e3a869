package vec_test

import (
	"fmt"

	"github.com/gopherlab/gopherlab/kernels"
	"github.com/gopherlab/gopherlab/kernels/vec"
)

// The destination may be one of the sources.
func Example() {
	x, y := kernels.Wrap([]float64{1, 2}), kernels.Wrap([]float64{1, 0})
	vec.Axpy(y, 2, x, y)
	fmt.Println(y.Download(), vec.Norm2(y))
	// Output: [3 4] 5
}
