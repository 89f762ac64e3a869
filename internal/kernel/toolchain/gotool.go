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
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"github.com/gopherlab/gopherlab/internal/kernel/modules"
)

// Module is the path of Gopherlab's own module.
const Module = "github.com/gopherlab/gopherlab"

// command returns a command of the toolchain, in an environment where the
// user's settings cannot make a cell differ from its worker.
func (g Go) command(ctx context.Context, dir, path string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "GOROOT="+g.Root, "GOTOOLCHAIN=local", "GOWORK=off", "GO111MODULE=on",
		"GOOS="+runtime.GOOS, "GOARCH="+runtime.GOARCH, "GOAMD64="+g.Level, "GOEXPERIMENT="+g.Trials,
		"CGO_ENABLED=1", "CC="+g.CC, "CXX="+g.CXX,
		"GOFLAGS=-trimpath -buildvcs=false -tags="+g.Settings.Tags, "PWD="+dir)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	return cmd
}

func (g Go) run(ctx context.Context, dir string, args ...string) ([]byte, error) {
	cmd := g.command(ctx, dir, g.Path(), args...)
	cmd.Env = append(cmd.Env, "GOGC=400", "GOMEMLIMIT=2GiB") // which spares the compiler a fifth of its time
	out, err := output(cmd)
	mentions := func(cause error) bool { return strings.Contains(err.Error(), cause.Error()) }
	if err != nil && slices.ContainsFunc(noLocks, mentions) {
		err = fmt.Errorf("%w\nThe go command locks its files: put GOMODCACHE, and any go.mod of yours, on a file "+
			"system with flock", err)
	}
	return out, err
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
	Module           *modules.Module `json:",omitempty"`
	Files            []string        `json:",omitempty"` // in Dir, if its module is a folder of the user's
}

// sourceFiles are a package's files, with those for other systems and tags.
type sourceFiles struct {
	GoFiles, CgoFiles, CFiles, CXXFiles, FFiles, HFiles, SFiles []string
	SysoFiles, EmbedFiles, IgnoredGoFiles, IgnoredOtherFiles    []string
}

// list builds packages and all that they import, in the form that cells are
// compiled against: position-independent, with symbols known by name.
func (g Go) list(ctx context.Context, dir string, args ...string) ([]*Package, error) {
	return g.describe(ctx, dir, append([]string{"-deps", "-export",
		"-gcflags=all=-dynlink -linkshared -dwarf=false", "-asmflags=all=-dynlink -linkshared"}, args...)...)
}

func (g Go) describe(ctx context.Context, dir string, args ...string) ([]*Package, error) {
	fields := "-json=ImportPath,Name,Dir,Export,BuildID,Deps,Module"
	for f := range reflect.TypeFor[sourceFiles]().Fields() {
		fields += "," + f.Name
	}
	out, err := g.run(ctx, dir, append([]string{"list", fields}, args...)...)
	var packages []*Package
	for stream := json.NewDecoder(bytes.NewReader(out)); err == nil; {
		var p struct {
			Package
			sourceFiles
		}
		if err = stream.Decode(&p); errors.Is(err, io.EOF) {
			return packages, nil
		}
		if p.Module.InFolder() {
			p.Files = slices.Concat(p.GoFiles, p.CgoFiles, p.CFiles, p.CXXFiles, p.FFiles, p.HFiles, p.SFiles,
				p.SysoFiles, p.EmbedFiles, p.IgnoredGoFiles, p.IgnoredOtherFiles)
		}
		packages = append(packages, &p.Package)
	}
	return nil, err
}
