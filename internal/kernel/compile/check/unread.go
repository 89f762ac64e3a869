package check

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/gopherlab/gopherlab/internal/kernel/compile/goast"
)

func reads(root ast.Node, name string) (found bool) {
	ast.PreorderStack(root, nil, func(n ast.Node, stack []ast.Node) bool {
		if goast.IsName(n, name) {
			if element, ok := stack[len(stack)-1].(*ast.IndexExpr); ok && element.X == n {
				n, stack = element, stack[:len(stack)-1]
			}
			assign, ok := stack[len(stack)-1].(*ast.AssignStmt)
			written := ok && (assign.Tok == token.ASSIGN || assign.Tok == token.DEFINE) &&
				slices.Contains(assign.Lhs, n.(ast.Expr))
			found = found || !written
		}
		return !found
	})
	return found
}

// Ignores reports whether the cell does not look at the error that a statement
// takes from a value and gives to a name.
func (c *Cell) Ignores(name *ast.Ident, s ast.Stmt, value ast.Expr) bool {
	return name.Name == "_" || !c.isRead(name.Name, s) && !c.isSentinel(name, value)
}

// isSentinel reports whether an assignment defines an error, as that of ErrFull
// does, or constructs a value of a type that is one.
func (c *Cell) isSentinel(name *ast.Ident, value ast.Expr) bool {
	call, _ := ast.Unparen(value).(*ast.CallExpr)
	if call == nil || name.Name == "err" || c.Callee(call) == nil || len(c.ResultsOf(call)) > 1 {
		return false
	}
	f := c.Callee(call)
	return f.FullName() == "errors.New" || strings.HasPrefix(name.Name, "Err") ||
		!types.IsInterface(c.TypeOf(call)) && strings.HasPrefix(strings.ToLower(f.Name()), "new")
}

// isRead reports whether the cell may read a variable that a statement has set.
func (c *Cell) isRead(name string, set ast.Stmt) bool {
	first := slices.IndexFunc(c.Steps, func(st *Step) bool {
		return st.Stmt != nil && st.Stmt.Pos() <= set.Pos() && set.End() <= st.Stmt.End()
	})
	for _, st := range c.Steps[max(first, 0):] {
		if st.Stmt == nil || st.Stmt == set {
			continue
		}
		if reads(st.Stmt, name) {
			return true
		}
		if assign, ok := st.Stmt.(*ast.AssignStmt); ok && slices.ContainsFunc(assign.Lhs, func(x ast.Expr) bool {
			return goast.IsName(x, name)
		}) {
			return false
		}
	}
	return false
}
