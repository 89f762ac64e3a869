package safefile

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestRefusesWhatIsNoFile(t *testing.T) {
	dir := t.TempDir()
	pipe := filepath.Join(dir, "pipe")
	must(t, syscall.Mkfifo(pipe, 0o600))
	for _, path := range []string{dir, pipe, filepath.Join(pipe, "below")} {
		if Check(path) == nil || Write(path, nil, 0o666) == nil {
			t.Errorf("%s was accepted", path)
		}
	}
}

func TestWriteThatIsCutShort(t *testing.T) {
	dir := t.TempDir()
	file := filepath.Join(dir, "file")
	must(t, Write(file, []byte("old"), 0o666))

	var limit syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: limit.Max}))
	err := Write(file, make([]byte, 2<<20), 0o666)
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit))

	data, _ := os.ReadFile(file)
	entries, _ := os.ReadDir(dir)
	if err == nil || !strings.HasPrefix(err.Error(), "cannot save "+file) || string(data) != "old" || len(entries) != 1 {
		t.Errorf("error %v, content %.9q, %d files", err, data, len(entries))
	}
}
