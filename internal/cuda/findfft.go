package cuda

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"sync"
)

// FindFFT loads a cuFFT that suits the driver and an architecture, and returns its path. It looks
// where [FindCompiler] does, with GOPHERLAB_CUFFT in place of GOPHERLAB_NVRTC.
func FindFFT(arch int) (string, error) {
	lib, err := findFFT(arch)
	if err != nil {
		return "", err
	}
	return lib.path, nil
}

// loadedFFT remembers no failure, so that a cuFFT which is fetched later is found without a restart.
var loadedFFT struct {
	sync.Mutex
	lib *cufft
}

func findFFT(arch int) (*cufft, error) {
	loadedFFT.Lock()
	defer loadedFFT.Unlock()
	if loadedFFT.lib != nil {
		return loadedFFT.lib, nil
	}
	driver, err := FindDriver()
	if err != nil {
		return nil, err
	}
	problems := []error{errors.New("a Fourier transform on a GPU needs cuFFT, and none was found: " +
		"run `gopherlab doctor --fix`, which fetches one, or install the CUDA toolkit or conda's libcufft, " +
		"or set GOPHERLAB_CUFFT to the folder that holds libcufft.so")}
	for major := driver.CompilerFor(arch).Major; major >= oldestMajor; major-- {
		name := fmt.Sprint("libcufft.so.", major-1) // CUDA 13 has cuFFT 12
		for _, path := range libraryPaths("cufft", name) {
			if !strings.HasSuffix(path, name) {
				continue
			}
			loadedFFT.lib, err = loadFFT(path)
			if err == nil {
				return loadedFFT.lib, nil
			}
			if filepath.IsAbs(path) {
				problems = append(problems, err)
			}
		}
	}
	return nil, errors.Join(problems...)
}
