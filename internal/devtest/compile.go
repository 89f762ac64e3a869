package devtest

import (
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gopherlab/gopherlab/internal/cuda"
	"github.com/gopherlab/gopherlab/internal/kernels"
)

// Arch is the architecture that tests compile for.
const Arch = 90

// Compiler returns NVRTC. If there is none it skips the test, or fails it if
// GOPHERLAB_NVRTC is set.
func Compiler(t testing.TB) *cuda.Compiler {
	t.Helper()
	c, err := cuda.FindCompiler(Arch)
	if err != nil && os.Getenv("GOPHERLAB_NVRTC") == "" {
		t.Skip(err)
	}
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// Compile checks that the named kernels of one of kernels.Files compile without
// a warning, and logs their registers and spills. It needs no GPU.
func Compile(t testing.TB, file string, names ...string) {
	t.Helper()
	CompileSource(t, file, kernels.Source(file), names...)
}

// CompileSource is [Compile] for source that was put together at run time.
func CompileSource(t testing.TB, name, source string, names ...string) {
	t.Helper()
	p := kernels.NewProgram(name, source, names...)
	if log := CompileProgram(t, p); log != "" {
		t.Log(log)
	}
}

// CompileProgram checks that p compiles without a warning for [Arch], and for the
// architectures in GOPHERLAB_TEST_ARCHS, such as "75 86". It returns the log of the first.
func CompileProgram(t testing.TB, p cuda.Program) string {
	t.Helper()
	compiler := Compiler(t)
	compile := func(p cuda.Program, arch int, option string) string {
		t.Helper()
		p.Options = append(slices.Clip(p.Options), option)
		binary, err := compiler.Compile(p, arch)
		if err != nil {
			t.Fatalf("sm_%d: %v", arch, err)
		}
		if strings.Contains(binary.Log, "warning") {
			t.Errorf("sm_%d: %s", arch, binary.Log)
		}
		return binary.Log
	}
	for word := range strings.FieldsSeq(os.Getenv("GOPHERLAB_TEST_ARCHS")) {
		arch, err := strconv.Atoi(word)
		if err != nil {
			t.Fatalf("GOPHERLAB_TEST_ARCHS: %v", err)
		}
		compile(p, arch, "--Ofast-compile=max") // half the time, with the same checks; from NVRTC 12.9
	}
	return compile(p, Arch, "--ptxas-options=-v")
}
