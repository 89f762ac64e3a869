//go:build !amd64.v3

package tensor

import (
	"slices"
	"testing"

	"github.com/gopherlab/gopherlab/internal/device"
)

func TestAssemblyMatchesGo(t *testing.T) {
	if !vectorised {
		t.Skip("no AVX")
	}
	defer func() { vectorised = true }()
	for _, s := range specs() {
		vectorised = true
		double, single := result[float64](device.CPU, s, 19, 1), result[float32](device.CPU, s, 19, 1)
		vectorised = false
		if !slices.Equal(double, result[float64](device.CPU, s, 19, 1)) || !slices.Equal(single, result[float32](device.CPU, s, 19, 1)) {
			t.Error(describe(s))
		}
	}
}
