package ops_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/gopherlab/gopherlab/internal/cuda"
	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/ops"
)

func TestOpenByName(t *testing.T) {
	if dev, err := ops.Open(" CPU "); dev != ops.CPU() || err != nil {
		t.Errorf("got %v, %v", dev, err)
	}
	if dev, err := ops.Open("auto"); dev == nil || err != nil {
		t.Errorf("got %v, %v", dev, err)
	}
	if _, err := ops.Open("cuda:99"); !errors.Is(err, cuda.ErrNoGPU) {
		t.Errorf("got %v", err)
	}
	for _, name := range []string{"gpu", "cuda:", "cuda:x", "cpu:1"} {
		if _, err := ops.Open(name); err == nil || !strings.Contains(err.Error(), "cuda:N") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestAMissingDeviceIsNeverReplaced(t *testing.T) {
	t.Setenv("GOPHERLAB_DEVICE", "cuda:99")
	devtest.On(nil, func() {
		if _, err := ops.Current(); !errors.Is(err, cuda.ErrNoGPU) {
			t.Errorf("got %v", err)
		}
		devtest.Panics(t, func() { ops.Zeros[float64](1) }, "GOPHERLAB_DEVICE=cuda:99")
	})
}
