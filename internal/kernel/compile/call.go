package compile

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"
)

// callee returns the function or method that a call names, or nil.
func (c *cell) callee(call *ast.CallExpr) *types.Func {
	f, _ := typeutil.Callee(c.info, call).(*types.Func)
	return f
}

// isAbstract reports whether f is the method of an interface.
func isAbstract(f *types.Func) bool {
	recv := f.Signature().Recv()
	return recv != nil && types.IsInterface(recv.Type())
}

// resultsOf returns the types of an expression's values.
func (c *cell) resultsOf(x ast.Expr) []types.Type {
	tuple, ok := c.info.TypeOf(x).(*types.Tuple)
	if !ok {
		return []types.Type{c.info.TypeOf(x)}
	}
	var results []types.Type
	for v := range tuple.Variables() {
		results = append(results, v.Type())
	}
	return results
}

func isError(t types.Type) bool {
	return t != nil && types.Identical(t, types.Universe.Lookup("error").Type())
}

var (
	streams = map[string]string{"os.Stderr as io.Writer": "Stderr", "os.Stdin as io.Reader": "Stdin"}
	guards  = map[string]string{"func()": "Guard", "func() error": "GuardError"}
)

// calledName returns the name of what is called, without its qualifier and type
// arguments, or nil.
func calledName(fun ast.Expr) *ast.Ident {
	switch fun := ast.Unparen(fun).(type) {
	case *ast.Ident:
		return fun
	case *ast.SelectorExpr:
		return fun.Sel
	case *ast.IndexExpr:
		return calledName(fun.X)
	case *ast.IndexListExpr:
		return calledName(fun.X)
	}
	return nil
}

// prepareCall arranges for a call's parts to be rewritten.
func (r *renderer) prepareCall(call *ast.CallExpr) {
	r.called[calledName(call.Fun)] = true
	sig, ok := r.info.TypeOf(call.Fun).(*types.Signature)
	if !ok || r.export != nil {
		return
	}
	f := r.callee(call)
	spawns := f != nil && isForeign(f) && slices.Contains([]string{"Go", "TryGo", "AfterFunc"}, f.Name())
	for i, arg := range call.Args[:min(len(call.Args), sig.Params().Len())] {
		param := sig.Params().At(i).Type().String()
		if stream := streams[fullName(r.objectOf(arg))+" as "+strings.TrimPrefix(param, "[]")]; stream != "" {
			r.replaced[arg] = rt + stream
		} else if spawns && guards[param] != "" {
			delete(r.replaced, arg)
			r.replaced[arg] = rt + guards[param] + "(" + r.text(arg) + ")"
		}
	}
}
