package basis

import (
	"slices"
	"testing"

	"github.com/gopherlab/gopherlab/internal/device"
)

func TestAddingByEntries(t *testing.T) {
	dst := []complex64{1, 2, 3}
	addOne(device.Wrap(dst), device.Wrap([]complex64{1, 0, 1i, 10, 20, 30}), device.Wrap([]complex64{1i, 2}))
	if want := []complex64{21 + 1i, 42, 62}; !slices.Equal(dst, want) {
		t.Errorf("got %v, want %v", dst, want)
	}
}
