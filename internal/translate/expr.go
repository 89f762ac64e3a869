package translate

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"

	"github.com/gopherlab/gopherlab/internal/form"
)

// expr returns the form of an expression, after it has emitted the calls within it.
// So variables are read after those calls, as they are by Go's compiler.
func (l *lowerer) expr(x ast.Expr) form.Form {
	t := l.info.TypeOf(x)
	if call, ok := x.(*ast.CallExpr); ok && !l.info.Types[call.Fun].IsType() && l.info.Types[x].Value == nil {
		return l.call(call) // which has a better reason than the type of its result
	}
	if index, ok := x.(*ast.IndexExpr); ok && l.info.Types[index.X].Value != nil {
		return form.New("index", l.bytes(constant.StringVal(l.info.Types[index.X].Value)), l.expr(index.Index))
	}
	l.checkType(x, t)
	if v := l.info.Types[x].Value; v != nil {
		return l.constant(v, t)
	}
	switch x := x.(type) {
	case *ast.ParenExpr:
		return l.expr(x.X)
	case *ast.Ident:
		return l.name(x, x)
	case *ast.SelectorExpr:
		return l.selector(x)
	case *ast.IndexExpr:
		if name := l.functionName(x); name != nil {
			return l.name(x, name)
		}
		return form.New("index", l.expr(x.X), l.expr(x.Index))
	case *ast.IndexListExpr:
		return l.name(x, l.functionName(x))
	case *ast.SliceExpr:
		return form.New("slice", l.expr(x.X), l.optional(x.Low), l.optional(x.High), l.optional(x.Max))
	case *ast.StarExpr:
		return form.New("deref", l.expr(x.X))
	case *ast.UnaryExpr:
		return l.unary(x)
	case *ast.BinaryExpr:
		return l.binary(x)
	case *ast.CallExpr:
		return l.conversion(x.Args[0], t)
	case *ast.CompositeLit:
		return l.composite(x, t)
	case *ast.FuncLit:
		return form.New("closure", l.function(t.Underlying().(*types.Signature), nil, x.Body))
	}
	return l.assertion(x.(*ast.TypeAssertExpr))
}

func (l *lowerer) optional(x ast.Expr) any {
	if x == nil {
		return nil
	}
	return l.expr(x)
}

// exprAs is expr for a value that is assigned to a type.
func (l *lowerer) exprAs(x ast.Expr, t types.Type) form.Form {
	if t == nil { // as for _
		return l.expr(x)
	}
	if l.info.Types[x].IsNil() {
		return form.New("zero", l.typeOf(t))
	}
	value := l.expr(x)
	l.checkType(x, t)
	if isError(t) && !isError(l.info.TypeOf(x)) {
		l.hold("temp", value)
		return truth
	}
	return value
}

// bytes returns a constant string as an array, which is how some packages keep tables.
func (l *lowerer) bytes(text string) form.Form {
	element := types.Typ[types.Uint8]
	f := form.New("compose", l.typeOf(types.NewArray(element, int64(len(text)))))
	for i := range len(text) {
		f = append(f, []any{i, l.constant(constant.MakeInt64(int64(text[i])), element)})
	}
	return f
}

// name returns the variable or function that x, which ends in a name, stands for.
func (l *lowerer) name(x ast.Expr, name *ast.Ident) form.Form {
	object := l.info.ObjectOf(name)
	if slot, ok := l.slots[declaredAs(object)]; ok {
		return form.New("var", slot)
	}
	if f, ok := object.(*types.Func); ok {
		return l.functionValue(f, l.typeArguments(f.Signature().TypeParams(), l.info.Instances[name].TypeArgs), x)
	}
	if _, isSlice := object.Type().Underlying().(*types.Slice); isSlice && l.origin == nil {
		l.refuse(x.Pos(), "use the slice "+brief(x)+", which stays on the host",
			"make it an array, or make its numbers a vector with ops.FromSlice and use At and Set")
	}
	switch {
	case l.origin == nil:
		return form.New("outer", l.unit.outer(object, Outer{Variable: x}))
	case isError(object.Type()):
		return truth
	}
	return form.New("global", l.need(object))
}

// functionName returns the name of the declared function that x is, or nil.
func (l *lowerer) functionName(x ast.Expr) *ast.Ident { return functionName(l.info, x) }

func functionName(info *types.Info, x ast.Expr) *ast.Ident {
	switch x := x.(type) {
	case *ast.ParenExpr:
		return functionName(info, x.X)
	case *ast.IndexExpr:
		return functionName(info, x.X)
	case *ast.IndexListExpr:
		return functionName(info, x.X)
	case *ast.SelectorExpr:
		if info.Selections[x] == nil {
			return functionName(info, x.Sel)
		}
	case *ast.Ident:
		if _, ok := info.Uses[x].(*types.Func); ok {
			return x
		}
	}
	return nil
}

func (l *lowerer) selector(x *ast.SelectorExpr) form.Form {
	switch selection := l.info.Selections[x]; {
	case selection == nil:
		return l.name(x, x.Sel)
	case selection.Kind() == types.FieldVal:
		value, _ := fieldPath(l.expr(x.X), l.info.TypeOf(x.X), selection.Index())
		return value
	case selection.Kind() == types.MethodVal:
		method := l.method(x)
		return form.New("bind", method, l.receiver(x))
	case len(selection.Index()) > 1 || hasPointerReceiver(selection) != isPointer(selection.Recv()):
		l.refuse(x.Pos(), "use the method expression "+brief(x), "call the method in a function literal")
	}
	return l.method(x)
}

