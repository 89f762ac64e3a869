package assemble_test

import (
	"fmt"

	"github.com/gopherlab/gopherlab/kernels/assemble"
)

// The two entries at (1, 0) are added.
func Example() {
	var t assemble.Triplets[float64]
	t.Add(1, 0, 3)
	t.Add(0, 1, 2)
	t.Add(1, 0, 4)
	fmt.Println(assemble.FromTriplets(func() {}, 2, 2, t).Dense())
	// Output: [0 2 7 0]
}
