package toolchain

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// SharedPrefix starts the names of the variables that all cells share. The
// dynamic loader binds each such name to the first cell that has declared it.
const SharedPrefix = "_shared_"

// versionScript hides everything else of a cell's own package from other cells.
const versionScript = "{ global: main." + SharedPrefix + "*; local: main.*; go?link.*; };"

// A Program is the generated source of one cell: a package main with a function Run.
type Program struct {
	Source  string
	Imports []string
}

// A Link says how much goes into a plugin.
type Link string

const (
	// Lean is Thin, and leaves the library's generic functions to the worker too.
	Lean Link = "lean"
	// Thin leaves all but the cell's own code to the worker. It is quick, but
	// the plugin fails to load if the worker lacks something.
	Thin Link = "thin"
	// Full puts all that the cell needs into the plugin.
	Full Link = "full"
)

// Links returns the ways to link a program that may work, the quickest first.
func (w *Workspace) Links(p Program) []Link {
	switch {
	case !w.Holds(p.Imports) || w.Unusable[Thin] != "":
		return []Link{Full}
	case slices.ContainsFunc(p.Imports, isLibrary) && w.Unusable[Lean] == "":
		return []Link{Lean, Thin, Full}
	}
	return []Link{Thin, Full}
}

// Offer builds a program with one link after another, until load takes the plugin.
func (w *Workspace) Offer(ctx context.Context, p Program, load func(plugin string) error) (err error) {
	for _, link := range w.Links(p) {
		if err = w.Build(ctx, p, link); err == nil {
			err = load(w.Path(p, link))
		}
		if err == nil {
			w.Loaded(p.Imports)
		}
		if err == nil || errors.As(err, new(CompileError)) {
			break
		}
	}
	return err
}

// A CompileError is what the compiler has to say about a program.
type CompileError string

// Error returns the compiler's messages.
func (e CompileError) Error() string { return string(e) }

// Path returns where the plugin for a program is kept.
func (w *Workspace) Path(p Program, link Link) string {
	hash := sha256.New()
	fmt.Fprintln(hash, w.dir, w.numbers.apply(p.Source))
	for _, path := range p.Imports {
		fmt.Fprintln(hash, w.Package(path).BuildID)
	}
	if link == Full { // it holds their code too
		for _, dep := range w.closure(p.Imports) {
			fmt.Fprintln(hash, dep.BuildID)
		}
	}
	return filepath.Join(w.cache, "cells", fmt.Sprintf("%s%x.so", link, hash.Sum(nil)[:12]))
}

// Build makes sure that the plugin for a program is in the cache.
func (w *Workspace) Build(ctx context.Context, p Program, link Link) error {
	path := w.Path(p, link)
	building := w.lockOf(path)
	if err := building.take(ctx); err != nil {
		return err
	}
	defer building.release()
	if stored(path) {
		return nil
	}
	dir, err := os.MkdirTemp(w.scratch, "")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	b := build{w, dir, strings.TrimSuffix(filepath.Base(path), ".so"), p}
	if err := b.run(ctx, link); err != nil {
		return cmp.Or(ctx.Err(), err)
	}
	plugin, err := os.ReadFile(filepath.Join(dir, "cell.so"))
	if err != nil {
		return err
	}
	w.makeRoom(len(plugin))
	return store(path, plugin)
}

// lockOf returns the lock that is held while a plugin is built.
func (w *Workspace) lockOf(path string) lock {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.builds[path] == nil {
		w.builds[path] = make(lock, 1)
	}
	return w.builds[path]
}

// makeRoom evicts at a session's first build, and then now and again.
func (w *Workspace) makeRoom(size int) {
	const slack = maxCellBytes / 16
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.written == 0 || w.written > slack {
		w.written = 0
		go evictCells(filepath.Join(w.cache, "cells"), maxCellBytes-slack)
	}
	w.written += size
}

type build struct {
	*Workspace
	tmp, name string
	Program
}

func (b build) write(files map[string][]byte) (err error) {
	for name, contents := range files {
		err = errors.Join(err, os.WriteFile(filepath.Join(b.tmp, name), contents, 0o600))
	}
	return err
}

// hostImports go into a plugin that brings packages of its own.
//
// The linker drops the initialiser of a large map that a program does not use, unless
// the program imports plugin. A later cell may use the map, and a package is
// initialised only once. And some packages, such as time/tzdata, reach by go:linkname
// into one that they do not import, but that any program with fmt has.
var hostImports = []string{"plugin", "fmt"}

func (b build) workerLacks(p *Package) bool { return b.Packages[p.ImportPath] == nil }

