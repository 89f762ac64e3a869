package generate

import (
	"fmt"
	"go/ast"
	"go/constant"
	"regexp"
	"slices"
	"strings"

	"github.com/gopherlab/gopherlab/internal/kernel/compile/check"
	"github.com/gopherlab/gopherlab/internal/kernel/compile/goast"
	"github.com/gopherlab/gopherlab/internal/kernel/wire"
)

// definesFlag matches the functions of package flag that define one, which can be done only once.
var definesFlag = regexp.MustCompile(`^flag\.(Bool|Duration|Float64|U?[iI]nt(64)?|String|Text|)(Var|Func)?$`)

// freshFlags returns code that lets the cell define its flags again. A whole program starts with none.
func (w *writer) freshFlags() string {
	names, usesFlags := goast.Set{}, false
	for _, s := range append(slices.Clip(w.Declarations), w.Source) {
		usesFlags = usesFlags || s.Imports["flag"] == "flag"
	}
	for n := range ast.Preorder(w.Source.Tree) {
		if call, ok := n.(*ast.CallExpr); ok && definesFlag.MatchString(goast.FullName(w.Callee(call))) {
			name := call.Args[0]
			if strings.HasSuffix(w.Callee(call).Name(), "Var") {
				name = call.Args[min(1, len(call.Args)-1)]
			}
			if value := w.Types[name].Value; value != nil {
				names[constant.StringVal(value)] = true
			}
		}
	}
	callsMain := func(st *check.Step) bool { return st.Call != nil && st.Call.Key == "main" }
	if usesFlags && slices.ContainsFunc(w.Steps, callsMain) {
		clear(names)
	} else if len(names) == 0 {
		return ""
	}
	return fmt.Sprintf("%sCommand(%q, %q)\n", rt, wire.ForgetFlags, strings.Join(names.Sorted(), " "))
}
