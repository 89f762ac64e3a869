package compile

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"strings"
)

// statement returns the code for a statement, or "" if it needs no rewriting
// but that of its parts.
func (r *renderer) statement(stmt ast.Stmt) string {
	switch s := stmt.(type) {
	case *ast.BlockStmt:
		if r.export != nil && len(s.List) > 0 {
			return "{\n" + strings.TrimLeft(r.remarks(s.Lbrace, s.List[0].Pos()), "\n") + r.body(s, s.List) + "}"
		}
		return "{ " + r.body(s, s.List) + "}"
	case *ast.CaseClause:
		if s.List == nil {
			return "default: " + r.body(s, s.Body)
		}
		return "case " + r.list(s.List) + ": " + r.body(s, s.Body)
	case *ast.CommClause:
		return r.commClause(s)
	case *ast.LabeledStmt:
		if r.labelled[s.Stmt] = true; r.unused[s.Label.Pos()] {
			return r.text(s.Stmt) + " "
		}
	case *ast.AssignStmt, *ast.DeclStmt, *ast.ExprStmt:
		r.noteDropped(s)
	case *ast.IfStmt:
		r.prefix(s.Body, r.uses(s.Init))
		if r.mayBlock(s.Init) || r.mayBlock(s.Cond) {
			r.prefix(s.Body, r.pollIf("Doomed"))
		}
	case *ast.SwitchStmt:
		r.prefixFirst(s.Body, r.uses(s.Init))
	case *ast.TypeSwitchStmt:
		r.prefixFirst(s.Body, r.uses(s.Init)+r.uses(s.Assign))
		r.prepareTypeSwitch(s)
	case *ast.ForStmt:
		return r.forLoop(s)
	case *ast.RangeStmt:
		return r.rangeLoop(s)
	}
	if r.export != nil {
		return ""
	}
	return r.supervised(stmt)
}

// supervised is statement for what only the worker needs rewritten, so that it can
// stop a cell and report on it.
func (r *renderer) supervised(stmt ast.Stmt) string {
	switch s := stmt.(type) {
	case *ast.SelectStmt:
		return r.selectStatement(s)
	case *ast.SendStmt:
		if !r.verbatim[s] {
			return fmt.Sprintf("%sTo(%s).Send(%s)", rt, r.text(s.Chan), r.text(s.Value))
		}
	case *ast.DeferStmt:
		if r.outcomes(s.Call) != nil {
			return r.deferReported(s.Call)
		} else if r.objectOf(s.Call.Fun) == types.Universe.Lookup("recover") {
			return "defer recover()"
		}
		r.verbatim[s.Call] = true
	case *ast.ExprStmt:
		if call, ok := s.X.(*ast.CallExpr); ok {
			r.verbatim[call] = true
		}
	case *ast.GoStmt:
		return r.goStatement(s.Call)
	case *ast.BranchStmt:
		if s.Tok == token.GOTO {
			return "{ " + r.pollIf("Doomed") + r.splice(s) + " }"
		}
	}
	return ""
}

func (r *renderer) body(owner ast.Node, list []ast.Stmt) string {
	var code strings.Builder
	for i, s := range list {
		if r.export != nil && i > 0 {
			code.WriteString(r.remarks(list[i-1].End(), s.Pos()))
		}
		code.WriteString(r.listed(s) + r.afterLock(s))
		if r.needsCheck(s, list[i+1:]) {
			code.WriteString("; " + r.pollIf("Doomed"))
		}
		code.WriteString("; ")
	}
	code.WriteString("\n")
	if r.prefixes[owner] == "" {
		return code.String()
	}
	if strings.HasSuffix(r.prefixes[owner], narrowed) {
		return "{ " + r.prefixes[owner] + code.String() + "}\n"
	}
	return r.line(owner.Pos()) + r.prefixes[owner] + code.String()
}

