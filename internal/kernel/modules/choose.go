package modules

import (
	"cmp"
	"errors"
	"maps"
	"path/filepath"
	"slices"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"
)

// A Module is one that a package was built from, as go list describes it.
type Module struct {
	Path, Version, Dir string
	Replace            *Module `json:",omitempty"`
}

// InFolder reports whether the module is the user's own files.
func (m *Module) InFolder() bool { return m != nil && m.Replace != nil && m.Replace.Version == "" }

// Release returns the module's version, or that of what stands in for it.
func (m *Module) Release() Version {
	switch {
	case m.Replace == nil || m.InFolder():
		return Version{Version: m.Version}
	case m.Replace.Path == m.Path:
		return Version{Version: m.Replace.Version}
	}
	return Version{Version: m.Replace.Version, From: m.Replace.Path}
}

// String names the code: by its folder, or by its release.
func (m *Module) String() string {
	if m.InFolder() {
		return m.Path + " " + m.Version + " from " + m.Replace.Path
	}
	return m.Path + " " + m.Release().String()
}

// A Choice is all that has a say in which code is built.
type Choice struct {
	*Project
	Pins Versions           // the notebook's
	Held map[string]*Module // those that the worker is built with, by path
}

// pinned reports whether the notebook's version of a module is the one to use.
func (c Choice) pinned(path string) bool {
	pin, ok := c.Pins[path]
	_, replaced := c.replacementOf(path)
	switch held := c.Held[path]; {
	case !ok || c.Folder(path) != "":
		return false
	case replaced && pin.Sum == "": // an old record, which knew nothing of replacements
		return false
	case c.Vendored(path) && c.Release(path).source(path) == pin.source(path):
		return false
	case held != nil:
		return pin.From != "" || semver.Compare(pin.Version, held.Version) > 0
	}
	return true
}

// fromVendor reports whether a module is built from the vendor folder. The worker's
// own copy of one serves, unless the user has edited theirs.
func (c Choice) fromVendor(path string) bool {
	v, held := c.vendored[path], c.Held[path]
	if v == nil || c.pinned(path) {
		return false
	}
	if _, replaced := c.replacementOf(path); held == nil || replaced {
		return true
	}
	order := semver.Compare(c.Requires[path], held.Version)
	return order > 0 || order == 0 && v.edited(held.Dir)
}

// Contests reports whether other code is asked for than the worker has of a module.
func (c Choice) Contests(path string) bool {
	_, replaced := c.replacementOf(path)
	return replaced || c.pinned(path) || c.fromVendor(path) ||
		semver.Compare(c.Requires[path], c.Held[path].Version) > 0
}

// Apply edits a go.mod to give the chosen code. It returns lines for go.sum, and the
// go.mod files that the go command has to be shown in the vendor folder, by path.
func (c Choice) Apply(mod *modfile.File) (sums []byte, overlay map[string][]byte, err error) {
	note := func(failure error) { err = errors.Join(err, failure) }
	for _, r := range slices.Clone(mod.Replace) { // they are from the last time
		note(mod.DropReplace(r.Old.Path, r.Old.Version))
	}
	for _, r := range slices.Clone(mod.Require) {
		if r.Mod.Version == Placeholder(r.Mod.Path) {
			note(mod.DropRequire(r.Mod.Path))
		}
	}
	for _, path := range slices.Sorted(maps.Keys(c.Requires)) {
		if held := c.Held[path]; held == nil || semver.Compare(c.Requires[path], held.Version) > 0 {
			note(mod.AddRequire(path, c.Requires[path]))
		}
	}
	for _, x := range c.excludes {
		if c.Held[x.Path] == nil && !c.pinned(x.Path) {
			note(mod.AddExclude(x.Path, x.Version))
		}
	}
	replace := func(path string, to module.Version) { note(mod.AddReplace(path, "", to.Path, to.Version)) }
	for _, r := range c.replaces {
		note(mod.AddReplace(r.old.Path, r.old.Version, r.new.Path, r.new.Version))
	}
	overlay = map[string][]byte{}
	for _, path := range slices.Sorted(maps.Keys(c.vendored)) {
		if v := c.vendored[path]; c.fromVendor(path) {
			replace(path, module.Version{Path: v.dir})
			overlay[filepath.Join(v.dir, "go.mod")] = v.goMod(path)
		}
	}
	// A requirement is only a lower bound. It takes a replacement to hold a version.
	for _, path := range slices.DeleteFunc(c.Pins.Paths(), func(path string) bool { return !c.pinned(path) }) {
		pin := c.Pins[path]
		required := pin.Version
		if pin.From != "" {
			required = cmp.Or(c.Requires[path], Placeholder(path))
		}
		note(mod.AddRequire(path, required))
		replace(path, pin.source(path))
	}
	mod.Cleanup()
	return append(c.Pins.sums(), c.sums...), overlay, err
}

// Stored returns the version that a notebook should carry of a module. It carries none
// of the user's own folders, nor of what comes with Gopherlab.
func (c Choice) Stored(m *Module) (v Version, ok bool) {
	if v = m.Release(); m.InFolder() {
		v = c.Release(m.Path) // which there is if the folder is vendor
	}
	held := c.Held[m.Path]
	return v, v.Version != "" && (held == nil || held.Release() != v)
}

// Remark says why a module is built at another version than is asked for, or is "".
func (c Choice) Remark(m *Module) string {
	got, asked, by := m.Release(), c.Release(m.Path), "go.mod"
	if pin, ok := c.Pins[m.Path]; ok && !c.pinned(m.Path) && pin.Sum != "" {
		asked, by = Version{Version: pin.Version, From: pin.From}, "the notebook"
	} else if asked == got || asked.Version == "" {
		if asked, by = (Version{Version: m.Version}), "another module"; !c.pinned(m.Path) || got.From != "" {
			return ""
		}
	}
	why := "another module needs it"
	switch held := c.Held[m.Path]; {
	case asked == got || m.InFolder():
		return ""
	case c.pinned(m.Path):
		why = "the notebook has that version; gopherlab upgrade or %require changes it"
	case held != nil && held.Release() == got:
		why = "Gopherlab is built with it"
	}
	return by + " asks for " + m.Path + " " + asked.String() + ", but cells get " + got.String() + ", since " + why
}
