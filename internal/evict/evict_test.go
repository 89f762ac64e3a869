package evict

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestDownToKeepsTheLatest(t *testing.T) {
	dir := t.TempDir()
	for age, name := range []string{"b", "c", "a"} {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.WriteFile(path, make([]byte, 10), 0o600), os.Chtimes(path, time.Time{}, time.Now().Add(-time.Duration(age)*time.Hour))); err != nil {
			t.Fatal(err)
		}
	}
	DownTo(dir, 25, 0)
	if left, _ := os.ReadDir(dir); len(left) != 2 || left[0].Name() != "b" {
		t.Errorf("left %v", left)
	}
}
