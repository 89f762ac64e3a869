package buildcsr_test

import (
	"fmt"

	"github.com/gopherlab/gopherlab/internal/kernels/buildcsr"
)

// The two entries at (1, 0) are added.
func Example() {
	var t buildcsr.Triplets[float64]
	t.Add(1, 0, 3)
	t.Add(0, 1, 2)
	t.Add(1, 0, 4)
	fmt.Println(buildcsr.FromTriplets(func() {}, 2, 2, t).Dense())
	// Output: [0 2 7 0]
}
