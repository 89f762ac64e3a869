package toolchain

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// common is the part of the standard library that the worker holds in full.
// Cells that use any other part take longer to link.
var common = strings.Fields(`bufio bytes cmp container/heap container/list context encoding/base64
	encoding/binary encoding/csv encoding/hex encoding/json errors flag fmt image image/color image/draw
	image/png io io/fs iter log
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
	return !slices.ContainsFunc(strings.Split(importPath, "/"), func(part string) bool {
		return part == "internal" || part == "vendor"
	})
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
	packages, err := in.Go.list(ctx, in.Source(), slices.Concat(preloaded(), common,
		[]string{Module + "/internal/kernel/worker"})...)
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
	main, err := workerSource(in.Packages, slices.Concat(preloaded(), common, held,
		[]string{Module + "/kernel/cellrt"}))
	if err != nil {
		return err
	}
	plain, err := plainSource(in.Packages)
	if err != nil {
		return err
	}
	dir := filepath.Join(in.Source(), "cmd", "worker")
	err = errors.Join(writeFile(filepath.Join(dir, "main.go"), main),
		writeFile(filepath.Join(dir, "plain", "plain.go"), plain),
		writeFile(filepath.Join(dir, "register.s"), []byte(registerSource)))
	if err != nil {
		return err
	}
	// Packages such as go/build look for GOROOT, which -trimpath leaves out.
	flags := fmt.Sprintf("-ldflags=-w -checklinkname=0 -X 'runtime.defaultGOROOT=%s'", in.Go.Root)
	const noDebug = "-gcflags=-dwarf=false" // for package main, with its thousands of instances
	_ = os.Remove(in.Worker())              // go build would take a damaged one for up to date
	if _, err := in.Go.run(ctx, in.Source(), "build", flags, noDebug, "-o", in.Worker(), "./cmd/worker"); err != nil {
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
