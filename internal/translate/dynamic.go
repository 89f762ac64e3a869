package translate

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/gopherlab/gopherlab/internal/form"
)

// Generic code asks which type it has been given through any(x).(type). A kernel has no
// interface values, but can answer that when it is expanded, for types that their shape identifies.

// isPlain reports whether t is a built-in number or bool, a type parameter for only such types, or points to either.
func isPlain(t types.Type) bool {
	if p, ok := types.Unalias(t).(*types.Pointer); ok {
		t = p.Elem()
	}
	var onlyBuiltIn func(t types.Type) bool
	onlyBuiltIn = func(t types.Type) bool {
		if basic, ok := types.Unalias(t).(*types.Basic); ok {
			return basic.Info()&(types.IsNumeric|types.IsBoolean) != 0
		}
		switch u := t.Underlying().(type) {
		case *types.Interface:
			return slices.ContainsFunc(slices.Collect(u.EmbeddedTypes()), onlyBuiltIn)
		case *types.Union:
			return !slices.ContainsFunc(slices.Collect(u.Terms()), func(term *types.Term) bool {
				return term.Tilde() || !onlyBuiltIn(term.Type())
			})
		}
		return false
	}
	return (isTypeParam(t) || !types.IsInterface(t)) && onlyBuiltIn(t)
}

// A dynamic is the x of any(x).
type dynamic struct {
	value form.Form
	t     types.Type
}

const typeAdvice = "write any(x).(type) for an x whose type can only be a built-in number, or a function for each type"

func (l *lowerer) dynamic(x ast.Expr) dynamic {
	call, ok := ast.Unparen(x).(*ast.CallExpr)
	if !ok || !l.info.Types[call.Fun].IsType() || !isPlain(l.info.TypeOf(call.Args[0])) {
		l.refuse(x.Pos(), "ask for the type of "+brief(x), typeAdvice)
	}
	return dynamic{l.hold("temp", l.expr(call.Args[0])), l.info.TypeOf(call.Args[0])}
}

// has returns the condition that d has the type that x names.
func (l *lowerer) has(d dynamic, x ast.Expr) form.Form {
	a, b := d.t, l.info.TypeOf(x)
	if !isPlain(b) {
		l.refuse(x.Pos(), "test for the type "+brief(x), typeAdvice)
	}
	p, pointsA := types.Unalias(a).(*types.Pointer)
	q, pointsB := types.Unalias(b).(*types.Pointer)
	switch {
	case pointsA != pointsB:
		return form.New("unary", "!", truth)
	case pointsA:
		a, b = p.Elem(), q.Elem()
	}
	return form.New("sametype", l.typeOf(a), l.typeOf(b))
}

// assertion returns any(x).(T), or with a second result the tuple of both.
func (l *lowerer) assertion(x *ast.TypeAssertExpr) form.Form {
	d := l.dynamic(x.X)
	holds, t := l.has(d, x.Type), l.typeOf(l.info.TypeOf(x.Type))
	if _, both := l.info.TypeOf(x).(*types.Tuple); !both {
		l.emit("if", holds, nil, []any{form.New("panic", "interface conversion in "+escaped(brief(x)))})
		return d.value
	}
	value := l.hold("let", form.New("zero", t))
	l.emit("if", holds, l.nested(func() { l.set(value, d.value) }), nil)
	return form.New("compose", form.New("struct", t, form.New("bool")), []any{0, value}, []any{1, holds})
}

func (l *lowerer) typeSwitch(s *ast.TypeSwitchStmt, name string) {
	if s.Init != nil {
		l.statement(s.Init, "")
	}
	var guard ast.Expr
	var variable *ast.Ident
	switch a := s.Assign.(type) {
	case *ast.ExprStmt:
		guard = a.X
	case *ast.AssignStmt:
		guard, variable = a.Rhs[0], a.Lhs[0].(*ast.Ident)
	}
	d := l.dynamic(guard.(*ast.TypeAssertExpr).X)
	if variable != nil {
		// Each clause has an object of its own for it, all declared at this one place.
		for n := range ast.Preorder(s.Body) {
			if use, ok := n.(*ast.Ident); ok && l.info.Uses[use] != nil && l.info.Uses[use].Pos() == variable.Pos() {
				l.emit("let", l.declare(l.info.Uses[use]), d.value)
				break
			}
		}
	}
	l.block(token.BREAK, name, func() { l.clauses(s.Body.List, func(x ast.Expr) form.Form { return l.has(d, x) }) })
}
