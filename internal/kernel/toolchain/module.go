package toolchain

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
)

// localVersion is the version under which a module in a folder is required.
func localVersion(path string) string {
	_, major, _ := module.SplitPathVersion(path)
	return module.ZeroPseudoVersion(module.PathMajorPrefix(major))
}

// writeModFile writes the go.mod and go.sum that imports are resolved with: the
// library's, with what earlier imports have added, and the user's module.
func (w *Workspace) writeModFile(path string) error {
	mod, sums, err := w.ModFile()
	if err != nil {
		return err
	}
	text, err := mod.Format()
	if err != nil {
		return err
	}
	return errors.Join(writeFile(path, text), writeFile(strings.TrimSuffix(path, "mod")+"sum", sums))
}

// ModFile returns a go.mod and a go.sum for the library, the packages that cells
// have imported and the module around the notebook.
func (w *Workspace) ModFile() (*modfile.File, []byte, error) {
	mod, sums, err := readModule(w.scratch)
	if errors.Is(err, fs.ErrNotExist) {
		mod, sums, err = readModule(w.Source())
	}
	if err != nil {
		return nil, nil, err
	}
	for dir := w.notebook; ; dir = filepath.Dir(dir) {
		user, userSums, err := readModule(dir)
		switch {
		case errors.Is(err, fs.ErrNotExist) && dir != filepath.Dir(dir):
			continue
		case errors.Is(err, fs.ErrNotExist), err == nil && (user.Module == nil || user.Module.Mod.Path == Module):
			return mod, sums, nil
		case err != nil:
			return nil, nil, err
		}
		return mod, append(sums, userSums...), include(mod, user, dir)
	}
}

func readModule(dir string) (*modfile.File, []byte, error) {
	path := filepath.Join(dir, "go.mod")
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, nil, err
	}
	sums, _ := os.ReadFile(filepath.Join(dir, "go.sum")) // a module without requirements has none
	mod, err := modfile.Parse(path, text, nil)
	return mod, sums, err
}

// include makes mod require the user's module, which lies in dir.
func include(mod, user *modfile.File, dir string) error {
	path := user.Module.Mod.Path
	err := errors.Join(mod.AddRequire(path, localVersion(path)), mod.AddReplace(path, "", dir, ""))
	for _, r := range user.Replace {
		if r.New.Version == "" && !filepath.IsAbs(r.New.Path) {
			r.New.Path = filepath.Join(dir, r.New.Path)
		}
		err = errors.Join(err, mod.AddReplace(r.Old.Path, r.Old.Version, r.New.Path, r.New.Version))
	}
	return err
}
