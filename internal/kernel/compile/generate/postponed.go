package generate

import (
	"go/ast"
	"go/types"
	"strings"

	"github.com/gopherlab/gopherlab/internal/kernel/compile/emit"
)

// Both go and defer evaluate a call's operands at once, and make the call later.
var (
	spawn         = emit.NewTemplate(`{ $operands$rt.Go(func() { $line$call }) }`)
	deferReported = emit.NewTemplate(`{ ${operands}defer $rt.Defer(func() { $line$call }) }`)
)

// goStatement has a call made by a goroutine that can be stopped and whose panic is caught.
func (w *writer) goStatement(call *ast.CallExpr) string {
	if w.Next.EntityOf(w.Callee(call)).PinsArguments() {
		w.verbatim[call] = true
		return ""
	}
	operands, later := w.postponed(call)
	if w.Outcomes(call) != nil {
		later = w.Reporting(call, later, "Unread")
	}
	return spawn.Fill(emit.Fields{"operands": operands, "line": w.Line(call.Pos()), "call": later})
}

// deferStatement reports the error of a call that the top level defers.
func (w *writer) deferStatement(call *ast.CallExpr) string {
	if w.Denotes(call.Fun) == types.Universe.Lookup("recover") {
		return "defer recover()"
	}
	if w.Outcomes(call) == nil {
		w.verbatim[call] = true
		return ""
	}
	operands, later := w.postponed(call)
	later = w.Reporting(call, later, "UnreadDeferred")
	return deferReported.Fill(emit.Fields{"operands": operands, "line": w.Line(call.Pos()), "call": later})
}

// postponed returns code that evaluates a call's operands, and the call on them.
func (w *writer) postponed(call *ast.CallExpr) (operands, later string) {
	temporaries := 0
	evaluate := func(x ast.Expr) string {
		var names []string
		for range w.ResultsOf(x) {
			names, temporaries = append(names, emit.Temporary("go", temporaries)), temporaries+1
		}
		value := w.Text(x)
		switch ast.Unparen(x).(type) {
		case *ast.BinaryExpr, *ast.UnaryExpr: // such as 1 << n, whose type depends on where it stands
			if t, ok := w.TypeText(w.TypeOf(x)); ok {
				value = "(" + t + ")(" + value + ")"
			}
		}
		operands += strings.Join(names, ", ") + " := " + value + "; "
		return strings.Join(names, ", ")
	}
	var fun string
	if f := w.Callee(call); f != nil && f.Signature().Recv() == nil || w.Types[call.Fun].IsBuiltin() {
		w.NoteCall(call)
		w.standInArguments(call)
		fun = w.Text(call.Fun)
	} else {
		fun = evaluate(call.Fun)
	}
	var args []string
	for _, arg := range call.Args {
		if tv := w.Types[arg]; tv.Value != nil || tv.IsNil() || w.isGenericFunction(arg) {
			args = append(args, w.Text(arg)) // no variable could hold it
		} else {
			args = append(args, evaluate(arg))
		}
	}
	if call.Ellipsis.IsValid() {
		args[len(args)-1] += "..."
	}
	return operands, fun + "(" + strings.Join(args, ", ") + ")"
}

func (w *writer) isGenericFunction(x ast.Expr) bool {
	f, ok := w.Denotes(x).(*types.Func)
	return ok && f.Signature().TypeParams().Len() > 0
}
