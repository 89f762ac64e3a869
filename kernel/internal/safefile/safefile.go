// Package safefile replaces files so that a kill or a full disk damages nothing.
package safefile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
)

// Write puts data at path in one step. An existing file keeps its permissions,
// and a symbolic link keeps pointing at it.
func Write(path string, data []byte, perm fs.FileMode) error {
	target, err := resolve(path)
	if err == nil {
		err = renameio.WriteFile(target, data, perm, renameio.WithTempDir(filepath.Dir(target)))
	}
	return explain(path, err)
}

// Check makes the folder of path and tests that [Write] may create the file, so
// that long work is not begun in vain.
func Check(path string) error {
	target, err := resolve(path)
	if err != nil {
		return explain(path, err)
	}
	if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
		return explain(path, err)
	}
	pending, err := renameio.TempFile(filepath.Dir(target), target)
	if err != nil {
		return explain(path, err)
	}
	return pending.Cleanup()
}

// resolve follows links, and refuses to replace a folder, a pipe or a device.
func resolve(path string) (string, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return path, nil
	case err != nil:
		return "", err
	case !info.Mode().IsRegular():
		return "", errors.New("not a regular file")
	}
	return filepath.EvalSymlinks(path)
}

// explain names the file that the user asked for in place of the temporary one.
func explain(path string, err error) error {
	if err == nil {
		return nil
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return fmt.Errorf("cannot save %s: %w", path, err)
}
