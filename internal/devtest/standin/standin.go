// Package standin builds an NVIDIA driver for tests of GPUs that this machine lacks.
package standin

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/gopherlab/gopherlab"
)

//go:embed driver.c.txt
var driver []byte

// A GPU describes the stand-in. The zero value is an H100 with a driver for CUDA 13.0.
type GPU struct {
	Arch    int
	NoPools bool
	Refusal int // the status with which opening it fails
}

// Driver builds the library, and returns the variable with which a program loads it.
func (g GPU) Driver(t testing.TB) (env string) {
	t.Helper()
	var stubs []byte
	files, _ := fs.Glob(gopherlab.Source, "internal/cuda/*.go")
	for _, file := range files {
		text, _ := gopherlab.Source.ReadFile(file)
		for _, m := range regexp.MustCompile(`driverEntry\("(\w+)"\)`).FindAllSubmatch(text, -1) {
			stubs = fmt.Appendf(stubs, "__attribute__((weak)) int %s(void) { return 0; }\n", m[1])
		}
	}
	dir := t.TempDir()
	write := func(name string, text []byte) error { return os.WriteFile(filepath.Join(dir, name), text, 0o600) }
	if err := errors.Join(write("driver.c", driver), write("stubs.c", stubs)); err != nil {
		t.Fatal(err)
	}
	cc := exec.Command("gcc", "-shared", "-fPIC", "-o", "libcuda.so.1", "driver.c", "stubs.c", "-DVERSION=13000",
		fmt.Sprint("-DARCH=", cmp.Or(g.Arch, 90)), fmt.Sprint("-DRETAIN=", g.Refusal),
		fmt.Sprint("-DPOOLS=", map[bool]int{false: 1}[g.NoPools]))
	cc.Dir = dir
	if out, err := cc.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return "LD_LIBRARY_PATH=" + dir
}
