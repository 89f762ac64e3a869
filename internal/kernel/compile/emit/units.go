package emit

import (
	"fmt"
	"path"
	"regexp"
	"strconv"
	"strings"

	"github.com/gopherlab/gopherlab/internal/kernel/compile/check"
	"github.com/gopherlab/gopherlab/internal/kernel/compile/goast"
)

// Units are the declarations that generated code can draw on, by the symbol that
// each declares. A program gets only those that it leads to.
type Units map[string]string

// NewUnits returns the units of an empty notebook.
func NewUnits() Units {
	units := Units{}
	units.Import(check.RuntimePath)
	return units
}

// SymbolPattern matches the names that generated code has made.
var SymbolPattern = regexp.MustCompile(`[\pL\pN_]*` + check.Mark + `[0-9a-z]*`)

// Needs starts a line that names a unit which goes with the one above.
const Needs = "//needs "

var (
	majorVersion = regexp.MustCompile(`/v\d+$`)
	nonLetters   = regexp.MustCompile(`\W`)
)

func importName(importPath string) string {
	name := path.Base(majorVersion.ReplaceAllString(importPath, ""))
	return Temporary(nonLetters.ReplaceAllString(name, ""), check.Hash(importPath)[:6])
}

// Import adds the import of a package, and returns the name that it has there.
func (u Units) Import(path string) string {
	name := importName(path)
	u[name] = fmt.Sprintf("import %s %q", name, path)
	return name
}

// An Import is a package under the name that generated code has for it.
type Import struct{ Name, Path string }

// Needed returns all that some code leads to, in the order in which it is first named.
func (u Units) Needed(code string) (imports []Import, declarations []string) {
	seen := goast.Set{}
	for queue := []string{code}; len(queue) > 0; queue = queue[1:] {
		for _, symbol := range SymbolPattern.FindAllString(queue[0], -1) {
			unit := u[symbol]
			if unit == "" || seen[symbol] {
				continue
			}
			seen[symbol] = true
			if quoted, isImport := strings.CutPrefix(unit, "import "+symbol+" "); isImport {
				path, _ := strconv.Unquote(quoted) // Import has quoted it
				imports = append(imports, Import{symbol, path})
			} else {
				declarations, queue = append(declarations, unit), append(queue, unit)
			}
		}
	}
	return imports, declarations
}

// Paths returns the packages that have to be built for some imports.
func Paths(imports []Import) (paths []string) {
	for _, i := range imports {
		if i.Path != "unsafe" {
			paths = append(paths, i.Path)
		}
	}
	return paths
}

// ForEffect returns the imports of packages that are only to be initialised.
func ForEffect(paths []string) (imports []Import) {
	for _, path := range paths {
		imports = append(imports, Import{"_", path})
	}
	return imports
}
