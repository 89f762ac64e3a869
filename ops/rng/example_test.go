package rng_test

import (
	"fmt"

	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/rng"
)

func Example() {
	x := ops.Zeros[float64](3)
	rng.Uniform(rng.New(42), x, -1, 1)
	fmt.Printf("%.4f\n", x.At(0))
	// Output: -0.0628
}
