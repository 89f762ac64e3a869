package compile

import (
	"fmt"
	"go/ast"
	"go/types"
	"maps"
	"slices"
	"strings"
)

// An interface value with methods points to a table for its pair of interface
// and type, and Go compares such values by that pointer. The runtime makes a
// table when it first needs one, so a plugin that comes later and brings its own
// gives the pair two. To prevent that, a cell that defines a type or an interface
// brings the tables for all pairs that the notebook has. For other pairs, cells
// compare types instead of tables.

// methodTables returns code, never run, that needs the tables of a new type.
func (r *renderer) methodTables(e *entity) string {
	var code strings.Builder
	pair := func(iface types.Type, t types.Type) {
		for _, t := range []types.Type{t, types.NewPointer(t)} {
			if hasMethods(iface) && !types.IsInterface(t) && types.Implements(t, iface.Underlying().(*types.Interface)) {
				from, _ := r.typeText(t)
				to, _ := r.typeText(iface)
				fmt.Fprintf(&code, "%sUse[%s](*new(%s)); ", rt, to, from)
			}
		}
	}
	pair(types.Universe.Lookup("error").Type(), e.obj.Type())
	for _, key := range slices.Sorted(maps.Keys(r.Next.names)) {
		if other := r.Next.names[key]; other.isType() && r.hasTables(other.obj.Type()) {
			pair(other.obj.Type(), e.obj.Type())
			pair(e.obj.Type(), other.obj.Type())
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
func (r *renderer) hasTables(t types.Type) bool {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	named, ok := types.Unalias(t).(*types.Named)
	return ok && named.TypeParams().Len() == 0 && (isError(named) || r.Next.entityOf(named.Obj()) != nil)
}

// tablesMayDiffer reports whether comparing x with a value or a type could go
// wrong for that reason.
func (r *renderer) tablesMayDiffer(x, other ast.Expr) bool {
	iface, tv := r.info.TypeOf(x), r.info.Types[other]
	switch {
	case r.export != nil || iface == nil || !hasMethods(iface) || tv.IsNil() || tv.Type == nil:
		return false
	case types.IsInterface(tv.Type):
		_, isParam := types.Unalias(tv.Type).(*types.TypeParam)
		return !tv.IsType() || isParam
	}
	return !r.hasTables(iface) || !r.hasTables(tv.Type)
}

// needsPlainOperand reports whether the assertion x.(t) could go wrong as it is:
// for that reason, or because x may hold a value from before its type gained a method.
func (r *renderer) needsPlainOperand(x, t ast.Expr) bool {
	target := r.info.Types[t]
	return r.tablesMayDiffer(x, t) || r.Next.grown && target.IsType() && (types.IsInterface(target.Type) || r.Next.typesIn(target.Type) != nil)
}

// comparesPlainly reports the same for the comparison x == y.
func (r *renderer) comparesPlainly(x, y ast.Expr) bool {
	_, isInterface := r.info.TypeOf(x).Underlying().(*types.Interface)
	_, isParameter := types.Unalias(r.info.TypeOf(x)).(*types.TypeParam)
	other := r.info.Types[y]
	return r.tablesMayDiffer(x, y) || r.Next.grown && r.export == nil && isInterface && !isParameter && other.IsValue() && !other.IsNil() &&
		(types.IsInterface(other.Type) || r.Next.typesIn(other.Type) != nil)
}

func (r *renderer) plainOperand(x ast.Expr) string {
	if r.Next.grown {
		return rt + "Upgraded(" + r.text(x) + ")"
	}
	return anyStorage + "(" + r.text(x) + ")"
}

// narrowed ends a prefix that declares the variable of a type switch again.
const narrowed = "/* narrowed */"

func (r *renderer) prepareTypeSwitch(s *ast.TypeSwitchStmt) {
	var guard *ast.TypeAssertExpr
	switch assign := s.Assign.(type) {
	case *ast.ExprStmt:
		guard = assign.X.(*ast.TypeAssertExpr)
	case *ast.AssignStmt:
		guard = assign.Rhs[0].(*ast.TypeAssertExpr)
	}
	iface, ok := r.typeText(r.info.TypeOf(guard.X))
	if !ok || !slices.ContainsFunc(s.Body.List, func(clause ast.Stmt) bool {
		return slices.ContainsFunc(clause.(*ast.CaseClause).List, func(t ast.Expr) bool { return r.needsPlainOperand(guard.X, t) })
	}) {
		return
	}
	r.replaced[guard] = r.plainOperand(guard.X) + ".(type)"
	for _, name := range declaredBy(s.Assign) {
		for _, clause := range s.Body.List {
			if list := clause.(*ast.CaseClause).List; len(list) != 1 || r.info.Types[list[0]].IsNil() {
				r.prefix(clause, fmt.Sprintf("%s, _ := %[1]s.(%s); _ = %[1]s; %[3]s", name.Name, iface, narrowed))
			}
		}
	}
}
