package compile

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"math"
	"slices"
	"strings"
)

// step returns the code of one step, which ends with a look at interrupts.
func (r *renderer) step(st *step, last bool) string {
	var before, after string
	for _, command := range st.commands {
		switch {
		case command.Name == "%%time":
			before += timer + ".Start(); defer " + timer + ".Stop()\n"
		case !command.Times():
			before += r.command(command)
		}
	}
	if st.timed {
		before, after = before+timer+".Start()\n", "; "+timer+".Stop()"
	}
	var code string
	switch {
	case st.call != "":
		code = r.nowhere() + r.Next.names[st.call].symbol() + "()"
	case st.stmt == nil:
	case st.repeated:
		r.findTransient(st.stmt)
		code = r.repeat(st.stmt)
	default:
		r.findTransient(st.stmt)
		code, after = r.topStatement(st, last, after)
	}
	return before + code + after + "; " + r.pollIf("Doomed") + "\n"
}

func (r *renderer) topStatement(st *step, last bool, after string) (code, rest string) {
	if st.spec() != nil {
		labels := r.source.between(st.stmt.Pos(), unlabelled(st.stmt).Pos())
		if r.unused[st.stmt.Pos()] && labels != "" {
			labels = ""
		}
		return labels + r.line(st.stmt.Pos()) + r.declaration(st), after
	}
	if e, ok := st.stmt.(*ast.ExprStmt); ok && last {
		return r.line(e.Pos()) + r.result(e.X, after), ""
	}
	return r.listed(st.stmt) + r.afterLock(st.stmt), after
}

// declaration turns a declaration of variables into an assignment to them.
func (r *renderer) declaration(st *step) string {
	spec := st.spec()
	var before, after strings.Builder
	var targets, zeros []string
	for i, name := range spec.Names {
		e, isNew := r.Next.entityOf(r.info.Defs[name]), true
		if e == nil {
			e, isNew = r.Next.entityOf(r.info.Uses[name]), false
		}
		if e == nil {
			targets = append(targets, "_")
			continue
		}
		target := r.variable(e)
		if isNew && r.isBoxed(e) {
			box := fmt.Sprint("_box", mark, i)
			fmt.Fprintf(&before, "%s := %s; ", box, r.allocation(e))
			fmt.Fprintf(&after, "; %s = %s", r.stored(e), box)
			target = "*" + box
		} else {
			zeros = append(zeros, fmt.Sprintf("%s = *%s", target, r.allocation(e)))
		}
		if isNew && r.export == nil {
			fmt.Fprintf(&after, "; %sDeclared(%d, %q, %s)", rt, slices.Index(r.declared, e), e.key, e.address())
			r.witness(e, spec, i)
		}
		targets = append(targets, target)
	}
	if len(spec.Values) == 0 {
		return scoped(before.String(), strings.Join(zeros, "; ")+after.String())
	}
	if spec.Type != nil { // so that the values have a type also where they go to _
		for i := range targets {
			if targets[i] == "_" {
				targets[i] = "*new(" + r.text(spec.Type) + ")"
			}
		}
	}
	declare, reports := r.unreadError(unlabelled(st.stmt), spec.Names, spec.Values, targets)
	return scoped(before.String()+declare, strings.Join(targets, ", ")+" = "+r.list(spec.Values)+after.String()+reports)
}

// scoped returns code in a block with its temporaries, if it has any.
func scoped(temporaries, code string) string {
	if temporaries == "" {
		return code
	}
	return "{ " + temporaries + code + " }"
}

// witness declares a package variable that gets its type as variable number i of
// a declaration does. The initialisers of a cell's package are never run.
func (r *renderer) witness(e *entity, spec *ast.ValueSpec, i int) {
	if !e.witness || r.Next.units[e.symbol()] != "" || r.top.witnesses[e.symbol()] != "" {
		return
	}
	names := slices.Repeat([]string{"_"}, len(spec.Names))
	names[i] = e.symbol()
	plain := r.newRenderer(r.source, r.owner)
	plain.witnessing = true
	if spec.Type != nil {
		r.top.witnesses[e.symbol()] = fmt.Sprintf("var %s %s", e.symbol(), plain.text(spec.Type))
	} else {
		r.top.witnesses[e.symbol()] = fmt.Sprintf("var %s = %s", strings.Join(names, ", "), plain.list(spec.Values))
	}
}

