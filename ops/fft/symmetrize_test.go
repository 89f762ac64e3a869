package fft

import (
	"testing"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/rng"
)

func TestSymmetrizeKeepsThePartThatRealsGive(t *testing.T) {
	for _, shape := range [][]int{{1}, {2}, {8}, {7, 4}, {6, 5, 4}} {
		x := ops.Zeros[complex128](points("", halved(shape)))
		rng.Normal(rng.New(1), x, 0, 1)
		want := fromReals[complex128]("", nil, toReals[float64]("", nil, x, shape...), shape...)
		got := ops.Like(x)
		symmetrize(device.Of(got), device.Of(x), shape, 0.5)
		if gap := ops.NormInf(ops.Axpy(nil, -2, got, want)); !(gap < 1e-14) {
			t.Errorf("%v: off by %g", shape, gap)
		}
	}
}
