package translate

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/types"
	"hash/fnv"
	"io"
	"math/big"
	"strconv"

	"github.com/gopherlab/gopherlab/internal/form"
)

var errorType = types.Universe.Lookup("error").Type()

func isError(t types.Type) bool { return types.Identical(t, errorType) }

func isTypeParam(t types.Type) bool {
	_, ok := types.Unalias(t).(*types.TypeParam)
	return ok
}

// typeOf returns the form of a type, which has only its shape.
func (l *lowerer) typeOf(t types.Type) form.Form {
	if p, ok := types.Unalias(t).(*types.TypeParam); ok {
		if slot, ok := l.slots[declaredAs(p.Obj())]; ok {
			return form.New("var", slot)
		}
		return form.New("outertype", l.unit.outer(p.Obj(), Outer{Type: p}))
	}
	switch u := types.Default(t).Underlying().(type) {
	case *types.Basic:
		if u.Info()&(types.IsNumeric|types.IsBoolean) != 0 {
			return form.New(types.Typ[u.Kind()].Name())
		}
	case *types.Struct:
		f := form.New("struct")
		for field := range u.Fields() {
			f = append(f, l.typeOf(field.Type()))
		}
		return f
	case *types.Array:
		return form.New("array", u.Len(), l.typeOf(u.Elem()))
	case *types.Pointer, *types.Signature:
		return form.New("ref")
	case *types.Slice:
		return form.New("slice")
	}
	if isError(t) {
		return form.New("bool")
	}
	return form.New("opaque")
}

// typeArguments returns the forms of the arguments for some type parameters.
func (l *lowerer) typeArguments(parameters *types.TypeParamList, arguments *types.TypeList) (forms []any) {
	for i := range arguments.Len() {
		t := arguments.At(i)
		constraint := parameters.At(i).Constraint().Underlying().(*types.Interface)
		named, isPointer := namedOf(t)
		if named == nil || constraint.NumMethods() == 0 {
			forms = append(forms, l.typeOf(t))
			continue
		}
		for wanted := range constraint.Methods() {
			m, _, _ := types.LookupFieldOrMethod(t, false, wanted.Pkg(), wanted.Name())
			if f, ok := m.(*types.Func); ok && plainSignature(f.Signature()) {
				l.link(f)
			}
		}
		f := form.New("named", keyOf(named.Obj()), isPointer, l.typeOf(t))
		forms = append(forms, append(f, l.typeArguments(named.TypeParams(), named.TypeArgs())...))
	}
	return forms
}

// namedOf returns the named type that t is or points to, or nil.
func namedOf(t types.Type) (named *types.Named, isPointer bool) {
	p, isPointer := types.Unalias(t).(*types.Pointer)
	if isPointer {
		t = p.Elem()
	}
	named, _ = types.Unalias(t).(*types.Named)
	return named, isPointer
}

// isGrid reports whether t is a vector or a grid, or points to one.
func isGrid(t types.Type) bool {
	named, _ := namedOf(t)
	if named == nil || named.Obj().Pkg() == nil || named.Obj().Pkg().Path() != opsPath {
		return false
	}
	name := named.Obj().Name()
	return name == "Vector" || name == "Grid2" || name == "Grid3" || name == "grid"
}

// keyOf returns the name by which a function, method, type or variable is linked.
func keyOf(object types.Object) string {
	path := "builtin"
	if p := object.Pkg(); p != nil && p.Name() == "main" {
		path = "main" // as package reflect has it
	} else if p != nil {
		path = p.Path()
	}
	if f, ok := object.(*types.Func); ok && f.Signature().Recv() != nil {
		if named, _ := namedOf(f.Signature().Recv().Type()); named != nil {
			return path + "." + named.Obj().Name() + "." + f.Name()
		}
	}
	return path + "." + object.Name()
}

// fingerprint stands for the shapes in a function's signature, so that code is never
// linked to a later definition that takes other values. It begins with * for a
// method of a pointer.
func fingerprint(f *types.Func) string {
	h, signature := fnv.New32a(), f.Origin().Signature()
	writeShape(h, signature, map[*types.Named]bool{})
	star := ""
	if recv := signature.Recv(); recv != nil {
		if _, isPointer := namedOf(recv.Type()); isPointer {
			star = "*"
		}
		writeShape(h, recv.Type(), map[*types.Named]bool{})
	}
	return fmt.Sprintf("%s%x", star, h.Sum32())
}

