package modules_test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/mod/module"
	"golang.org/x/mod/zip"
	"golang.org/x/tools/txtar"

	"github.com/gopherlab/gopherlab/internal/kernel/notebook"
	"github.com/gopherlab/gopherlab/internal/kernel/runner"
	"github.com/gopherlab/gopherlab/internal/kernel/session"
)

const (
	physics = "example.test/physics"
	units   = "example.test/units"

	showVersion = `import "example.test/physics"` + "\nfmt.Println(physics.Version)"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// folder writes the files of an archive into a new folder.
func folder(t *testing.T, archive string) string {
	dir := t.TempDir()
	if err := os.CopyFS(dir, must(txtar.FS(txtar.Parse([]byte(archive))))); err != nil {
		t.Fatal(err)
	}
	return dir
}

func write(t *testing.T, path, text string) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

// goIn returns what the go command prints in a folder.
func goIn(t *testing.T, dir string, args ...string) string {
	t.Helper()
	cmd := exec.Command("go", args...)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Stderr = dir, &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("go %v: %v\n%s", args, err, &stderr)
	}
	return string(out)
}

// A proxy is a folder that serves modules.
type proxy struct {
	t   *testing.T
	dir string
}

// newProxy makes the go command use a new proxy and an empty cache of modules, with
// no network. The proxy has physics v0.7.1 and v0.16.2, which need units v1.0.0 and
// v1.1.0, and behind it stands what the library needs.
func newProxy(t *testing.T) proxy {
	if err := session.Prepare(t.Context(), session.Config{}); err != nil {
		t.Fatal(err)
	}
	p := proxy{t, t.TempDir()}
	downloads := filepath.Join(strings.TrimSpace(goIn(t, ".", "env", "GOMODCACHE")), "cache", "download")
	t.Setenv("GOPROXY", "file://"+p.dir+",file://"+downloads)
	t.Setenv("GOSUMDB", "off")
	t.Setenv("GOFLAGS", "-trimpath -buildvcs=false")
	p.forget()
	for version, needs := range map[string]string{"v0.7.1": "v1.0.0", "v0.16.2": "v1.1.0"} {
		p.publish(units, needs, "", fmt.Sprintf("package units\nconst Version = %q", needs))
		p.publish(physics, version, "require "+units+" "+needs,
			fmt.Sprintf("package physics\nimport %q\nconst Version = %q + units.Version", units, version+" "))
	}
	return p
}

// forget starts a new cache of modules, as on another machine.
func (p proxy) forget() {
	p.t.Setenv("GOMODCACHE", p.t.TempDir())
	p.t.Cleanup(func() { goIn(p.t, "/", "clean", "-modcache") })
}

func (p proxy) publish(path, version, directives, code string) {
	goMod := fmt.Sprintf("module %s\ngo 1.22\n%s\n", path, directives)
	var archive bytes.Buffer
	source := folder(p.t, "-- go.mod --\n"+goMod+"-- code.go --\n"+code)
	if err := zip.CreateFromDir(&archive, module.Version{Path: path, Version: version}, source); err != nil {
		p.t.Fatal(err)
	}
	at := filepath.Join(p.dir, path, "@v")
	list, _ := os.ReadFile(filepath.Join(at, "list"))
	write(p.t, filepath.Join(at, "list"), string(list)+version+"\n")
	write(p.t, filepath.Join(at, version+".mod"), goMod)
	write(p.t, filepath.Join(at, version+".zip"), archive.String())
	write(p.t, filepath.Join(at, version+".info"), fmt.Sprintf(`{"Version": %q}`, version))
}

// try runs a notebook. It returns what that prints, with its error, and the file that it leaves.
func try(t *testing.T, nb *notebook.Notebook, cfg session.Config) (string, *notebook.Notebook) {
	t.Helper()
	var out bytes.Buffer
	opt := runner.Options{Session: cfg, Stdout: &out, Stderr: &out, AllowErrors: true}
	saved, err := runner.RunTo(t.Context(), must(notebook.Parse(must(nb.Bytes()))),
		filepath.Join(t.TempDir(), "out.ipynb"), opt)
	if err != nil {
		return out.String() + err.Error(), nil
	}
	return out.String(), must(notebook.Read(saved))
}

// expect runs a notebook in a folder, where it has to print some text.
func expect(t *testing.T, nb *notebook.Notebook, dir, want string) *notebook.Notebook {
	t.Helper()
	got, saved := try(t, nb, session.Config{Dir: dir})
	if got != want {
		t.Fatalf("the notebook prints\n%s\nwant\n%s", got, want)
	}
	return saved
}

// expectParts is like expect, for parts of the text.
func expectParts(t *testing.T, nb *notebook.Notebook, dir string, parts ...string) {
	t.Helper()
	got, _ := try(t, nb, session.Config{Dir: dir})
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("want %q in\n%s", part, got)
		}
	}
}

// exported returns the folder of a notebook's export.
func exported(t *testing.T, nb *notebook.Notebook, dir, to string) string {
	t.Helper()
	if err := runner.Export(t.Context(), nb, to, session.Config{Dir: dir}, nil); err != nil {
		t.Fatal(err)
	}
	return to
}
