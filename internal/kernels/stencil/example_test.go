package stencil_test

import (
	"fmt"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/stencil"
)

// The first row of the five-point Laplacian on 3×3 points.
func Example() {
	a := stencil.Build[float64](device.CPU, stencil.Grid{Dim: 2, N: 3, Diffusivity: 1}, device.Array[float64]{}, device.Array[float64]{})
	end := a.RowPtr.At(1)
	fmt.Println(a.Rows, a.Col.Download()[:end], a.Val.Download()[:end])
	// Output: 9 [0 1 3] [4 -1 -1]
}
