package emit

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/gopherlab/gopherlab/internal/kernel/compile/check"
	"github.com/gopherlab/gopherlab/internal/kernel/compile/goast"
	"github.com/gopherlab/gopherlab/internal/kernel/syntax"
)

var timer = Temporary("timer")

// Timer returns the declaration that the steps need if a command times them.
func (p *Printer) Timer() string {
	if !slices.ContainsFunc(p.Parts.Inline, syntax.Command.Times) {
		return ""
	}
	return "var " + timer + " " + Runtime + "Timer; _ = " + timer + "\n"
}

// Step returns the code for one of the things that a cell does at its top level.
func (p *Printer) Step(st *check.Step) string {
	var before, after string
	for _, command := range st.Commands {
		switch {
		case command.Name == "%%time":
			before += timer + ".Start(); defer " + timer + ".Stop()\n"
		case !command.Times():
			before += p.target.Command(command)
		}
	}
	if st.Timed {
		before, after = before+timer+".Start()\n", "; "+timer+".Stop()"
	}
	last, _ := st.Stmt.(*ast.ExprStmt)
	var code string
	switch {
	case st.Call != nil:
		code = p.target.Line(token.NoPos) + st.Call.Symbol() + "()"
	case st.Stmt == nil:
	case st.Repeated:
		code = p.repeat(st.Stmt)
	case st.Spec() != nil:
		code = p.labels(st.Stmt) + p.target.Line(st.Stmt.Pos()) + p.declaration(st)
	case last != nil && st == p.Steps[len(p.Steps)-1]:
		return before + p.target.Line(last.Pos()) + p.result(last.X, after) // showing it is not timed
	default:
		code = p.target.Listed(st.Stmt)
	}
	return before + code + after
}

func (p *Printer) labels(s ast.Stmt) string {
	if p.Unused[s.Pos()] {
		return ""
	}
	return p.Source.Between(s.Pos(), goast.Unlabelled(s).Pos())
}

// declaration turns a declaration of variables into an assignment to them, since
// they outlive the cell's function.
func (p *Printer) declaration(st *check.Step) string {
	spec := st.Spec()
	var before, after string
	var targets, zeros []string
	for i, name := range spec.Names {
		e := p.Next.EntityOf(cmp.Or(p.Defs[name], p.Uses[name]))
		if e == nil && spec.Type != nil { // so that the value has a type also where it goes to _
			targets = append(targets, "*new("+p.Text(spec.Type)+")")
			continue
		} else if e == nil {
			targets = append(targets, "_")
			continue
		}
		v, isNew := p.target.Variable(e), p.Defs[name] != nil
		if isNew && v.Box != "" { // the values may still use the earlier variable
			box := Temporary("box", i)
			before += box + " := " + v.New + "; "
			after += "; " + v.Box + " = " + box
			v.Value = "*" + box
		} else {
			zeros = append(zeros, v.Value+" = *"+v.New)
		}
		if isNew && v.Declared != "" {
			after += "; " + v.Declared
		}
		targets = append(targets, v.Value)
	}
	if len(spec.Values) == 0 {
		return Scoped(before, strings.Join(zeros, "; ")+after)
	}
	declare, reports := p.unreadError(goast.Unlabelled(st.Stmt), spec.Names, spec.Values, targets)
	return Scoped(before+declare, strings.Join(targets, ", ")+" = "+p.Texts(spec.Values)+after+reports)
}

var (
	showError = NewTemplate(`{
		$names := $value$after
		if $names != nil { $rt.Result($names) }
	}`)
	showValues = NewTemplate(`{
		$names := $value$after
		$checks$rt.Result($shown)
	}`)
)

// result returns code that shows a cell's last expression. A final error is
// shown only if it is not nil, and a count of bytes written not at all.
func (p *Printer) result(x ast.Expr, after string) string {
	tv, results := p.Types[x], p.ResultsOf(x)
	call, isCall := ast.Unparen(x).(*ast.CallExpr)
	switch {
	case p.ShowsList:
		return Runtime + "Result(" + p.Text(x) + "...)" + after
	case tv.IsNil():
		return after
	case tv.Value != nil && !goast.FitsDefault(tv):
		return fmt.Sprintf("%sResult(%q)%s", Runtime, tv.Value.String(), after)
	case len(results) == 0 || isCall && p.writes(call):
		return p.target.Listed(&ast.ExprStmt{X: x}) + after
	}
	var names []string
	for i := range results {
		names = append(names, Temporary("result", i))
	}
	fields := Fields{"names": strings.Join(names, ", "), "value": p.Text(x), "after": after}
	checks := p.target.Checkpoint()
	if last := len(names) - 1; isCall && goast.IsError(results[last]) {
		if last == 0 {
			return showError.Fill(fields)
		}
		checks, names = report("Unread", names[last], results[last])+"; "+checks, names[:last]
	} else if last == 0 && after+checks == "" {
		return p.Member(check.DisplayPath, "Show") + "(" + p.Text(x) + ")" // as one would write it in a program
	}
	fields["checks"], fields["shown"] = checks, strings.Join(names, ", ")
	return showValues.Fill(fields)
}

// writes reports whether a call returns how many bytes it has written.
func (p *Printer) writes(call *ast.CallExpr) bool {
	f, results := p.Callee(call), p.ResultsOf(call)
	if f == nil || len(results) != 2 || !goast.IsError(results[1]) ||
		!types.Identical(results[0], types.Typ[types.Int]) {
		return false
	}
	return slices.ContainsFunc([]string{"Print", "Fprint", "Write"}, func(verb string) bool {
		return strings.HasPrefix(f.Name(), verb)
	})
}

var benchmark = NewTemplate(`
	for @bench := ($rt.Bench{}); @bench.Round(); {
		for range @bench.Loops { $body }
	}`)

// repeat returns code that times a statement by running it many times.
func (p *Printer) repeat(stmt ast.Stmt) string {
	list := []ast.Stmt{stmt}
	if block, ok := stmt.(*ast.BlockStmt); ok {
		list = block.List
	}
	for _, s := range list {
		p.noteDropped(s)
	}
	p.TopLevel = false // the code is timed as it would run in a function
	defer func() { p.TopLevel = true }()
	body := p.target.Checkpoint()
	for _, s := range list {
		if e, ok := s.(*ast.ExprStmt); ok && len(p.ResultsOf(e.X)) == 1 && !p.Types[e.X].IsNil() {
			body += p.target.Line(s.Pos()) + Runtime + "Use(" + p.Text(e.X) + ")\n"
		} else {
			body += p.target.Listed(s) + "\n"
		}
	}
	return benchmark.Fill(Fields{"body": body})
}
