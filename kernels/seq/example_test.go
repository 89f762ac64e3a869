package seq_test

import (
	"fmt"

	"github.com/gopherlab/gopherlab/kernels"
	"github.com/gopherlab/gopherlab/kernels/seq"
)

// One step of Gram–Schmidt, whose coefficient never leaves the device.
func Example() {
	m := seq.New[float64](kernels.CPU)
	x, y := m.Bind(kernels.Wrap([]float64{1, 1})), m.Bind(kernels.Wrap([]float64{3, 1}))
	m.Record(func() {
		overlap := m.Dot(x, y).Div(m.Dot(x, x))
		m.Combine(y, y.Plain(), x.By(overlap.Neg()))
	}).Run()
	fmt.Println(m.Array(y).Download())
	// Output: [1 -1]
}
