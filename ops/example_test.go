package ops_test

import (
	"fmt"

	"github.com/gopherlab/gopherlab/ops"
)

func Example() {
	x := ops.FromSlice([]complex128{3, 4i})
	unit := ops.ScaleReal(nil, 1/ops.Norm2(x), x)
	fmt.Printf("%.2f %.2f\n", ops.Abs2[float64](nil, unit).Host(), ops.Dot(unit, x))
	fmt.Println(x.To(ops.CPU()))
	// Output:
	// [0.36 0.64] (5.00+0.00i)
	// Vector[complex128] of length 2 on cpu: [(3+0i) (0+4i)]
}
