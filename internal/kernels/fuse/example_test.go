package fuse_test

import (
	"fmt"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/fuse"
)

// One step of Gram–Schmidt, whose coefficient never leaves the device.
func Example() {
	m := fuse.New[float64](device.CPU)
	x, y := m.Bind(device.Wrap([]float64{1, 1})), m.Bind(device.Wrap([]float64{3, 1}))
	m.Record(func() {
		overlap := m.Dot(x, y).Div(m.Dot(x, x))
		m.Combine(y, y.Plain(), x.By(overlap.Neg()))
	}).Run()
	fmt.Println(m.Array(y).Download())
	// Output: [1 -1]
}
