package gauge_test

import (
	"fmt"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/gauge"
)

// Every plaquette of a cold field is 1.
func Example() {
	u := gauge.NewField[complex128](device.CPU, gauge.NewLattice([]int{2, 2}))
	u.Cold()
	plaquettes := device.Make[float64](device.CPU, u.Sites)
	u.Loops(plaquettes, 1, 1, 1, u.Dims)
	fmt.Println(plaquettes.Download())
	// Output: [1 1 1 1]
}
