// Package input opens the files that the library reads, and tells the observer of them.
package input

import (
	"fmt"
	"os"

	"github.com/gopherlab/gopherlab/internal/observe"
)

// Open returns a file or a pipe with its size, which for a pipe is 0.
func Open(path string) (*os.File, int64, error) { return open(path, false) }

// OpenRegular is [Open] for a reader that must know the size or jump about.
func OpenRegular(path string) (*os.File, int64, error) { return open(path, true) }

func open(path string, regular bool) (*os.File, int64, error) {
	observe.Opened(path)
	info, err := os.Stat(path) // first, as opening a pipe waits for its writer
	switch {
	case err != nil:
		return nil, 0, err
	case info.IsDir():
		return nil, 0, fmt.Errorf("%s is a directory, not a regular file", path)
	case regular && !info.Mode().IsRegular():
		return nil, 0, fmt.Errorf("%s is not a regular file, and this format cannot be read from a pipe or a device", path)
	}
	file, err := os.Open(path)
	return file, info.Size(), err
}
