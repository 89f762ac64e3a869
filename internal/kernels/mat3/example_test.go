package mat3_test

import (
	"fmt"

	"github.com/gopherlab/gopherlab/internal/kernels/mat3"
)

// The exponential of i times a Gell-Mann matrix is in SU(3). This one has the trace 1 + 2 cos 1.
func Example() {
	u := mat3.GellMann[complex128](2).Scale(1i).Exp()
	fmt.Printf("%.6f %t\n", real(u.Trace()), u.Defect() < 1e-14)
	// Output: 2.080605 true
}
