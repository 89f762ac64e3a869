package safefile_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gopherlab/gopherlab/internal/safefile"
)

func TestStream(t *testing.T) {
	dir := t.TempDir()
	target, link := filepath.Join(dir, "target"), filepath.Join(dir, "link")
	if err := errors.Join(os.WriteFile(target, []byte("old"), 0o600), os.Symlink(target, link)); err != nil {
		t.Fatal(err)
	}
	save := func(path string, result error) error {
		return safefile.Stream(path, 0o666, func(w io.Writer) error {
			_, err := io.WriteString(w, "new")
			return errors.Join(err, result)
		})
	}
	for _, step := range []struct {
		result error
		want   string
	}{{io.ErrShortWrite, "old"}, {nil, "new"}} {
		err := save(link, step.result)
		text, _ := os.ReadFile(target)
		info, _ := os.Stat(target)
		files, _ := os.ReadDir(dir)
		if !errors.Is(err, step.result) || string(text) != step.want || info.Mode() != 0o600 || len(files) != 2 {
			t.Errorf("got %v, %q with mode %v, and %d files; want %q", err, text, info.Mode(), len(files), step.want)
		}
	}
	if err := save(dir, nil); err == nil || !strings.Contains(err.Error(), "not a regular file") {
		t.Errorf("saving over a folder: %v", err)
	}
}