func (b build) run(ctx context.Context, link Link) error {
	needed := slices.Concat(b.Imports, []string{"runtime", "runtime/cgo"})
	source := b.numbers.apply(b.Source)
	files := map[string][]byte{"cell.go": []byte(source), "versions": []byte(versionScript),
		"host.go": []byte("package main")}
	alone := link != Full || !slices.ContainsFunc(b.closure(b.Imports), b.workerLacks)
	if !alone {
		needed = append(needed, hostImports...)
		for _, path := range hostImports {
			files["host.go"] = fmt.Appendf(files["host.go"], "; import _ %q", path)
		}
	}
	var config []byte
	for _, p := range b.closure(needed) {
		if (link == Full || slices.Contains(needed, p.ImportPath)) && !p.exists() { // Go has trimmed its cache
			if err := b.Fetch(ctx, p.ImportPath); err != nil {
				return err
			}
		}
		archive := p.Export
		if lean := b.Lean[p.ImportPath]; link == Lean && lean != "" {
			archive = lean
		}
		config = fmt.Appendf(config, "packagefile %s=%s\n", p.ImportPath, archive)
	}
	files["importcfg"] = config
	if err := b.write(files); err != nil {
		return err
	}
	archive, err := b.compile(ctx, link, alone)
	if err != nil {
		return err
	}
	cell, err := parseObject(archive)
	if err != nil {
		return err
	}
	cell.becomePlugin(b.name, link)
	if link == Full {
		return b.linkFull(ctx, cell)
	}
	return b.linkThin(ctx, cell, needed, link)
}

// A compiled is a program's archive.
type compiled struct {
	key     string
	archive []byte
}

// compile runs the compiler, unless a full link follows a thin one of the same program
// and the program is alone, with no hostImports.
func (b build) compile(ctx context.Context, link Link, alone bool) ([]byte, error) {
	key := b.Path(b.Program, Thin)
	if last := b.lastThin.Load(); link == Full && alone && last != nil && last.key == key {
		return last.archive, nil
	}
	err := b.Go.tool(ctx, b.tmp, "compile", "-p=main", "-dynlink", "-linkshared", "-dwarf=false",
		fmt.Sprint("-c=", min(runtime.GOMAXPROCS(0), 8)), "-importcfg=importcfg", "-trimpath="+b.tmp,
		"-o=export.a", "-linkobj=cell.a", "cell.go", "host.go")
	if err != nil && link != Lean {
		return nil, CompileError(err.Error())
	} else if err != nil {
		return nil, err
	}
	archive, err := os.ReadFile(filepath.Join(b.tmp, "cell.a"))
	if err == nil && link == Thin {
		b.lastThin.Store(&compiled{key, archive})
	}
	return archive, err
}

func (b build) link(ctx context.Context, args ...string) error {
	return b.Go.tool(ctx, b.tmp, "link", slices.Concat([]string{"-buildmode=plugin", "-pluginpath=" + b.name,
		"-w", "-importcfg=importcfg", "-tmpdir=.", "-o=cell.so"}, args, []string{"cell.a"})...)
}

func (b build) linkFull(ctx context.Context, cell *object) error {
	if err := b.write(map[string][]byte{"cell.a": archiveOf(cell.bytes())}); err != nil {
		return err
	}
	return b.link(ctx, "-s", "-extld="+b.Go.CC, "-extldflags=-Wl,--version-script=versions")
}

// linkThin has the Go linker write go.o and calls ld on that directly, which
// spares several runs of the C compiler.
func (b build) linkThin(ctx context.Context, cell *object, needed []string, link Link) error {
	stub := stubLibrary(cell.imports(link == Lean))
	var config []byte
	for _, p := range b.closure(needed) {
		config = fmt.Appendf(config, "packageshlib %s=%s\n", p.ImportPath, filepath.Join(b.tmp, stubName))
	}
	files := map[string][]byte{"cell.a": archiveOf(cell.bytes(), b.Trampoline), stubName: stub, "importcfg": config}
	if err := b.write(files); err != nil {
		return err
	}
	if err := b.link(ctx, "-linkshared", "-extld=true", "-compressdwarf=false"); err != nil {
		return err
	}
	linked, err := os.ReadFile(filepath.Join(b.tmp, "go.o"))
	if err != nil {
		return err
	}
	if err := b.write(map[string][]byte{"go.o": withWorkerNames(linked)}); err != nil {
		return err
	}
	_, err = output(b.Go.command(ctx, b.tmp, b.Linker, "-shared", "-s", "-z", "now", "-z", "relro", "-z", "noexecstack",
		"--version-script=versions", "-o", "cell.so", "go.o"))
	return err
}

func archiveOf(objects ...[]byte) []byte {
	archive := []byte("!<arch>\n")
	for i, object := range objects {
		archive = fmt.Appendf(archive, "%-16s%-12d%-6d%-6d%-8o%-10d`\n", fmt.Sprintf("%d.o", i), 0, 0, 0, 0o644,
			len(object))
		archive = append(append(archive, object...), make([]byte, len(object)%2)...)
	}
	return archive
}
