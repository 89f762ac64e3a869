package toolchain

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"

	"github.com/gopherlab/gopherlab/internal/evict"
)

const (
	maxCellBytes     = 512 << 20
	maxInstallations = 3 // besides those in use
)

// cacheDir makes the folders of a cache. What lies in them gets run, so they have
// to be the user's alone.
func cacheDir(dir string) (string, error) {
	if dir = cmp.Or(dir, os.Getenv("GOPHERLAB_CACHE")); dir == "" {
		base, err := os.UserCacheDir()
		if err != nil {
			return "", fmt.Errorf("set GOPHERLAB_CACHE to a folder for the cache: %w", err)
		}
		dir = filepath.Join(base, "gopherlab")
	}
	for _, name := range []string{"workers", "cells", "tmp"} {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(path, 0o700); err != nil {
			return "", err
		}
		info, err := os.Stat(path)
		if err != nil {
			return "", err
		}
		if int(info.Sys().(*syscall.Stat_t).Uid) != os.Geteuid() {
			return "", fmt.Errorf("%s belongs to another user: set GOPHERLAB_CACHE to a folder of your own", path)
		}
		if info.Mode().Perm()&0o077 != 0 {
			if err := os.Chmod(path, 0o700); err != nil {
				return "", err
			}
		}
	}
	return filepath.Abs(dir)
}

// store puts a plugin into the cache, with a checksum at its end. Loading a
// damaged plugin would kill the worker, and the loader ignores what trails it.
func store(path string, plugin []byte) error {
	return renameio.WriteFile(path, le.AppendUint32(plugin, crc32.ChecksumIEEE(plugin)), 0o600)
}

// stored reports whether the cache holds a sound plugin at path.
func stored(path string) bool {
	evict.Touch(path)
	file, err := os.ReadFile(path)
	end := len(file) - 4
	return err == nil && end > 0 && crc32.ChecksumIEEE(file[:end]) == le.Uint32(file[end:])
}

// evictCells removes the plugins that have been unused longest, down to a size.
// It spares those of the last minute, which may be about to be loaded.
func evictCells(dir string, limit int64) { evict.DownTo(dir, limit, time.Minute) }

func evictInstallations(cache string) {
	dir := filepath.Join(cache, "workers")
	installations := slices.DeleteFunc(evict.NewestFirst(dir), func(info fs.FileInfo) bool { return !info.IsDir() })
	for _, info := range installations[min(maxInstallations-1, len(installations)):] {
		removeIfUnused(filepath.Join(dir, info.Name()))
	}
}

// evictWorkspaces removes what killed sessions have left behind.
func evictWorkspaces(dir string) {
	for _, info := range evict.NewestFirst(dir) {
		if info.IsDir() && time.Since(info.ModTime()) > time.Hour {
			removeIfUnused(filepath.Join(dir, info.Name()))
		}
	}
}

func removeIfUnused(dir string) {
	lock := flock.New(dir + ".lock")
	defer lock.Close()
	if unused, _ := lock.TryLock(); unused {
		_ = os.RemoveAll(dir)
		_ = os.Remove(dir + ".build")
		_ = os.Remove(lock.Path())
	}
}
