package toolchain

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"

	"github.com/gopherlab/gopherlab/internal/kernel/modules"
)

// Pin makes imports use these versions. What is compiled already is compiled again,
// and the error is a [ClashError] if the worker has loaded other code.
func (w *Workspace) Pin(ctx context.Context, versions modules.Versions) error {
	var stale []string
	w.mu.Lock()
	maps.Copy(w.pins, versions)
	for path, p := range w.packages {
		if p.Module == nil || w.Packages[path] != nil {
			continue
		}
		if pin, ok := versions[p.Module.Path]; ok && pin.String() != p.Module.Release().String() {
			stale = append(stale, path)
		}
	}
	for path, p := range w.packages {
		if slices.ContainsFunc(p.Deps, func(dep string) bool { return slices.Contains(stale, dep) }) {
			stale = append(stale, path)
		}
	}
	loaded := slices.IndexFunc(stale, func(path string) bool { return w.loaded[path] })
	w.mu.Unlock()
	if loaded >= 0 {
		return ClashError{fmt.Errorf("the worker has loaded %v. "+
			"Run %%replay to start a new worker and run the cells again", w.Package(stale[loaded]).Module)}
	}
	if stale == nil {
		return nil
	}
	return w.Fetch(ctx, stale...)
}

// Lookup downloads the release that PATH@VERSION names.
func (w *Workspace) Lookup(ctx context.Context, query string) (modules.Versions, error) {
	query, _, _ = strings.Cut(query, "//")
	fields := strings.Fields(strings.Replace(query, "@", " ", 1))
	if len(fields) != 2 || module.CheckPath(fields[0]) != nil {
		return nil, errors.New("name a module and its version, as in example.com/module@v1.2.3")
	}
	path, version := fields[0], fields[1]
	choice, err := w.choice()
	switch held := w.held[path]; {
	case err != nil:
		return nil, err
	case choice.Folder(path) != "":
		return nil, fmt.Errorf("go.mod or go.work takes %s from the folder %s", path, choice.Folder(path))
	case path == Module:
		return nil, errors.New("the library has the version of the gopherlab command")
	case held != nil && semver.IsValid(version) && semver.Compare(version, held.Version) < 0:
		return nil, fmt.Errorf("the worker is built with %v, and cells cannot use an older one", held)
	case choice.Pins[path].String() == version && choice.Pins[path].Sum != "":
		return modules.Versions{path: choice.Pins[path]}, nil
	}
	// Outside any module, so that no go.mod has a say.
	out, err := w.Go.run(ctx, "/", "mod", "download", "-json", path+"@"+version)
	var found struct{ Version, Sum, GoModSum, Error string }
	switch failure := json.Unmarshal(out, &found); {
	case found.Error != "":
		return nil, errors.New(found.Error)
	case err != nil || failure != nil:
		return nil, errors.Join(err, failure)
	case found.Version != version:
		return nil, fmt.Errorf("%s does not always mean the same code: write %s@%s", version, path, found.Version)
	}
	return modules.Versions{path: {Version: version, Sum: found.Sum, GoModSum: found.GoModSum}}, nil
}

// modulesOf returns the modules that some packages are built from, but the library.
func (w *Workspace) modulesOf(imports []string) []*modules.Module {
	all := map[string]*modules.Module{}
	for _, p := range w.closure(imports) {
		if p.Module != nil && p.Module.Path != Module {
			all[p.Module.Path] = p.Module
		}
	}
	return slices.SortedFunc(maps.Values(all), func(a, b *modules.Module) int {
		return strings.Compare(a.Path, b.Path)
	})
}

// Versions returns what a notebook has to carry for its imports to stay the same
// code, and a remark on each module that is not as it was asked for.
func (w *Workspace) Versions(imports []string) (versions modules.Versions, remarks []string, err error) {
	imports = slices.DeleteFunc(slices.Clone(imports), func(path string) bool {
		return w.Package(path) == nil || w.ComesWithWorker(path)
	})
	if len(imports) == 0 {
		return nil, nil, nil
	}
	choice, err := w.choice()
	if err != nil {
		return nil, nil, err
	}
	versions = modules.Versions{}
	for _, m := range w.modulesOf(imports) {
		if v, ok := choice.Stored(m); ok {
			versions[m.Path] = v
		}
		if remark := choice.Remark(m); remark != "" {
			remarks = append(remarks, remark)
		}
	}
	for _, flag := range w.Go.Settings.Ignored {
		remarks = append(remarks, "cells are built without the "+flag+" of GOFLAGS")
	}
	if len(versions) > 0 {
		var sums []byte
		sums, err = os.ReadFile(w.file("go.sum"))
		versions.AddSums(append(choice.Sums(), sums...))
	}
	return versions, remarks, err
}

// Modules returns the versions of the modules that loaded cells depend on. The
// library's own version is a hash of its source and of the toolchain.
func (w *Workspace) Modules() map[string]string {
	w.mu.Lock()
	defer w.mu.Unlock()
	all := map[string]string{Module: filepath.Base(w.dir)}
	for _, p := range w.used {
		if p.Module != nil && p.Module.Path != Module {
			all[p.Module.Path] = p.Module.Release().Version
		}
	}
	return all
}

// LocalFiles returns the paths of the user's source files that loaded cells are built from.
func (w *Workspace) LocalFiles() (paths []string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, p := range w.used {
		for _, name := range p.Files {
			paths = append(paths, filepath.Join(p.Dir, name))
		}
	}
	slices.Sort(paths)
	return paths
}
