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
			if last := len(names) - 1; names[last] == nil {
				r.noteDropped(s)
			}
			before, after := r.unreadError(s, names, s.Rhs, targets)
			return fmt.Sprintf("%s%s %v %s%s", before, strings.Join(targets, ", "), s.Tok, r.list(s.Rhs), after)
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

// isAnyError reports whether t is error, or another type with its method.
func isAnyError(t types.Type) bool {
	basic, _ := t.(*types.Basic)
	return t != nil && basic == nil && types.AssignableTo(t, types.Universe.Lookup("error").Type())
}

// report returns a statement that hands an error of type t to a function of cellrt.
func report(function, code string, t types.Type) string {
	if !types.IsInterface(t) {
		code = rt + "Concrete(" + code + ")"
	}
	return rt + function + "(" + code + ")"
}

// outcomes returns the types of the values that the top level gets from a call or
// a channel, if there is an error among them.
func (r *renderer) outcomes(x ast.Expr) []types.Type {
	call, isCall := r.realCall(ast.Unparen(x))
	if r.top == nil || !isCall && !r.usesChannel(ast.Unparen(x)) || isCall && r.printsToCell(call) || !slices.ContainsFunc(r.resultsOf(x), isAnyError) {
		return nil
	}
	return r.resultsOf(x)
}

// expressionStatement reports the errors that a statement drops, and lets any
// expression stand alone.
func (r *renderer) expressionStatement(s *ast.ExprStmt) string {
	_, isCall := r.realCall(ast.Unparen(s.X))
	switch tv := r.info.Types[s.X]; {
	case tv.IsNil() || tv.Value != nil:
		return "{}"
	case r.outcomes(s.X) != nil:
		return r.reporting(s.X, r.text(s.X), "Unread")
	case isCall || len(r.resultsOf(s.X)) == 0:
		return r.text(s)
	}
	return "_ = " + r.text(s.X)
}

// reporting returns a statement that hands the errors from an expression's code to a function of cellrt.
func (r *renderer) reporting(x ast.Expr, code, function string) string {
	var names, reports []string
	for i, t := range r.resultsOf(x) {
		if names = append(names, "_"); isAnyError(t) {
			names[i] = fmt.Sprint("_error", mark, i)
			reports = append(reports, report(function, names[i], t))
		}
	}
	return fmt.Sprintf("{ %s := %s; %s }", strings.Join(names, ", "), code, strings.Join(reports, "; "))
}

// deferReported defers a call, and reports its error.
func (r *renderer) deferReported(call *ast.CallExpr) string {
	now, later := r.postponed(call)
	return fmt.Sprintf("{ %sdefer %sDefer(func() { %s%s }) }", now, rt, r.line(call.Pos()), r.reporting(call, later, "UnreadDeferred"))
}

// noteDropped marks the calls whose errors a statement loses, for where no code
// can follow it, as in the head of an if.
func (r *renderer) noteDropped(stmt ast.Stmt) {
	switch s := stmt.(type) {
	case *ast.ExprStmt:
		r.noteIgnored(s, ast.NewIdent("_"), []ast.Expr{s.X})
	case *ast.AssignStmt:
		r.noteIgnored(s, s.Lhs[len(s.Lhs)-1], s.Rhs)
	case *ast.DeclStmt:
		for _, spec := range s.Decl.(*ast.GenDecl).Specs {
			if v, ok := spec.(*ast.ValueSpec); ok {
				r.noteIgnored(s, v.Names[len(v.Names)-1], v.Values)
			}
		}
	}
}

// noteIgnored marks a call whose last result is an error that goes to a target
// which is not read.
func (r *renderer) noteIgnored(s ast.Stmt, target ast.Expr, values []ast.Expr) {
	switch x := target.(type) {
	case *ast.IndexExpr:
		target = x.X
	case *ast.StarExpr:
		target = x.X
	}
	name := lastName(target)
	if name == nil || len(values) != 1 {
		return
	}
	call, ok := ast.Unparen(values[0]).(*ast.CallExpr)
	if results := r.outcomes(values[0]); ok && results != nil && len(results) <= 4 && isAnyError(results[len(results)-1]) && r.ignores(name, s, call) {
		r.dropped[call] = true
	}
}

