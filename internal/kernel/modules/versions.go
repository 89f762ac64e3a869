// Package modules decides which code an import stands for. In falling order, that
// is settled by the versions that the notebook carries, by the go.work, go.mod and
// vendor folder around it, and by what is the latest.
package modules

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/module"
)

// A Version is a module's release, as a notebook stores it.
type Version struct {
	Version  string `json:"version"`
	From     string `json:"from,omitempty"` // the module that stands in for it, such as a fork
	Sum      string `json:"sum,omitempty"`  // the checksums, as in go.sum
	GoModSum string `json:"go_mod_sum,omitempty"`
}

// String returns the version, after the module that stands in if there is one.
func (v Version) String() string { return strings.TrimSpace(v.From + " " + v.Version) }

// source returns what is downloaded for the module of a path.
func (v Version) source(path string) module.Version {
	if v.From != "" {
		path = v.From
	}
	return module.Version{Path: path, Version: v.Version}
}

// Versions are the releases of modules, by path.
type Versions map[string]Version

// Paths returns the modules' paths in order.
func (all Versions) Paths() []string { return slices.Sorted(maps.Keys(all)) }

var checksum = regexp.MustCompile(`^(h1:[A-Za-z0-9+/]{43}=)?$`)

// Check refuses what could not have come from the go command.
func (all Versions) Check() error {
	for _, path := range all.Paths() {
		v := all[path]
		if err := module.CheckImportPath(path); err != nil {
			return err
		}
		if err := module.Check(v.source(path).Path, v.Version); err != nil {
			return err
		}
		if module.CanonicalVersion(v.Version) != v.Version {
			return fmt.Errorf("%s@%s: a version has three numbers, as in v1.2.3", path, v.Version)
		}
		if !checksum.MatchString(v.Sum) || !checksum.MatchString(v.GoModSum) {
			return fmt.Errorf("%s@%s: a checksum is malformed", path, v.Version)
		}
	}
	return nil
}

// sums returns the lines of go.sum, against which the go command checks the code.
func (all Versions) sums() (text []byte) {
	for _, path := range all.Paths() {
		v := all[path]
		for _, line := range [][2]string{{"", v.Sum}, {"/go.mod", v.GoModSum}} {
			if line[1] != "" {
				text = fmt.Appendf(text, "%s %s%s %s\n", v.source(path).Path, v.Version, line[0], line[1])
			}
		}
	}
	return text
}

// AddSums fills in the checksums from the text of a go.sum.
func (all Versions) AddSums(goSum []byte) {
	sums := map[module.Version]string{}
	for line := range strings.Lines(string(goSum)) {
		if f := strings.Fields(line); len(f) == 3 {
			sums[module.Version{Path: f[0], Version: f[1]}] = f[2]
		}
	}
	for path, v := range all {
		m := v.source(path)
		v.Sum, v.GoModSum = sums[m], sums[module.Version{Path: m.Path, Version: m.Version + "/go.mod"}]
		all[path] = v
	}
}

// Placeholder is the version under which a module in a folder is required.
func Placeholder(path string) string {
	_, major, _ := module.SplitPathVersion(path)
	return module.ZeroPseudoVersion(module.PathMajorPrefix(major))
}
