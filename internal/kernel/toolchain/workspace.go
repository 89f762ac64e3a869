package toolchain

import (
	"context"
	"errors"
	"fmt"
	"go/token"
	"go/types"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/gofrs/flock"
	"golang.org/x/tools/go/gcexportdata"

	"github.com/gopherlab/gopherlab/internal/kernel/modules"
)

// A Workspace holds the packages that the cells of one worker can import. It is
// safe for concurrent use.
type Workspace struct {
	*Installation
	Fset *token.FileSet

	notebook string // the folder where the user's go.mod is looked for
	scratch  string
	alive    *flock.Flock
	held     map[string]*modules.Module // those that the worker is built with

	numbers  typeNumbers
	lastThin atomic.Pointer[compiled]
	fetching lock // held while the go command runs
	mu       sync.Mutex
	packages map[string]*Package
	types    map[string]*types.Package
	loaded   map[string]bool     // packages that the worker has initialised
	used     map[string]*Package // those that loaded cells depend on
	pins     modules.Versions
	builds   map[string]lock
	written  int
}

// A lock is a mutex that one can give up waiting for.
type lock chan struct{}

func (l lock) take(ctx context.Context) error {
	select {
	case l <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (l lock) release() { <-l }

// NewWorkspace returns a workspace for a notebook in the given folder.
func (in *Installation) NewWorkspace(notebook string) (*Workspace, error) {
	notebook, err := filepath.Abs(notebook)
	if err != nil {
		return nil, err
	}
	evictWorkspaces(filepath.Join(in.cache, "tmp"))
	scratch, err := os.MkdirTemp(filepath.Join(in.cache, "tmp"), "")
	if err != nil {
		return nil, err
	}
	w := &Workspace{
		Installation: in, Fset: token.NewFileSet(), notebook: notebook, scratch: scratch,
		alive:    flock.New(scratch + ".lock"),
		fetching: make(lock, 1), packages: maps.Clone(in.Packages), types: map[string]*types.Package{},
		loaded: map[string]bool{}, used: map[string]*Package{}, builds: map[string]lock{},
		held: map[string]*modules.Module{}, pins: modules.Versions{},
	}
	for path, p := range in.Packages {
		w.loaded[path] = true
		if p.Module != nil && p.Module.Path != Module {
			w.held[p.Module.Path] = p.Module
		}
	}
	return w, w.alive.RLock()
}

// Close removes the workspace's files.
func (w *Workspace) Close() error {
	return errors.Join(os.RemoveAll(w.scratch), os.Remove(w.alive.Path()), w.alive.Close())
}

// Package returns a package that has been compiled already, or nil.
func (w *Workspace) Package(path string) *Package {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.packages[path]
}

// Import returns the types of a package, which it first fetches and compiles if
// need be.
func (w *Workspace) Import(ctx context.Context, path string) (*types.Package, error) {
	if path == "unsafe" {
		return types.Unsafe, nil
	}
	if p := w.Package(path); p == nil || !p.exists() {
		if err := w.Fetch(ctx, path); err != nil {
			return nil, err
		}
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.packages[path] == nil {
		return nil, fmt.Errorf("%s is not a package", path)
	}
	return readTypes(w.Fset, w.types, w.packages[path])
}

func readTypes(fset *token.FileSet, known map[string]*types.Package, p *Package) (*types.Package, error) {
	if t := known[p.ImportPath]; t != nil && t.Complete() {
		return t, nil
	}
	archive, err := os.Open(p.Export)
	if err != nil {
		return nil, err
	}
	defer archive.Close()
	data, err := gcexportdata.NewReader(archive) //nolint:staticcheck // it reads the archives of the compiler
	if err != nil {
		return nil, err
	}
	return gcexportdata.Read(data, fset, known, p.ImportPath)
}

// closure returns the given packages with all that they import, by path.
func (w *Workspace) closure(paths []string) []*Package {
	w.mu.Lock()
	defer w.mu.Unlock()
	all := map[string]*Package{}
	for _, path := range paths {
		all[path] = w.packages[path]
		for _, dep := range all[path].Deps {
			all[dep] = w.packages[dep]
		}
	}
	delete(all, "unsafe")
	return slices.SortedFunc(maps.Values(all), func(a, b *Package) int {
		return strings.Compare(a.ImportPath, b.ImportPath)
	})
}

// Loaded notes that the worker has loaded a cell with these imports.
func (w *Workspace) Loaded(imports []string) {
	packages := w.closure(imports)
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, p := range packages {
		w.loaded[p.ImportPath], w.used[p.ImportPath] = true, p
	}
}

// Initialising returns a program that also imports those of some packages that the
// worker has yet to initialise. An import counts before its first use: image/jpeg
// teaches image.Decode a format. A cell with nothing to run leaves that to the next.
func (w *Workspace) Initialising(p Program, imports []string) Program {
	imports = slices.DeleteFunc(slices.Sorted(slices.Values(imports)), func(path string) bool {
		return p.Source == "" || w.Holds([]string{path}) || slices.Contains(p.Imports, path)
	})
	for _, path := range slices.Compact(imports) {
		p.Source = strings.Replace(p.Source, "package main", fmt.Sprintf("package main; import _ %q", path), 1)
		p.Imports = append(slices.Clip(p.Imports), path)
	}
	return p
}

// Holds reports whether the worker has initialised all of these packages.
func (w *Workspace) Holds(imports []string) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return !slices.ContainsFunc(imports, func(path string) bool { return !w.loaded[path] })
}
