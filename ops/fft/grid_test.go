package fft_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/fft"
)

func TestGrids(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		for _, s := range [][]int{{1, 1}, {1, 6}, {6, 1}, {5, 7}, {128, 67}, {75, 256}, {2, 1 << 17}} {
			z, x := noise[complex128](s[0]*s[1]), noise[float64](s[0]*s[1])
			spectrum, half := fft.Forward2(nil, z.Grid2(s[0], s[1])), fft.Real2[complex128](nil, x.Grid2(s[0], s[1]))
			isTransform(t, spectrum.Vector(), z, 1e-13, s...)
			isTransform(t, half.Vector(), x, 1e-13, s...)
			same(t, fft.Inverse2(spectrum, spectrum).Vector(), z, 1e-13)
			same(t, fft.InverseReal2[float64](nil, half, s[0]).Vector(), x, 1e-13)
		}
		for _, s := range [][]int{{2, 1, 3}, {9, 4, 5}, {40, 36, 32}} {
			z, x := noise[complex64](s[0]*s[1]*s[2]), noise[float32](s[0]*s[1]*s[2])
			spectrum := fft.Forward3(nil, z.Grid3(s[0], s[1], s[2]))
			half := fft.Real3[complex64](nil, x.Grid3(s[0], s[1], s[2]))
			isTransform(t, spectrum.Vector(), z, 1e-5, s...)
			isTransform(t, half.Vector(), x, 1e-5, s...)
			same(t, fft.Inverse3(nil, spectrum).Vector(), z, 1e-5)
			same(t, fft.InverseReal3[float32](nil, half, s[0]).Vector(), x, 1e-5)
		}
		turned := ops.NewGrid2[complex128](3, 2)
		devtest.Panics(t, func() { fft.Forward2(turned, ops.NewGrid2[complex128](2, 3)) }, "fft.Forward2", "[3 2]", "[2 3]")
	})
}

// A derivative leaves a spectrum that no reals have, whose inverse cuFFT does not define.
func TestAnySpectrumHasTheSameRealInverseOnAGPU(t *testing.T) {
	gpu := devtest.GPU(t)
	devtest.OnCPU(t)
	for _, s := range [][]int{{8, 1, 1}, {4096, 1, 1}, {1000, 1, 1}, {64, 64, 1}, {7, 6, 5}, {32, 30, 16}} {
		x := noise[complex128]((s[0]/2+1)*s[1]*s[2]).Grid3(s[0]/2+1, s[1], s[2])
		got := fft.InverseReal3[float64](nil, x.To(gpu), s[0]).Vector().To(ops.CPU())
		same(t, got, fft.InverseReal3[float64](nil, x, s[0]).Vector(), 1e-13)
	}
}

const numpyTransforms = `
import numpy as np
z = np.load("z.npy")
wanted = [np.fft.fftn(z), np.fft.ifftn(z), np.fft.rfftn(z.real), np.fft.irfftn(z, (5, 6, 12), (0, 1, 2))]
for k, array in enumerate(wanted):
    np.save(f"{k}.npy", array.astype(complex))
`

func TestAgainstNumPy(t *testing.T) {
	python := os.Getenv("GOPHERLAB_PYTHON")
	if python == "" {
		t.Skip("GOPHERLAB_PYTHON names no Python with NumPy")
	}
	cmd, z := exec.Command(python, "-c", numpyTransforms), noise[complex128](7*6*5).Grid3(7, 6, 5)
	cmd.Dir = t.TempDir()
	if err := ops.WriteNPY(filepath.Join(cmd.Dir, "z.npy"), z.Vector(), 5, 6, 7); err != nil {
		t.Fatal(err)
	}
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	for k, got := range []*ops.Vector[complex128]{
		fft.Forward3(nil, z).Vector(), fft.Inverse3(nil, z).Vector(),
		fft.Real3[complex128](nil, ops.RealPart[float64](nil, z.Vector()).Grid3(7, 6, 5)).Vector(),
		ops.FromReal[complex128](nil, fft.InverseReal3[float64](nil, z, 12).Vector()),
	} {
		want, _, err := ops.ReadNPY[complex128](filepath.Join(cmd.Dir, fmt.Sprint(k, ".npy")))
		if err != nil {
			t.Fatal(err)
		}
		same(t, got, want, 1e-13)
	}
}
