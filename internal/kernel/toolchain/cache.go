package toolchain

import (
	"cmp"
	"errors"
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

// noLocks are the errors of a file system without flock, such as Lustre or NFS may be.
var noLocks = []error{syscall.ENOSYS, syscall.ENOLCK, syscall.EOPNOTSUPP}

// tryLock is replaced by tests, which have no such file system.
var tryLock = func(dir string) error {
	lock := flock.New(filepath.Join(dir, "lock"))
	defer lock.Close()
	_, err := lock.TryRLock()
	return err
}

// cacheDir returns the folder of the cache. If that has no locks, on which both
// the cache and the go command rely, it takes one among the temporary files.
func cacheDir(dir string, progress func(string)) (string, error) {
	if dir = cmp.Or(dir, os.Getenv("GOPHERLAB_CACHE")); dir == "" {
		base, err := os.UserCacheDir()
		if err != nil {
			return "", fmt.Errorf("set GOPHERLAB_CACHE to a folder for the cache: %w", err)
		}
		dir = filepath.Join(base, "gopherlab")
	}
	err := makeCache(dir)
	if !slices.ContainsFunc(noLocks, func(e error) bool { return errors.Is(err, e) }) {
		dir, failure := filepath.Abs(dir)
		return dir, cmp.Or(err, failure)
	}
	local := filepath.Join(os.TempDir(), fmt.Sprint("gopherlab-", os.Geteuid()))
	failure := makePrivate(local, os.Lstat) // anyone can have put a link there
	if failure == nil {
		failure = makeCache(local)
	}
	if failure != nil {
		return "", fmt.Errorf("the file system of the cache %s cannot lock files (flock: %w), and %s cannot "+
			"stand in (%w): set GOPHERLAB_CACHE to a folder on a local disk", dir, err, local, failure)
	}
	progress(fmt.Sprintf("%s cannot lock files, so the cache is in %s; GOPHERLAB_CACHE names another", dir, local))
	return filepath.Abs(local)
}

func makeCache(dir string) error {
	for _, name := range []string{"workers", "cells", "tmp"} {
		if err := makePrivate(filepath.Join(dir, name), os.Stat); err != nil {
			return err
		}
	}
	return tryLock(filepath.Join(dir, "tmp"))
}

// makePrivate makes a folder that is the user's alone, since what lies in it gets run.
func makePrivate(path string, stat func(string) (fs.FileInfo, error)) error {
	if err := os.MkdirAll(path, 0o700); err != nil {
		return err
	}
	info, err := stat(path)
	switch {
	case err != nil:
		return err
	case int(info.Sys().(*syscall.Stat_t).Uid) != os.Geteuid() || !info.IsDir():
		return fmt.Errorf("%s belongs to another user: set GOPHERLAB_CACHE to a folder of your own", path)
	case info.Mode().Perm()&0o077 != 0:
		return os.Chmod(path, 0o700)
	}
	return nil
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
