package setup

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gopherlab/gopherlab/internal/cuda"
)

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o700)); err != nil {
		t.Fatal(err)
	}
}

func TestFromNVIDIA(t *testing.T) {
	source := t.TempDir()
	write(t, filepath.Join(source, "nvrtc-archive/lib/libnvrtc.so.12"), "library")
	packed, err := exec.Command("tar", "-cJf", "-", "-C", source, "nvrtc-archive").Output()
	if err != nil {
		t.Skip("needs tar and xz:", err)
	}
	list := func(hash [32]byte) []byte {
		entry := fmt.Sprintf(`{"relative_path":"a.tar.xz","sha256":"%x"}`, hash)
		return fmt.Appendf(nil, `{"cuda_nvrtc":{"version":"1","linux-x86_64":%s,"linux-sbsa":%[1]s}}`, entry)
	}
	files := map[string][]byte{"/a.tar.xz": packed, "/redistrib_12.6.0.json": list(sha256.Sum256(packed)), "/redistrib_13.0.0.json": list([32]byte{})}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if files[r.URL.Path] == nil {
			w.WriteHeader(http.StatusNotFound)
		}
		_, _ = w.Write(files[r.URL.Path])
	}))
	defer server.Close()

	for driver, want := range map[cuda.Version]string{{Major: 12, Minor: 7}: "<nil>", {Major: 13}: "hash", {Major: 14}: "not published"} {
		dir := filepath.Join(t.TempDir(), "nvrtc")
		err := installPrivately(t.Context(), dir, io.Discard, fromNVIDIA(server.URL+"/", "cuda_nvrtc", driver))
		library, _ := os.ReadFile(filepath.Join(dir, "lib", "libnvrtc.so.12"))
		if !strings.Contains(fmt.Sprint(err), want) || (string(library) == "library") != (err == nil) {
			t.Errorf("CUDA %v: got %v and %q", driver, err, library)
		}
	}
}

func TestLabWithOnlyPython(t *testing.T) {
	bin := t.TempDir()
	t.Setenv("PATH", bin)
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CACHE_HOME", "")
	if _, err := EnsureLab(t.Context(), io.Discard); err == nil || !strings.Contains(err.Error(), "python3-venv") {
		t.Errorf("with no Python: %v", err)
	}
	write(t, filepath.Join(bin, "python3"), `#!/bin/sh
PATH=/bin:/usr/bin
case $2 in
venv) mkdir -p "$3/bin" && cp "$0" "$3/bin/python" ;;
pip) echo "$*" >"$(dirname "$0")/jupyter-lab" ;;
esac
`)
	path, err := EnsureLab(t.Context(), io.Discard)
	if got, _ := os.ReadFile(path); err != nil || string(got) != "-m pip install --quiet jupyterlab\n" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestDoctorGivesFixes(t *testing.T) {
	for _, name := range []string{"PATH", "HOME", "XDG_CACHE_HOME", "GOPHERLAB_NVRTC"} {
		t.Setenv(name, t.TempDir())
	}
	t.Setenv("GOPHERLAB_GO", filepath.Join(t.TempDir(), "go"))
	fixes := map[string]string{"Go": "go.dev/dl", "C compiler": "install gcc", "NVRTC": "doctor --fix", "Jupyter": "gopherlab lab"}
	for _, f := range Doctor(context.Background()) {
		if fix := fixes[f.Name]; !strings.Contains(fmt.Sprint(f.Problem), fix) {
			t.Errorf("%s: %q, %v; want the fix %q", f.Name, f.Found, f.Problem, fix)
		}
	}
}

func ExampleDoctor() {
	for _, finding := range Doctor(context.Background())[:2] {
		fmt.Println(finding.Name, finding.Required)
	}
	// Output:
	// Go true
	// C compiler true
}

func TestLabGetsTheExtensionForWidgetsOnce(t *testing.T) {
	prefix := t.TempDir()
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "JUPYTER_DATA_DIR", "JUPYTER_PATH"} {
		t.Setenv(name, t.TempDir())
	}
	write(t, filepath.Join(prefix, "bin", "python3"), `#!/bin/sh
dir=$6/share/jupyter/labextensions/@jupyter-widgets/jupyterlab-manager
mkdir -p "$dir" && touch "$dir/package.json" && rm "$0"
`)
	if slices.ContainsFunc(dataDirs(""), hasWidgets) {
		t.Skip("this machine has the extension for all users")
	}
	want := "JUPYTER_PATH=" + os.Getenv("JUPYTER_PATH") + ":" + os.Getenv("XDG_CACHE_HOME") + "/gopherlab/widgets/share/jupyter"
	for range 2 {
		env, err := LabEnv(t.Context(), filepath.Join(prefix, "bin", "jupyter-lab"), io.Discard)
		if err != nil || !slices.Contains(env, want) {
			t.Fatalf("%v; the environment lacks %s", err, want)
		}
	}
}
