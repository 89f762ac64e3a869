// Package diskcache keeps compiled kernels in the user's cache folder. A cache that
// cannot be read or written only costs time.
package diskcache

import (
	"bytes"
	"fmt"
	"hash/fnv"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"

	"github.com/gopherlab/gopherlab/internal/evict"
)

// limit bounds the bytes of each folder.
const limit = 256 << 20

// Folder returns the folder of a name, or "" if the user has none that can be made.
func Folder(name string) string {
	root, err := os.UserCacheDir()
	dir := filepath.Join(root, "gopherlab", name)
	if err != nil || os.MkdirAll(dir, 0o700) != nil {
		return ""
	}
	return dir
}

// Get returns what build has made for a key, now or earlier. An entry is the hash of the rest of it, and that.
func Get(folder string, key []byte, build func() ([]byte, error)) ([]byte, error) {
	dir := Folder(folder)
	if dir == "" {
		return build()
	}
	name := digest(key)
	path := filepath.Join(dir, fmt.Sprintf("%x", name))
	if entry, err := os.ReadFile(path); err == nil && len(entry) > len(name) && bytes.HasPrefix(entry, digest(entry[len(name):])) {
		evict.Touch(path)
		return entry[len(name):], nil
	}
	body, err := build()
	if err == nil && renameio.WriteFile(path, append(digest(body), body...), 0o600) == nil {
		evict.DownTo(dir, limit, 0)
	}
	return body, err
}

func digest(data []byte) []byte {
	h := fnv.New128a()
	_, _ = h.Write(data)
	return h.Sum(nil)
}
