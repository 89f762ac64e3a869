package rewrite

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"hash/crc32"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/gopherlab/gopherlab/internal/translate"
)

// Overlay returns marked copies of the files of a job's packages. Its error lists the kernels that are refused.
func Overlay(ctx context.Context, j Job) (Files, error) {
	return overlay(ctx, j, func(_ *packages.Package, named bool) bool { return named })
}

// isUsers reports the packages that are named, and the user's others that those import.
func isUsers(p *packages.Package, named bool) bool {
	if strings.HasPrefix(p.PkgPath, translate.Module+"/") { // the library has its marks
		return isUsersOwn(p.PkgPath)
	}
	return named || p.Module != nil && (p.Module.Main || p.Module.Replace != nil && p.Module.Replace.Version == "")
}

func overlay(ctx context.Context, j Job, chosen func(p *packages.Package, named bool) bool) (Files, error) {
	c, err := j.check(ctx, chosen)
	broken := func(p *packages.Package) bool {
		return len(p.TypeErrors) > 0 || slices.ContainsFunc(p.Errors, isSyntaxError)
	}
	if slices.ContainsFunc(c.packages, broken) {
		return nil, err // the go command will say why
	}
	// Functions of a package that uses cgo are read from its source, like those of a dependency.
	marked := slices.DeleteFunc(c.packages, func(p *packages.Package) bool { return len(p.Syntax) != len(p.GoFiles) })
	own := func(f *types.Func) bool {
		return slices.ContainsFunc(marked, func(p *packages.Package) bool { return p.PkgPath == f.Pkg().Path() })
	}
	files := Files{}
	for _, p := range marked {
		for _, tree := range p.Syntax {
			if f := c.file(p, tree, translate.Translator{Own: own, Position: position(p.Fset)}); files[f.path] == nil {
				files[f.path] = f.overlaid()
				err = errors.Join(err, errors.Join(f.refusals...))
			}
		}
	}
	return files, err
}

func isSyntaxError(e packages.Error) bool { return e.Kind == packages.ParseError }

// isUsersOwn reports the packages of this module that are written as a user would write them.
func isUsersOwn(path string) bool {
	return strings.HasPrefix(path, translate.Module+"/bench/") || strings.Contains(path, "/testdata/")
}

// overlaid returns the file with all that it needs.
func (f *file) overlaid() []byte {
	const jit = "_gopherlabJIT"
	markers := map[string]string{}
	f.mark(func(*translate.Candidate) bool { return true }, func(c translate.Candidate, u translate.Unit) func(string) string {
		shape := translate.ShapeOf(c.Signature)
		name := fmt.Sprintf("_gopherlabMark%x_%v", crc32.ChecksumIEEE([]byte(filepath.Base(f.path))), shape)
		markers[name] = shape.Marker(name, "tag "+jit+".Tag", "")
		return func(code string) string {
			return fmt.Sprintf("%s(%s, %s.NewTag(`%s`, %s))", name, code, jit, u.Code, f.getter(jit, u))
		}
	})
	definitions := f.definitions(jit)
	if len(markers)+len(definitions) == 0 {
		return []byte(f.source)
	}
	// The definitions come before the variables, whose initializers may launch kernels.
	head := f.Name.End()
	for _, decl := range f.Decls {
		if imports, ok := decl.(*ast.GenDecl); ok && imports.Tok == token.IMPORT {
			head = decl.End()
		}
	}
	added := append([]string{"", fmt.Sprintf("import %s %q", jit, translate.Runtime)}, definitions...)
	text := f.between(f.FileStart, head) + strings.Join(added, "; ") + f.spliceBetween(f.File, head, f.FileEnd) + "\n//line kernels:1\n"
	for _, name := range slices.Sorted(maps.Keys(markers)) {
		text += markers[name] + "\n"
	}
	return []byte(text)
}

// Go returns a go command, such as build, whose programs have their kernels
// translated. The files for that are written into scratch, and needed until it ends.
func Go(ctx context.Context, goCommand string, args []string, scratch string) (*exec.Cmd, error) {
	j := jobOf(args)
	j.Go = goCommand
	files, err := overlay(ctx, j, isUsers)
	if err != nil {
		return nil, err
	}
	flag, err := files.OverlayFlag(scratch)
	return exec.Command(goCommand, slices.Concat(args[:1], []string{flag}, args[1:])...), err
}

// OverlayFlag writes files into a folder, and returns the flag that shows them to the go command at their paths.
func (files Files) OverlayFlag(scratch string) (flag string, err error) {
	replace := map[string]string{}
	for path, text := range files {
		replace[path] = filepath.Join(scratch, fmt.Sprint("overlay", len(replace)))
		err = errors.Join(err, os.WriteFile(replace[path], text, 0o600))
	}
	list, _ := json.Marshal(map[string]any{"Replace": replace})
	path := filepath.Join(scratch, "overlay.json")
	return "-overlay=" + path, errors.Join(err, os.WriteFile(path, list, 0o600))
}

// The flags of the go command that choose files, and the others that take a value.
var (
	choosingFlags = strings.Fields("tags mod modfile")
	valueFlags    = strings.Fields(`o p asmflags buildmode compiler coverpkg covermode exec gccgoflags gcflags installsuffix ldflags pgo pkgdir
		toolexec bench benchtime blockprofile blockprofilerate count coverprofile cpu cpuprofile fuzz fuzzminimizetime fuzztime list
		memprofile memprofilerate mutexprofile mutexprofilefraction outputdir parallel run shuffle skip timeout trace vet`)
)

// jobOf finds the packages among the arguments of the go command.
func jobOf(args []string) Job {
	j := Job{Tests: args[0] == "test"}
	for i := 1; i < len(args) && args[i] != "-args"; i++ {
		name, _, hasValue := strings.Cut(strings.TrimLeft(args[i], "-"), "=")
		isFile, first := strings.HasSuffix(args[i], ".go"), i
		switch {
		case args[0] == "run" && j.Patterns != nil && (!isFile || !strings.HasSuffix(j.Patterns[0], ".go")):
			return j // the rest is for the program
		case !strings.HasPrefix(args[i], "-"):
			j.Patterns = append(j.Patterns, args[i])
		case !hasValue && slices.Contains(slices.Concat(choosingFlags, valueFlags), name):
			i = min(i+1, len(args)-1)
		}
		if strings.HasPrefix(args[first], "-") && (name == "race" || slices.Contains(choosingFlags, name)) {
			j.Flags = append(j.Flags, args[first:i+1]...)
		}
	}
	if j.Patterns == nil {
		j.Patterns = []string{"."}
	}
	return j
}
