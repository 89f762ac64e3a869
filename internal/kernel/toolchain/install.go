package toolchain

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"

	"github.com/gopherlab/gopherlab"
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
	in := &Installation{Go: g, cache: cache, dir: filepath.Join(cache, "workers", fmt.Sprintf("%x", hash.Sum(nil)[:10]))}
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
	in.manifest = manifest{Packages: map[string]*Package{}, Names: map[string][]string{}, Lean: map[string]string{}, Linker: linker}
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

// shipped are the packages of internal/kernel that a worker is built from or by.
var shipped = []string{"loader", "toolchain", "wire"}

func eachSourceFile(do func(name string, contents []byte) error) error {
	return fs.WalkDir(gopherlab.Source, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err == nil && entry.Name() == "testdata":
			return fs.SkipDir
		case err == nil && path.Dir(name) == "internal/kernel" && !slices.Contains(shipped, entry.Name()):
			return fs.SkipDir // the supervisor, of which no worker or cell holds anything
		case err != nil || entry.IsDir() || strings.HasSuffix(name, "_test.go"):
			return err
		}
		contents, err := gopherlab.Source.ReadFile(name)
		if err != nil {
			return err
		}
		return do(name, contents)
	})
}

// WriteSource writes the library's source into a folder.
func WriteSource(dir string) error {
	return eachSourceFile(func(name string, contents []byte) error {
		return writeFile(filepath.Join(dir, name), contents)
	})
}

// writeFile leaves privacy to the folders of the cache.
func writeFile(path string, contents []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return os.WriteFile(path, contents, 0o666)
}

func (in *Installation) unpack(context.Context) error { return WriteSource(in.Source()) }

// common is the part of the standard library that the worker holds in full.
// Cells that use any other part take longer to link.
var common = strings.Fields(`bufio bytes cmp container/heap container/list context encoding/base64
	encoding/binary encoding/csv encoding/hex encoding/json errors flag fmt image image/color image/draw image/png io io/fs iter log
	maps math math/big math/bits math/cmplx math/rand math/rand/v2 os os/exec path/filepath reflect regexp runtime
	runtime/debug slices sort strconv strings sync sync/atomic text/tabwriter time unicode unicode/utf8`)

// gonum is what else the worker holds in full, if the library imports it.
var gonum = strings.Fields(`gonum.org/v1/gonum/mat gonum.org/v1/gonum/floats gonum.org/v1/gonum/stat
	gonum.org/v1/plot gonum.org/v1/plot/plotter gonum.org/v1/plot/vg gonum.org/v1/plot/vg/draw`)

// unimported is the part of gonum that needs no import. What the worker lacks of it is compiled
// when a cell first uses it, as the rarer standard packages are.
func unimported() (paths []string) {
	for _, name := range strings.Fields(`mat floats cmplxs stat stat/distuv stat/distmv stat/combin optimize
		integrate integrate/quad interp diff/fd mathext dsp/fourier dsp/window`) {
		paths = append(paths, "gonum.org/v1/gonum/"+name)
	}
	return paths
}

// favourites settle what a name that several packages have stands for, unless
// the cell uses something that only another one has.
var favourites = []string{"math/rand/v2", "math/rand", "text/template", "text/scanner", "runtime/pprof"}

func isPublic(importPath string) bool {
	return !slices.ContainsFunc(strings.Split(importPath, "/"), func(part string) bool { return part == "internal" || part == "vendor" })
}

// preloaded returns the paths of the library's packages that need no import.
func preloaded() []string {
	paths := map[string]bool{}
	_ = eachSourceFile(func(name string, _ []byte) error { // embedded files can always be read
		top, _, _ := strings.Cut(name, "/")
		dir := path.Dir(name)
		if path.Ext(name) == ".go" && isPublic(dir) && (top == "ops" || top == "plots" || dir == "kernel/display") {
			paths[Module+"/"+dir] = true
		}
		return nil
	})
	return slices.Sorted(maps.Keys(paths))
}

func (in *Installation) compileLibrary(ctx context.Context) error {
	packages, err := in.Go.list(ctx, in.Source(), slices.Concat(preloaded(), common, []string{Module + "/kernel/worker"})...)
	if err != nil {
		return err
	}
	for _, p := range packages {
		in.Packages[p.ImportPath] = p
	}
	named := slices.Concat([]string{"-e", "-find"}, preloaded(), favourites, []string{"std"}, unimported())
	standard, err := in.Go.describe(ctx, in.Source(), named...)
	for _, p := range standard {
		if isPublic(p.ImportPath) && p.Name != "" {
			in.Names[p.Name] = append(in.Names[p.Name], p.ImportPath)
		}
	}
	return err
}

func (in *Installation) buildWorker(ctx context.Context) error {
	held := slices.DeleteFunc(slices.Clone(gonum), func(path string) bool { return in.Packages[path] == nil })
	main, err := workerSource(in.Packages, slices.Concat(preloaded(), common, held, []string{Module + "/kernel/cellrt"}))
	if err != nil {
		return err
	}
	dir := filepath.Join(in.Source(), "cmd", "worker")
	if err := errors.Join(writeFile(filepath.Join(dir, "main.go"), main), writeFile(filepath.Join(dir, "register.s"), []byte(registerSource))); err != nil {
		return err
	}
	// Packages such as go/build look for GOROOT, which -trimpath leaves out.
	flags := fmt.Sprintf("-ldflags=-w -checklinkname=0 -X 'runtime.defaultGOROOT=%s'", in.Go.Root)
	_ = os.Remove(in.Worker()) // go build would take a damaged one for up to date
	if _, err := in.Go.run(ctx, in.Source(), "build", flags, "-o", in.Worker(), "./cmd/worker"); err != nil {
		return err
	}
	info, err := os.Stat(in.Worker())
	if err != nil {
		return err
	}
	in.WorkerBytes = info.Size()
	if err := writeFile(filepath.Join(in.dir, "trampoline.s"), []byte(trampoline)); err != nil {
		return err
	}
	if err := in.Go.tool(ctx, in.dir, "asm", "-p", "main", "-dynlink", "-linkshared", "trampoline.s"); err != nil {
		return err
	}
	in.Trampoline, err = os.ReadFile(filepath.Join(in.dir, "trampoline.o"))
	return err
}
