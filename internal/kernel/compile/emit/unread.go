package emit

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"
)

// assignment returns the code for an assignment at the top level, which reports
// the errors that it drops.
func (p *Printer) assignment(s *ast.AssignStmt) string {
	names, targets := make([]*ast.Ident, len(s.Lhs)), make([]string, len(s.Lhs))
	for i, x := range s.Lhs {
		names[i], targets[i] = lastName(x), p.Text(x)
	}
	if names[len(names)-1] == nil {
		p.noteDropped(s)
	}
	before, after := p.unreadError(s, names, s.Rhs, targets)
	return before + strings.Join(targets, ", ") + " " + s.Tok.String() + " " + p.Texts(s.Rhs) + after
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
		code = Runtime + "Concrete(" + code + ")"
	}
	return Runtime + function + "(" + code + ")"
}

// Outcomes returns the types of the values that the top level gets from a call or
// a channel, if there is an error among them.
func (p *Printer) Outcomes(x ast.Expr) []types.Type {
	call, isCall := p.RealCall(ast.Unparen(x))
	mayFail := isCall && !p.printsToCell(call) || p.UsesChannel(ast.Unparen(x))
	if !p.TopLevel || !mayFail || !slices.ContainsFunc(p.ResultsOf(x), isAnyError) {
		return nil
	}
	return p.ResultsOf(x)
}

// expressionStatement reports the errors that a statement drops, and lets any
// expression stand alone.
func (p *Printer) expressionStatement(s *ast.ExprStmt) string {
	_, isCall := p.RealCall(ast.Unparen(s.X))
	switch tv := p.Types[s.X]; {
	case tv.IsNil() || tv.Value != nil:
		return "{}"
	case p.Outcomes(s.X) != nil:
		return p.Reporting(s.X, p.Text(s.X), "Unread")
	case isCall || len(p.ResultsOf(s.X)) == 0:
		return p.Text(s)
	}
	return "_ = " + p.Text(s.X)
}

// Reporting returns a statement that hands the errors from an expression's code to a function of cellrt.
func (p *Printer) Reporting(x ast.Expr, code, function string) string {
	var names, reports []string
	for i, t := range p.ResultsOf(x) {
		names = append(names, "_")
		if isAnyError(t) {
			names[i] = Temporary("error", i)
			reports = append(reports, report(function, names[i], t))
		}
	}
	return fmt.Sprintf("{ %s := %s; %s }", strings.Join(names, ", "), code, strings.Join(reports, "; "))
}

// noteDropped marks the calls whose errors a statement loses, for where no code
// can follow it, as in the head of an if.
func (p *Printer) noteDropped(stmt ast.Stmt) {
	switch s := stmt.(type) {
	case *ast.ExprStmt:
		p.noteIgnored(s, ast.NewIdent("_"), []ast.Expr{s.X})
	case *ast.AssignStmt:
		p.noteIgnored(s, s.Lhs[len(s.Lhs)-1], s.Rhs)
	case *ast.DeclStmt:
		for _, spec := range s.Decl.(*ast.GenDecl).Specs {
			if v, ok := spec.(*ast.ValueSpec); ok {
				p.noteIgnored(s, v.Names[len(v.Names)-1], v.Values)
			}
		}
	}
}

// noteIgnored marks a call whose last result is an error that goes to a target
// which is not read.
func (p *Printer) noteIgnored(s ast.Stmt, target ast.Expr, values []ast.Expr) {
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
	results := p.Outcomes(values[0])
	if ok && results != nil && len(results) <= 4 && isAnyError(results[len(results)-1]) && p.Ignores(name, s, call) {
		p.dropped[call] = true
	}
}

// reportReceived returns the code for the case of a select, which shows an error
// that it receives and does not read.
func (p *Printer) reportReceived(s *ast.CommClause) string {
	received := Temporary("error")
	switch comm := s.Comm.(type) {
	case *ast.ExprStmt:
		if results := p.Outcomes(comm.X); results != nil {
			p.Prefix(s, report("Unread", received, results[0])+"; ")
			return received + " := " + p.Text(comm.X)
		}
	case *ast.AssignStmt:
		name, _ := comm.Lhs[0].(*ast.Ident)
		if p.Outcomes(comm.Rhs[0]) != nil && name != nil && name.Name != "_" &&
			isAnyError(p.TypeOf(name)) && p.Ignores(name, comm, comm.Rhs[0]) {
			p.Prefix(s, report("Unread", p.Text(name), p.TypeOf(name))+"; ")
		}
	}
	return p.Text(s.Comm)
}

// reportedCall adds to the code for a call, which is "" if it is not rewritten,
// the report of its error.
func (p *Printer) reportedCall(call *ast.CallExpr, code string) string {
	if !p.dropped[call] {
		return code
	}
	if code == "" {
		code = p.Splice(call)
	}
	return fmt.Sprintf("%sUnread%d(%s)", Runtime, len(p.ResultsOf(call)), code)
}

func (p *Printer) printsToCell(call *ast.CallExpr) bool {
	return p.Callee(call) != nil && strings.HasPrefix(p.Callee(call).FullName(), "fmt.Print")
}

// unreadError returns code to go before and after an assignment, that reports
// the errors which it takes and then drops or does not read. A blank among
// targets is replaced for that.
func (p *Printer) unreadError(s ast.Stmt, names []*ast.Ident, values []ast.Expr,
	targets []string) (before, after string) {
	for i, name := range names {
		value := values[min(i, len(values)-1)]
		results := p.Outcomes(value)
		if name == nil || results == nil {
			continue
		}
		t := results[min(i, len(results)-1)]
		switch text, nameable := p.TypeText(t); {
		case !isAnyError(t) || !p.Ignores(name, s, value):
		case name.Name != "_" && isAnyError(p.TypeOf(name)):
			after += "; " + report("Unread", targets[i], p.TypeOf(name))
		case name.Name != "_" && i == len(names)-1:
			p.noteIgnored(s, name, values)
		case name.Name == "_" && nameable && (!p.Jumps || p.IsStep(s)):
			targets[i] = Temporary("error", p.errors)
			p.errors++
			before += "var " + targets[i] + " " + text + "; "
			after += "; " + report("Unread", targets[i], t)
		}
	}
	return before, after
}
