package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gopherlab/gopherlab/internal/kernel/notebook"
)

// The tests run the real command, which TestMain builds and installs under prefix.
var program, prefix string

func TestMain(m *testing.M) {
	var err error
	if prefix, err = os.MkdirTemp("", "gopherlab-test-"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(prefix)
	program = filepath.Join(prefix, "gopherlab")
	for _, args := range [][]string{{"go", "build", "-o", program, "."}, {program, "install", "--prefix", prefix}} {
		if out, err := exec.Command(args[0], args[1:]...).CombinedOutput(); err != nil {
			panic(fmt.Sprintf("%v: %v\n%s", args, err, out))
		}
	}
	m.Run()
}

// A folder is a temporary working directory.
type folder struct {
	*testing.T
	dir string
}

func newFolder(t *testing.T) folder { return folder{t, t.TempDir()} }

// sideBySide is newFolder for a test that runs beside others, since most of them mainly wait.
func sideBySide(t *testing.T) folder {
	t.Parallel()
	return newFolder(t)
}

func (f folder) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f folder) path(name string) string { return filepath.Join(f.dir, name) }

func (f folder) write(name, content string) {
	f.must(os.WriteFile(f.path(name), []byte(content), 0o600))
}

func (f folder) read(name string) string {
	f.Helper()
	data, err := os.ReadFile(f.path(name))
	f.must(err)
	return string(data)
}

func (f folder) exists(name string) bool {
	matches, _ := filepath.Glob(f.path(name))
	return len(matches) > 0
}

// notebook writes a notebook whose first cell holds the parameters.
func (f folder) notebook(name, parameters string, cells ...string) {
	nb := notebook.New(append([]string{""}, cells...)...)
	nb.Cells[0] = notebook.NewCell(parameters, "parameters")
	f.must(nb.Write(f.path(name)))
}

func (f folder) command(name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(f.Context(), name, args...)
	cmd.Dir, cmd.WaitDelay = f.dir, 10*time.Second
	return cmd
}

// expect runs a command, checks its exit status and returns all that it printed.
func (f folder) expect(status int, cmd *exec.Cmd) string {
	f.Helper()
	out, err := cmd.CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited || cmd.ProcessState.ExitCode() != status {
		f.Fatalf("%v: %v, want status %d\n%s", cmd.Args, err, status, out)
	}
	return string(out)
}

func (f folder) gopherlab(status int, args ...string) string {
	f.Helper()
	return f.expect(status, f.command(program, args...))
}

// startUntil starts gopherlab and returns once a file has appeared.
func (f folder) startUntil(name string, args ...string) *exec.Cmd {
	f.Helper()
	var out bytes.Buffer
	cmd := f.command(program, args...)
	cmd.Stdout, cmd.Stderr = &out, &out
	f.must(cmd.Start())
	for deadline := time.Now().Add(5 * time.Minute); !f.exists(name); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			f.Fatalf("%s did not appear: %v\n%s", name, errors.Join(cmd.Process.Kill(), cmd.Wait()), &out)
		}
	}
	return cmd
}

func (f folder) contains(text string, parts ...string) {
	f.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			f.Errorf("%q is missing from\n%.4000s", part, text)
		}
	}
}

// need skips the test unless programs are on the PATH. In CI they must be.
func need(t *testing.T, programs ...string) (last string) {
	t.Helper()
	for _, name := range programs {
		var err error
		if last, err = exec.LookPath(name); err != nil && os.Getenv("GOPHERLAB_TEST_ALL") != "" {
			t.Fatal(err)
		} else if err != nil {
			t.Skip(err)
		}
	}
	return last
}

func TestCommandLine(t *testing.T) {
	f := sideBySide(t)
	f.write("text.ipynb", "hello")
	f.write("python.ipynb", `{"nbformat":4,"cells":[],"metadata":{"kernelspec":{"language":"python"}}}`)
	f.notebook("a.ipynb", "n := 1")
	for _, test := range []struct {
		status     int
		args, want string
	}{
		{0, "--help", "verify"},
		{0, "help sweep", "-slurm"},
		{0, "--version", "gopherlab "},
		{0, "doctor", "ok       C compiler"},
		{2, "", "name a command"},
		{2, "walk", `unknown command "walk"`},
		{2, "run", "NOTEBOOK is missing"},
		{2, "run a.ipynb b.ipynb", `unexpected argument "b.ipynb"`},
		{2, "run a.ipynb -p n", "name=value"},
		{2, "verify a.ipynb --rtol NaN", "tolerance"},
		{1, "run absent.ipynb", "no such file"},
		{1, "run text.ipynb", "text.ipynb: not a notebook"},
		{1, "run python.ipynb", "written in python"},
		{1, "run a.ipynb -o .", "cannot save"},
		{1, "run a.ipynb -o text.ipynb/out.ipynb", "cannot save"},
		{1, "verify a.ipynb", "holds no results"},
		{1, "sweep a.ipynb -p n=1 -o a.ipynb", "must end in .csv"},
		{1, "export a.ipynb -o .", "not empty"},
		{1, "kernel text.ipynb", "not a connection file"},
	} {
		f.contains(f.gopherlab(test.status, strings.Fields(test.args)...), test.want)
	}
}
