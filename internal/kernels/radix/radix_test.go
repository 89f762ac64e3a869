package radix_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/internal/kernels/radix"
)

// Package ops has the tests of the results.
func TestKernelsCompile(t *testing.T) {
	devtest.Compile(t, "radix/pass.cu", slices.Concat(
		[]string{"extent<unsigned char>", "extent<unsigned long long>"},
		radix.KernelsFor[uint8, radix.None, radix.None](), radix.KernelsFor[uint64, int, radix.None](),
		radix.KernelsFor[int32, int32, float64](), radix.KernelsFor[int32, int32, complex128]()[1:])...)
}

func TestDigitsAreFewAndEven(t *testing.T) {
	for greatest, want := range map[uint64][]int32{
		0: {1}, 255: {8}, 256: {4, 5}, 1<<20 - 1: {6, 7, 7}, 1 << 63: {8, 8, 8, 8, 8, 8, 8, 8},
	} {
		var got []int32
		covered := int32(0)
		for _, d := range radix.Digits(greatest) {
			if d.Shift() != covered {
				t.Errorf("up to %d, a digit starts at bit %d, want %d", greatest, d.Shift(), covered)
			}
			got, covered = append(got, d.Bits()), covered+d.Bits()
		}
		if !slices.Equal(got, want) {
			t.Errorf("up to %d, the digits have %v bits, want %v", greatest, got, want)
		}
	}
}

func Example() {
	x := device.ColumnOf(device.Wrap([]float32{2, -1, 0.5}))
	places := device.Make[int](device.CPU, 3)
	radix.Order(places, x)
	fmt.Println(places.Download())
	// Output: [1 2 0]
}
