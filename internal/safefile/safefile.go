// Package safefile replaces files so that a kill or a full disk damages nothing.
package safefile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
)

// Stream puts what write produces at path in one step, unless write fails or
// panics. An existing file keeps its permissions, and a symbolic link keeps
// pointing at it.
func Stream(path string, perm fs.FileMode, write func(w io.Writer) error) error {
	return explain(path, stream(path, perm, write))
}

// Write is [Stream] for data that is at hand.
func Write(path string, data []byte, perm fs.FileMode) error {
	return Stream(path, perm, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// Check makes the folder of path and tests that the file can be created, so
// that long work is not begun in vain.
func Check(path string) error {
	probe := errors.New("only a probe")
	err := os.MkdirAll(filepath.Dir(path), 0o777)
	if err == nil {
		err = stream(path, 0o600, func(io.Writer) error { return probe })
	}
	if errors.Is(err, probe) {
		return nil
	}
	return explain(path, err)
}

func explain(path string, err error) error {
	if err == nil {
		return nil
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err // its path is the temporary one
	}
	return fmt.Errorf("cannot save %s: %w", path, err)
}

func stream(path string, perm fs.FileMode, write func(w io.Writer) error) error {
	target, err := resolve(path)
	if err != nil {
		return err
	}
	file, err := renameio.NewPendingFile(target, renameio.WithTempDir(filepath.Dir(target)), renameio.WithPermissions(perm), renameio.WithExistingPermissions())
	if err != nil {
		return err
	}
	defer func() { _ = file.Cleanup() }()
	if err := write(file); err != nil {
		return err
	}
	return file.CloseAtomicallyReplace()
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
