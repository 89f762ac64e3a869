package generate

import (
	"fmt"
	"go/ast"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/gopherlab/gopherlab/internal/kernel/compile/check"
	"github.com/gopherlab/gopherlab/internal/kernel/compile/goast"
)

// An interface value with methods points to a table for its pair of interface
// and type, and Go compares such values by that pointer. The runtime makes a
// table when it first needs one, so a plugin that comes later and brings its own
// gives the pair two. To prevent that, a cell that defines a type or an interface
// brings the tables for all pairs that the notebook has. For other pairs, cells
// compare types instead of tables.

// methodTables returns code, never run, that needs the tables of a new type.
func (w *writer) methodTables(e *check.Entity) string {
	var code strings.Builder
	pair := func(iface types.Type, t types.Type) {
		for _, t := range []types.Type{t, types.NewPointer(t)} {
			if hasMethods(iface) && !types.IsInterface(t) &&
				types.Implements(t, iface.Underlying().(*types.Interface)) {
				from, _ := w.TypeText(t)
				to, _ := w.TypeText(iface)
				fmt.Fprintf(&code, "%sUse[%s](*new(%s)); ", rt, to, from)
			}
		}
	}
	pair(types.Universe.Lookup("error").Type(), e.Obj.Type())
	for _, key := range slices.Sorted(maps.Keys(w.Next.Names)) {
		if other := w.Next.Names[key]; other.IsType() && w.hasTables(other.Obj.Type()) {
			pair(other.Obj.Type(), e.Obj.Type())
			pair(e.Obj.Type(), other.Obj.Type())
		}
	}
	return code.String()
}

func hasMethods(t types.Type) bool {
	_, isParam := types.Unalias(t).(*types.TypeParam)
	i, ok := t.Underlying().(*types.Interface)
	return ok && !isParam && i.IsMethodSet() && i.NumMethods() > 0
}

// hasTables reports whether t is one of the types that methodTables pairs.
func (w *writer) hasTables(t types.Type) bool {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	named, ok := types.Unalias(t).(*types.Named)
	return ok && named.TypeParams().Len() == 0 && (goast.IsError(named) || w.Next.EntityOf(named.Obj()) != nil)
}

// tablesMayDiffer reports whether comparing x with a value or a type could go
// wrong for that reason.
func (w *writer) tablesMayDiffer(x, other ast.Expr) bool {
	iface, tv := w.TypeOf(x), w.Types[other]
	switch {
	case iface == nil || !hasMethods(iface) || tv.IsNil() || tv.Type == nil:
		return false
	case types.IsInterface(tv.Type):
		_, isParam := types.Unalias(tv.Type).(*types.TypeParam)
		return !tv.IsType() || isParam
	}
	return !w.hasTables(iface) || !w.hasTables(tv.Type)
}

// needsPlainOperand reports whether the assertion x.(t) could go wrong as it is:
// for that reason, or because x may hold a value from before its type gained a method.
func (w *writer) needsPlainOperand(x, t ast.Expr) bool {
	target := w.Types[t]
	return w.tablesMayDiffer(x, t) ||
		w.Next.MethodsChanged && target.IsType() &&
			(types.IsInterface(target.Type) || w.Next.TypesIn(target.Type) != nil)
}

// comparesPlainly reports the same for the comparison x == y.
func (w *writer) comparesPlainly(x, y ast.Expr) bool {
	_, isInterface := w.TypeOf(x).Underlying().(*types.Interface)
	_, isParameter := types.Unalias(w.TypeOf(x)).(*types.TypeParam)
	other := w.Types[y]
	return w.tablesMayDiffer(x, y) ||
		w.Next.MethodsChanged && isInterface && !isParameter && other.IsValue() && !other.IsNil() &&
			(types.IsInterface(other.Type) || w.Next.TypesIn(other.Type) != nil)
}

func (w *writer) plainOperand(x ast.Expr) string {
	if w.Next.MethodsChanged {
		return rt + "Upgraded(" + w.Text(x) + ")"
	}
	return anyStorage + "(" + w.Text(x) + ")"
}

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
		return slices.ContainsFunc(clause.(*ast.CaseClause).List, func(t ast.Expr) bool {
			return w.needsPlainOperand(guard.X, t)
		})
	}) {
		return
	}
	w.Replaced[guard] = w.plainOperand(guard.X) + ".(type)"
	for _, name := range goast.DeclaredBy(s.Assign) {
		for _, clause := range s.Body.List {
			if list := clause.(*ast.CaseClause).List; len(list) != 1 || w.Types[list[0]].IsNil() {
				w.narrowed[clause] = fmt.Sprintf("%s, _ := %[1]s.(%s); _ = %[1]s; ", name.Name, iface)
			}
		}
	}
}
