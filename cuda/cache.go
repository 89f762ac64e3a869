package cuda

import (
	"bytes"
	"fmt"
	"hash/fnv"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"

	"github.com/gopherlab/gopherlab/internal/evict"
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
		evict.Touch(path)
		symbols, cubin, _ := bytes.Cut(entry[len(key):], []byte("\n"))
		return &Binary{Cubin: bytes.Clone(cubin), Symbols: strings.Fields(string(symbols))}, nil
	}
	b, err := c.Compile(p, arch)
	if err != nil {
		return nil, err
	}
	body := append([]byte(strings.Join(b.Symbols, " ")+"\n"), b.Cubin...)
	if os.MkdirAll(filepath.Dir(path), 0o700) == nil && renameio.WriteFile(path, append(digest(body), body...), 0o600) == nil {
		evict.DownTo(filepath.Dir(path), cacheLimit, 0)
	}
	return b, nil
}

func digest(data []byte) []byte {
	h := fnv.New128a()
	_, _ = h.Write(data)
	return h.Sum(nil)
}
