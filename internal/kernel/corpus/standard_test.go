package corpus_test

import (
	"fmt"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/gopherlab/gopherlab/internal/kernel/session"
)

// summary declares a function that prints of a variable what is the same in every process.
const summary = `
import "fmt"
import "reflect"
func summarise(name string, pointer any) {
	v, size := reflect.ValueOf(pointer).Elem(), 0
	if k := v.Kind(); k == reflect.Map || k == reflect.Slice || k == reflect.String {
		size = v.Len()
	}
	fmt.Println(name, v.IsZero(), size)
}
`

var setByTheBuild = []string{"runtime.MemProfileRate", "go/build.ToolDir"}

// uses returns statements that refer to each function of a package, under a name,
// and print the state of each variable.
func uses(p *types.Package, as string) string {
	var code strings.Builder
	for _, name := range p.Scope().Names() {
		switch object := p.Scope().Lookup(name).(type) {
		case *types.Var:
			if object.Exported() && !slices.Contains(setByTheBuild, p.Path()+"."+name) {
				fmt.Fprintf(&code, "summarise(%q, &%s.%s)\n", name, as, name)
			}
		case *types.Func:
			if object.Exported() && object.Signature().TypeParams().Len() == 0 {
				fmt.Fprintf(&code, "fmt.Println(%q, reflect.ValueOf(%s.%[1]s).Type())\n", name, as)
			}
		}
	}
	return code.String()
}

// TestStandardPackages imports each package in one cell and uses it in the next,
// which has to find it as a plain program does.
func TestStandardPackages(t *testing.T) {
	long(t)
	var paths []string
	for _, l := range libraries(t, "std") {
		paths = append(paths, l.path)
	}
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedTypes}, paths...)
	if err != nil {
		t.Fatal(err)
	}
	want := plainOutput(t, loaded)
	for i, p := range loaded {
		t.Run(strings.ReplaceAll(p.PkgPath, "/", ":"), func(t *testing.T) {
			t.Parallel()
			s := session.New(session.Config{Dir: t.TempDir()})
			defer s.Close()
			first := fmt.Sprintf("import _ %q\nimport p %[1]q", p.PkgPath)
			out, err := run(t.Context(), s, []string{first, summary + uses(p.Types, "p") + "_ = 0"})
			if err == nil {
				err = differ(out.stdout, want[i])
			}
			judge(t, "import", p.PkgPath, err)
		})
	}
}

// plainOutput returns what the uses of each package print in one ordinary program.
func plainOutput(t *testing.T, loaded []*packages.Package) []string {
	imports, main := "package main\n", "func main() {\n"
	for i, p := range loaded {
		name := fmt.Sprint("p", i)
		if code := uses(p.Types, name); code != "" {
			imports, main = imports+fmt.Sprintf("import %s %q\n", name, p.PkgPath), main+code
		}
		main += "fmt.Println(\"----\")\n"
	}
	file := filepath.Join(t.TempDir(), "main.go")
	if err := os.WriteFile(file, []byte(imports+summary+main+"}\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	out, err := exec.CommandContext(t.Context(), "go", "run", file).CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return strings.Split(string(out), "----\n")
}
