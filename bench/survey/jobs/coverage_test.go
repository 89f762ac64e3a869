package jobs

import (
	"go/types"
	"path"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

func TestEveryPublicOperationHasAJob(t *testing.T) {
	const module = "github.com/gopherlab/gopherlab/"
	mode := packages.NeedName | packages.NeedTypes | packages.NeedTypesInfo | packages.NeedSyntax
	loaded, err := packages.Load(&packages.Config{Mode: mode}, ".", module+"ops/...", module+"plots")
	if err != nil || packages.PrintErrors(loaded) > 0 {
		t.Fatal("the packages do not load:", err)
	}
	used := map[*types.Func]bool{}
	for _, object := range loaded[slices.IndexFunc(loaded, func(p *packages.Package) bool { return p.Name == "jobs" })].TypesInfo.Uses {
		if f, ok := object.(*types.Func); ok {
			used[f.Origin()] = true
		}
	}
	for _, p := range loaded {
		if p.Name == "jobs" || strings.Contains(p.PkgPath, "/internal/") {
			continue
		}
		t.Run(path.Base(p.PkgPath), func(t *testing.T) {
			var missing []string
			for name, f := range operations(p.Types) {
				if !used[f] {
					missing = append(missing, name)
				}
			}
			if slices.Sort(missing); len(missing) > 0 {
				t.Error("no job calls", strings.Join(missing, ", "))
			}
		})
	}
}

// operations returns a package's exported functions and methods by name, less those that only describe a value.
func operations(p *types.Package) map[string]*types.Func {
	found := map[string]*types.Func{}
	for _, name := range p.Scope().Names() {
		switch object := p.Scope().Lookup(name); {
		case !object.Exported():
		case isA[*types.Func](object):
			found[name] = object.(*types.Func)
		case isA[*types.TypeName](object) && isA[*types.Named](object.Type()):
			for m := range object.Type().(*types.Named).Methods() {
				if m.Exported() && !slices.Contains([]string{"String", "Format", "Error", "Unwrap"}, m.Name()) {
					found[name+"."+m.Name()] = m
				}
			}
		}
	}
	return found
}

func isA[T any](v any) bool {
	_, ok := v.(T)
	return ok
}
