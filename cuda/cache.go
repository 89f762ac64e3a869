package cuda

import (
	"bytes"
	"fmt"
	"hash/fnv"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/google/renameio/v2"
)

// cacheLimit bounds the bytes of compiled programs on disk.
const cacheLimit = 256 << 20

// cached is Compile through a cache in the user's cache folder. A cache that
// cannot be read or written only costs time. An entry is the hash of the rest
// of it, the symbols with a space between them, a newline, and the cubin.
func (c *Compiler) cached(p Program, arch int) (*Binary, error) {
	root, err := os.UserCacheDir()
	if err != nil {
		return c.Compile(p, arch)
	}
	key := digest(fmt.Appendf(nil, "%v %q %q %q %q %q", c.Version, p.options(arch), p.Name, p.Source, p.Headers, p.Kernels))
	path := filepath.Join(root, "gopherlab", "cubin", fmt.Sprintf("%x", key))
	if entry, err := os.ReadFile(path); err == nil && len(entry) > len(key) && bytes.HasPrefix(entry, digest(entry[len(key):])) {
		_ = os.Chtimes(path, time.Time{}, time.Now())
		symbols, cubin, _ := bytes.Cut(entry[len(key):], []byte("\n"))
		return &Binary{Cubin: bytes.Clone(cubin), Symbols: strings.Fields(string(symbols))}, nil
	}
	b, err := c.Compile(p, arch)
	if err != nil {
		return nil, err
	}
	body := append([]byte(strings.Join(b.Symbols, " ")+"\n"), b.Cubin...)
	if os.MkdirAll(filepath.Dir(path), 0o700) == nil && renameio.WriteFile(path, append(digest(body), body...), 0o600) == nil {
		prune(filepath.Dir(path), cacheLimit)
	}
	return b, nil
}

func digest(data []byte) []byte {
	h := fnv.New128a()
	_, _ = h.Write(data)
	return h.Sum(nil)
}

// prune removes the files that were used least recently until the rest fit.
func prune(dir string, limit int64) {
	entries, _ := os.ReadDir(dir)
	var files []fs.FileInfo
	for _, e := range entries {
		if info, err := e.Info(); err == nil {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, f := range files {
		if limit -= f.Size(); limit < 0 {
			_ = os.Remove(filepath.Join(dir, f.Name()))
		}
	}
}