// result returns code that shows a cell's last expression. A final error is
// shown only if it is not nil, and a count of bytes written not at all.
func (r *renderer) result(x ast.Expr, after string) string {
	tv := r.info.Types[x]
	results := r.resultsOf(x)
	call, isCall := ast.Unparen(x).(*ast.CallExpr)
	switch {
	case r.showsList:
		return rt + "Result(" + r.text(x) + "...)" + after
	case tv.IsNil():
		return after
	case tv.Value != nil && !fitsDefault(tv):
		return fmt.Sprintf("%sResult(%q)%s", rt, tv.Value.String(), after)
	case len(results) == 0 || isCall && r.writes(call):
		s := &ast.ExprStmt{X: x}
		return r.listed(s) + r.afterLock(s) + after
	}
	if r.export != nil && len(results) == 1 && !isError(results[0]) && after == "" {
		return r.member(displayPath, "Show") + "(" + r.text(x) + ")"
	}
	var names []string
	for i := range results {
		names = append(names, fmt.Sprint("_result", mark, i))
	}
	code := fmt.Sprintf("%s := %s%s; ", strings.Join(names, ", "), r.text(x), after)
	if last := len(names) - 1; isCall && isError(results[last]) {
		if last == 0 {
			return fmt.Sprintf("{ %sif %s != nil { %sResult(%[2]s) } }", code, names[0], rt)
		}
		code, names = code+rt+"Unread("+names[last]+"); ", names[:last]
	}
	return fmt.Sprintf("{ %s%s%sResult(%s) }", code, r.pollIf("Doomed"), rt, strings.Join(names, ", "))
}

// fitsDefault reports whether a constant can be the value of a variable.
func fitsDefault(tv types.TypeAndValue) bool {
	basic, _ := tv.Type.(*types.Basic)
	switch {
	case basic == nil:
	case basic.Kind() == types.UntypedInt || basic.Kind() == types.UntypedRune:
		_, exact := constant.Int64Val(tv.Value)
		return exact
	case basic.Kind() == types.UntypedFloat:
		return constant.Compare(tv.Value, token.LEQ, constant.MakeFloat64(math.MaxFloat64)) &&
			constant.Compare(tv.Value, token.GEQ, constant.MakeFloat64(-math.MaxFloat64))
	}
	return true
}

// writes reports whether a call returns how many bytes it has written.
func (r *renderer) writes(call *ast.CallExpr) bool {
	f, results := r.callee(call), r.resultsOf(call)
	if f == nil || len(results) != 2 || !isError(results[1]) || !types.Identical(results[0], types.Typ[types.Int]) {
		return false
	}
	return slices.ContainsFunc([]string{"Print", "Fprint", "Write"}, func(verb string) bool { return strings.HasPrefix(f.Name(), verb) })
}

// repeat returns code that times a statement by running it many times.
func (r *renderer) repeat(stmt ast.Stmt) string {
	list := []ast.Stmt{stmt}
	if block, ok := stmt.(*ast.BlockStmt); ok {
		list = block.List
	}
	for _, s := range list {
		r.noteDropped(s)
	}
	top := r.top
	r.top = nil // the code is timed as written
	defer func() { r.top = top }()
	var code strings.Builder
	for _, s := range list {
		if e, ok := s.(*ast.ExprStmt); ok && len(r.resultsOf(e.X)) == 1 && !r.info.Types[e.X].IsNil() {
			fmt.Fprintf(&code, "%s%sUse(%s)\n", r.line(s.Pos()), rt, r.text(e.X))
		} else {
			code.WriteString(r.listed(s) + "\n")
		}
	}
	return fmt.Sprintf("for %[1]s := (%[2]sBench{}); %[1]s.Round(); { for range %[1]s.Loops { %[3]s%[4]s} }", "_bench"+mark, rt, r.pollIf("Doomed"), &code)
}
