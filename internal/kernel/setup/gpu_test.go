package setup

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/internal/devtest/standin"
)

// A process loads one driver, so the tests start this program again for each stand-in.
func TestMain(m *testing.M) {
	if os.Getenv("FIX_AND_CHECK_THE_GPU") == "" {
		m.Run()
		return
	}
	fmt.Println("fix:", EnsureNVRTC(context.Background(), os.Stdout))
	if os.Getenv("FIX_THE_FFT") != "" {
		fmt.Println("fft:", EnsureFFT(context.Background(), os.Stdout))
	}
	found, err := checkGPU(context.Background())
	fmt.Println("check:", found, err)
}

func fixAndCheck(t *testing.T, env ...string) string {
	t.Helper()
	cmd := exec.Command(os.Args[0])
	cmd.Env = append(append(cmd.Environ(), "FIX_AND_CHECK_THE_GPU=1", "GOPHERLAB_DEVICE="), env...)
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return string(out)
}

func TestDoctorOpensTheGPU(t *testing.T) {
	devtest.Compiler(t)
	for want, gpu := range map[string]standin.GPU{
		"check: cuda:0 runs kernels <nil>":         {},
		"runs kernels; it has no memory pools":     {NoPools: true},
		"whether another process holds it":         {Refusal: 46},
		"needs a licence":                          {Refusal: 102},
		"check its state with nvidia-smi":          {Refusal: 999},
		"fix: Stand-in cannot be used: compute ca": {Arch: 60},
	} {
		if got := fixAndCheck(t, gpu.Driver(t), "XDG_CACHE_HOME="+t.TempDir()); !strings.Contains(got, want) {
			t.Errorf("%+v: got %q, want %q", gpu, got, want)
		}
	}
}

func TestVoltaGetsNVRTC12Once(t *testing.T) {
	bin := t.TempDir()
	write(t, filepath.Join(bin, "micromamba"), "#!/bin/sh\nexec /bin/mkdir \"$5\"\n")
	env := []string{standin.GPU{Arch: 70}.Driver(t), "PATH=" + bin, "GOPHERLAB_NVRTC=", "XDG_CACHE_HOME=" + t.TempDir()}
	first := fixAndCheck(t, env...)
	if strings.Contains(first, "runs kernels") {
		t.Skip("this machine has an NVRTC for Volta")
	}
	if !strings.Contains(first, "cuda-nvrtc>=12,<12.10") {
		t.Errorf("at first: %s", first)
	}
	if again := fixAndCheck(t, env...); strings.Contains(again, "Fetching") || !strings.Contains(again, "remove that folder") {
		t.Errorf("when what was fetched does not work: %s", again)
	}
}

func TestCuFFTIsFetchedOnceAndThenFound(t *testing.T) {
	devtest.Compiler(t)
	bin, source := t.TempDir(), "int cufftCreate, cufftSetAutoAllocation, cufftMakePlanMany64, cufftSetWorkArea, cufftDestroy,"+
		"cufftExecC2C, cufftExecR2C, cufftExecC2R, cufftExecZ2Z, cufftExecD2Z, cufftExecZ2D;"
	script := "#!/bin/sh\nmkdir -p \"$5/lib\" && echo '" + source + "' | cc -shared -xc - -o \"$5/lib/libcufft.so.12\"\n"
	write(t, filepath.Join(bin, "micromamba"), script)
	env := []string{
		standin.GPU{}.Driver(t), "PATH=" + bin + ":" + os.Getenv("PATH"), "FIX_THE_FFT=1", "GOPHERLAB_CUFFT=",
		"XDG_CACHE_HOME=" + t.TempDir(),
	}
	first := fixAndCheck(t, env...)
	if !strings.Contains(first, "Fetching cuFFT") {
		t.Skip("this machine has a cuFFT")
	}
	again := fixAndCheck(t, env...)
	if !strings.Contains(first, "libcufft cuda-version>=13,<13.1") || strings.Contains(again, "Fetching") ||
		!strings.Contains(again, "fft: <nil>") {
		t.Errorf("at first: %s\nand then: %s", first, again)
	}
}
