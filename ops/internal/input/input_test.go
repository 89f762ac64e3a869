package input

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestPipesAndDirectories(t *testing.T) {
	dir := t.TempDir()
	pipe := filepath.Join(dir, "pipe")
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	if _, _, err := OpenRegular(pipe); err == nil || !strings.Contains(err.Error(), "from a pipe") {
		t.Errorf("a pipe without a writer gives %v", err)
	}
	if _, _, err := Open(dir); err == nil || !strings.Contains(err.Error(), "is a directory") {
		t.Errorf("a directory gives %v", err)
	}
	go func() { _ = os.WriteFile(pipe, nil, 0o600) }()
	file, size, err := Open(pipe)
	if err != nil || size != 0 {
		t.Fatalf("a pipe gives the size %d and %v", size, err)
	}
	file.Close()
}
