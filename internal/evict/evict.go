// Package evict bounds the caches on disk by dropping what has been unused
// longest. It is best effort: other processes may be at it too.
package evict

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// Touch marks an entry as used now.
func Touch(path string) {
	now := time.Now()
	_ = os.Chtimes(path, now, now)
}

// NewestFirst returns the entries of a folder, the one used last first.
func NewestFirst(dir string) []fs.FileInfo {
	entries, _ := os.ReadDir(dir)
	var infos []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			infos = append(infos, info)
		}
	}
	slices.SortFunc(infos, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	return infos
}

// DownTo removes the files that have been unused longest until the rest fit in
// limit bytes, but spares those used within the last grace.
func DownTo(dir string, limit int64, grace time.Duration) {
	for _, info := range NewestFirst(dir) {
		if limit -= info.Size(); limit < 0 && time.Since(info.ModTime()) > grace {
			_ = os.Remove(filepath.Join(dir, info.Name()))
		}
	}
}
