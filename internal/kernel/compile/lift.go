package compile

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"strconv"
)

// maxLifted bounds the constants that one cell takes as arguments.
const maxLifted = 200

// lift makes the constants of a top-level statement arguments of the cell, so
// that editing one gives the same program, which is loaded already. The cell has
// been checked as it was written, and each argument has the type that its
// constant had there. Constants that make code faster stay: those in functions,
// and most of those in loops.
func (top *topLevel) lift(r *renderer, stmt ast.Stmt) {
	ast.PreorderStack(stmt, nil, func(n ast.Node, stack []ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncLit:
			return false
		case *ast.GenDecl:
			return n.Tok == token.VAR
		case ast.Expr:
			tv := r.info.Types[n]
			if tv.Value != nil && len(top.arguments) < maxLifted && r.mayLift(n, stack) && !r.usesLocal(n) {
				top.liftConstant(r, n, tv)
			}
			return tv.Value == nil && !tv.IsType()
		}
		return true
	})
}

// usesLocal reports whether a constant, such as len(a), may be the only use of a
// local variable.
func (c *cell) usesLocal(x ast.Expr) bool {
	return contains(x, func(n ast.Node) bool {
		name, _ := n.(*ast.Ident)
		v, isVariable := c.info.Uses[name].(*types.Var)
		return isVariable && c.Next.entityOf(v) == nil
	})
}

// mayLift reports whether a variable can stand where a constant does.
func (r *renderer) mayLift(x ast.Expr, stack []ast.Node) bool {
	inLoop := false
	for i, outer := range stack {
		switch outer.(type) {
		case *ast.ForStmt, *ast.RangeStmt:
			_, inBody := append(stack[i+1:len(stack):len(stack)], x)[0].(*ast.BlockStmt)
			inLoop = inLoop || inBody
		}
	}
	parent := stack[len(stack)-1]
	if pair, ok := parent.(*ast.KeyValueExpr); ok && pair.Value == x {
		parent = stack[len(stack)-2]
	}
	switch parent := parent.(type) {
	case *ast.CallExpr:
		if _, real := r.realCall(parent); !real {
			return !inLoop && isName(parent.Fun, "make")
		}
		f := r.callee(parent)
		return !inLoop || f != nil && isForeign(f) && !inPackages(f, computing)
	case *ast.BinaryExpr:
		return !inLoop && parent.Op != token.SHL && parent.Op != token.SHR
	case *ast.CompositeLit:
		return len(parent.Elts) <= maxLifted/4 && (!inLoop || r.isForeignStruct(parent))
	case *ast.AssignStmt:
		return !inLoop && parent.Tok != token.SHL_ASSIGN && parent.Tok != token.SHR_ASSIGN
	case *ast.ValueSpec, *ast.RangeStmt, *ast.IndexExpr, *ast.SliceExpr, *ast.ExprStmt:
		return !inLoop
	}
	return false
}

func (r *renderer) isForeignStruct(x ast.Expr) bool {
	named, ok := types.Unalias(r.info.TypeOf(x)).(*types.Named)
	return ok && isForeign(named.Obj())
}

func (top *topLevel) liftConstant(r *renderer, x ast.Expr, tv types.TypeAndValue) {
	t := types.Default(tv.Type)
	basic, ok := t.Underlying().(*types.Basic)
	name, nameable := r.typeText(t)
	if named, isNamed := types.Unalias(t).(*types.Named); isNamed && !isForeign(named.Obj()) && r.Next.entityOf(named.Obj()) == nil {
		return // a local type is not in scope where the cell starts
	}
	if !ok || !nameable || !fitsDefault(tv) {
		return
	}
	fetch := func(function, literal string) string {
		r.Run.Literals = append(r.Run.Literals, []byte(literal))
		return fmt.Sprintf("%s%s(%d)", rt, function, len(r.Run.Literals)-1)
	}
	float := func(v constant.Value) string {
		f, _ := constant.Float64Val(v)
		if basic.Kind() == types.Float32 || basic.Kind() == types.Complex64 {
			single, _ := constant.Float32Val(v)
			f = float64(single)
		}
		return fetch("Float", strconv.FormatFloat(f+0, 'g', -1, 64))
	}
	var value string
	switch info := basic.Info(); {
	case info&types.IsString != 0 && tv.Value.Kind() == constant.String:
		value = fetch("String", constant.StringVal(tv.Value))
	case info&types.IsBoolean != 0:
		value = fetch("Bool", tv.Value.String())
	case info&types.IsInteger != 0:
		bits := constant.BinaryOp(constant.ToInt(tv.Value), token.AND, constant.MakeUint64(1<<64-1))
		value = fetch("Bits", bits.ExactString())
	case info&types.IsFloat != 0:
		value = float(constant.ToFloat(tv.Value))
	case info&types.IsComplex != 0:
		value = fmt.Sprintf("complex(%s, %s)", float(constant.Real(tv.Value)), float(constant.Imag(tv.Value)))
	default:
		return
	}
	argument := fmt.Sprint("_argument", mark, len(top.arguments))
	top.arguments = append(top.arguments, fmt.Sprintf("%s := %s(%s); _ = %[1]s\n", argument, name, value))
	r.replaced[x] = argument
}
