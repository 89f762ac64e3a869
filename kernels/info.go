package kernels

import (
	"fmt"
	"os"
	"runtime"
	"strings"

	"github.com/gopherlab/gopherlab/cuda"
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
	name := systemField("/proc/cpuinfo", "model name")
	if name == "" {
		name = runtime.GOARCH + " CPU"
	}
	return Info{Name: name, Cores: runtime.GOMAXPROCS(0), Memory: systemNumber("/proc/meminfo", "MemTotal") << 10}
}

// systemField returns the rest of the first line that starts with key in one
// of Linux's status files, or "" if there is none.
func systemField(path, key string) string {
	text, _ := os.ReadFile(path)
	for line := range strings.Lines(string(text)) {
		if value, ok := strings.CutPrefix(line, key); ok {
			return strings.Trim(value, ": \t\n")
		}
	}
	return ""
}

// systemNumber returns the number at the start of a field, or 0.
func systemNumber(path, key string) (n uint64) {
	_, _ = fmt.Sscan(systemField(path, key), &n)
	return n
}
