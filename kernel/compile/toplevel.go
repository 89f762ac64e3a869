package compile

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"
)

// topLevel is what only the statements outside functions need.
type topLevel struct {
	arguments []string           // statements that fetch the lifted constants
	copies    map[*entity]string // local copies of variables, within a loop
	witnesses map[string]string
	jumps     bool // the cell has a goto
	errors    int  // temporaries so far
}

func newTopLevel(r *renderer) *topLevel {
	top := &topLevel{copies: map[*entity]string{}, witnesses: map[string]string{}}
	for _, st := range r.steps {
		top.jumps = top.jumps || contains(st.stmt, func(n ast.Node) bool {
			branch, ok := n.(*ast.BranchStmt)
			return ok && branch.Tok == token.GOTO
		})
		if st.stmt != nil && !st.repeated && r.export == nil {
			top.lift(r, st.stmt)
		}
	}
	return top
}

// exposure says who else may use a variable while a top-level loop runs.
type exposure int

const (
	private   exposure = iota
	captured           // functions and closures
	addressed          // anyone with a pointer
)

func (c *cell) findExposure() {
	expose := func(x ast.Expr, level exposure) {
		if name, ok := ast.Unparen(x).(*ast.Ident); ok {
			if e := c.Next.entityOf(c.info.Uses[name]); e.isVariable() {
				c.Next.exposure[e.storage] = max(c.Next.exposure[e.storage], level)
			}
		}
	}
	visit := func(root ast.Node, inFunction bool) {
		ast.PreorderStack(root, nil, func(n ast.Node, stack []ast.Node) bool {
			switch n := n.(type) {
			case *ast.Ident:
				if inFunction || slices.ContainsFunc(stack, func(outer ast.Node) bool { _, ok := outer.(*ast.FuncLit); return ok }) {
					expose(n, captured)
				}
			case *ast.UnaryExpr:
				if n.Op == token.AND {
					expose(n.X, addressed)
				}
			case *ast.SelectorExpr:
				if s := c.info.Selections[n]; s != nil && s.Kind() == types.MethodVal && isPointer(s.Obj().(*types.Func).Signature().Recv().Type()) && !isPointer(s.Recv()) {
					expose(n.X, addressed)
				}
			}
			return true
		})
	}
	for _, d := range c.fresh {
		visit(d.source.tree, true)
	}
	visit(c.body.tree, false)
}

func isPointer(t types.Type) bool {
	_, ok := t.Underlying().(*types.Pointer)
	return ok
}

// topLevelStatement returns the code for a statement in a list outside
// functions, or "" if there is nothing special about it.
func (r *renderer) topLevelStatement(stmt ast.Stmt) string {
	switch s := unlabelled(stmt).(type) {
	case *ast.ForStmt, *ast.RangeStmt:
		return r.withCopies(stmt)
	case *ast.IncDecStmt:
		return r.text(stmt) + r.writeThrough(s)
	case *ast.AssignStmt:
		if s != stmt || s.Tok != token.ASSIGN && s.Tok != token.DEFINE {
			return r.text(stmt) + r.writeThrough(s)
		}
		names, targets := make([]*ast.Ident, len(s.Lhs)), make([]string, len(s.Lhs))
		for i, x := range s.Lhs {
			names[i], _ = x.(*ast.Ident)
			targets[i] = r.text(x)
		}
		declare, report := r.unreadError(s, names, s.Rhs, targets)
		return fmt.Sprintf("%s%s %v %s%s%s", declare, strings.Join(targets, ", "), s.Tok, r.list(s.Rhs), r.writeThrough(s), report)
	case *ast.ExprStmt:
		if s == stmt {
			return r.expressionStatement(s)
		}
	}
	return ""
}

// withCopies returns a loop that works on local copies of variables, which the
// compiler can keep in registers. Each assignment also goes to the variable
// itself, so that nothing is lost if the loop is cut short.
func (r *renderer) withCopies(loop ast.Stmt) string {
	if r.top.jumps || r.export != nil {
		return ""
	}
	outer := r.top.copies
	r.top.copies = maps.Clone(outer)
	defer func() { r.top.copies = outer }()
	limit, excluded := private, r.setOutsideLists(loop)
	if r.isSealed(unlabelled(loop)) {
		limit = captured
	}
	var code strings.Builder
	for _, e := range r.references(loop) {
		if e.isVariable() && outer[e] == "" && (e.boxed() || r.Next.exposure[e.storage] <= limit && !excluded[e]) {
			r.top.copies[e] = fmt.Sprint("_copy", mark, len(r.top.copies))
			fmt.Fprintf(&code, "%s := *%s; _ = %[1]s; ", r.top.copies[e], e.address())
		}
	}
	return "{ " + code.String() + r.text(loop) + " }"
}

// isSealed reports whether a loop runs no code but its own, and is not waiting
// for another goroutine to set a variable.
func (r *renderer) isSealed(loop ast.Stmt) bool {
	return !contains(loop, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.ForStmt:
			return r.counter(n) == nil
		case *ast.RangeStmt:
			if _, isIterator := r.info.TypeOf(n.X).Underlying().(*types.Signature); isIterator {
				return true
			}
		}
		call, real := r.realCall(n)
		return real && !inPackages(r.callee(call), arithmetic) || r.usesChannel(n)
	})
}

// setOutsideLists returns the variables that a loop sets where no statement can
// follow, as in the header of a for.
func (r *renderer) setOutsideLists(loop ast.Stmt) map[*entity]bool {
	found := map[*entity]bool{}
	ast.PreorderStack(loop, nil, func(n ast.Node, stack []ast.Node) bool {
		listed := false
		if _, isRange := n.(*ast.RangeStmt); !isRange && len(stack) > 0 {
			switch parent := stack[len(stack)-1].(type) {
			case *ast.BlockStmt, *ast.CaseClause:
				listed = true
			case *ast.CommClause:
				listed = n != parent.Comm
			}
		}
		for _, x := range targetsOf(n) {
			if !listed {
				found[r.Next.entityOf(r.objectOf(x))] = true
			}
		}
		return true
	})
	return found
}

func (r *renderer) writeThrough(s ast.Stmt) string {
	var code string
	for _, x := range targetsOf(s) {
		if e := r.Next.entityOf(r.objectOf(x)); r.top.copies[e] != "" && !e.boxed() {
			code += fmt.Sprintf("; *%s = %s", e.address(), r.top.copies[e])
		}
	}
	return code
}
