package scan_test

import (
	"fmt"
	"testing"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/internal/kernels/scan"
)

// Package ops has the tests of the results.
func TestKernelsCompile(t *testing.T) {
	var all []string
	for _, c := range device.Columns(device.Wrap([]struct {
		A int32
		B int
		C float32
		D complex64
		E complex128
	}{})) {
		own, sum := c.SumNames()
		all = append(all, scan.Names(own, sum)...)
	}
	devtest.Compile(t, "scan/scan.cu", append(all, scan.Names("Wide<float>", "Wide<float>")...)...)
}

func Example() {
	counts := device.Wrap([]int64{2, 0, 3, 1})
	scan.Before(counts)
	fmt.Println(counts.Download())
	// Output: [0 2 2 5]
}
