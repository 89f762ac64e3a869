package translate

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"strings"

	"github.com/gopherlab/gopherlab/internal/form"
)

func (l *lowerer) statement(s ast.Stmt, label string) {
	l.at(s.Pos())
	switch s := s.(type) {
	case *ast.EmptyStmt:
	case *ast.BlockStmt:
		l.statements(s.List)
	case *ast.LabeledStmt:
		l.statement(s.Stmt, s.Label.Name)
	case *ast.ExprStmt:
		l.expr(s.X)
	case *ast.DeclStmt:
		for _, spec := range s.Decl.(*ast.GenDecl).Specs {
			if s.Decl.(*ast.GenDecl).Tok == token.VAR {
				l.variables(spec.(*ast.ValueSpec))
			}
		}
	case *ast.IncDecStmt:
		place := l.place(s.X)
		l.set(place, form.New("binary", s.Tok.String()[:1], place, l.constant(constant.MakeInt64(1), l.info.TypeOf(s.X))))
	case *ast.AssignStmt:
		l.assignment(s)
	case *ast.ReturnStmt:
		if len(s.Results) > 0 {
			values := l.values(s.Results, func(i int) types.Type { return l.signature.Results().At(i).Type() })
			l.emit("set", l.results, values)
		}
		l.emit("break", 0)
	case *ast.IfStmt:
		l.ifStatement(s)
	case *ast.SwitchStmt:
		l.switchStatement(s, label)
	case *ast.ForStmt:
		l.forStatement(s, label)
	case *ast.RangeStmt:
		l.rangeStatement(s, label)
	case *ast.BranchStmt:
		l.branch(s)
	case *ast.DeferStmt:
		l.refuse(s.Pos(), "defer a call", "make the call before each return")
	case *ast.TypeSwitchStmt:
		l.typeSwitch(s, label)
	default:
		l.refuse(s.Pos(), "use goroutines or channels", "its indices already run side by side; write results into a vector")
	}
}

func (l *lowerer) variables(spec *ast.ValueSpec) {
	names := make([]ast.Expr, len(spec.Names))
	for i, name := range spec.Names {
		names[i] = name
	}
	if len(spec.Values) > 0 {
		l.assign(names, l.values(spec.Values, l.typesOf(names)))
		return
	}
	for _, name := range spec.Names {
		t := l.info.Defs[name].Type()
		l.checkType(name, t)
		l.emit("let", l.declare(l.info.Defs[name]), form.New("zero", l.typeOf(t)))
	}
}

func (l *lowerer) typesOf(list []ast.Expr) func(int) types.Type {
	return func(i int) types.Type { return l.info.TypeOf(list[i]) }
}

func (l *lowerer) assignment(s *ast.AssignStmt) {
	if s.Tok != token.ASSIGN && s.Tok != token.DEFINE {
		place, op := l.place(s.Lhs[0]), s.Tok-token.ADD_ASSIGN+token.ADD
		l.set(place, form.New("binary", op.String(), place, l.rightOperand(op, s.Rhs[0])))
		return
	}
	places := l.places(s.Lhs) // whose calls come first
	l.assignTo(s.Lhs, places, l.values(s.Rhs, l.typesOf(s.Lhs)))
}

func (l *lowerer) assign(left []ast.Expr, values []any) { l.assignTo(left, l.places(left), values) }

// places returns the places that are assigned to, with nil for _ and for new variables.
func (l *lowerer) places(left []ast.Expr) []any {
	places := make([]any, len(left))
	for i, x := range left {
		if name, ok := ast.Unparen(x).(*ast.Ident); !ok || name.Name != "_" && l.info.Defs[name] == nil {
			places[i] = l.place(x)
		}
	}
	return places
}

func (l *lowerer) assignTo(left []ast.Expr, places, values []any) {
	var old, assigned []any
	for i, x := range left {
		if name, ok := x.(*ast.Ident); ok && l.info.Defs[name] != nil {
			l.emit("let", l.declare(l.info.Defs[name]), values[i])
		} else {
			old, assigned = append(old, places[i]), append(assigned, values[i])
		}
	}
	if old != nil {
		l.emit("set", old, assigned)
	}
}

// place is expr for something that is assigned to.
func (l *lowerer) place(x ast.Expr) form.Form {
	place := l.expr(x)
	root := place
	for strings.Contains(" field index deref ", " "+form.Name(root)+" ") {
		root = root[1].(form.Form)
	}
	if name := form.Name(root); name == "outer" || name == "global" {
		l.refuse(x.Pos(), "assign to "+brief(x)+", which all its indices would share",
			"return the values to ops.SumOver, write them into a vector with Set, or declare the variable inside the kernel")
	}
	return place
}

func (l *lowerer) ifStatement(s *ast.IfStmt) {
	if s.Init != nil {
		l.statement(s.Init, "")
	}
	then := func() { l.statements(s.Body.List) }
	otherwise := func() {
		if s.Else != nil {
			l.statement(s.Else, "")
		}
	}
	// Code that is switched off may hold what no device has, such as a call of assembly.
	if on, known := l.decided(s.Cond); known && on {
		then()
	} else if known {
		otherwise()
	} else {
		l.emit("if", l.expr(s.Cond), l.nested(then), l.nested(otherwise))
	}
}

// decided returns the value of a condition if constants decide it before anything else is computed.
func (l *lowerer) decided(x ast.Expr) (value, known bool) {
	if v := l.info.Types[x].Value; v != nil {
		return constant.BoolVal(v), true
	}
	if both, ok := ast.Unparen(x).(*ast.BinaryExpr); ok && (both.Op == token.LAND || both.Op == token.LOR) {
		value, known = l.decided(both.X)
		return value, known && value == (both.Op == token.LOR)
	}
	return false, false
}
