package fourier_test

import (
	"fmt"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/fourier"
)

func Example() {
	spectrum := make([]complex128, 3)
	fourier.Real(device.Wrap(spectrum), device.Wrap([]float64{1, 2, 3, 4}), []int{4})
	fmt.Println(spectrum, fourier.FastLength(1), fourier.FastLength(13), fourier.FastLength(1025))
	// Output: [(10+0i) (-2+2i) (-2+0i)] 1 15 1080
}
