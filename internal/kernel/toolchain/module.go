package toolchain

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"github.com/gopherlab/gopherlab/internal/kernel/modules"
	"github.com/gopherlab/gopherlab/internal/translate"
	"github.com/gopherlab/gopherlab/internal/translate/rewrite"
)

// choice reads the files around the notebook, which may be edited at any time.
func (w *Workspace) choice() (modules.Choice, error) {
	project, err := modules.FindProject(w.notebook, w.Go.Settings, Module)
	w.mu.Lock()
	defer w.mu.Unlock()
	return modules.Choice{Project: project, Pins: maps.Clone(w.pins), Held: w.held}, err
}

// Refresh compiles a package again if the user's files have a say in it.
func (w *Workspace) Refresh(ctx context.Context, path string) error {
	if p := w.Package(path); p == nil || p.Module == nil || p.Module.Path == Module {
		return nil
	}
	choice, err := w.choice()
	if err != nil {
		return err
	}
	if slices.ContainsFunc(w.modulesOf([]string{path}), func(m *modules.Module) bool {
		if w.held[m.Path] != nil {
			return choice.Contests(m.Path)
		}
		return m.InFolder() || choice.Folder(m.Path) != "" || choice.Remark(m) != ""
	}) {
		return w.Fetch(ctx, path)
	}
	return nil
}

// Fetch compiles packages and what they import, adding their modules if need be.
func (w *Workspace) Fetch(ctx context.Context, paths ...string) error {
	for _, path := range paths {
		if err := module.CheckImportPath(path); err != nil || path == "C" {
			return fmt.Errorf("a cell cannot import %q: give the full path of a Go package", path)
		}
	}
	if err := w.fetching.take(ctx); err != nil {
		return err
	}
	defer w.fetching.release()
	if !slices.ContainsFunc(paths, func(path string) bool { return !w.ComesWithWorker(path) }) {
		packages, err := w.Go.list(ctx, w.Source(), paths...)
		if err != nil {
			return err
		}
		return w.adopt(packages)
	}
	// An import that fails leaves the module as it was.
	packages, err := w.listTrial(ctx, paths)
	if err == nil {
		err = w.adopt(packages)
	}
	if err != nil {
		return err
	}
	return errors.Join(os.Rename(w.file("trial.mod"), w.file("go.mod")),
		os.Rename(w.file("trial.sum"), w.file("go.sum")))
}

// ComesWithWorker reports whether a package is standard, or of the library.
func (w *Workspace) ComesWithWorker(path string) bool {
	return strings.HasPrefix(path, Module+"/") || fileExists(filepath.Join(w.Go.Root, "src", path))
}

func (w *Workspace) file(name string) string { return filepath.Join(w.scratch, name) }

// modFile returns the go.mod and go.sum that imports are resolved with: the library's,
// with what earlier imports have added, and what the notebook and its project ask for.
// The go command has to be shown the files of the overlay.
func (w *Workspace) modFile() (mod *modfile.File, sums []byte, overlay map[string][]byte, err error) {
	mod, sums, err = readModule(w.scratch)
	if errors.Is(err, fs.ErrNotExist) {
		mod, sums, err = readModule(w.Source())
	}
	if err != nil {
		return nil, nil, nil, err
	}
	choice, err := w.choice()
	if err != nil {
		return nil, nil, nil, err
	}
	first, overlay, err := choice.Apply(mod)
	return mod, append(first, sums...), overlay, err
}

func readModule(dir string) (*modfile.File, []byte, error) {
	text, err := os.ReadFile(filepath.Join(dir, "go.mod"))
	if err != nil {
		return nil, nil, err
	}
	mod, err := modfile.Parse("go.mod", text, nil)
	if err != nil {
		return nil, nil, err
	}
	sums, err := os.ReadFile(filepath.Join(dir, "go.sum"))
	return mod, sums, err
}

// listTrial compiles packages with those files. The user's own that use the library get their kernels translated.
func (w *Workspace) listTrial(ctx context.Context, paths []string) ([]*Package, error) {
	mod, sums, shown, err := w.modFile()
	if err != nil {
		return nil, err
	}
	text, err := mod.Format()
	overlay, failure := rewrite.Files(shown).OverlayFlag(w.scratch)
	err = errors.Join(err, failure, writeFile(w.file("trial.mod"), text), writeFile(w.file("trial.sum"), sums))
	if err != nil {
		return nil, err
	}
	flags := []string{"-modfile=" + w.file("trial.mod"), "-mod=mod", overlay}
	packages, err := w.Go.list(ctx, w.Source(), slices.Concat(flags, paths)...)
	var own []string
	for _, p := range packages {
		if p.Module.InFolder() && slices.Contains(p.Deps, translate.Runtime) {
			own = append(own, p.ImportPath)
		}
	}
	if own == nil {
		return packages, err
	}
	marked, err := rewrite.Overlay(ctx, w.job(ctx, w.Source(), flags, own...))
	if err != nil || marked == nil {
		return packages, err
	}
	maps.Copy(marked, shown)
	if _, err := marked.OverlayFlag(w.scratch); err != nil {
		return nil, err
	}
	return w.Go.list(ctx, w.Source(), slices.Concat(flags, paths)...)
}

func writeOverlay(path string, replace map[string]string) error {
	text, err := json.Marshal(map[string]any{"Replace": replace})
	if err != nil {
		return err
	}
	return writeFile(path, text)
}

// A ClashError says that the worker has loaded other code for a package than is
// now asked for. A new worker would take it.
type ClashError struct{ error }

// adopt lets packages join the worker, which can hold only one version of each.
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
			return fmt.Errorf("version clash: this import needs %v, but the worker is built with %v. Either use "+
				"versions that work with that one, in go.mod or with %%require, or run `go get %s@%s` in "+
				"Gopherlab's checkout and install it again", p.Module, old.Module, p.Module.Path, p.Module.Version)
		case old.Module.String() != p.Module.String():
			return ClashError{fmt.Errorf("version clash: %v is needed, but an earlier cell has loaded %v. Ask for "+
				"the version that you want with %%require, then run %%replay", p.Module, old.Module)}
		default:
			return ClashError{fmt.Errorf("package %s has changed since a cell imported it, and a worker can load it "+
				"only once. Run %%replay to start a new worker and run the cells again, or %%reset to start afresh",
				p.ImportPath)}
		}
	}
	for _, p := range packages {
		w.packages[p.ImportPath] = p
	}
	return nil
}
