package toolchain

import (
	"context"
	"debug/elf"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"strings"
)

// Go compiles a generic function again in every package that uses it, and nearly
// all of the library is generic: a cell that calls a solver would take seconds.
// So cells are compiled against a lean copy of the library, in which the generic
// functions that the worker holds are hollow, and then linked to the worker's.

// isLibrary reports whether a package, or a symbol in one, is of the library.
func isLibrary(name string) bool {
	return strings.HasPrefix(name, Module+"/") && !strings.HasPrefix(name, Module+"/kernel/") &&
		!strings.HasPrefix(name, Module+"/internal/kernel/")
}

// compileLean builds the lean copy.
func (in *Installation) compileLean(ctx context.Context) error {
	held, err := heldGenerics(in.Worker())
	if err != nil {
		return err
	}
	overlay := map[string]string{}
	for _, p := range in.Packages {
		files, _ := filepath.Glob(filepath.Join(p.Dir, "*.go"))
		for _, file := range files {
			if !isLibrary(p.ImportPath) {
				break
			}
			lean, err := hollow(file, func(name string) bool { return held[p.ImportPath+"."+name] })
			if err != nil {
				return err
			}
			overlay[file] = filepath.Join(in.dir, "lean", p.ImportPath, filepath.Base(file))
			if err := writeFile(overlay[file], lean); err != nil {
				return err
			}
		}
	}
	list := filepath.Join(in.dir, "lean", "overlay.json")
	if err := writeOverlay(list, overlay); err != nil {
		return err
	}
	packages, err := in.Go.list(ctx, in.Source(), append([]string{"-overlay=" + list}, preloaded()...)...)
	for _, p := range packages {
		if isLibrary(p.ImportPath) {
			in.Lean[p.ImportPath] = p.Export
		}
	}
	return err
}

// heldGenerics returns the generic functions that the worker has code for, as
// path.F or path.T.M. Those that are always inlined are not among them.
func heldGenerics(worker string) (map[string]bool, error) {
	file, err := elf.Open(worker)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	symbols, err := file.DynamicSymbols()
	held := map[string]bool{}
	for _, s := range symbols {
		if before, _, shaped := strings.Cut(s.Name, "[go.shape."); shaped && isLibrary(s.Name) {
			name := before + s.Name[strings.LastIndexByte(s.Name, ']')+1:]
			held[strings.NewReplacer("(*", "", ")", "").Replace(name)] = true
		}
	}
	return held, err
}

// hollow returns a file in which the chosen functions do nothing but let their
// arguments escape. Their bodies stay, as dead code, to keep the imports in use.
// The endless loop comes first, so that the compiler has next to no code to write.
func hollow(path string, chosen func(name string) bool) ([]byte, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, path, text, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	var lean []byte
	done := 0
	insert := func(at token.Pos, code string) {
		offset := fset.Position(at).Offset
		lean, done = append(append(lean, text[done:offset]...), code...), offset
	}
	for _, decl := range file.Decls {
		f, ok := decl.(*ast.FuncDecl)
		if !ok || f.Body == nil {
			continue
		}
		name, params := describeFunction(f)
		if chosen(name) {
			insert(f.Pos(), "\n//go:noinline\n")
			insert(f.Body.Lbrace, "{ for {}; if false ")
			insert(f.Body.End(), fmt.Sprintf("; panic([]interface{}{%s}) }", strings.Join(params, ", ")))
		}
	}
	return append(lean, text[done:]...), nil
}

// describeFunction returns a function's name, as F or T.M, and those of its
// receiver and parameters.
func describeFunction(f *ast.FuncDecl) (name string, params []string) {
	name, fields := f.Name.Name, f.Type.Params.List
	if f.Recv != nil {
		fields = append(f.Recv.List[:1:1], fields...)
		for n := range ast.Preorder(f.Recv.List[0].Type) {
			if receiver, ok := n.(*ast.Ident); ok {
				name = receiver.Name + "." + name
				break
			}
		}
	}
	for _, field := range fields {
		for _, param := range field.Names {
			if param.Name != "_" {
				params = append(params, param.Name)
			}
		}
	}
	return name, params
}
