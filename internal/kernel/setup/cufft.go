package setup

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/gopherlab/gopherlab/internal/cuda"
)

func checkFFT(context.Context) (string, error) {
	ordinal, _ := namedGPU()
	gpu, err := cuda.Describe(ordinal)
	if err != nil {
		return "", errors.New("needed only for Fourier transforms on a GPU; there, gopherlab doctor --fix fetches it")
	}
	return cuda.FindFFT(gpu.Arch)
}

// EnsureFFT fetches a cuFFT that suits the driver and the GPU, if there is a GPU and none is found.
func EnsureFFT(ctx context.Context, log io.Writer) error {
	ordinal, _ := namedGPU()
	gpu, err := cuda.Describe(ordinal)
	if err != nil || gpu.Supported() != nil {
		return nil // which the check of the GPU reports
	}
	_, missing := cuda.FindFFT(gpu.Arch)
	driver, _ := cuda.FindDriver()
	v := driver.CompilerFor(gpu.Arch)
	dir, err := cuda.PrivateDir("cufft")
	switch {
	case missing == nil || os.Getenv("GOPHERLAB_CUFFT") != "":
		return missing
	case err != nil:
		return err
	case fetched(dir, v):
		return fmt.Errorf("the cuFFT in %s does not load; remove that folder to fetch it again", dir)
	}
	fmt.Fprintf(log, "Fetching cuFFT for CUDA %v into %s\n", v, dir)
	fromConda := withConda("libcufft", fmt.Sprintf("cuda-version>=%d,<%d.%d", v.Major, v.Major, v.Minor+1))
	if err := installPrivately(ctx, dir, log, fromConda, fromNVIDIA(nvidiaDownloads, "libcufft", v)); err != nil {
		return fmt.Errorf("cannot fetch cuFFT (%w); install the CUDA toolkit %v, "+
			"or set GOPHERLAB_CUFFT to a folder that holds libcufft.so", err, v)
	}
	return os.WriteFile(filepath.Join(dir, installedMark), []byte(v.String()), 0o600)
}
