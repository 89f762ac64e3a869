package quad_test

import (
	"fmt"
	"math"

	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/quad"
)

// The lowest-order field u = (1 + x, 3 + 2y) at the centre of one element of size 2 × 1.
func Example() {
	rt := quad.NewRT[float64](2, 0, 1)
	fmt.Println(rt)
	x := ops.FromSlice([]float64{1, 2, 3, 5})
	J := ops.FromSlice([]float64{2, 0, 0, 1})
	fmt.Println(rt.Values(nil, x, quad.ByVDim).Host())
	fmt.Println(rt.PhysValues(nil, x, J, quad.ByVDim).Host(), rt.PhysDivergence(nil, x, J).Host())
	// Output:
	// quad.RT of float64 in 2D: order 0, points per axis 1
	// [1.5 4]
	// [1.5 2] [1.5]
}

func ExampleGaussLegendre() {
	fmt.Printf("%.9f\n", quad.GaussLegendre(8).Integrate(math.Sin, 0, math.Pi))
	// Output: 2.000000000
}
