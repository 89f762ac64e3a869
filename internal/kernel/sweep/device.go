package sweep

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/gopherlab/gopherlab/internal/cuda"
)

// The kinds of device. Results agree to the bit only within one, so a table does not mix them.
const (
	onCPU = "CPU"
	onGPU = "GPU"
)

func deviceChoice() string { return strings.ToLower(strings.TrimSpace(os.Getenv("GOPHERLAB_DEVICE"))) }

// chosenKind returns the kind that GOPHERLAB_DEVICE insists on, or "".
func chosenKind() string {
	switch choice := deviceChoice(); {
	case strings.HasPrefix(choice, "cuda"):
		return onGPU
	case choice == "" || choice == "auto":
		return ""
	}
	return onCPU
}

// localGPUs returns the GPUs that GOPHERLAB_DEVICE allows and that can be used, and why others cannot.
func localGPUs() (gpus []string, err error) {
	if choice := deviceChoice(); strings.HasPrefix(choice, "cuda:") {
		return []string{choice}, nil
	} else if chosenKind() == onCPU {
		return nil, nil
	}
	driver, err := cuda.FindDriver()
	if errors.Is(err, cuda.ErrNoGPU) {
		return nil, nil
	}
	for i := range driver.Devices {
		gpu, fault := cuda.Describe(i)
		if fault == nil {
			fault = gpu.Supported()
		}
		if fault == nil {
			_, fault = cuda.FindCompiler(gpu.Arch)
		}
		if fault != nil {
			err = fault
			continue
		}
		gpus = append(gpus, fmt.Sprint("cuda:", i))
	}
	return gpus, err
}

var gpuOption = regexp.MustCompile(`\n(?:-G\n?|--gpus[-a-z]*[=\n]|--gres[=\n](?:.*,)?gpu)([^,\n]*)`)

// asksForGPU reports whether the arguments of sbatch ask for at least one GPU.
func asksForGPU(args []string) bool {
	all := gpuOption.FindAllStringSubmatch("\n"+strings.Join(args, "\n"), -1)
	return slices.ContainsFunc(all, func(m []string) bool { return !strings.HasSuffix(":"+m[1], ":0") })
}

// slurmKind returns the kind of device that a job asks for, or "" if only its nodes can tell.
func slurmKind(sbatch []string) string {
	if kind := chosenKind(); kind != "" {
		return kind
	}
	for variable, option := range map[string]string{
		"SBATCH_GPUS": "-G", "SBATCH_GPUS_PER_NODE": "-G", "SBATCH_GPUS_PER_TASK": "-G", "SBATCH_GRES": "--gres=",
	} {
		if value := os.Getenv(variable); value != "" {
			sbatch = append(slices.Clip(sbatch), option+value)
		}
	}
	if asksForGPU(sbatch) {
		return onGPU
	}
	return ""
}

// nodeKind returns the kind of device that a Slurm task has. A GPU counts even if it cannot be
// used, so that the points fail with the cause, and do not crawl along on the CPU.
func nodeKind() string {
	if _, err := cuda.FindDriver(); errors.Is(err, cuda.ErrNoGPU) && os.Getenv("SLURM_JOB_GPUS") == "" {
		return onCPU
	}
	return onGPU
}

// insistOn returns the environment in which cells get a kind of device or an error.
func insistOn(kind string) []string {
	if chosenKind() == kind {
		return nil
	}
	return []string{"GOPHERLAB_DEVICE=" + map[string]string{onCPU: "cpu", onGPU: "cuda"}[kind]}
}
