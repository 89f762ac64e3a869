package cuda_test

import (
	"errors"
	"fmt"

	"github.com/gopherlab/gopherlab/cuda"
)

func ExampleMemoryError() {
	var err error = &cuda.MemoryError{Device: "cuda:0", Asked: 90 << 30, Free: 512 << 20}
	if e, ok := errors.AsType[*cuda.MemoryError](err); ok {
		fmt.Println(e)
	}
	// Output: out of memory on cuda:0: asked for 90.0 GiB, 512.0 MiB free
}