// fieldPath selects fields in turn, through any pointers, and returns the last with its type.
func fieldPath(value form.Form, t types.Type, path []int) (form.Form, types.Type) {
	for _, i := range path {
		if p, ok := t.Underlying().(*types.Pointer); ok {
			value, t = form.New("deref", value), p.Elem()
		}
		value, t = form.New("field", value, i), t.Underlying().(*types.Struct).Field(i).Type()
	}
	return value, t
}

func isPointer(t types.Type) bool {
	_, ok := t.Underlying().(*types.Pointer)
	return ok
}

func (l *lowerer) unary(x *ast.UnaryExpr) form.Form {
	operand := l.expr(x.X)
	if _, literal := ast.Unparen(x.X).(*ast.CompositeLit); literal && x.Op == token.AND {
		return form.New("new", operand)
	}
	if x.Op == token.AND {
		return form.New("addr", operand)
	}
	return form.New("unary", x.Op.String(), operand)
}

func (l *lowerer) binary(x *ast.BinaryExpr) form.Form {
	if x.Op == token.LAND || x.Op == token.LOR {
		return l.shortCircuit(x.Op, l.expr(x.X), func() form.Form { return l.expr(x.Y) })
	}
	for _, pair := range [][2]ast.Expr{{x.X, x.Y}, {x.Y, x.X}} {
		if l.info.Types[pair[1]].IsNil() && x.Op == token.EQL {
			return form.New("isnil", l.expr(pair[0]))
		} else if l.info.Types[pair[1]].IsNil() {
			return form.New("unary", "!", form.New("isnil", l.expr(pair[0])))
		}
		if isError(l.info.TypeOf(pair[0])) && !l.info.Types[pair[0]].IsNil() && isError(l.info.TypeOf(pair[1])) {
			l.refuse(x.Pos(), "tell errors apart", "compare the error with nil")
		}
	}
	return form.New("binary", x.Op.String(), l.expr(x.X), l.rightOperand(x.Op, x.Y))
}

func (l *lowerer) rightOperand(op token.Token, y ast.Expr) form.Form {
	if v := l.info.Types[y].Value; v != nil && (op == token.SHL || op == token.SHR) {
		return l.constant(v, types.Typ[types.Uint]) // it may be written as 2.0
	}
	return l.expr(y)
}

func (l *lowerer) shortCircuit(op token.Token, left form.Form, right func() form.Form) form.Form {
	result := l.hold("let", left)
	rest := l.nested(func() { l.set(result, right()) })
	if op == token.LAND {
		l.emit("if", result, rest, nil)
	} else {
		l.emit("if", result, nil, rest)
	}
	return result
}

func (l *lowerer) conversion(x ast.Expr, to types.Type) form.Form {
	value := l.exprAs(x, to)
	basic, isBasic := to.Underlying().(*types.Basic)
	_, fromSlice := l.info.TypeOf(x).Underlying().(*types.Slice)
	_, toSlice := to.Underlying().(*types.Slice)
	switch {
	case isBasic && basic.Kind() == types.UnsafePointer:
		// The library does this only to tell the compiler that two types are the same.
		if l.origin == nil || !isLibrary(l.origin.object.Pkg().Path()) {
			l.refuse(x.Pos(), "use package unsafe", "use a conversion, or math.Float64bits")
		}
	case fromSlice && !toSlice:
		l.refuse(x.Pos(), "convert a slice to an array", "copy the entries in a loop")
	case isBasic || isTypeParam(to):
		return form.New("conv", l.typeOf(to), value)
	}
	return value
}

func (l *lowerer) composite(x *ast.CompositeLit, t types.Type) form.Form {
	switch u := t.Underlying().(type) {
	case *types.Pointer: // an element whose & is left out
		return form.New("new", l.composite(x, u.Elem()))
	case *types.Struct:
		f := form.New("compose", l.typeOf(t))
		for i, element := range x.Elts {
			if pair, ok := element.(*ast.KeyValueExpr); ok {
				for i = 0; u.Field(i).Name() != pair.Key.(*ast.Ident).Name; {
					i++
				}
				element = pair.Value
			}
			f = append(f, []any{i, l.exprAs(element, u.Field(i).Type())})
		}
		return f
	case *types.Array:
		entries, _ := l.entries(x.Elts, u.Elem())
		return form.New("compose", append([]any{l.typeOf(t)}, entries...)...)
	case *types.Slice:
		entries, length := l.entries(x.Elts, u.Elem())
		return l.sliceOf(u.Elem(), length, entries)
	}
	l.refuse(x.Pos(), "make a literal of a type parameter", "declare a variable of that type and set its entries")
	return nil
}

func (l *lowerer) entries(elements []ast.Expr, t types.Type) (entries []any, length int64) {
	var i int64
	for _, element := range elements {
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			i, _ = constant.Int64Val(constant.ToInt(l.info.Types[pair.Key].Value))
			element = pair.Value
		}
		entries = append(entries, []any{i, l.exprAs(element, t)})
		i++
		length = max(length, i)
	}
	return entries, length
}

// sliceOf returns a slice of a new array, which is a variable of the kernel like any other.
func (l *lowerer) sliceOf(element types.Type, length int64, entries []any) form.Form {
	array := form.New("compose", append([]any{l.typeOf(types.NewArray(element, length))}, entries...)...)
	return form.New("slice", form.New("new", array), nil, nil, nil)
}
