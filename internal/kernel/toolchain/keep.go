package toolchain

import (
	"cmp"
	"fmt"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"
)

// maxInstances bounds the instances of one generic that the worker holds.
const maxInstances = 32

// registerSource is the assembly of the worker's package main. 4 is NOSPLIT.
const registerSource = `
TEXT ·register(SB), 4, $0-0
	JMP runtime·addmoduledata(SB)
`

// workerSource returns the worker's package main. It refers to all that the
// given packages export, so that the linker keeps it for cells to use. A cell
// that is linked against the stub also takes from it the version that it expects,
// and the function that registers it with the runtime.
func workerSource(packages map[string]*Package, paths []string) ([]byte, error) {
	aliases := map[string]string{}
	qualify := func(p *types.Package) string {
		aliases[p.Path()] = cmp.Or(aliases[p.Path()], fmt.Sprint("p", len(aliases)))
		return aliases[p.Path()]
	}
	var imports, kept strings.Builder
	fset, known := token.NewFileSet(), map[string]*types.Package{}
	for _, path := range paths {
		p, err := readTypes(fset, known, packages[path])
		if err != nil {
			return nil, err
		}
		fmt.Fprintf(&imports, "import _ %q\n", path)
		for _, name := range p.Scope().Names() {
			for _, reference := range references(p.Scope().Lookup(name), qualify) {
				fmt.Fprintf(&kept, "\t%s,\n", reference)
			}
		}
	}
	for _, path := range slices.Sorted(maps.Keys(aliases)) {
		fmt.Fprintf(&imports, "import %s %q\n", aliases[path], path)
	}
	return fmt.Appendf(nil, `package main

import _ "unsafe"
import "%s/internal/kernel/worker"
import "%[1]s/cmd/worker/plain"
%s
//go:linkname version go:link.abihash.%s
var version string

func register()

//go:linkname setFileLog internal/testlog.SetLogger
func setFileLog(worker.FileLog)

var kept = []any{
	&version, register, &plain.Kept,
%s}

func main() {
	worker.Exports = append(worker.Exports, kept)
	setFileLog(worker.Files)
	worker.Main()
}
`, Module, &imports, stubName, &kept), nil
}

// references returns expressions that make the linker keep an object.
func references(object types.Object, qualify types.Qualifier) []string {
	format := "%s.%s%s"
	switch object.(type) {
	case *types.Const:
		return nil
	case *types.Var:
		format = "&" + format
	case *types.TypeName:
		if constraint, ok := object.Type().Underlying().(*types.Interface); ok && !constraint.IsMethodSet() {
			return nil
		}
		format = "(*" + format + ")(nil)"
	}
	var all []string
	for _, arguments := range instances(object) {
		var names []string
		for _, t := range arguments {
			names = append(names, types.TypeString(t, qualify))
		}
		list := ""
		if names != nil {
			list = "[" + strings.Join(names, ", ") + "]"
		}
		all = append(all, fmt.Sprintf(format, qualify(object.Pkg()), object.Name(), list))
	}
	return all
}

// instances returns the lists of type arguments with which the worker holds an
// exported object: for the library all that its constraints name, or the usual numbers,
// and otherwise one, for the sake of the code that it needs.
func instances(object types.Object) [][]types.Type {
	generic, ok := object.Type().(interface{ TypeParams() *types.TypeParamList })
	if !object.Exported() {
		return nil
	}
	if _, isVariable := object.(*types.Var); isVariable || !ok || generic.TypeParams().Len() == 0 {
		return [][]types.Type{nil}
	}
	lists := [][]types.Type{nil}
	for param := range generic.TypeParams().TypeParams() {
		choices := terms(param.Constraint())
		switch number := types.Typ[types.Float64]; {
		case choices == nil && object.Pkg().Path() == Module+"/ops": // the entries of a vector or a grid
			choices = []types.Type{number, types.Typ[types.Complex128], types.Typ[types.Int]}
		case choices == nil || !isLibrary(object.Pkg().Path()):
			choices = []types.Type{number, types.NewSlice(number)}
		}
		var longer [][]types.Type
		for _, list := range lists {
			for _, choice := range choices {
				longer = append(longer, append(slices.Clone(list), choice))
			}
		}
		lists = longer[:min(len(longer), maxInstances)]
	}
	return slices.DeleteFunc(lists, func(arguments []types.Type) bool {
		_, err := types.Instantiate(nil, object.Type(), arguments, true)
		return err != nil
	})
}

// terms returns the types that a constraint names.
func terms(constraint types.Type) (named []types.Type) {
	switch t := constraint.Underlying().(type) {
	case *types.Interface:
		for embedded := range t.EmbeddedTypes() {
			named = append(named, terms(embedded)...)
		}
		return named
	case *types.Union:
		for term := range t.Terms() {
			named = append(named, terms(term.Type())...)
		}
		return named
	}
	return []types.Type{constraint}
}
