package compile

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// simple returns the code for a statement in a list. Outside functions, that
// reports the errors which the statement drops.
func (r *renderer) simple(stmt ast.Stmt) string {
	switch s := stmt.(type) {
	case *ast.AssignStmt:
		if r.top != nil && (s.Tok == token.ASSIGN || s.Tok == token.DEFINE) {
			names, targets := make([]*ast.Ident, len(s.Lhs)), make([]string, len(s.Lhs))
			for i, x := range s.Lhs {
				names[i] = lastName(x)
				targets[i] = r.text(x)
			}
			declare, report := r.unreadError(s, names, s.Rhs, targets)
			return fmt.Sprintf("%s%s %v %s%s", declare, strings.Join(targets, ", "), s.Tok, r.list(s.Rhs), report)
		}
	case *ast.ExprStmt:
		if r.top != nil {
			return r.expressionStatement(s)
		}
	}
	return r.text(stmt)
}

// lastName returns the name that a target such as err or run.err ends in, or nil
// if it has more than names, so that evaluating it again could have an effect.
func lastName(x ast.Expr) *ast.Ident {
	if field, ok := x.(*ast.SelectorExpr); ok && lastName(field.X) != nil {
		return field.Sel
	}
	name, _ := x.(*ast.Ident)
	return name
}

// pointsToError reports whether t is a pointer type, such as *fs.PathError, that is an error.
func pointsToError(t types.Type) bool {
	_, isPointer := t.Underlying().(*types.Pointer)
	return isPointer && types.AssignableTo(t, types.Universe.Lookup("error").Type())
}

// expressionStatement reports an error that a call's statement drops, and lets
// any expression stand alone.
func (r *renderer) expressionStatement(s *ast.ExprStmt) string {
	results := r.resultsOf(s.X)
	call, isCall := r.realCall(ast.Unparen(s.X))
	switch tv := r.info.Types[s.X]; {
	case tv.IsNil() || tv.Value != nil:
		return "{}"
	case isCall && len(results) > 0 && pointsToError(results[len(results)-1]):
		return r.reporting(call, r.text(s.X), "UnreadPointer")
	case len(results) == 0 || isCall && (!isError(results[len(results)-1]) || r.printsToCell(call)):
		return r.text(s)
	case !isCall:
		return "_ = " + r.text(s.X)
	}
	return r.reporting(call, r.text(s.X), "Unread")
}

// reporting returns a statement that hands the error from a call's code to a function of cellrt.
func (r *renderer) reporting(call *ast.CallExpr, code, report string) string {
	return fmt.Sprintf("{ %s%s := %s; %s%s(%[2]s) }", strings.Repeat("_, ", len(r.resultsOf(call))-1), "_error"+mark, code, rt, report)
}

// dropsError reports whether the top level loses an error if it ignores a call's results.
func (r *renderer) dropsError(call *ast.CallExpr) bool {
	_, isCall := r.realCall(call)
	results := r.resultsOf(call)
	return r.top != nil && isCall && len(results) > 0 && isError(results[len(results)-1]) && !r.printsToCell(call)
}

// defersError is dropsError for a deferred call. A function that may call
// recover does not count, since it has to be deferred directly.
func (r *renderer) defersError(call *ast.CallExpr) bool {
	f := r.callee(call)
	if f == nil || !r.dropsError(call) {
		return false
	}
	e := r.Next.entityOf(f)
	return e == nil || !e.fixed
}

// deferReported defers a call, and reports its error.
func (r *renderer) deferReported(call *ast.CallExpr) string {
	now, later := r.postponed(call)
	return fmt.Sprintf("{ %sdefer func() { %s%s }() }", now, r.line(call.Pos()), r.reporting(call, later, "UnreadDeferred"))
}

