// Package toolchain turns the source of a cell into a plugin, with the Go
// compiler and linker, and keeps what it builds in a cache.
//
// An [Installation] is the one-off build: the worker, which holds the preloaded
// packages and much of the standard library. A [Workspace] adds the modules that
// one notebook imports.
package toolchain

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/version"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
)

// Module is the path of Gopherlab's own module.
const Module = "github.com/gopherlab/gopherlab"

// Go is the Go toolchain that builds cells.
type Go struct {
	Root    string `json:"GOROOT"`
	Version string `json:"GOVERSION"`
	Tools   string `json:"GOTOOLDIR"`
	Level   string `json:"GOAMD64"`
	Trials  string `json:"GOEXPERIMENT"`
	CC      string
}

// Path returns the path of the go command.
func (g Go) Path() string { return filepath.Join(g.Root, "bin", "go") }

// FindGo looks for the go command in $GOPHERLAB_GO, on the PATH and in
// /usr/local/go. If it is for another version of the language than this program's
// type checker, older or newer, it is asked for the release that built this program.
func FindGo(ctx context.Context) (Go, error) {
	path := os.Getenv("GOPHERLAB_GO")
	if path == "" {
		var err error
		if path, err = exec.LookPath("go"); err != nil {
			path = "/usr/local/go/bin/go"
		}
	}
	own, _, _ := strings.Cut(runtime.Version(), " ")
	var g Go
	for _, toolchain := range []string{"local", own} {
		cmd := exec.CommandContext(ctx, path, "env", "-json", "GOROOT", "GOVERSION", "GOTOOLDIR", "GOAMD64", "GOEXPERIMENT", "CC")
		cmd.Dir, cmd.Env = "/", append(os.Environ(), "GOTOOLCHAIN="+toolchain, "GOFLAGS=-mod=readonly")
		out, err := output(cmd)
		if err == nil {
			err = json.Unmarshal(out, &g)
		}
		if err != nil {
			return g, fmt.Errorf("cells need %s, which built this gopherlab: install it from https://go.dev/dl and put it on the PATH "+
				"or name it in GOPHERLAB_GO, or run make install again with the Go that you have: %w", version.Lang(own), err)
		}
		if version.Lang(g.Version) == version.Lang(own) {
			break
		}
	}
	return g, nil
}

// command returns a command of the toolchain, in an environment where the
// user's settings cannot make a cell differ from its worker.
func (g Go) command(ctx context.Context, dir, path string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "GOROOT="+g.Root, "GOTOOLCHAIN=local", "GOWORK=off", "GO111MODULE=on", "CGO_ENABLED=1",
		"GOOS="+runtime.GOOS, "GOARCH="+runtime.GOARCH, "GOAMD64="+g.Level, "GOEXPERIMENT="+g.Trials, "GOFLAGS=-trimpath -buildvcs=false", "PWD="+dir)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	return cmd
}

func (g Go) run(ctx context.Context, dir string, args ...string) ([]byte, error) {
	return output(g.command(ctx, dir, g.Path(), args...))
}

// tool runs the compiler, the assembler or the linker.
func (g Go) tool(ctx context.Context, dir, name string, args ...string) error {
	cmd := g.command(ctx, dir, filepath.Join(g.Tools, name), args...)
	cmd.Env = append(cmd.Env, "GOGC=off", "GOMEMLIMIT=1GiB")
	_, err := output(cmd)
	return err
}

// output runs a command. If that fails, the error is what it has printed.
func output(cmd *exec.Cmd) ([]byte, error) {
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := cmd.Run()
	if err != nil && stderr.Len() == 0 {
		stderr = stdout
	}
	if text := strings.TrimSpace(stderr.String()); err != nil && text != "" {
		err = errors.New(text)
	}
	return stdout.Bytes(), err
}

// A Package is a compiled package, as go list describes it.
type Package struct {
	ImportPath, Name string
	Dir              string
	Export           string // its archive in Go's build cache
	BuildID          string
	Deps             []string
	Module           *struct{ Path, Version string }
}

// list builds packages and all that they import, in the form that cells are
// compiled against: position-independent, with symbols known by name.
//
// The compiler is kept from making a large map's initialiser optional. The linker
// would drop it from the first cell that imports the package without using the
// map, and a package is initialised only once.
func (g Go) list(ctx context.Context, dir string, args ...string) ([]*Package, error) {
	return g.describe(ctx, dir, append([]string{"-deps", "-export",
		"-gcflags=all=-dynlink -linkshared -dwarf=false -d=wrapglobalmapctl=1", "-asmflags=all=-dynlink -linkshared"}, args...)...)
}

func (g Go) describe(ctx context.Context, dir string, args ...string) ([]*Package, error) {
	fields := "-json=ImportPath,Name,Dir,Export,BuildID,Deps,Module"
	out, err := g.run(ctx, dir, append([]string{"list", fields}, args...)...)
	var packages []*Package
	for stream := json.NewDecoder(bytes.NewReader(out)); err == nil; {
		p := new(Package)
		if err = stream.Decode(p); errors.Is(err, io.EOF) {
			return packages, nil
		}
		packages = append(packages, p)
	}
	return nil, err
}
