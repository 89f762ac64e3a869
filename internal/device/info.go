package device

import (
	"fmt"
	"runtime"

	"github.com/gopherlab/gopherlab/internal/cuda"
	"github.com/gopherlab/gopherlab/internal/hostmem"
)

// Info describes a device for people and for the record of a run.
type Info struct {
	Name   string // the model, such as "NVIDIA H100 80GB HBM3"
	Cores  int    // CPU cores in use, or a GPU's multiprocessors
	Memory uint64 // bytes; 0 if the system does not tell
	Driver string // a GPU's driver and compiler, such as "CUDA 13.0, NVRTC 13.0"
}

// Info describes d.
func (d *Device) Info() Info {
	if g := d.gpu; g != nil {
		driver, _ := cuda.FindDriver() // which succeeded when d was opened
		return Info{g.Name, g.Multiprocessors, g.Memory, fmt.Sprintf("CUDA %v, NVRTC %v", driver.Version, g.Compiler.Version)}
	}
	name := hostmem.SystemField("/proc/cpuinfo", "model name")
	if name == "" {
		name = runtime.GOARCH + " CPU"
	}
	return Info{Name: name, Cores: runtime.GOMAXPROCS(0), Memory: hostmem.Total()}
}
