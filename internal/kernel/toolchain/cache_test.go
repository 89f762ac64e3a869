package toolchain

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gofrs/flock"
)

// aged makes entries in a folder, of which number i was last used i hours ago.
func aged(t *testing.T, dir string, n int, create func(path string) error) {
	for i := range n {
		path, when := filepath.Join(dir, fmt.Sprint(i)), time.Now().Add(-time.Duration(i)*time.Hour)
		if err := create(path); err != nil {
			t.Fatal(err)
		}
		if err := os.Chtimes(path, when, when); err != nil {
			t.Fatal(err)
		}
	}
}

func left(dir string) (names string) {
	for i := range 10 {
		if fileExists(filepath.Join(dir, fmt.Sprint(i))) {
			names += fmt.Sprint(i)
		}
	}
	return names
}

func TestCellsUnusedLongestAreEvicted(t *testing.T) {
	dir := t.TempDir()
	aged(t, dir, 6, func(path string) error { return store(path, make([]byte, 96)) })
	if !stored(filepath.Join(dir, "4")) {
		t.Error("a sound plugin is taken for damaged")
	}
	if evictCells(dir, 300); left(dir) != "014" {
		t.Errorf("%s are left", left(dir))
	}
	if evictCells(dir, 0); left(dir) != "04" {
		t.Errorf("%s are left of those that may be about to load", left(dir))
	}
}

func TestInstallationsInUseAreSpared(t *testing.T) {
	cache := t.TempDir()
	dir := filepath.Join(cache, "workers")
	aged(t, dir, 5, func(path string) error { return os.MkdirAll(path, 0o700) })
	inUse := flock.New(filepath.Join(dir, "3.lock"))
	if err := inUse.RLock(); err != nil {
		t.Fatal(err)
	}
	defer inUse.Close()
	if evictInstallations(cache); left(dir) != "013" {
		t.Errorf("%s are left", left(dir))
	}
}

func TestACacheWithoutLocksMovesToALocalFolder(t *testing.T) {
	shared, local := t.TempDir(), t.TempDir()
	t.Setenv("TMPDIR", local)
	defer func(real func(string) error) { tryLock = real }(tryLock)
	without := shared
	tryLock = func(dir string) error {
		if strings.HasPrefix(dir, without) {
			return &fs.PathError{Op: "flock", Path: dir, Err: syscall.ENOSYS}
		}
		return nil
	}
	said := ""
	dir, err := cacheDir(shared, func(step string) { said = step })
	if err != nil || filepath.Dir(dir) != local || !strings.Contains(said, dir) {
		t.Errorf("the cache is in %s; %v; the user is told %q", dir, err, said)
	}
	if err := errors.Join(os.RemoveAll(dir), os.Symlink(t.TempDir(), dir)); err != nil {
		t.Fatal(err)
	}
	if _, err := cacheDir(shared, func(string) {}); err == nil {
		t.Error("a link among the temporary files is followed")
	}
	without = "/"
	t.Setenv("TMPDIR", t.TempDir())
	_, err = cacheDir(shared, func(string) {})
	if !strings.Contains(fmt.Sprint(err), "set GOPHERLAB_CACHE to a folder on a local disk") {
		t.Error(err)
	}
}
