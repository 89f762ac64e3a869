package rewrite

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"go/format"
	"go/types"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/gopherlab/gopherlab/internal/translate"
)

const generatedPrefix = "kernels_gen"

func isGenerated(path string) bool { return strings.HasPrefix(filepath.Base(path), generatedPrefix) }

// Library returns the files of a job's packages with the marks of their kernels renewed. It marks the
// arguments of ops.For and its kin, and function values that have a mark or stand in translated(…).
// These kernels carry all the functions that they call, and no positions, which would change with any edit.
func Library(ctx context.Context, j Job) (Files, error) {
	c, err := j.check(ctx, func(p *packages.Package, named bool) bool { return named && !isUsersOwn(p.PkgPath) })
	files := Files{}
	for _, p := range c.packages {
		// A package, the tests within it and those outside it each have a generated file.
		g := &generator{checked: c, pkg: p, files: files, suffix: ".go"}
		if strings.HasSuffix(p.Name, "_test") {
			g.suffix, g.marks = "_x_test.go", 200
		} else if p.ForTest != "" {
			g.suffix, g.marks = "_test.go", 100
		}
		g.mark(func(c *translate.Candidate) bool {
			c.Launched = c.Launched || c.Paren != nil // so that a mark is never dropped without a word
			return c.Launched
		})
		err = errors.Join(err, g.finish(nil))
	}
	return files, err
}

// Program returns the files of the main package in a folder with marks on all its function
// values, or none if it gives the library no function. Once its source has been edited,
// the marks do nothing, as if the program had been built without its translation.
func Program(ctx context.Context, j Job) (Files, error) {
	c, err := j.check(ctx, func(_ *packages.Package, named bool) bool { return named })
	if err != nil || len(c.packages) != 1 || !givesFunctions(c.packages[0].TypesInfo) {
		return nil, err
	}
	p := c.packages[0]
	g := &generator{checked: c, pkg: p, files: Files{}, suffix: ".go", prologue: "if _edited {\nreturn f\n}\n"}
	g.translator = translate.Translator{Own: func(f *types.Func) bool { return f.Pkg() == p.Types }, Position: position(p.Fset)}
	g.mark(func(*translate.Candidate) bool { return true })
	var tests []string
	for i, path := range slices.Sorted(maps.Keys(g.files)) {
		g.code = append(g.code, fmt.Sprintf("//go:embed %s\nvar _source%d []byte", filepath.Base(path), i))
		tests = append(tests, fmt.Sprintf(`_fmt.Sprintf("%%x", _sha256.Sum256(_source%d)) != "%x"`, i, sha256.Sum256(g.files[path])))
	}
	if tests == nil {
		return nil, g.err
	}
	g.code = append(g.code, "// _edited says that the translations are out of date.\nvar _edited = "+strings.Join(tests, " ||\n"))
	return g.files, g.finish([]string{`_ "embed"`, `_fmt "fmt"`, `_sha256 "crypto/sha256"`})
}

// givesFunctions reports whether some code passes a function to the library, or puts one into its structs.
func givesFunctions(info *types.Info) bool {
	isFunction := func(v *types.Var) bool {
		_, ok := v.Type().Underlying().(*types.Signature)
		return ok
	}
	for _, object := range info.Uses {
		if object.Pkg() == nil || !strings.HasPrefix(object.Pkg().Path(), translate.Module+"/ops") {
			continue
		}
		switch t := object.Type().Underlying().(type) {
		case *types.Signature:
			if _, isField := object.(*types.Var); isField || slices.ContainsFunc(slices.Collect(t.Params().Variables()), isFunction) {
				return true
			}
		case *types.Struct:
			if slices.ContainsFunc(slices.Collect(t.Fields()), func(v *types.Var) bool { return v.Exported() && isFunction(v) }) {
				return true
			}
		}
	}
	return false
}

// A generator writes one generated file, and the marks that refer to it.
type generator struct {
	*checked
	pkg        *packages.Package
	translator translate.Translator
	suffix     string // of the file
	prologue   string // of each marker
	files      Files
	marks      int
	code       []string
	err        error
}

const jitName = "_jit"

func (g *generator) mark(chosen func(*translate.Candidate) bool) {
	for _, fault := range g.pkg.Errors {
		if fault.Kind != packages.ListError { // as when the marks are out of date
			g.err = errors.Join(g.err, fault)
		}
	}
	for _, tree := range g.pkg.Syntax {
		f := g.file(g.pkg, tree, g.translator)
		if g.err != nil || isGenerated(f.path) || strings.HasSuffix(f.path, "_test.go") != strings.HasSuffix(g.suffix, "_test.go") {
			continue
		}
		f.mark(chosen, func(c translate.Candidate, u translate.Unit) func(string) string { return g.marker(f, c, u) })
		if g.err = errors.Join(f.refusals...); len(f.replaced) > 0 {
			g.write(f.path, f.whole())
		}
		if g.translator.Own != nil {
			g.code = append(g.code, f.definitions(jitName)...)
		}
	}
}

func (g *generator) marker(f *file, c translate.Candidate, u translate.Unit) func(string) string {
	g.marks++
	name := fmt.Sprint(translate.MarkPrefix, g.marks)
	prologue := fmt.Sprintf("\n%stag := %s.NewTag(`%s`, func() %[2]s.Addresses { return addresses })", g.prologue, jitName, u.Code)
	g.code = append(g.code, translate.ShapeOf(c.Signature).Marker(name, "addresses ...interface{}", prologue))
	return func(code string) string { return name + "(" + strings.TrimSuffix(code+", "+u.Addresses(f), ", ") + ")" }
}

func (g *generator) write(path, text string) {
	formatted, err := format.Source([]byte(text))
	g.files[path], g.err = formatted, errors.Join(g.err, err)
}

// finish writes the generated file, or removes it if there is no mark.
func (g *generator) finish(imports []string) error {
	path := filepath.Join(g.pkg.Dir, generatedPrefix+g.suffix)
	if g.files[path] = nil; len(g.code) > 0 {
		const header = "// Code generated from this package's kernels by Gopherlab's translator. DO NOT EDIT.\n\npackage %s\n\nimport (\n%s\n)\n\n"
		imports = append(imports, fmt.Sprintf("%s %q", jitName, translate.Runtime))
		code := strings.Join(g.code, "\n\n")
		// A definition may read a variable of another package.
		for _, tree := range g.pkg.Syntax {
			for _, spec := range tree.Imports {
				if name := g.pkg.TypesInfo.PkgNameOf(spec).Name(); strings.Contains(code, "&"+name+".") {
					imports = append(imports, name+" "+spec.Path.Value)
				}
			}
		}
		g.write(path, fmt.Sprintf(header, g.pkg.Name, strings.Join(imports, "\n"))+code)
	}
	return g.err
}
