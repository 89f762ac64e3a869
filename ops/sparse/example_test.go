package sparse_test

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/sparse"
)

// Two bar elements share node 1, whose contributions are added.
func ExampleFromTriplets() {
	a, err := sparse.FromTriplets(3, 3,
		[]int{0, 0, 1, 1, 1, 1, 2, 2},
		[]int{0, 1, 0, 1, 1, 2, 1, 2},
		[]float64{1, -1, -1, 1, 2, -2, -2, 2})
	if err != nil {
		panic(err)
	}
	y := ops.Zeros[float64](3)
	a.Apply(y, ops.FromSlice([]float64{0, 1, 3}))
	fmt.Println(a.Dense(), y.Host())
	// Output: [1 -1 0 -1 3 -2 0 -2 2] [-1 -3 4]
}

func ExampleWriteMatrix() {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "A.mtx.gz")
	if err := sparse.WriteMatrix(path, sparse.Poisson2D[float64](3), sparse.Symmetric); err != nil {
		panic(err)
	}
	a, err := sparse.ReadMatrix[float32](path)
	if err != nil {
		panic(err)
	}
	fmt.Println(a.NNZ(), a.Dense()[:9])
	// Output: 33 [4 -1 0 -1 0 0 0 0 0]
}

// A reaction term on the diagonal of a Laplacian.
func ExampleAxpby() {
	rates := sparse.Diag(ops.FromSlice([]float64{1, 2, 3, 4}))
	a := sparse.Axpby(0.5, sparse.Poisson2D[float64](2), 1, rates)
	fmt.Println(a.Dense()[:4], a.Diagonal().Host())
	// Output: [3 -0.5 -0.5 0] [3 4 5 6]
}
