package gopherlab_test

import (
	"go/types"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

var (
	// forGeneratedCode are the packages that only compiled cells, exports and translated kernels call.
	forGeneratedCode = []string{"cellrt", "commands", "program", "jit"}
	// standard are the methods that the standard library calls.
	standard = strings.Fields("String Error Unwrap Format MarshalJSON UnmarshalJSON")
	// forMaintainers are the pages that are no part of the manual.
	forMaintainers = []string{"architecture.md", "engine.md", "linking.md", "performance.md"}
)

// A name that users can reach is one that the project has to keep. So it is in the manual,
// or else in testdata/unshown.txt with the reason why it cannot be hidden.
func TestExportedNamesAreInTheManual(t *testing.T) {
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedTypes},
		"./cuda/...", "./kernel/...", "./kernels/...", "./ops/...", "./plots/...")
	if err != nil || packages.PrintErrors(loaded) > 0 {
		t.Fatal("the packages do not load:", err)
	}
	shown, excused, count := shownWords(t), strings.Fields(read(t, "testdata/unshown.txt")), 0
	for _, p := range loaded {
		if strings.Contains(p.PkgPath, "/internal/") || slices.Contains(forGeneratedCode, p.Name) {
			continue
		}
		names := reachable(p.Types)
		// A type need not be named if it is that of something that is.
		var mentioned string
		for _, object := range names {
			if _, isType := object.(*types.TypeName); !isType && shown[object.Name()] {
				mentioned += " " + object.Type().String()
			}
		}
		var unshown []string
		for name, object := range names {
			if !shown[object.Name()] && !regexp.MustCompile(`/`+name+`\b`).MatchString(mentioned) {
				if count++; !slices.Contains(excused, name) {
					unshown = append(unshown, name)
				}
			}
		}
		if slices.Sort(unshown); unshown != nil {
			t.Errorf("show these in the manual, or hide them: %v", unshown)
		}
	}
	t.Logf("the manual does not show %d exported names", count)
}

// reachable returns the exported names of a package, with the methods and fields of its types.
func reachable(p *types.Package) map[string]types.Object {
	names := map[string]types.Object{}
	for _, name := range p.Scope().Names() {
		object := p.Scope().Lookup(name)
		if !object.Exported() {
			continue
		}
		names[p.Name()+"."+name] = object
		if _, isType := object.(*types.TypeName); isType {
			for _, member := range members(object.Type()) {
				if member.Exported() && !slices.Contains(standard, member.Name()) {
					names[p.Name()+"."+name+"."+member.Name()] = member
				}
			}
		}
	}
	return names
}

func members(t types.Type) (all []types.Object) {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	for _, receiver := range []types.Type{t, types.NewPointer(t)} {
		for m := range types.NewMethodSet(receiver).Methods() {
			all = append(all, m.Obj())
		}
	}
	if fields, ok := t.Underlying().(*types.Struct); ok {
		for f := range fields.Fields() {
			if all = append(all, f); f.Embedded() {
				all = append(all, members(f.Type())...)
			}
		}
	}
	return all
}

// shownWords returns the words that the manual sets as code.
func shownWords(t *testing.T) map[string]bool {
	pages, _ := filepath.Glob("docs/*.md")
	code, word, words := regexp.MustCompile("(?s)```.*?```|`.*?`"), regexp.MustCompile(`\w+`), map[string]bool{}
	for _, page := range append(pages, "README.md") {
		if !slices.Contains(forMaintainers, filepath.Base(page)) {
			for _, w := range word.FindAllString(strings.Join(code.FindAllString(read(t, page), -1), " "), -1) {
				words[w] = true
			}
		}
	}
	return words
}

func read(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}
