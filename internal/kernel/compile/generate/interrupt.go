package generate

import (
	"go/ast"
	"slices"
	"strings"

	"github.com/gopherlab/gopherlab/internal/kernel/compile/emit"
	"github.com/gopherlab/gopherlab/internal/kernel/compile/goast"
)

// Code looks for an interrupt by testing one of the flags of package cellrt.
var (
	pollIfStopping   = "if " + rt + "Stopping != 0 { " + rt + "Poll() }; "
	pollIfDoomed     = "if " + rt + "Doomed != 0 { " + rt + "Poll() }; "
	pollIfCalledBack = "if " + rt + "Overdue != 0 { " + rt + "CalledBack() }; "
)

// Checkpoint implements [emit.Target].
func (*writer) Checkpoint() string { return pollIfDoomed }

// checkRecursion makes a function look for an interrupt before its first call,
// which spares the calls that end a recursion.
func (w *writer) checkRecursion(body *ast.BlockStmt) {
	if i := slices.IndexFunc(body.List, func(s ast.Stmt) bool { return !w.IsQuick(s) }); i >= 0 {
		w.before[body.List[i]] = pollIfStopping
	}
}

// checkedCall returns a call at the top level whose results are used only if
// there has been no interrupt, or "" if it needs no such check.
func (w *writer) checkedCall(call *ast.CallExpr) string {
	checks := []string{"", "Returned", "Returned2", "Returned3", "Returned4"}
	_, real := w.RealCall(call)
	n, f := len(w.ResultsOf(call)), w.Callee(call)
	if !w.TopLevel || !real || w.verbatim[call] || n == 0 || n >= len(checks) ||
		w.IsQuick(call) || goast.InPackages(f, goast.Computing) {
		return ""
	}
	return rt + checks[n] + "(" + w.Splice(call) + ")"
}

// needsCheckpoint reports whether to look for an interrupt between a statement and
// those that follow it. That is not done where it would skip a clean-up.
func (w *writer) needsCheckpoint(s ast.Stmt, following []ast.Stmt) bool {
	switch s := s.(type) {
	case *ast.ExprStmt:
		if call, ok := ast.Unparen(s.X).(*ast.CallExpr); ok && w.Types[call.Fun].IsBuiltin() {
			return false // panic has to stay the last statement
		}
	case *ast.AssignStmt, *ast.DeclStmt:
	default:
		return false
	}
	if !w.MayBlock(s) {
		return false
	}
	for i, next := range following {
		_, deferred := next.(*ast.DeferStmt)
		if method := w.mutexCall(next); method != nil || deferred && i == 0 {
			return method != nil && unlockers[method.Sel.Name] != ""
		}
	}
	return true
}

var unlockers = map[string]string{"Lock": "Unlock", "RLock": "RUnlock"}

// mutexCall returns the method of a mutex that a statement calls, or nil.
func (w *writer) mutexCall(s ast.Stmt) *ast.SelectorExpr {
	if e, ok := s.(*ast.ExprStmt); ok {
		if call, ok := e.X.(*ast.CallExpr); ok && len(call.Args) == 0 {
			method, _ := call.Fun.(*ast.SelectorExpr)
			name := goast.FullName(w.Denotes(call.Fun))
			if strings.HasPrefix(name, "(*sync.Mutex).") || strings.HasPrefix(name, "(*sync.RWMutex).") {
				return method
			}
		}
	}
	return nil
}

// afterLock returns code that gives a lock back, if a statement has been given it
// only after an interrupt.
func (w *writer) afterLock(s ast.Stmt) string {
	method := w.mutexCall(s)
	if method == nil || unlockers[method.Sel.Name] == "" {
		return ""
	}
	return giveBack.Fill(emit.Fields{"mutex": w.Text(method.X), "unlock": unlockers[method.Sel.Name]})
}

var giveBack = emit.NewTemplate(`; if $rt.Doomed != 0 { $rt.Locked(func() { $mutex.$unlock() }) }`)
