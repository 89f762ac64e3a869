package modules

import (
	"cmp"
	"errors"
	"go/version"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"
)

// A Project is what go run would go by in a notebook's folder.
type Project struct {
	Requires map[string]string // the highest version that one of its modules lists, by path

	replaces []replacement // a later one wins; its own modules come last
	excludes []module.Version
	vendored map[string]*vendored
	sums     []byte
}

type replacement struct{ old, new module.Version }

// FindProject reads the go.work, or else the go.mod, in or above a folder, with
// the vendor folder if Go would use it. The module named library is left out.
func FindProject(dir string, s Settings, library string) (*Project, error) {
	p := &Project{Requires: map[string]string{}}
	work := s.Work
	if work == "" || work == "auto" {
		work = above(dir, "go.work")
	}
	var err error
	if goMod := above(dir, "go.mod"); work != "" && work != "off" {
		err = p.readWork(work, s, library)
	} else if goMod != "" {
		err = p.readSingle(filepath.Dir(goMod), within(dir, cmp.Or(s.ModFile, goMod)), s, library)
	}
	delete(p.Requires, library)
	delete(p.vendored, library)
	p.replaces = slices.DeleteFunc(p.replaces, func(r replacement) bool { return r.old.Path == library })
	return p, err
}

// InWorkspace reports whether a go.work lies above a folder.
func InWorkspace(dir string) bool {
	dir, err := filepath.Abs(dir)
	return err == nil && above(filepath.Dir(dir), "go.work") != ""
}

// above returns the nearest file of a name in or above a folder, or "".
func above(dir, name string) string {
	for ; ; dir = filepath.Dir(dir) {
		if info, err := os.Stat(filepath.Join(dir, name)); err == nil && !info.IsDir() {
			return filepath.Join(dir, name)
		}
		if dir == filepath.Dir(dir) {
			return ""
		}
	}
}

// within returns a path that is given relative to a folder.
func within(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

func (p *Project) readSingle(dir, goMod string, s Settings, library string) error {
	mod, err := p.readModule(dir, goMod, library)
	if mod == nil {
		return err
	}
	p.replace(dir, own(mod, dir))
	// Before Go 1.14, a vendor folder had to be asked for.
	if s.Mod == "vendor" || s.Mod == "" && mod.Go != nil && version.Compare("go"+mod.Go.Version, "go1.14") >= 0 {
		return p.readVendor(filepath.Join(dir, "vendor"), false)
	}
	return nil
}

func (p *Project) readWork(path string, s Settings, library string) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	work, err := modfile.ParseWork(path, text, nil)
	if err != nil {
		return err
	}
	root := filepath.Dir(path)
	var members []*modfile.Replace
	for _, use := range work.Use {
		dir := within(root, use.Path)
		mod, err := p.readModule(dir, filepath.Join(dir, "go.mod"), library)
		if err != nil {
			return err
		} else if mod != nil {
			members = append(members, own(mod, dir))
		}
	}
	p.replace(root, slices.Concat(work.Replace, members)...)
	if err := p.readSums(path + ".sum"); err != nil || s.Mod != "" && s.Mod != "vendor" {
		return err
	}
	return p.readVendor(filepath.Join(root, "vendor"), true)
}

func own(mod *modfile.File, dir string) *modfile.Replace {
	return &modfile.Replace{Old: module.Version{Path: mod.Module.Mod.Path}, New: module.Version{Path: dir}}
}

// readModule adds a module's directives. It returns nil for one that does not count.
func (p *Project) readModule(dir, goMod, library string) (*modfile.File, error) {
	text, err := os.ReadFile(goMod)
	if err != nil {
		return nil, err
	}
	mod, err := modfile.Parse(goMod, text, nil)
	if err != nil || mod.Module == nil || slices.Contains([]string{library, "std", "cmd"}, mod.Module.Mod.Path) {
		return nil, err
	}
	p.require(mod.Module.Mod.Path, Placeholder(mod.Module.Mod.Path))
	for _, r := range mod.Require {
		p.require(r.Mod.Path, r.Mod.Version)
	}
	for _, x := range mod.Exclude {
		p.excludes = append(p.excludes, x.Mod)
	}
	p.replace(dir, mod.Replace...)
	return mod, p.readSums(strings.TrimSuffix(goMod, ".mod") + ".sum")
}

func (p *Project) require(path, release string) {
	if semver.Compare(release, p.Requires[path]) > 0 {
		p.Requires[path] = release
	}
}

// replace adds the directives of one file, which lies in dir.
func (p *Project) replace(dir string, directives ...*modfile.Replace) {
	for _, r := range directives {
		if r.Old.Version == "" {
			p.replaces = slices.DeleteFunc(p.replaces, func(q replacement) bool { return q.old.Path == r.Old.Path })
		}
	}
	// Within a file, a directive for one version goes before one for all.
	directives = slices.Clone(directives)
	slices.SortStableFunc(directives, func(a, b *modfile.Replace) int {
		return cmp.Compare(a.Old.Version, b.Old.Version)
	})
	for _, r := range directives {
		to := r.New
		if to.Version == "" {
			to.Path = within(dir, to.Path)
		}
		p.replaces = append(p.replaces, replacement{r.Old, to})
	}
}

// replacementOf returns what stands in for a module: a folder if it has no version.
func (p *Project) replacementOf(path string) (to module.Version, replaced bool) {
	for _, r := range p.replaces {
		if r.old.Path == path && (r.old.Version == "" || r.old.Version == p.Requires[path]) {
			to, replaced = r.new, true
		}
	}
	return to, replaced
}

// Folder returns where the project keeps a module, or "" if it takes a release.
func (p *Project) Folder(path string) string {
	if to, _ := p.replacementOf(path); to.Version == "" {
		return to.Path
	}
	return ""
}

// Release returns the release of a module that the project asks for, if any.
func (p *Project) Release(path string) Version {
	switch to, replaced := p.replacementOf(path); {
	case !replaced:
		return Version{Version: p.Requires[path]}
	case to.Version == "":
		return Version{}
	case to.Path == path:
		return Version{Version: to.Version}
	default:
		return Version{Version: to.Version, From: to.Path}
	}
}

func (p *Project) readSums(path string) error {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) { // a module without requirements has none
		return nil
	}
	p.sums = append(append(p.sums, text...), '\n')
	return err
}

// Sums returns the lines of the project's go.sum files.
func (p *Project) Sums() []byte { return slices.Clone(p.sums) }
