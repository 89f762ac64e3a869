package generate

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"github.com/gopherlab/gopherlab/internal/kernel/compile/goast"
)

// A type that gains a method is a new type to Go. An interface value that the worker
// could not move to it, such as one in a channel, is moved when a cell looks at it.

// mayAssertOld reports whether the assertion x.(t) could meet such a value.
func (w *writer) mayAssertOld(t ast.Expr) bool {
	target := w.Types[t]
	return w.Next.MethodsChanged && target.IsType() &&
		(types.IsInterface(target.Type) || w.Next.TypesIn(target.Type) != nil)
}

// mayCompareOld reports the same for the comparison x == y.
func (w *writer) mayCompareOld(x, y ast.Expr) bool {
	_, isInterface := w.TypeOf(x).Underlying().(*types.Interface)
	_, isParameter := types.Unalias(w.TypeOf(x)).(*types.TypeParam)
	other := w.Types[y]
	return w.Next.MethodsChanged && isInterface && !isParameter && other.IsValue() && !other.IsNil() &&
		(types.IsInterface(other.Type) || w.Next.TypesIn(other.Type) != nil)
}

func (w *writer) upgraded(x ast.Expr) string { return rt + "Upgraded(" + w.Text(x) + ")" }

func (w *writer) prepareTypeSwitch(s *ast.TypeSwitchStmt) {
	var guard *ast.TypeAssertExpr
	switch assign := s.Assign.(type) {
	case *ast.ExprStmt:
		guard = assign.X.(*ast.TypeAssertExpr)
	case *ast.AssignStmt:
		guard = assign.Rhs[0].(*ast.TypeAssertExpr)
	}
	iface, ok := w.TypeText(w.TypeOf(guard.X))
	if !ok || !slices.ContainsFunc(s.Body.List, func(clause ast.Stmt) bool {
		return slices.ContainsFunc(clause.(*ast.CaseClause).List, w.mayAssertOld)
	}) {
		return
	}
	w.Replaced[guard] = w.upgraded(guard.X) + ".(type)"
	for _, name := range goast.DeclaredBy(s.Assign) {
		for _, clause := range s.Body.List {
			if list := clause.(*ast.CaseClause).List; len(list) != 1 || w.Types[list[0]].IsNil() {
				w.narrowed[clause] = fmt.Sprintf("%s, _ := %[1]s.(%s); _ = %[1]s; ", name.Name, iface)
			}
		}
	}
}