// listed returns the code for a statement that stands in a list, where more can
// be put around it.
func (r *renderer) listed(s ast.Stmt) string {
	var code string
	switch inner := unlabelled(s).(type) {
	case *ast.ForStmt, *ast.RangeStmt:
		code = r.withCopies(s)
	case *ast.AssignStmt, *ast.IncDecStmt, *ast.DeclStmt:
		code = r.simple(s) + r.writeThrough(inner) + "; " + r.uses(s)
	default:
		code = r.simple(s)
	}
	if r.export == nil && r.printsRaw(s) {
		code = rt + "Barrier(); " + code + "; " + rt + "Barrier()"
	}
	return r.line(s.Pos()) + r.before[s] + code
}

// printsRaw reports whether a statement calls the builtin print or println.
func (r *renderer) printsRaw(s ast.Stmt) bool {
	if e, ok := s.(*ast.ExprStmt); ok {
		if call, ok := e.X.(*ast.CallExpr); ok {
			builtin, _ := r.objectOf(call.Fun).(*types.Builtin)
			return builtin != nil && strings.HasPrefix(builtin.Name(), "print")
		}
	}
	return false
}

// uses returns code that uses the variables which a statement declares for
// nothing.
func (r *renderer) uses(s ast.Stmt) string {
	var code string
	for _, name := range declaredBy(s) {
		if r.unused[name.Pos()] && name.Name != "_" {
			code += "_ = " + name.Name + "; "
		}
	}
	return code
}

func (r *renderer) prefixFirst(clauses *ast.BlockStmt, code string) {
	if len(clauses.List) > 0 {
		r.prefix(clauses.List[0], code)
	} else if code != "" {
		r.replaced[clauses] = "{ default: " + code + "}"
	}
}

// goStatement evaluates a call's operands at once, as go does, and has the call
// made by a goroutine that can be stopped and whose panic is caught.
func (r *renderer) goStatement(call *ast.CallExpr) string {
	now, later := r.postponed(call)
	if r.outcomes(call) != nil {
		later = r.reporting(call, later, "Unread")
	}
	return fmt.Sprintf("{ %s%sGo(func() { %s%s }) }", now, rt, r.line(call.Pos()), later)
}

// postponed returns code that evaluates a call's operands, and the call on them.
func (r *renderer) postponed(call *ast.CallExpr) (now, later string) {
	var code strings.Builder
	temporaries := 0
	evaluate := func(x ast.Expr) string {
		var names []string
		for range r.resultsOf(x) {
			names, temporaries = append(names, fmt.Sprint("_go", mark, temporaries)), temporaries+1
		}
		value := r.text(x)
		switch ast.Unparen(x).(type) {
		case *ast.BinaryExpr, *ast.UnaryExpr: // such as 1 << n, whose type depends on where it stands
			if t, ok := r.typeText(r.info.TypeOf(x)); ok {
				value = "(" + t + ")(" + value + ")"
			}
		}
		fmt.Fprintf(&code, "%s := %s; ", strings.Join(names, ", "), value)
		return strings.Join(names, ", ")
	}
	var fun string
	if f := r.callee(call); f != nil && f.Signature().Recv() == nil || r.info.Types[call.Fun].IsBuiltin() {
		r.prepareCall(call)
		fun = r.text(call.Fun)
	} else {
		fun = evaluate(call.Fun)
	}
	var args []string
	for _, arg := range call.Args {
		if tv := r.info.Types[arg]; tv.Value != nil || tv.IsNil() || r.isGenericFunction(arg) {
			args = append(args, r.text(arg))
		} else {
			args = append(args, evaluate(arg))
		}
	}
	if call.Ellipsis.IsValid() {
		args[len(args)-1] += "..."
	}
	return code.String(), fun + "(" + strings.Join(args, ", ") + ")"
}

func (r *renderer) isGenericFunction(x ast.Expr) bool {
	f, ok := r.objectOf(x).(*types.Func)
	return ok && f.Signature().TypeParams().Len() > 0
}
