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
	"golang.org/x/mod/module"
	"golang.org/x/tools/go/gcexportdata"
)

// A Workspace holds the packages that the cells of one worker can import. It is
// safe for concurrent use.
type Workspace struct {
	*Installation
	Fset *token.FileSet

	notebook string // the folder where the user's go.mod is looked for
	scratch  string
	alive    *flock.Flock

	lastThin atomic.Pointer[compiled]
	fetching lock // held while the go command runs
	mu       sync.Mutex
	packages map[string]*Package
	types    map[string]*types.Package
	loaded   map[string]bool // packages that the worker has initialised
	used     map[string]string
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
	evictWorkspaces(filepath.Join(in.cache, "tmp"))
	scratch, err := os.MkdirTemp(filepath.Join(in.cache, "tmp"), "")
	if err != nil {
		return nil, err
	}
	w := &Workspace{
		Installation: in, Fset: token.NewFileSet(), notebook: notebook, scratch: scratch, alive: flock.New(scratch + ".lock"),
		fetching: make(lock, 1), packages: maps.Clone(in.Packages), types: map[string]*types.Package{},
		loaded: map[string]bool{}, used: map[string]string{}, builds: map[string]lock{},
	}
	for path := range in.Packages {
		w.loaded[path] = true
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
	data, err := gcexportdata.NewReader(archive) //nolint:staticcheck // the compiler needs archives, and this reads them
	if err != nil {
		return nil, err
	}
	return gcexportdata.Read(data, fset, known, p.ImportPath)
}

// Refresh compiles a package again if it comes from the user's own files, which
// may have been edited.
func (w *Workspace) Refresh(ctx context.Context, path string) error {
	if p := w.Package(path); p != nil && p.Module != nil && p.Module.Version == localVersion(p.Module.Path) {
		return w.Fetch(ctx, path)
	}
	return nil
}

// Fetch compiles a package and what it imports, adding its module if need be.
func (w *Workspace) Fetch(ctx context.Context, path string) error {
	if err := module.CheckImportPath(path); err != nil || path == "C" {
		return fmt.Errorf("a cell cannot import %q: give the full path of a Go package", path)
	}
	if err := w.fetching.take(ctx); err != nil {
		return err
	}
	defer w.fetching.release()
	// An import that fails leaves the module as it was.
	modfile := filepath.Join(w.scratch, "trial.mod")
	if err := w.writeModFile(modfile); err != nil {
		return err
	}
	packages, err := w.Go.list(ctx, w.Source(), "-modfile="+modfile, "-mod=mod", path)
	if err == nil {
		err = w.adopt(packages)
	}
	if err == nil {
		err = errors.Join(os.Rename(modfile, filepath.Join(w.scratch, "go.mod")), os.Rename(filepath.Join(w.scratch, "trial.sum"), filepath.Join(w.scratch, "go.sum")))
	}
	if err != nil {
		return err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, p := range packages {
		w.packages[p.ImportPath] = p
	}
	return nil
}

// adopt checks that packages can join the worker, which can hold only one
// version of each.
func (w *Workspace) adopt(packages []*Package) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, p := range packages {
		old := w.packages[p.ImportPath]
		switch {
		case p.Name == "main":
			return fmt.Errorf("%s is a program, not a package that can be imported", p.ImportPath)
		case old == nil || old.BuildID == p.BuildID || p.Module == nil || p.Module.Path == Module:
		case !w.loaded[p.ImportPath]:
			delete(w.types, p.ImportPath)
		case w.Packages[p.ImportPath] != nil:
			return fmt.Errorf("version clash: this import needs %[1]s %[2]s, but the worker is built with %[3]s. "+
				"Either require versions that work with %[1]s %[3]s in the go.mod beside the notebook, or run "+
				"`go get %[1]s@%[2]s` in Gopherlab's checkout and install it again", p.Module.Path, p.Module.Version, old.Module.Version)
		case old.Module.Version != p.Module.Version:
			return fmt.Errorf("version clash: this import needs %[1]s %[2]s, but an earlier cell has loaded %[3]s. "+
				"Require %[1]s %[2]s in a go.mod beside the notebook, then run %%replay", p.Module.Path, p.Module.Version, old.Module.Version)
		default:
			return fmt.Errorf("package %s has changed since a cell imported it, and a worker can load it only once. "+
				"Run %%replay to start a new worker and run the cells again, or %%reset to start afresh", p.ImportPath)
		}
	}
	return nil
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
	return slices.SortedFunc(maps.Values(all), func(a, b *Package) int { return strings.Compare(a.ImportPath, b.ImportPath) })
}

// Loaded notes that the worker has loaded a cell with these imports.
func (w *Workspace) Loaded(imports []string) {
	packages := w.closure(imports)
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, p := range packages {
		w.loaded[p.ImportPath] = true
		if p.Module != nil && p.Module.Path != Module {
			w.used[p.Module.Path] = p.Module.Version
		}
	}
}

// Modules returns the versions of the modules that loaded cells depend on. The
// library's own version is a hash of its source and of the toolchain.
func (w *Workspace) Modules() map[string]string {
	w.mu.Lock()
	defer w.mu.Unlock()
	modules := maps.Clone(w.used)
	modules[Module] = filepath.Base(w.dir)
	return modules
}

// Holds reports whether the worker has initialised all of these packages.
func (w *Workspace) Holds(imports []string) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return !slices.ContainsFunc(imports, func(path string) bool { return !w.loaded[path] })
}
