package modules

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// A vendored is a module's copy in the vendor folder, which has no go.mod.
type vendored struct {
	dir       string
	goVersion string
	packages  []string // relative to dir
}

// readVendor reads the list that go mod vendor, or go work vendor, has written.
func (p *Project) readVendor(dir string, workspace bool) error {
	text, err := os.ReadFile(filepath.Join(dir, "modules.txt"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil || bytes.HasPrefix(text, []byte("## workspace")) != workspace {
		return err
	}
	p.vendored = map[string]*vendored{}
	path, current := "", new(vendored)
	for line := range strings.Lines(string(text)) {
		switch f := strings.Fields(line); {
		case len(f) >= 3 && f[0] == "#":
			// Go takes a module that names no version of the language for one of 1.16.
			path, current = f[1], &vendored{dir: filepath.Join(dir, f[1]), goVersion: "1.16"}
			if f[2] != "=>" { // such a line only repeats a directive
				p.vendored[path] = current
				p.require(path, f[2])
			}
		case len(f) >= 3 && f[0] == "##" && f[len(f)-2] == "go":
			current.goVersion = f[len(f)-1]
		case len(f) == 1 && path != "":
			current.packages = append(current.packages, strings.TrimPrefix(f[0], path))
		}
	}
	return nil
}

func (v *vendored) goMod(path string) []byte {
	return fmt.Appendf(nil, "module %q\n\ngo %s\n", path, v.goVersion)
}

// edited reports whether the copy has a file that the module in a folder has not.
func (v *vendored) edited(original string) bool {
	for _, p := range v.packages {
		entries, _ := os.ReadDir(filepath.Join(v.dir, p)) // the build reports a missing package
		for _, entry := range entries {
			ours, err := os.ReadFile(filepath.Join(v.dir, p, entry.Name()))
			theirs, _ := os.ReadFile(filepath.Join(original, p, entry.Name()))
			if err == nil && !bytes.Equal(ours, theirs) {
				return true
			}
		}
	}
	return false
}

// Vendored reports whether the project's vendor folder has a module.
func (p *Project) Vendored(path string) bool { return p.vendored[path] != nil }
