package simd_test

import (
	"fmt"

	"github.com/gopherlab/gopherlab/internal/kernels/simd"
)

// Reductions work in double precision, so they keep what a float32 would lose.
func Example() {
	x := []float32{1 << 23, 0.5}
	simd.Scale(x, 2, x)
	fmt.Printf("%.0f\n", real(simd.Sum(x)))
	// Output: 16777217
}
