package toolchain

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"

	"github.com/gopherlab/gopherlab/internal/evict"
)

// An Installation is the one-off build for one version of the library and of Go.
type Installation struct {
	Go Go
	manifest
	cache, dir string
	inUse      *flock.Flock
}

// The manifest is written last, and so marks a complete installation.
type manifest struct {
	Packages    map[string]*Package // those in the worker, by path
	Names       map[string][]string // the paths that a name can stand for without an import, the likeliest first
	Lean        map[string]string   // the archives of the library's lean copy, by path
	WorkerBytes int64
	Trampoline  []byte
	Linker      string          // the path of ld
	Unusable    map[Link]string // why a quick link has failed its check
}

// Worker returns the path of the worker's executable.
func (in *Installation) Worker() string { return filepath.Join(in.dir, "worker") }

// Source returns the folder that holds the library's source.
func (in *Installation) Source() string { return filepath.Join(in.dir, "src") }

// Close lets the installation be evicted from the cache.
func (in *Installation) Close() error { return in.inUse.Close() }

// Install returns the installation in a cache folder ("" for the user's), first
// building it if need be. Any number of processes may call it at once.
func Install(ctx context.Context, cache string, progress func(step string)) (*Installation, error) {
	in, err := locate(ctx, cache, progress)
	if err != nil {
		return nil, err
	}
	if !in.load() {
		if err := in.buildOnce(ctx, progress); err != nil {
			_ = in.Close()
			return nil, cmp.Or(ctx.Err(), err)
		}
	}
	evict.Touch(in.dir)
	return in, nil
}

// ErrNotInstalled says that the one-off build has not been done.
var ErrNotInstalled = errors.New("the one-off build has not been done")

// Installed returns the installation in the user's cache, and builds nothing.
func Installed(ctx context.Context) (*Installation, error) {
	in, err := locate(ctx, "", func(string) {})
	if err == nil && !in.load() {
		return nil, errors.Join(ErrNotInstalled, in.Close())
	}
	return in, err
}

// locate returns the installation for this library and Go, which may be empty.
func locate(ctx context.Context, cache string, progress func(step string)) (*Installation, error) {
	g, err := FindGo(ctx)
	if err == nil {
		cache, err = cacheDir(cache, progress)
	}
	if err != nil {
		return nil, err
	}
	hash := sha256.New()
	fmt.Fprintln(hash, g.Root, g.Version, g.Level, g.Trials, g.CC, g.Settings.Tags)
	if err := eachSourceFile(func(name string, contents []byte) error {
		fmt.Fprintln(hash, name, len(contents))
		_, err := hash.Write(contents)
		return err
	}); err != nil {
		return nil, err
	}
	name := fmt.Sprintf("%x", hash.Sum(nil)[:10])
	in := &Installation{Go: g, cache: cache, dir: filepath.Join(cache, "workers", name)}
	in.inUse = flock.New(in.dir + ".lock")
	return in, in.inUse.RLock()
}

// load reads the manifest, and reports whether all that it names is there.
func (in *Installation) load() bool {
	text, err := os.ReadFile(filepath.Join(in.dir, "manifest.json"))
	if err != nil || json.Unmarshal(text, &in.manifest) != nil {
		return false
	}
	for _, p := range in.Packages {
		if !p.exists() || !fileExists(cmp.Or(in.Lean[p.ImportPath], "/")) {
			return false
		}
	}
	info, err := os.Stat(in.Worker())
	return err == nil && info.Size() == in.WorkerBytes && fileExists(in.Linker)
}

func (p *Package) exists() bool { return p.ImportPath == "unsafe" || fileExists(p.Export) }

func fileExists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func (in *Installation) buildOnce(ctx context.Context, progress func(string)) error {
	building := flock.New(in.dir + ".build")
	defer building.Close()
	if mine, err := building.TryLock(); err != nil {
		return err
	} else if !mine {
		progress("waiting for another process that builds the worker")
		if _, err := building.TryLockContext(ctx, time.Second/10); err != nil {
			return err
		}
	}
	if in.load() {
		return nil
	}
	linker, err := in.Go.findLinker(ctx)
	if err != nil {
		return err
	}
	in.manifest = manifest{Packages: map[string]*Package{}, Names: map[string][]string{}, Lean: map[string]string{},
		Linker: linker}
	evictInstallations(in.cache)
	steps := []struct {
		what string
		do   func(context.Context) error
	}{
		{"unpacking the library", in.unpack},
		{"compiling the library for cells", in.compileLibrary},
		{"building the worker", in.buildWorker},
		{"preparing for quick cells", in.compileLean},
		{"checking this Go", in.check},
	}
	for i, step := range steps {
		progress(fmt.Sprintf("one-off build, step %d of %d: %s", i+1, len(steps), step.what))
		if err := step.do(ctx); err != nil {
			return fmt.Errorf("%s: %w", step.what, err)
		}
	}
	if err := in.Slowness(); err != nil {
		progress("warning: " + err.Error())
	}
	text, err := json.Marshal(in.manifest)
	if err != nil {
		return err
	}
	return renameio.WriteFile(filepath.Join(in.dir, "manifest.json"), text, 0o600)
}

func (in *Installation) unpack(context.Context) error { return WriteSource(in.Source()) }
