package export

import (
	"fmt"
	"go/types"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gopherlab/gopherlab/internal/kernel/compile/check"
	"github.com/gopherlab/gopherlab/internal/kernel/compile/emit"
	"github.com/gopherlab/gopherlab/internal/kernel/compile/goast"
	"github.com/gopherlab/gopherlab/internal/kernel/toolchain"
)

var (
	neededUnit = regexp.MustCompile("\n" + emit.Needs + ".*")
	// inventedName matches the symbols that stand for none of the user's names: those
	// of temporaries and cells, with no hash, and those of forwarders and slots.
	inventedName = regexp.MustCompile(check.Mark + `(\d{0,4}|[0-9a-f]{16}[fs])$`)
)

// withPlainNames returns the program's file, in which each symbol has the user's name for
// it, with a number if that is needed to tell it from another.
func (x *exporter) withPlainNames(ws *toolchain.Workspace, imports []emit.Import, code string) string {
	code = neededUnit.ReplaceAllString(code, "")
	names, given := map[string]string{"_": "_"}, goast.Set{"main": true, "init": true}
	give := func(symbol, base string, invented bool) {
		isFree := func(name string) bool {
			usersOwn := name == base && !invented
			return !given[name] && types.Universe.Lookup(name) == nil && (usersOwn || !x.taken[name])
		}
		name := base
		for n := 2; !isFree(name); n++ {
			name = fmt.Sprint(base, n)
		}
		names[symbol], given[name] = name, true
	}
	for _, symbol := range emit.SymbolPattern.FindAllString(code, -1) { // the notebook's own names choose first
		if names[symbol] == "" && !slices.ContainsFunc(imports, func(i emit.Import) bool { return i.Name == symbol }) {
			base := check.Plain(strings.Replace(symbol, toolchain.SharedPrefix, "_", 1))
			give(symbol, base, x.hidden[symbol] || inventedName.MatchString(symbol))
		}
	}
	var list string
	for _, i := range imports {
		declared := path.Base(i.Path)
		if p := ws.Package(i.Path); p != nil {
			declared = p.Name
		}
		if names[i.Name] == "" {
			give(i.Name, declared, x.declared[declared])
		}
		if names[i.Name] != declared {
			list += names[i.Name] + " "
		}
		list += strconv.Quote(i.Path) + "\n"
	}
	if list != "" {
		list = "import (\n" + list + ")\n\n"
	}
	return "package main\n\n" + list + emit.SymbolPattern.ReplaceAllStringFunc(code, func(symbol string) string {
		return names[symbol]
	})
}
