package stencil

import (
	"slices"
	"testing"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/devtest"
)

func count(slab []float64, from int) {
	for i := range slab {
		slab[i] = float64(from + i)
	}
}

func counted(n int) []float64 {
	want := make([]float64, n)
	count(want, 0)
	return want
}

func TestSampleFillsLinesInOrder(t *testing.T) {
	devtest.Each(t, func(t *testing.T, dev *device.Device) {
		for _, size := range [][2]int{{0, 0}, {1, 1}, {500, 1001}, {6, slabLength + 1}} {
			lines, length, next := size[0], size[1], 0
			got := Sample(dev, lines, length, func(slab []float64, first int) {
				if first != next || len(slab)%length != 0 {
					t.Errorf("%d values from line %d, want whole lines from %d", len(slab), first, next)
				}
				count(slab, first*length)
				next += len(slab) / length
			})
			if !slices.Equal(got.Download(), counted(lines*length)) {
				t.Errorf("%d lines of %d values differ", lines, length)
			}
		}
	})
}

func TestStream(t *testing.T) {
	for _, n := range []int{0, 3, 7, 28, 1000} {
		dst := device.Zeros[float64](device.CPU, n)
		if stream(dst, 7, count); !slices.Equal(dst.Data(), counted(n)) {
			t.Errorf("%d values arrive as %v", n, dst.Data())
		}
	}
	freed := device.Zeros[float64](device.CPU, 1000)
	freed.Free()
	devtest.Panics(t, func() { stream(freed, 7, count) }, "freed")
}