func writeShape(w io.Writer, t types.Type, seen map[*types.Named]bool) {
	if named, ok := types.Unalias(t).(*types.Named); ok {
		if p := named.Obj().Pkg(); seen[named.Origin()] || p == nil || p.Name() != "main" {
			fmt.Fprint(w, named.Obj().Name()) // only a notebook's own types change
			return
		}
		seen[named.Origin()] = true
	}
	fmt.Fprint(w, "(")
	switch u := t.Underlying().(type) {
	case *types.Basic:
		fmt.Fprint(w, u.Kind())
	case *types.Struct:
		for field := range u.Fields() {
			fmt.Fprint(w, field.Name())
			writeShape(w, field.Type(), seen)
		}
	case *types.Tuple:
		for v := range u.Variables() {
			writeShape(w, v.Type(), seen)
		}
	case *types.Signature:
		fmt.Fprint(w, u.TypeParams().Len())
		writeShape(w, u.Params(), seen)
		writeShape(w, u.Results(), seen)
	case *types.Array:
		fmt.Fprint(w, u.Len())
		writeShape(w, u.Elem(), seen)
	case interface{ Elem() types.Type }:
		fmt.Fprintf(w, "%T", u)
		writeShape(w, u.Elem(), seen)
	}
	fmt.Fprint(w, ")")
}

// plainSignature reports whether a kernel could pass the arguments of a function and take its results.
func plainSignature(signature *types.Signature) bool {
	for _, tuple := range []*types.Tuple{signature.Params(), signature.Results()} {
		for v := range tuple.Variables() {
			t := v.Type()
			if list, ok := t.Underlying().(*types.Slice); ok {
				t = list.Elem()
			}
			if what, _ := unsupported(t); what != "" {
				return false
			}
		}
	}
	return true
}

// unsupported returns what a value of type t is and what to write instead, if no device has such values.
func unsupported(t types.Type) (what, instead string) {
	switch u := t.Underlying().(type) {
	case *types.Map:
		return "map", "put its numbers into an array or a vector"
	case *types.Chan:
		return "channel", "write results into a vector, or return them to ops.SumOver"
	case *types.Interface:
		if !isError(t) && !isTypeParam(t) {
			return "interface value", "use its concrete type, a function value or a type parameter"
		}
	case *types.Basic:
		if u.Info()&types.IsString != 0 {
			return "string", "use a number or a bool, and work with text before or after the kernel"
		}
	}
	return "", ""
}

func (l *lowerer) checkType(x ast.Expr, t types.Type) {
	if what, instead := unsupported(t); what != "" {
		l.refuse(x.Pos(), "use the "+what+" "+brief(x), instead)
	}
}

// brief returns an expression as it can stand in a message.
func brief(x ast.Expr) string {
	text := []rune(types.ExprString(x))
	if len(text) > 40 {
		return string(text[:39]) + "…"
	}
	return string(text)
}

func (l *lowerer) constant(v constant.Value, t types.Type) form.Form {
	if v.Kind() == constant.Bool {
		return form.New("const", l.typeOf(t), strconv.FormatBool(constant.BoolVal(v)), "0")
	}
	return form.New("const", l.typeOf(t), decimal(constant.Real(v)), decimal(constant.Imag(v)))
}

// decimal returns text from which a number can be rounded to any type.
func decimal(v constant.Value) string {
	if whole := constant.ToInt(v); whole.Kind() == constant.Int && constant.BitLen(whole) <= 64 {
		return whole.ExactString()
	}
	switch x := constant.Val(constant.ToFloat(v)).(type) {
	case *big.Rat:
		if f, exact := x.Float64(); exact {
			return strconv.FormatFloat(f, 'g', -1, 64)
		}
		return new(big.Float).SetPrec(256).SetRat(x).Text('g', 40)
	case *big.Float:
		return x.Text('g', 40)
	}
	return v.ExactString()
}

var truth = form.New("const", form.New("bool"), "true", "0")
