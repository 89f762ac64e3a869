package philox_test

import (
	"fmt"

	"github.com/gopherlab/gopherlab/internal/kernels/philox"
)

// The first known answer of Random123, for a key and a counter of zero.
func Example() {
	fmt.Printf("%08x\n", philox.Stream{}.Block(0))
	// Output: [6627e8d5 e169c58d bc57ac4c 9b00dbd8]
}