// noteDropped marks the call of a statement that no code can follow, as in the
// head of an if, when its error goes to a last target that is not read.
func (r *renderer) noteDropped(s ast.Stmt, target ast.Expr, values []ast.Expr) {
	name, ok := target.(*ast.Ident)
	if !ok || len(values) != 1 {
		return
	}
	call, ok := ast.Unparen(values[0]).(*ast.CallExpr)
	if ok && r.dropsError(call) && len(r.resultsOf(call)) <= 4 && (name.Name == "_" || !r.isRead(name.Name, s) && !r.isSentinel(name, call)) {
		r.dropped[call] = true
	}
}

// reportedCall returns the code for a call, or "" if it needs no rewriting.
func (r *renderer) reportedCall(call *ast.CallExpr) string {
	code := r.checkedCall(call)
	if !r.dropped[call] {
		return code
	}
	if code == "" {
		code = r.splice(call)
	}
	return fmt.Sprintf("%sUnread%d(%s)", rt, len(r.resultsOf(call)), code)
}

func (r *renderer) printsToCell(call *ast.CallExpr) bool {
	return r.callee(call) != nil && strings.HasPrefix(r.callee(call).FullName(), "fmt.Print")
}

// unreadError returns code to go before and after an assignment, that reports
// the error which it takes from a call and then drops or does not read. A blank
// among targets is replaced for that.
func (r *renderer) unreadError(s ast.Stmt, names []*ast.Ident, values []ast.Expr, targets []string) (declare, report string) {
	for i, name := range names {
		value := values[min(i, len(values)-1)]
		results := r.resultsOf(value)
		call, isCall := r.realCall(ast.Unparen(value))
		if name == nil || !isCall || !isError(results[min(i, len(results)-1)]) {
			continue
		}
		switch {
		case name.Name == "_" && (!r.jumps || r.isStep(s)):
			targets[i] = fmt.Sprint("_error", mark, r.top.errors)
			r.top.errors++
			declare += "var " + targets[i] + " error; "
		case name.Name == "_" || !isError(r.info.TypeOf(name)) || r.isRead(name.Name, s) || r.isSentinel(name, call):
			continue
		}
		report += "; " + rt + "Unread(" + targets[i] + ")"
	}
	return declare, report
}

func (r *renderer) isStep(s ast.Node) bool {
	return slices.ContainsFunc(r.steps, func(st *step) bool { return st.stmt == s })
}

// isSentinel reports whether an assignment defines an error, as ErrFull does.
func (r *renderer) isSentinel(name *ast.Ident, call *ast.CallExpr) bool {
	f := r.callee(call)
	return f != nil && f.FullName() == "errors.New" && name.Name != "err"
}

// isRead reports whether the cell may read a variable that a statement has set.
func (r *renderer) isRead(name string, set ast.Stmt) bool {
	first := slices.IndexFunc(r.steps, func(st *step) bool { return st.stmt != nil && st.stmt.Pos() <= set.Pos() && set.End() <= st.stmt.End() })
	for _, st := range r.steps[max(first, 0):] {
		if st.stmt == nil || st.stmt == set {
			continue
		}
		if reads(st.stmt, name) {
			return true
		}
		if assign, ok := st.stmt.(*ast.AssignStmt); ok && slices.ContainsFunc(assign.Lhs, func(x ast.Expr) bool { return isName(x, name) }) {
			return false
		}
	}
	return false
}

func isName(n ast.Node, name string) bool {
	ident, ok := n.(*ast.Ident)
	return ok && ident.Name == name
}

func reads(root ast.Node, name string) (found bool) {
	ast.PreorderStack(root, nil, func(n ast.Node, stack []ast.Node) bool {
		if isName(n, name) {
			assign, ok := stack[len(stack)-1].(*ast.AssignStmt)
			written := ok && (assign.Tok == token.ASSIGN || assign.Tok == token.DEFINE) && slices.Contains(assign.Lhs, n.(ast.Expr))
			found = found || !written
		}
		return !found
	})
	return found
}
