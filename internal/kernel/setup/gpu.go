package setup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/gopherlab/gopherlab/internal/cuda"
)

// namedGPU returns the GPU that cells would use, and whether GOPHERLAB_DEVICE insists on it.
func namedGPU() (ordinal int, named bool) {
	kind, number, _ := strings.Cut(strings.ToLower(strings.TrimSpace(os.Getenv("GOPHERLAB_DEVICE"))), ":")
	ordinal, _ = strconv.Atoi(number)
	return ordinal, kind == "cuda"
}

func checkDriver(context.Context) (string, error) {
	driver, err := cuda.FindDriver()
	if err != nil {
		return "", err
	}
	found := fmt.Sprintf("CUDA %v", driver.Version)
	for i := range driver.Devices {
		gpu, err := cuda.Describe(i)
		if err != nil {
			return "", err
		}
		found += fmt.Sprintf("; cuda:%d is %s, %d GiB", i, gpu.Name, gpu.Memory>>30)
	}
	return found, nil
}

func checkNVRTC(context.Context) (string, error) {
	const commonArch = 80 // to ask about where there is no GPU
	ordinal, _ := namedGPU()
	gpu, noGPU := cuda.Describe(ordinal)
	compiler, err := cuda.FindCompiler(cmp.Or(gpu.Arch, commonArch))
	if err != nil && errors.Is(noGPU, cuda.ErrNoGPU) {
		return "", errors.New("not found, and needed only with a GPU; there, gopherlab doctor --fix fetches it")
	} else if err != nil {
		return "", err
	}
	return fmt.Sprintf("%v (%s)", compiler.Version, compiler.Path), nil
}

// checkGPU does what the library does: it opens the GPU, takes memory, and
// runs a kernel in the way that the solvers do.
func checkGPU(context.Context) (found string, err error) {
	ordinal, _ := namedGPU()
	gpu, err := cuda.Open(ordinal)
	if errors.Is(err, cuda.ErrNoGPU) {
		return "", errors.New("none was found; cells run on the CPU")
	} else if err != nil {
		return "", err
	}
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("%s does not run a kernel; check its state with nvidia-smi -q: %v", gpu.Name, fault)
		}
	}()
	const source = "__global__ void probe(char* x) { *x = 1; }"
	probe, err := gpu.Load(cuda.Program{Name: "probe.cu", Source: source, Kernels: []string{"probe"}})
	if err != nil {
		return "", fmt.Errorf("%s does not load a kernel; update the driver: %w", gpu.Name, err)
	}
	buffer := gpu.Alloc(1)
	defer buffer.Free()
	probe[0].Launch(cuda.Shape{Grid: [3]int{1}, Block: [3]int{1}, Cooperative: true}, byteOf{buffer})
	buffer.Read(make([]byte, 1), 0)
	found = fmt.Sprintf("%v runs kernels", gpu)
	if !gpu.Pools {
		found += "; it has no memory pools, so new vectors take longer"
	}
	return found, nil
}

// byteOf passes a buffer to a kernel.
type byteOf struct{ buffer *cuda.Buffer }

func (b byteOf) DeviceAddr(*cuda.Context) uintptr { return b.buffer.Addr(0, 1) }
