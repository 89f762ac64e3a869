package translate

import (
	"go/ast"
	"go/constant"
	"go/types"
	"slices"
	"strings"

	"github.com/gopherlab/gopherlab/internal/form"
)

// call emits a call and returns its result, or the tuple of its results if there is not just one.
func (l *lowerer) call(x *ast.CallExpr) form.Form {
	if l.info.Types[x.Fun].IsBuiltin() {
		return l.builtin(x)
	}
	if name := l.functionName(x.Fun); name != nil {
		switch f := l.info.Uses[name].(*types.Func); {
		case l.origin != nil && IsMark(f.Name()) && f.Signature().Variadic():
			return l.expr(x.Args[0])
		case keyOf(f) == "errors.New" || keyOf(f) == "fmt.Errorf":
			return truth
		}
	}
	callee := l.expr(x.Fun)
	signature, ok := l.info.TypeOf(x.Fun).Underlying().(*types.Signature)
	if !ok {
		l.refuse(x.Pos(), "call a value of a type parameter", "give the parameter a function type")
	}
	arguments := l.arguments(x, signature)
	l.at(x.Lparen)
	slot := l.newSlot()
	l.emit("call", append([]any{slot, callee}, arguments...)...)
	if signature.Results().Len() == 1 {
		return form.New("field", form.New("var", slot), 0)
	}
	return form.New("var", slot)
}

func (l *lowerer) arguments(x *ast.CallExpr, signature *types.Signature) []any {
	parameters := signature.Params()
	last, packed := parameters.Len()-1, signature.Variadic() && !x.Ellipsis.IsValid()
	typeOf := func(i int) types.Type {
		if packed && i >= last {
			return parameters.At(last).Type().Underlying().(*types.Slice).Elem()
		}
		return parameters.At(i).Type()
	}
	values := l.values(x.Args, typeOf)
	if !packed {
		return values
	}
	if len(values) == last {
		return append(values, form.New("zero", form.New("slice")))
	}
	var entries []any
	for i, v := range values[last:] {
		entries = append(entries, []any{i, v})
	}
	return append(values[:last], l.sliceOf(typeOf(last), int64(len(entries)), entries))
}

// values returns a list of expressions, or the results of its only call, as values of some types.
func (l *lowerer) values(list []ast.Expr, typeOf func(i int) types.Type) (values []any) {
	for i, x := range list {
		results, several := l.info.TypeOf(x).(*types.Tuple)
		if !several {
			values = append(values, l.exprAs(x, typeOf(i)))
			continue
		}
		tuple := l.expr(ast.Unparen(x))
		for k := range results.Len() {
			if t := typeOf(k); t != nil {
				l.checkType(x, t)
			}
			values = append(values, form.New("field", tuple, k))
		}
	}
	return values
}

func (l *lowerer) isMethodValue(x *ast.SelectorExpr) bool {
	selection := l.info.Selections[x]
	return selection != nil && selection.Kind() == types.MethodVal
}

func hasPointerReceiver(selection *types.Selection) bool {
	return isPointer(selection.Obj().(*types.Func).Signature().Recv().Type())
}

// method returns the function of a method, which takes the receiver first.
func (l *lowerer) method(x *ast.SelectorExpr) form.Form {
	selection := l.info.Selections[x]
	f, path := selection.Obj().(*types.Func), selection.Index()
	_, t := fieldPath(nil, selection.Recv(), path[:len(path)-1])
	named, _ := namedOf(t)
	switch {
	case isTypeParam(t):
		return form.New("method", l.typeOf(t), f.Name())
	case types.IsInterface(t):
		l.refuse(x.Pos(), "call "+brief(x)+", a method of an interface", "use the concrete type, a function value or a type parameter")
	case isGrid(t):
		if _, ok := form.Builtins["ops."+f.Name()]; !ok {
			l.refuse(x.Pos(), "call "+brief(x), "call it before the kernel; within one, use At, Wrap, Set, Len and Dims")
		}
		return form.New("builtin", "ops."+f.Name(), brief(x))
	}
	return l.functionValue(f, l.typeArguments(named.TypeParams(), named.TypeArgs()), x)
}

// receiver returns what a method that is selected gets as its receiver.
func (l *lowerer) receiver(x *ast.SelectorExpr) form.Form {
	selection := l.info.Selections[x]
	path := selection.Index()
	value, t := fieldPath(l.expr(x.X), selection.Recv(), path[:len(path)-1])
	switch wanted := hasPointerReceiver(selection); {
	case wanted && !isPointer(t):
		return form.New("addr", value)
	case !wanted && isPointer(t):
		return form.New("deref", value)
	}
	return value
}

// translatable are the standard packages whose source is plain arithmetic.
var translatable = []string{"math", "math/bits", "math/cmplx", "cmp", "slices", "sort"}

