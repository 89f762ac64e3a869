package tensor_test

import (
	"fmt"

	"github.com/gopherlab/gopherlab/internal/kernels/tensor"
)

// A bilinear field, given at the corners of a square, at the middle of its lower and upper edges.
func Example() {
	middle := tensor.Table{Points: 1, Nodes: 2, Values: []float64{0.5, 0.5}}
	ends := tensor.Table{Points: 2, Nodes: 2, Values: []float64{1, 0, 0, 1}}
	values := make([]float64, 2)
	tensor.NewProduct(middle, ends).Apply(values, []float64{0, 2, 4, 8})
	fmt.Println(values)
	// Output: [1 6]
}
