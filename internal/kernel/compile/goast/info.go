package goast

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/gopherlab/gopherlab/internal/translate"
)

// Info is what go/types has found out about some code.
type Info struct{ *types.Info }

// NewInfo returns an Info that records all that the compiler's stages ask for.
func NewInfo() Info { return Info{translate.NewInfo()} }

// Denotes returns what a name, with or without a qualifier, stands for.
func (info Info) Denotes(x ast.Expr) types.Object {
	switch x := ast.Unparen(x).(type) {
	case *ast.Ident:
		return info.Uses[x]
	case *ast.SelectorExpr:
		return info.Uses[x.Sel]
	}
	return nil
}

// Callee returns the function or method that a call names, or nil.
func (info Info) Callee(call *ast.CallExpr) *types.Func {
	f, _ := typeutil.Callee(info.Info, call).(*types.Func)
	return f
}

// ResultsOf returns the types of an expression's values.
func (info Info) ResultsOf(x ast.Expr) []types.Type {
	tuple, ok := info.TypeOf(x).(*types.Tuple)
	if !ok {
		return []types.Type{info.TypeOf(x)}
	}
	var results []types.Type
	for v := range tuple.Variables() {
		results = append(results, v.Type())
	}
	return results
}

// RealCall returns a node if it calls a function, and does not convert or use a builtin.
func (info Info) RealCall(n ast.Node) (*ast.CallExpr, bool) {
	call, ok := n.(*ast.CallExpr)
	return call, ok && !info.Types[call.Fun].IsType() && !info.Types[call.Fun].IsBuiltin()
}

// Calls reports whether code calls a function, outside function literals.
func (info Info) Calls(code ast.Node) bool {
	return Contains(code, func(n ast.Node) bool { _, real := info.RealCall(n); return real })
}

// UsesChannel reports whether a node may wait for a channel. Generated code waits
// for an interrupt too.
func (info Info) UsesChannel(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.SendStmt, *ast.SelectStmt:
		return true
	case *ast.UnaryExpr:
		return n.Op == token.ARROW
	case *ast.RangeStmt:
		return isChannel(info.TypeOf(n.X))
	}
	return false
}

// Changes is [TargetsOf], with the receiver of a method that takes its address.
func (info Info) Changes(n ast.Node) []ast.Expr {
	if x, ok := n.(*ast.SelectorExpr); ok {
		s := info.Selections[x]
		if s != nil && s.Kind() == types.MethodVal && !isPointer(s.Recv()) &&
			isPointer(s.Obj().(*types.Func).Signature().Recv().Type()) {
			return []ast.Expr{x.X}
		}
	}
	return TargetsOf(n)
}

// Sets reports whether code assigns to a variable or takes its address.
func (info Info) Sets(root ast.Node, obj types.Object) bool {
	for n := range ast.Preorder(root) {
		if slices.ContainsFunc(info.Changes(n), func(x ast.Expr) bool { return info.Denotes(x) == obj }) {
			return true
		}
	}
	return false
}

// Recovers reports whether a function calls recover itself. That works only if
// it is the deferred function, and not if another passes the call on.
func (info Info) Recovers(body *ast.BlockStmt) (found bool) {
	ast.Inspect(body, func(n ast.Node) bool {
		if name, ok := n.(*ast.Ident); ok && info.Uses[name] == types.Universe.Lookup("recover") {
			found = true
		}
		_, isLiteral := n.(*ast.FuncLit)
		return !isLiteral
	})
	return found
}

// Waits reports whether a function may well be running when a later cell
// redefines what it calls.
func (info Info) Waits(body *ast.BlockStmt) bool {
	return Contains(body, func(n ast.Node) bool {
		if call, ok := n.(*ast.CallExpr); ok && info.Callee(call) != nil {
			return slices.Contains([]string{"Sleep", "Wait", "Accept"}, info.Callee(call).Name())
		}
		return info.UsesChannel(n)
	})
}

// CallsIndirectly reports whether code calls an interface's method or a function
// value other than a parameter, and so may be calling itself.
func (info Info) CallsIndirectly(body *ast.BlockStmt) bool {
	return Contains(body, func(n ast.Node) bool {
		call, real := info.RealCall(n)
		if !real {
			return false
		}
		if _, inPlace := ast.Unparen(call.Fun).(*ast.FuncLit); inPlace {
			return false
		}
		if f := info.Callee(call); f != nil {
			return IsAbstract(f)
		}
		v, ok := info.Denotes(call.Fun).(*types.Var)
		return !ok || v.Kind() != types.ParamVar
	})
}

// MayBlock reports whether code calls a library that may keep it waiting past
// an interrupt.
func (info Info) MayBlock(code ast.Node) bool {
	return Contains(code, func(n ast.Node) bool {
		call, real := info.RealCall(n)
		if !real {
			return false
		}
		f := info.Callee(call)
		return f != nil && IsForeign(f) && !InPackages(f, Computing)
	})
}

// UsesInterfaces reports whether code may put a value into an interface, where
// the methods of its type show.
func (info Info) UsesInterfaces(root ast.Node) bool {
	for n := range ast.Preorder(root) {
		if x, ok := n.(ast.Expr); ok && HoldsInterface(info.TypeOf(x)) {
			return true
		}
	}
	return false
}
