package coarsen_test

import (
	"fmt"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/coarsen"
	"github.com/gopherlab/gopherlab/internal/kernels/stencil"
)

// No two of the four points of a small grid are over two couplings apart, so they make one group.
func Example() {
	a := stencil.Build[float64](device.CPU, stencil.Grid{Dim: 2, N: 2, Diffusivity: 1}, device.Array[float64]{}, device.Array[float64]{})
	scales := coarsen.Measure(a, device.Zeros[float64](device.CPU, a.Rows), 1e-14, 5)
	groups := coarsen.Aggregate(a, coarsen.Smoother(a, scales, 0.25, 4.0/3))
	fmt.Println(groups.Rows, groups.Cols, groups.Col.Download())
	// Output: 4 1 [0 0 0 0]
}
