package cuda

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func compilerOrSkip(t *testing.T) *Compiler {
	c, err := FindCompiler(90)
	if err != nil {
		t.Skip(err)
	}
	return c
}

func scaling(factor string) Program {
	return Program{
		Name: "scale.cu", Source: "#include \"factor.cuh\"\ntemplate <class T> __global__ void scale(T* x) { *x *= factor; }",
		Headers: []Header{{"factor.cuh", "constexpr int factor = " + factor + ";"}},
		Kernels: []string{"scale<float>", "scale<double>"},
	}
}

func TestCompileErrorNamesTheLine(t *testing.T) {
	_, err := compilerOrSkip(t).Compile(scaling("\nunknown"), 90)
	if e, ok := errors.AsType[*CompileError](err); !ok || !strings.Contains(e.Log, "factor.cuh(2)") {
		t.Errorf("got %v", err)
	}
}

func TestCacheSurvivesDamageAndFollowsHeaders(t *testing.T) {
	c, root := compilerOrSkip(t), t.TempDir()
	t.Setenv("XDG_CACHE_HOME", root)
	get := func(factor string) *Binary {
		b, err := c.cached(scaling(factor), 90)
		if err != nil || len(b.Symbols) != 2 || !strings.Contains(b.Symbols[1], "scaleId") {
			t.Fatalf("got %v, %v", b, err)
		}
		return b
	}
	first := get("3")
	entries, _ := filepath.Glob(filepath.Join(root, "gopherlab", "cubin", "*"))
	if len(entries) != 1 || !bytes.Equal(get("3").Cubin, first.Cubin) {
		t.Fatalf("entries %v, or the cached one differs", entries)
	}
	if err := os.Truncate(entries[0], 100); err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(get("3").Cubin, first.Cubin) {
		t.Error("a truncated entry was used")
	}
	if bytes.Equal(get("5").Cubin, first.Cubin) {
		t.Error("a changed header was not seen")
	}
}

func TestCompilerIsFoundWhereUsersHaveIt(t *testing.T) {
	t.Setenv("GOPHERLAB_NVRTC", "")
	for variable, dir := range map[string]string{
		"CUDA_HOME": "lib64", "CONDA_PREFIX": "lib", "VIRTUAL_ENV": "lib/python3.12/site-packages/nvidia/cu13/lib", "XDG_CACHE_HOME": "gopherlab/nvrtc/nvidia/cuda_nvrtc/lib",
	} {
		root := t.TempDir()
		t.Setenv(variable, root)
		library := filepath.Join(root, dir, "libnvrtc.so.13")
		if err := errors.Join(os.MkdirAll(filepath.Dir(library), 0o700), os.WriteFile(library, nil, 0o600)); err != nil {
			t.Fatal(err)
		}
		if paths := strings.Join(libraryPaths("nvrtc"), " "); !strings.Contains(paths, library) {
			t.Errorf("%s is not among %s", library, paths)
		}
	}
}

func TestMissingCompilerNamesTheFix(t *testing.T) {
	t.Setenv("GOPHERLAB_NVRTC", t.TempDir())
	if _, err := FindCompiler(90); !errors.Is(err, ErrNoCompiler) || !strings.Contains(err.Error(), "doctor --fix") {
		t.Errorf("got %v", err)
	}
}
