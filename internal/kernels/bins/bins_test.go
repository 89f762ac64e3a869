package bins_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/internal/kernels/bins"
)

func column[E any]() device.Column { return device.ColumnOf(device.Wrap([]E{})) }

// Package ops has the tests of the results.
func TestKernelsCompile(t *testing.T) {
	devtest.Compile(t, "bins/bins.cu", slices.Concat(
		[]string{"histogram<double, true>", "histogram<signed char, false>", "histogram<unsigned long long, true>"},
		bins.RunKernels(column[int8](), column[int32]()), bins.RunKernels(column[int](), column[float64]()),
		bins.RunKernels(column[int32](), column[complex64]()))...)
}

func Example() {
	counts := device.Make[int](device.CPU, 2)
	edges, _ := bins.NewEdges(2, 0, 1)
	bins.Histogram(counts, device.ColumnOf(device.Wrap([]float64{0.1, 0.5, 1, 7})), edges)
	fmt.Println(counts.Download())
	// Output: [1 2]
}
