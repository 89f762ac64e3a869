package worker

import (
	"fmt"
	"sync"

	"github.com/gopherlab/gopherlab/internal/kernel/wire"
	"github.com/gopherlab/gopherlab/kernel/cellrt"
	"github.com/gopherlab/gopherlab/ops"
)

// syncDevice waits for the GPU, if one is in use, and panics if its work has
// failed. So a kernel's fault is that of the cell which launched it.
func syncDevice() {
	if dev := ops.Chosen(); dev != nil {
		must(dev.Sync())
	}
}

var (
	described ops.Device
	noticed   sync.Once
)

// describeDevice returns the default device if it has changed since the last
// call, and tells the user once of a GPU that cannot be used.
func describeDevice() *wire.Device {
	if notice := ops.Notice(); notice != "" {
		noticed.Do(func() { fmt.Fprintln(cellrt.Stderr, notice) })
	}
	dev := ops.Chosen()
	if dev == nil || dev == described {
		return nil
	}
	described = dev
	info := dev.Info()
	return &wire.Device{Name: dev.String(), Hardware: info.Name, Driver: info.Driver, GPU: dev.IsGPU()}
}