// reportReceived returns the code for the case of a select, which shows an error
// that it receives and does not read.
func (r *renderer) reportReceived(s *ast.CommClause) string {
	const received = "_error" + mark
	switch comm := s.Comm.(type) {
	case *ast.ExprStmt:
		if results := r.outcomes(comm.X); results != nil {
			r.prefix(s, report("Unread", received, results[0])+"; ")
			return received + " := " + r.text(comm.X)
		}
	case *ast.AssignStmt:
		name, _ := comm.Lhs[0].(*ast.Ident)
		if r.outcomes(comm.Rhs[0]) != nil && name != nil && name.Name != "_" && isAnyError(r.info.TypeOf(name)) && r.ignores(name, comm, comm.Rhs[0]) {
			r.prefix(s, report("Unread", r.text(name), r.info.TypeOf(name))+"; ")
		}
	}
	return r.text(s.Comm)
}

// ignores reports whether the cell does not look at the error that a statement
// takes from a value and gives to a name.
func (r *renderer) ignores(name *ast.Ident, s ast.Stmt, value ast.Expr) bool {
	return name.Name == "_" || !r.isRead(name.Name, s) && !r.isSentinel(name, value)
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
// the errors which it takes and then drops or does not read. A blank among
// targets is replaced for that.
func (r *renderer) unreadError(s ast.Stmt, names []*ast.Ident, values []ast.Expr, targets []string) (before, after string) {
	for i, name := range names {
		value := values[min(i, len(values)-1)]
		results := r.outcomes(value)
		if name == nil || results == nil {
			continue
		}
		t := results[min(i, len(results)-1)]
		switch text, nameable := r.typeText(t); {
		case !isAnyError(t) || !r.ignores(name, s, value):
		case name.Name != "_" && isAnyError(r.info.TypeOf(name)):
			after += "; " + report("Unread", targets[i], r.info.TypeOf(name))
		case name.Name != "_" && i == len(names)-1:
			r.noteIgnored(s, name, values)
		case name.Name == "_" && nameable && (!r.jumps || r.isStep(s)):
			targets[i] = fmt.Sprint("_error", mark, r.top.errors)
			r.top.errors++
			before += "var " + targets[i] + " " + text + "; "
			after += "; " + report("Unread", targets[i], t)
		}
	}
	return before, after
}

func (r *renderer) isStep(s ast.Node) bool {
	return slices.ContainsFunc(r.steps, func(st *step) bool { return st.stmt == s })
}

// isSentinel reports whether an assignment defines an error, as that of ErrFull
// does, or constructs a value of a type that is one.
func (r *renderer) isSentinel(name *ast.Ident, value ast.Expr) bool {
	call, _ := ast.Unparen(value).(*ast.CallExpr)
	if call == nil || name.Name == "err" || r.callee(call) == nil || len(r.resultsOf(call)) > 1 {
		return false
	}
	f := r.callee(call)
	return f.FullName() == "errors.New" || strings.HasPrefix(name.Name, "Err") || !types.IsInterface(r.info.TypeOf(call)) && strings.HasPrefix(strings.ToLower(f.Name()), "new")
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
			if element, ok := stack[len(stack)-1].(*ast.IndexExpr); ok && element.X == n {
				n, stack = element, stack[:len(stack)-1]
			}
			assign, ok := stack[len(stack)-1].(*ast.AssignStmt)
			written := ok && (assign.Tok == token.ASSIGN || assign.Tok == token.DEFINE) && slices.Contains(assign.Lhs, n.(ast.Expr))
			found = found || !written
		}
		return !found
	})
	return found
}
