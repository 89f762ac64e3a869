// Package device has the CPU and the GPUs, arrays on them, and the compiled kernels of a GPU.
package device

import (
	"sync"

	"github.com/gopherlab/gopherlab/internal/cuda"
)

// A Device is the CPU or one GPU. There is one Device value for each, so
// pointers to them can be compared.
type Device struct{ gpu *cuda.Context }

// CPU is the device that stands for all cores of this machine.
var CPU = &Device{}

var gpus sync.Map // *cuda.Context to *Device

// OpenGPU returns the device of a GPU.
func OpenGPU(ordinal int) (*Device, error) {
	ctx, err := cuda.Open(ordinal)
	if err != nil {
		return nil, err
	}
	d, _ := gpus.LoadOrStore(ctx, &Device{gpu: ctx})
	return d.(*Device), nil
}

// IsGPU reports whether d is a GPU.
func (d *Device) IsGPU() bool { return d.gpu != nil }

// Context returns the CUDA context of a GPU, and nil for the CPU.
func Context(d *Device) *cuda.Context { return d.gpu }

// String returns "cpu" or a name such as "cuda:0".
func (d *Device) String() string {
	if d.gpu == nil {
		return "cpu"
	}
	return d.gpu.String()
}

// Sync waits for the work that is queued on d, and returns the fault of any of
// it. Reading a result waits by itself, so only timing needs Sync.
func (d *Device) Sync() error {
	if d.gpu == nil {
		return nil
	}
	return d.gpu.Sync()
}
