package session_test

import (
	"errors"
	"fmt"
	goversion "go/version"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/renameio/v2"

	"github.com/gopherlab/gopherlab/internal/devtest/long"
	"github.com/gopherlab/gopherlab/internal/kernel/session"
)

func write(t *testing.T, dir string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func TestModuleAroundTheNotebook(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	const lib = `package lib
		import "other.test/dep"
		var Starts int
		func init() { Starts++ }
		type hidden struct{ N int }
		func (h hidden) Twice() int { return 2 * h.N }
		func New() []hidden { return []hidden{{dep.N}} }`
	write(t, dir, map[string]string{
		"go.mod":     "module mine.test/m\ngo 1.22\nrequire other.test/dep v1.0.0\nreplace other.test/dep => ./dep",
		"lib/lib.go": lib, "dep/go.mod": "module other.test/dep", "dep/dep.go": "package dep\nconst N = 21", "notebooks/x": "",
	})
	n := openWith(t, session.Config{Dir: filepath.Join(dir, "notebooks")})
	n.run(`import "mine.test/m/lib"` + "\nlist := lib.New()")
	n.expect("list[0].Twice() + lib.Starts", "43")
	write(t, dir, map[string]string{"lib/lib.go": strings.Replace(lib, "2 *", "3 *", 1)})
	mustContain(t, n.try(`import "mine.test/m/lib"`).failure(), "has changed", "%replay")
	n.expect("%replay\nlist[0].Twice() + lib.Starts", "64")
}

func TestVersionClashSaysWhatToDo(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	write(t, dir, map[string]string{
		"go.mod":     "module mine.test/m\nrequire github.com/ebitengine/purego v0.99.0\nreplace github.com/ebitengine/purego => ./new",
		"m.go":       "package m\nimport _ \"github.com/ebitengine/purego\"",
		"new/go.mod": "module github.com/ebitengine/purego", "new/p.go": "package purego",
	})
	n := openWith(t, session.Config{Dir: dir})
	mustContain(t, n.try(`import "mine.test/m"`).failure(), "version clash", "purego v0.99.0", "go get")
	n.expect("1", "1")
}

func TestCloseLeavesNoProcess(t *testing.T) {
	t.Parallel()
	n := open(t)
	out := n.run("!sleep 1000 & echo $!\nfmt.Println(os.Getpid())")
	if err := n.Close(); err != nil {
		t.Fatal(err)
	}
	for field := range strings.FieldsSeq(out.stdout) {
		pid, _ := strconv.Atoi(field)
		for syscall.Kill(pid, 0) == nil { // the test's own deadline ends this
			if stat, _ := os.ReadFile("/proc/" + field + "/stat"); strings.Contains(string(stat), ") Z ") {
				break
			}
			time.Sleep(10 * time.Millisecond)
		}
	}
	if n.try("1").err == nil {
		t.Error("a closed session runs a cell")
	}
}

func TestTwoSessionsOnAColdAndThenDamagedCache(t *testing.T) {
	long.Only(t, "builds two workers")
	t.Parallel()
	cfg := session.Config{Dir: t.TempDir(), Cache: t.TempDir()}
	both := func(t *testing.T) {
		for range 2 {
			t.Run("", func(t *testing.T) {
				t.Parallel()
				n := openWith(t, cfg)
				pid, _ := strconv.Atoi(plain(*n.run("os.Getpid()").result))
				if err := n.Close(); err != nil || !errors.Is(syscall.Kill(pid, 0), syscall.ESRCH) {
					t.Errorf("worker %d is there after Close, which returned %v", pid, err)
				}
			})
		}
	}
	t.Run("cold", both)
	plugins, _ := filepath.Glob(filepath.Join(cfg.Cache, "cells", "*"))
	workers, _ := filepath.Glob(filepath.Join(cfg.Cache, "workers", "*", "worker"))
	if len(plugins) != 1 || len(workers) != 1 {
		t.Fatalf("the cache holds %v and %v", plugins, workers)
	}
	if info, err := os.Stat(filepath.Dir(plugins[0])); err != nil || info.Mode().Perm() != 0o700 {
		t.Errorf("the cache is not private: %v, %v", info, err)
	}
	for _, file := range append(plugins, workers...) {
		// A new file, since the system may refuse writes to a program for a while after it has ended.
		whole, err := os.ReadFile(file)
		if err == nil {
			err = renameio.WriteFile(file, whole[:5000], 0o700)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	t.Run("damaged", both)
}

func TestANewGoVersionGetsANewWorker(t *testing.T) {
	long.Only(t, "builds two workers")
	goPath, version, err := session.Toolchain()
	if err != nil {
		t.Fatal(err)
	}
	cfg := session.Config{Dir: t.TempDir(), Cache: t.TempDir()}
	const cell = "path, _ := os.Executable(); path"
	old := openWith(t, cfg)
	before := plain(*old.run(cell).result)

	upgraded := filepath.Join(t.TempDir(), "go")
	script := fmt.Sprintf("#!/bin/sh\n%q \"$@\" | sed 's/%q/%q/'\n", goPath, version, goversion.Lang(version)+".99")
	if err := os.WriteFile(upgraded, []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("GOPHERLAB_GO", upgraded)
	if after := plain(*openWith(t, cfg).run(cell).result); after == before {
		t.Errorf("both versions run %s", after)
	}
	if plugins, _ := filepath.Glob(filepath.Join(cfg.Cache, "cells", "*")); len(plugins) != 2 {
		t.Errorf("want the cell compiled once for each version, but the cache holds %v", plugins)
	}
	old.expect("path", before)
}

func TestAheadSurvivesABadCell(t *testing.T) {
	t.Parallel()
	n := open(t)
	cells := []string{"type T struct{ n int }\nt := T{1}", "does not compile", "func (t T) get() int { return t.n }", "t.get() + 1"}
	n.Ahead(cells)
	n.run(cells[0])
	n.run(cells[2])
	n.expect(cells[3], "2")
}
