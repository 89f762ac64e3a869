package cuda

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ebitengine/purego"
)

// ErrNoCompiler is wrapped by the errors of [FindCompiler].
var ErrNoCompiler = errors.New("no suitable NVRTC was found")

// FindCompiler loads the first NVRTC that supports an architecture, such as 90,
// and whose output the driver, if there is one, can load. It looks in the folder
// that GOPHERLAB_NVRTC names if that is set, and otherwise in the CUDA toolkit,
// conda and Python environments, [PrivateDir] and the system's library path.
func FindCompiler(arch int) (*Compiler, error) {
	driver, _ := FindDriver()
	var refused []string
	for _, path := range libraryPaths("nvrtc", "libnvrtc.so.13", "libnvrtc.so.12") {
		// NVRTC opens its companion by name alone, which finds one that is loaded.
		companions, _ := filepath.Glob(filepath.Join(filepath.Dir(path), "libnvrtc-builtins.so.*"))
		if filepath.IsAbs(path) && len(companions) > 0 {
			_, _ = purego.Dlopen(companions[0], purego.RTLD_NOW)
		}
		c, err := loadCompiler(path)
		switch {
		case err != nil && filepath.IsAbs(path):
			refused = append(refused, err.Error())
		case err != nil:
		case driver.Devices > 0 && c.Version.Major > driver.Version.Major:
			refused = append(refused, fmt.Sprintf("%s is newer than the driver, which supports CUDA %v", path, driver.Version))
		case c.Version.Major < oldestMajor || !slices.Contains(c.archs, int32(arch)):
			refused = append(refused, fmt.Sprintf("%s (%v) is too old or too new for sm_%d", path, c.Version, arch))
		default:
			return c, nil
		}
	}
	if dir := os.Getenv("GOPHERLAB_NVRTC"); dir != "" {
		refused = append(refused, "GOPHERLAB_NVRTC is "+dir)
	}
	why := ""
	if len(refused) > 0 {
		why = " (" + strings.Join(refused, "; ") + ")"
	}
	release := ""
	if driver.Devices > 0 {
		release = fmt.Sprintf(" (version %v)", driver.CompilerFor(arch))
	}
	return nil, fmt.Errorf("%w%s: run `gopherlab doctor --fix`, which fetches one, or install the CUDA toolkit "+
		"or conda's cuda-nvrtc%s, or set GOPHERLAB_NVRTC to the folder that holds libnvrtc.so",
		ErrNoCompiler, why, release)
}

// CompilerFor returns the newest release of NVRTC that suits both the driver and an architecture.
func (d Driver) CompilerFor(arch int) Version {
	const turing = 75 // the oldest that CUDA 13 compiles for, although its drivers still run Volta
	if arch < turing && d.Version.Major > 12 {
		return Version{12, 9}
	}
	return d.Version
}

// PrivateDir returns the folder into which the library "nvrtc" or "cufft" can be installed,
// as a conda prefix or a pip target, for [FindCompiler] or [FindFFT] to find.
func PrivateDir(library string) (string, error) {
	cache, err := os.UserCacheDir()
	return filepath.Join(cache, "gopherlab", library), err
}

// libraryPaths returns the files of a library in the order to try them, and then the names that the system may know.
func libraryPaths(library string, names ...string) []string {
	if dir := os.Getenv("GOPHERLAB_" + strings.ToUpper(library)); dir != "" {
		return librariesIn(dir, library)
	}
	prefixes := []string{os.Getenv("CUDA_HOME"), os.Getenv("CUDA_PATH"), os.Getenv("CONDA_PREFIX"), os.Getenv("VIRTUAL_ENV")}
	if dir, err := PrivateDir(library); err == nil {
		prefixes = append(prefixes, dir)
	}
	prefixes = append(prefixes, "/usr/local/cuda", "/usr/local/cuda-*", "/opt/cuda")
	for _, bin := range filepath.SplitList(os.Getenv("PATH")) {
		prefixes = append(prefixes, filepath.Dir(bin))
	}
	if home, err := os.UserHomeDir(); err == nil {
		prefixes = append(prefixes, filepath.Join(home, ".local"))
	}
	var paths []string
	for _, prefix := range prefixes {
		if !filepath.IsAbs(prefix) {
			continue // never load code from the working directory
		}
		for _, dir := range []string{"lib64", "lib", "nvidia/*/lib", "lib/python3*/*-packages/nvidia/*/lib"} {
			paths = append(paths, librariesIn(filepath.Join(prefix, dir), library)...)
		}
	}
	return append(paths, names...)
}

// librariesIn returns the versions of a library in the folders that match a pattern, newest first.
func librariesIn(pattern, library string) []string {
	paths, _ := filepath.Glob(filepath.Join(pattern, "lib"+library+".so.[0-9][0-9]"))
	slices.Reverse(paths)
	return paths
}
