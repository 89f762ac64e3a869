package generate

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/gopherlab/gopherlab/internal/kernel/compile/goast"
)

// standIns are the names in package cellrt that replace what would end the worker,
// could not be interrupted, or must not be repeated by a replay.
var standIns = map[string]string{
	"os.Exit":      "Exit",
	"syscall.Exit": "Exit",
	"os.OpenFile":  "OpenFile",
	"time.Sleep":   "Sleep",
	"fmt.Scan":     "Scan",
	"fmt.Scanf":    "Scanf",
	"fmt.Scanln":   "Scanln",
	"log.Fatal":    "StandardLog.Fatal",
	"log.Fatalf":   "StandardLog.Fatalf",
	"log.Fatalln":  "StandardLog.Fatalln",
}

// standIn returns the code that replaces a name or a selector, or "".
func (w *writer) standIn(x ast.Expr) string {
	obj := w.Denotes(x)
	name := goast.FullName(obj)
	if standIns[name] != "" {
		return rt + standIns[name]
	}
	method, ok := x.(*ast.SelectorExpr)
	if !ok {
		return ""
	}
	switch on := goast.FullName(w.Denotes(method.X)); {
	case strings.HasPrefix(name, "(*log.Logger).Fatal") && w.Types[method.X].IsValue():
		return rt + "Logger(" + w.Text(method.X) + ".Output)." + obj.Name()
	case on == "os.Stderr" && (name == "(*os.File).Write" || name == "(*os.File).WriteString"):
		return rt + "Stderr." + obj.Name()
	case on == "os.Stdin" && name == "(*os.File).Read":
		return rt + "Stdin.Read"
	}
	return ""
}

var (
	streams = map[string]string{"os.Stderr as io.Writer": "Stderr", "os.Stdin as io.Reader": "Stdin"}
	guards  = map[string]string{"func()": "Guard", "func() error": "GuardError"}
)

// standInArguments replaces the standard streams among a call's arguments, and guards
// the functions that another package is going to call in goroutines of its own.
func (w *writer) standInArguments(call *ast.CallExpr) {
	sig, ok := w.TypeOf(call.Fun).(*types.Signature)
	if !ok {
		return
	}
	f := w.Callee(call)
	spawns := f != nil && goast.IsForeign(f) && slices.Contains([]string{"Go", "TryGo", "AfterFunc"}, f.Name())
	for i, arg := range call.Args[:min(len(call.Args), sig.Params().Len())] {
		param := sig.Params().At(i).Type().String()
		if stream := streams[goast.FullName(w.Denotes(arg))+" as "+strings.TrimPrefix(param, "[]")]; stream != "" {
			w.Replaced[arg] = rt + stream
		} else if spawns && guards[param] != "" {
			delete(w.Replaced, arg) // code may be written twice
			w.Replaced[arg] = rt + guards[param] + "(" + w.Text(arg) + ")"
		}
	}
}
