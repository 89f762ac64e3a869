package toolchain

import (
	"fmt"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"
)

// workerSource returns the worker's package main. It refers to all that the
// given packages export, so that the linker keeps it for cells to use.
func workerSource(packages map[string]*Package, paths []string) ([]byte, error) {
	var imports, kept strings.Builder
	fset, known := token.NewFileSet(), map[string]*types.Package{}
	for i, path := range paths {
		p, err := readTypes(fset, known, packages[path])
		if err != nil {
			return nil, err
		}
		alias := "_"
		for _, name := range p.Scope().Names() {
			for _, reference := range references(p.Scope().Lookup(name), fmt.Sprintf("p%d.%s", i, name)) {
				alias = fmt.Sprint("p", i)
				fmt.Fprintf(&kept, "\t%s,\n", reference)
			}
		}
		fmt.Fprintf(&imports, "import %s %q\n", alias, path)
	}
	return fmt.Appendf(nil, `package main

import "%s/kernel/worker"
%s
var kept = []any{
%s}

func main() {
	worker.Exports = append(worker.Exports, kept)
	worker.Main()
}
`, Module, &imports, &kept), nil
}

// references returns expressions that make the linker keep an object.
func references(object types.Object, name string) []string {
	if !object.Exported() {
		return nil
	}
	format := "%s"
	switch object.(type) {
	case *types.Const:
		return nil
	case *types.Var:
		return []string{"&" + name}
	case *types.TypeName:
		if constraint, ok := object.Type().Underlying().(*types.Interface); ok && !constraint.IsMethodSet() {
			return nil
		}
		format = "(*%s)(nil)"
	}
	var all []string
	for _, arguments := range instances(object.Type()) {
		all = append(all, fmt.Sprintf(format, name+arguments))
	}
	return all
}

// instances returns lists of type arguments for t, in brackets: each of the
// library's scalars, or slices of them, wherever they fit. The worker then
// holds the code for those, and what that code needs.
func instances(t types.Type) []string {
	generic, ok := t.(interface{ TypeParams() *types.TypeParamList })
	if !ok || generic.TypeParams().Len() == 0 {
		return []string{""}
	}
	n := generic.TypeParams().Len()
	found := map[string]bool{}
	for _, kind := range []types.BasicKind{types.Float32, types.Float64, types.Complex64, types.Complex128} {
		for sliced := range 1 << min(n, 4) {
			arguments, names := make([]types.Type, n), make([]string, n)
			for i := range arguments {
				if arguments[i] = types.Typ[kind]; sliced>>i&1 != 0 {
					arguments[i] = types.NewSlice(arguments[i])
				}
				names[i] = arguments[i].String()
			}
			if _, err := types.Instantiate(nil, t, arguments, true); err == nil {
				found["["+strings.Join(names, ", ")+"]"] = true
				break
			}
		}
	}
	return slices.Sorted(maps.Keys(found))
}
