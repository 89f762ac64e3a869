package generate

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"strconv"

	"github.com/gopherlab/gopherlab/internal/kernel/compile/emit"
	"github.com/gopherlab/gopherlab/internal/kernel/compile/goast"
)

// maxLifted bounds the constants that one cell takes as arguments.
const maxLifted = 200

// lift makes the constants of a top-level statement arguments of the cell, so
// that editing one gives the same program, which is loaded already. The cell has
// been checked as it was written, and each argument has the type that its
// constant had there. Constants that make code faster stay: those in functions,
// and most of those in loops.
func (w *writer) lift(stmt ast.Stmt) {
	ast.PreorderStack(stmt, nil, func(n ast.Node, stack []ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncLit:
			return false
		case *ast.GenDecl:
			return n.Tok == token.VAR
		case ast.Expr:
			tv := w.Types[n]
			if tv.Value != nil && len(w.gen.arguments) < maxLifted && w.mayLift(n, stack) && !w.UsesLocal(n) {
				w.liftConstant(n, tv)
			}
			return tv.Value == nil && !tv.IsType()
		}
		return true
	})
}

// mayLift reports whether a variable can stand where a constant does.
func (w *writer) mayLift(x ast.Expr, stack []ast.Node) bool {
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
		if _, real := w.RealCall(parent); !real {
			return !inLoop && goast.IsName(parent.Fun, "make")
		}
		f := w.Callee(parent)
		return !inLoop || f != nil && goast.IsForeign(f) && !goast.InPackages(f, goast.Computing)
	case *ast.BinaryExpr:
		return !inLoop && parent.Op != token.SHL && parent.Op != token.SHR
	case *ast.CompositeLit:
		return len(parent.Elts) <= maxLifted/4 && (!inLoop || w.isForeignStruct(parent))
	case *ast.AssignStmt:
		return !inLoop && parent.Tok != token.SHL_ASSIGN && parent.Tok != token.SHR_ASSIGN
	case *ast.ValueSpec, *ast.RangeStmt, *ast.IndexExpr, *ast.SliceExpr, *ast.ExprStmt:
		return !inLoop
	}
	return false
}

func (w *writer) isForeignStruct(x ast.Expr) bool {
	named, ok := types.Unalias(w.TypeOf(x)).(*types.Named)
	return ok && goast.IsForeign(named.Obj())
}

func (w *writer) liftConstant(x ast.Expr, tv types.TypeAndValue) {
	t := types.Default(tv.Type)
	basic, ok := t.Underlying().(*types.Basic)
	name, nameable := w.TypeText(t)
	named, isNamed := types.Unalias(t).(*types.Named)
	if isNamed && !goast.IsForeign(named.Obj()) && w.Next.EntityOf(named.Obj()) == nil {
		return // a local type is not in scope where the cell starts
	}
	if !ok || !nameable || !goast.FitsDefault(tv) {
		return
	}
	fetch := func(function, literal string) string {
		w.gen.run.Literals = append(w.gen.run.Literals, []byte(literal))
		return fmt.Sprintf("%s%s(%d)", rt, function, len(w.gen.run.Literals)-1)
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
	argument := emit.Temporary("argument", len(w.gen.arguments))
	w.gen.arguments = append(w.gen.arguments, fmt.Sprintf("%s := %s(%s); _ = %[1]s\n", argument, name, value))
	w.Replaced[x] = argument
}
