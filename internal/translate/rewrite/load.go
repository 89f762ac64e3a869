// Package rewrite marks the function values in Go packages with their translations.
//
// For a user's program, the marks go into copies of its files, which the go command
// takes as an overlay. The library and exported notebooks must build with the go
// command alone, so there the marks stand in the files themselves, as calls of
// translated1, translated2 and so on, and those functions are in a generated file.
package rewrite

import (
	"bytes"
	"context"
	"errors"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/packages"

	"github.com/gopherlab/gopherlab/internal/translate"
)

// A Job says which packages are to be marked, as for the go command.
type Job struct {
	Go       string // the path of the go command, or "" for the one on the PATH
	Dir      string
	Env      []string // or nil for that of this process
	Flags    []string
	Patterns []string
	Tests    bool
}

// Files are the new contents of some files, by their paths. nil removes one.
type Files map[string][]byte

func (j Job) config(ctx context.Context, mode packages.LoadMode) *packages.Config {
	return &packages.Config{Context: ctx, Mode: mode, Dir: j.Dir, Env: j.Env, BuildFlags: j.Flags, Tests: j.Tests}
}

// checked is some packages, as they are without any marks that stand in their files.
type checked struct {
	packages []*packages.Package
	texts    sync.Map // by path
	sources  *translate.Sources
}

// check type-checks the packages that chosen selects from those of a job and all that they import.
func (j Job) check(ctx context.Context, chosen func(p *packages.Package, named bool) bool) (*checked, error) {
	const listing = packages.NeedName | packages.NeedFiles | packages.NeedImports | packages.NeedModule | packages.NeedForTest
	c := new(checked)
	// Package packages knows no other go command than the first on this process's PATH.
	if first := filepath.Dir(j.Go) + string(os.PathListSeparator); filepath.IsAbs(j.Go) && !strings.HasPrefix(os.Getenv("PATH"), first) {
		if err := os.Setenv("PATH", first+os.Getenv("PATH")); err != nil {
			return c, err
		}
	}
	named, err := packages.Load(j.config(ctx, listing|packages.NeedDeps), j.Patterns...)
	dirs, ids, patterns := map[string]string{}, map[string]bool{}, slices.Clone(j.Patterns)
	packages.Visit(named, nil, func(p *packages.Package) {
		dirs[p.PkgPath] = p.Dir
		ids[p.ID] = !strings.HasSuffix(p.ID, ".test") && chosen(p, slices.Contains(named, p))
		if ids[p.ID] && !slices.Contains(named, p) && p.ForTest == "" {
			patterns = append(patterns, p.PkgPath)
		}
	})
	if dirs[translate.Runtime] == "" {
		return c, err // nothing can launch a kernel
	}
	c.sources = &translate.Sources{Importer: j.importer(ctx), Dir: func(path string) (string, error) {
		if dirs[path] == "" {
			return "", errors.New("the go command does not list it")
		}
		return dirs[path], nil
	}}
	config := j.config(ctx, listing|packages.NeedCompiledGoFiles|packages.NeedSyntax|packages.NeedTypes|packages.NeedTypesInfo)
	config.ParseFile = c.parse
	// The go command takes a list of files only on its own.
	files, paths := partition(patterns, func(pattern string) bool { return strings.HasSuffix(pattern, ".go") })
	for _, group := range [][]string{files, paths} {
		if len(group) > 0 && err == nil {
			var loaded []*packages.Package
			loaded, err = packages.Load(config, group...)
			c.packages = append(c.packages, slices.DeleteFunc(loaded, func(p *packages.Package) bool { return !ids[p.ID] })...)
		}
	}
	return c, err
}

// parse reads a file with parentheses in place of its marks, which may be out of date, and a generated file as empty.
func (c *checked) parse(fset *token.FileSet, path string, source []byte) (*ast.File, error) {
	text := string(source)
	generated, _ := filepath.Glob(filepath.Join(filepath.Dir(path), generatedPrefix+"*.go"))
	for mayBeMarked := generated != nil || strings.Contains(text, translate.MarkPrefix+"(func"); mayBeMarked; {
		tree, err := parser.ParseFile(token.NewFileSet(), path, text, parser.SkipObjectResolution)
		if err != nil {
			break
		}
		before := text
		for n := range ast.Preorder(tree) {
			if call, ok := n.(*ast.CallExpr); ok && len(call.Args) > 0 && translate.IsMark(types.ExprString(call.Fun)) {
				at := func(pos token.Pos) token.Pos { return pos - tree.FileStart }
				text = text[:at(call.Pos())] + text[at(call.Lparen):at(call.Args[0].End())] + text[at(call.Rparen):]
				break
			}
		}
		if mayBeMarked = text != before; isGenerated(path) {
			text, mayBeMarked = "package "+tree.Name.Name+"\n", false
		}
	}
	c.texts.Store(path, text)
	return parser.ParseFile(fset, path, text, parser.ParseComments|parser.SkipObjectResolution)
}

func partition(list []string, test func(string) bool) (with, without []string) {
	for _, s := range list {
		if test(s) {
			with = append(with, s)
		} else {
			without = append(without, s)
		}
	}
	return with, without
}

// importer returns the compiled packages of the job, which are listed when the first is needed.
func (j Job) importer(ctx context.Context) types.Importer {
	exports := sync.OnceValue(func() map[string]string {
		files := map[string]string{}
		all, _ := packages.Load(j.config(ctx, packages.NeedName|packages.NeedImports|packages.NeedDeps|packages.NeedExportFile), j.Patterns...)
		packages.Visit(all, nil, func(p *packages.Package) {
			if p.ForTest == "" {
				files[p.PkgPath] = p.ExportFile
			}
		})
		return files
	})
	return importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports()[path]) })
}

// Write puts files in place, and leaves those alone that have not changed.
func (files Files) Write() (err error) {
	for _, path := range files.Outdated() {
		if files[path] == nil {
			err = errors.Join(err, os.Remove(path))
		} else {
			err = errors.Join(err, os.WriteFile(path, files[path], 0o666))
		}
	}
	return err
}

// Outdated returns the paths at which there is something else than files has.
func (files Files) Outdated() (paths []string) {
	for path, text := range files {
		if old, _ := os.ReadFile(path); !bytes.Equal(old, text) {
			paths = append(paths, path)
		}
	}
	return paths
}
