package emit

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/types"
	"strings"

	"github.com/gopherlab/gopherlab/internal/kernel/compile/check"
	"github.com/gopherlab/gopherlab/internal/kernel/compile/goast"
)

// identifier returns the code for a name, or "" if it stays as it is.
func (p *Printer) identifier(name *ast.Ident) string {
	obj := cmp.Or(p.Uses[name], p.Defs[name])
	switch e := p.Next.EntityOf(obj); {
	case e == nil:
	case e.IsVariable():
		return p.target.Variable(e).Value
	case e.IsFunction() && p.called[name]:
		return p.target.Called(e)
	case e.IsFunction():
		return p.target.FunctionValue(name, e)
	default:
		return e.Symbol()
	}
	switch obj := obj.(type) {
	case nil:
		return ""
	case *types.TypeName:
		return p.typeName(obj)
	case *types.Var:
		if obj.Embedded() {
			return p.EmbeddedName(obj)
		}
	}
	if goast.IsForeign(obj) && obj.Parent() == obj.Pkg().Scope() { // imported with a dot
		return p.qualified(obj)
	}
	return ""
}

// EmbeddedName returns the name of an embedded field, which is that of its type.
func (p *Printer) EmbeddedName(field *types.Var) string {
	t := field.Type()
	if pointer, ok := t.(*types.Pointer); ok {
		t = pointer.Elem()
	}
	if named, ok := t.(check.NamedType); ok && !goast.IsForeign(named.Obj()) {
		return p.typeName(named.Obj())
	}
	return field.Name()
}

// typeName returns the name of a type in generated code. A local type is marked
// too, or the loader would take it for that of another cell.
func (p *Printer) typeName(obj *types.TypeName) string {
	if e := p.Next.EntityOf(obj); e != nil {
		return e.Symbol()
	}
	if goast.IsForeign(obj) {
		return p.qualified(obj)
	}
	if _, isParam := obj.Type().(*types.TypeParam); isParam || obj.Pkg() == nil || obj.Name() == "_" {
		return obj.Name()
	}
	return fmt.Sprintf("%s%s%s%x", obj.Name(), check.Mark, p.Owner, p.Source.File.Offset(obj.Pos()))
}

// TypeText returns a type as generated code has it, if it has a name there.
func (p *Printer) TypeText(t types.Type) (text string, ok bool) {
	text, ok = check.Spell(t, p.typeName)
	return strings.ReplaceAll(text, "unsafe.Pointer", Runtime+"Pointer"), ok
}

func (p *Printer) qualified(obj types.Object) string { return p.Member(obj.Pkg().Path(), obj.Name()) }

// Member returns the code for a name in a package.
func (p *Printer) Member(path, name string) string { return p.Units.Import(path) + "." + name }