func (l *lowerer) functionValue(f *types.Func, typeArguments []any, x ast.Expr) form.Form {
	l.pos = x.Pos()
	fromSource := l.origin != nil && strings.HasPrefix(l.origin.key, form.FromSource)
	if _, ok := form.Builtins[keyOf(f)]; ok && !fromSource {
		return form.New("builtin", keyOf(f), "")
	}
	own, call := l.isOwn(f), "call "+brief(x)
	switch path := f.Pkg().Path(); {
	case own && plainSignature(f.Origin().Signature()):
	case own:
		l.refuse(x.Pos(), call+", which takes or returns a string, a map, a channel or an interface",
			"give it numbers, or structs and arrays of them")
	case path == "math/rand" || path == "math/rand/v2" || keyOf(f) == opsPath+"/rng.Generator."+f.Name():
		l.refuse(x.Pos(), call+", whose numbers would depend on the order of the threads",
			"take lanes := g.Lanes() from a generator of package rng before the kernel, and lanes.At(i) within it")
	case path == "fmt" || path == "log":
		l.refuse(x.Pos(), call, "write the numbers into a vector, and print that after the kernel")
	case path == opsPath:
		l.refuse(x.Pos(), call, "call it before or after the kernel, or write a loop over At")
	case isStandard(path) && !slices.Contains(translatable, path), !plainSignature(f.Origin().Signature()):
		l.refuse(x.Pos(), call, "call it before the kernel, which can capture the result")
	}
	l.link(f)
	return form.New("function", append([]any{keyOf(f), fingerprint(f)}, typeArguments...)...)
}

func (l *lowerer) isOwn(f *types.Func) bool {
	return l.origin == nil && l.unit.Own != nil && l.unit.Own(f.Origin())
}

// link sees to it that a function will be found.
func (l *lowerer) link(f *types.Func) {
	if !l.isOwn(f) {
		l.need(f.Origin())
	}
}

// need has a function or variable of another package translated into the unit, and returns its key.
func (l *lowerer) need(object types.Object) string {
	n := need{object: object, key: keyOf(object), pos: l.pos}
	n.via = n.key[strings.LastIndexByte(n.key, '/')+1:]
	if l.origin != nil {
		n.pos, n.via = l.origin.pos, l.origin.via
	}
	if !slices.ContainsFunc(l.unit.needed, func(other need) bool { return other.key == n.key }) {
		l.unit.needed = append(l.unit.needed, n)
	}
	return n.key
}

func (l *lowerer) builtin(x *ast.CallExpr) form.Form {
	name := types.ExprString(ast.Unparen(x.Fun))
	if selector, ok := ast.Unparen(x.Fun).(*ast.SelectorExpr); ok {
		name = "unsafe." + selector.Sel.Name
	}
	operands := func() []any { return l.values(x.Args, func(int) types.Type { return nil }) }
	switch name {
	case "len", "cap", "real", "imag", "complex":
		return form.New(name, operands()...)
	case "min", "max":
		all := operands()
		result := all[0].(form.Form)
		for _, operand := range all[1:] {
			result = form.New(name, result, operand)
		}
		return result
	case "new":
		if l.info.Types[x.Args[0]].IsType() {
			return form.New("new", form.New("zero", l.typeOf(l.info.TypeOf(x.Args[0]))))
		}
		return form.New("new", l.expr(x.Args[0]))
	case "unsafe.Sizeof":
		return form.New("sizeof", l.typeOf(l.info.TypeOf(x.Args[0])))
	case "panic":
		l.panic(x)
		return truth
	case "make", "append":
		l.refuse(x.Pos(), "allocate memory with "+name, "use an array of a fixed size, such as var a [8]float64")
	case "print", "println":
		l.refuse(x.Pos(), "print", "write the numbers into a vector, and print that after the kernel")
	case "copy", "clear":
		l.refuse(x.Pos(), "call "+name, "assign the whole array, or write a loop")
	}
	l.refuse(x.Pos(), "call "+name, "do that before or after the kernel")
	return nil
}

// panic emits a panic. Its message is put together on the host, from a constant format and
// some numbers. Of any other argument there is only the source.
func (l *lowerer) panic(x *ast.CallExpr) {
	isNumber := func(x ast.Expr) bool {
		basic, ok := l.info.TypeOf(x).Underlying().(*types.Basic)
		return ok && basic.Info()&(types.IsInteger|types.IsFloat|types.IsBoolean) != 0
	}
	text := func(x ast.Expr) (string, bool) {
		v := l.info.Types[x].Value
		if v == nil || v.Kind() != constant.String {
			return types.ExprString(x), false
		}
		return constant.StringVal(v), true
	}
	argument := ast.Unparen(x.Args[0])
	message, _ := text(argument)
	parts := []any{escaped(message)}
	if isNumber(argument) {
		parts = []any{"%v", l.expr(argument)}
	}
	if call, ok := argument.(*ast.CallExpr); ok && len(call.Args) > 0 && l.functionName(call.Fun) != nil {
		format, isConstant := text(call.Args[0])
		numbers := !slices.ContainsFunc(call.Args[1:], func(x ast.Expr) bool { return !isNumber(x) })
		switch key := keyOf(l.info.Uses[l.functionName(call.Fun)]); {
		case isConstant && key == "errors.New":
			parts = []any{escaped(format)}
		case isConstant && numbers && (key == "fmt.Sprintf" || key == "fmt.Errorf"):
			parts = append([]any{format}, l.values(call.Args[1:], func(int) types.Type { return nil })...)
		}
	}
	l.at(x.Pos())
	l.emit("panic", parts...)
}

// escaped returns the format that prints a text.
func escaped(text string) string { return strings.ReplaceAll(text, "%", "%%") }
