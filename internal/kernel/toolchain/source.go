package toolchain

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gopherlab/gopherlab"
)

// shipped are the packages of internal/kernel that a worker is built from or by.
var shipped = []string{"loader", "toolchain", "wire", "worker"}

func eachSourceFile(do func(name string, contents []byte) error) error {
	return fs.WalkDir(gopherlab.Source, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err == nil && entry.Name() == "testdata":
			return fs.SkipDir
		case err == nil && path.Dir(name) == "internal/kernel" && !slices.Contains(shipped, entry.Name()):
			return fs.SkipDir // the supervisor, of which no worker or cell holds anything
		case err != nil || entry.IsDir() || strings.HasSuffix(name, "_test.go"):
			return err
		}
		contents, err := gopherlab.Source.ReadFile(name)
		if err != nil {
			return err
		}
		return do(name, contents)
	})
}

// WriteSource writes the library's source into a folder.
func WriteSource(dir string) error {
	return eachSourceFile(func(name string, contents []byte) error {
		return writeFile(filepath.Join(dir, name), contents)
	})
}

// writeFile leaves privacy to the folders of the cache.
func writeFile(path string, contents []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return os.WriteFile(path, contents, 0o666)
}
