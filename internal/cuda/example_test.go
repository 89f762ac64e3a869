package cuda_test

import (
	"errors"
	"fmt"

	"github.com/gopherlab/gopherlab/internal/cuda"
)

// A GPU that is not there is an error like any other.
func ExampleOpen() {
	_, err := cuda.Open(99)
	fmt.Println(errors.Is(err, cuda.ErrNoGPU))
	// Output: true
}
