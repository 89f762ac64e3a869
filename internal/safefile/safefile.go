// Package safefile replaces files so that a kill or a full disk damages nothing.
package safefile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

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
	if err := write(&eagerWriter{file: file.File}); err != nil {
		return err
	}
	return file.CloseAtomicallyReplace()
}

// An eagerWriter has the disk store what has been written while more is coming,
// which shortens the wait at the end.
type eagerWriter struct {
	file             *os.File
	started, written int64 // bytes
}

func (w *eagerWriter) Write(data []byte) (total int, err error) {
	const step = 1 << 20
	for piece := range slices.Chunk(data, step) {
		n, err := w.file.Write(piece)
		if total += n; err != nil {
			return total, err
		}
		if w.written += int64(n); w.written-w.started >= step {
			startWriteback(w.file, w.started, w.written-w.started)
			w.started = w.written
		}
	}
	return total, nil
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
