package compile

import (
	"fmt"
	"go/ast"
	"go/types"
	"strings"
)

func (r *renderer) identifier(name *ast.Ident) string {
	obj := r.info.Uses[name]
	if obj == nil {
		obj = r.info.Defs[name]
	}
	if e := r.Next.entityOf(obj); e != nil {
		if e.slot != "" && e.receiver() == "" && !r.called[name] && r.top != nil && r.export == nil {
			return r.functionValue(name, e)
		}
		return r.entityText(e, r.called[name])
	}
	switch obj := obj.(type) {
	case nil:
		return ""
	case *types.TypeName:
		return r.typeName(obj)
	case *types.Var:
		if obj.Embedded() { // it is named after its type
			t := obj.Type()
			if pointer, ok := t.(*types.Pointer); ok {
				t = pointer.Elem()
			}
			if named, ok := t.(typeName); ok && !isForeign(named.Obj()) {
				return r.typeName(named.Obj())
			}
		}
	}
	if isForeign(obj) && obj.Parent() == obj.Pkg().Scope() {
		return r.qualified(obj)
	}
	return ""
}

func (r *renderer) entityText(e *entity, called bool) string {
	direct := called && !r.indirect
	switch {
	case e.isVariable():
		return r.variable(e)
	case r.export != nil && e.fixed:
	case e.receiver() != "" && (e.fixed || !direct):
		return e.obj.Name()
	case e.isFunction() && (!called || !e.fixed && !direct):
		return e.symbol() + "f"
	}
	return e.symbol()
}

func (r *renderer) variable(e *entity) string {
	if r.export != nil && !r.isBoxed(e) {
		return e.storage
	}
	stored := r.stored(e)
	if r.copies[e] != "" {
		stored = r.copies[e]
	}
	if e.boxed() {
		return "(*" + stored + ")"
	}
	return "(" + stored + ")"
}

// stored returns an expression for what a variable's storage holds.
func (r *renderer) stored(e *entity) string {
	if r.export != nil {
		return e.storage
	}
	return "*" + e.address()
}

// isBoxed reports whether a variable's storage points to it. A program needs that
// only for a variable that is declared again.
func (r *renderer) isBoxed(e *entity) bool {
	return e.boxed() && (r.export == nil || r.export.varies(e.storage) && !e.witness)
}

// typeName returns the name of a type in generated code. A local type is marked
// too, or the loader would take it for that of another cell.
func (r *renderer) typeName(obj *types.TypeName) string {
	if e := r.Next.entityOf(obj); e != nil {
		return e.symbol()
	}
	if isForeign(obj) {
		return r.qualified(obj)
	}
	if _, isParam := obj.Type().(*types.TypeParam); isParam || obj.Pkg() == nil || obj.Name() == "_" {
		return obj.Name()
	}
	return fmt.Sprintf("%s%s%s%x", obj.Name(), mark, r.owner, r.source.file.Offset(obj.Pos()))
}

// typeText returns a type as generated code has it, if it has a name there.
func (r *renderer) typeText(t types.Type) (text string, ok bool) {
	ok = true
	visit := func(obj types.Object) { ok = ok && (obj.Exported() || !isForeign(obj)) }
	text = typeMap{member: visit}.spell(t, func(obj *types.TypeName) string {
		visit(obj)
		return r.typeName(obj)
	})
	if strings.Contains(text, "unsafe.Pointer") {
		text = strings.ReplaceAll(text, "unsafe.Pointer", rt+"Pointer")
	}
	return text, ok
}

// standIns replace what would end the worker, or could not be interrupted.
var standIns = map[string]string{
	"os.Exit": "Exit", "syscall.Exit": "Exit", "time.Sleep": "Sleep", "fmt.Scan": "Scan", "fmt.Scanf": "Scanf", "fmt.Scanln": "Scanln",
	"log.Fatal": "StandardLog.Fatal", "log.Fatalf": "StandardLog.Fatalf", "log.Fatalln": "StandardLog.Fatalln",
}

func fullName(obj types.Object) string {
	if f, ok := obj.(*types.Func); ok && f != nil {
		return f.FullName()
	} else if ok || obj == nil || obj.Pkg() == nil {
		return ""
	}
	return obj.Pkg().Path() + "." + obj.Name()
}

func (r *renderer) qualified(obj types.Object) string {
	if standIn := standIns[fullName(obj)]; standIn != "" && r.export == nil {
		return rt + standIn
	}
	return r.member(obj.Pkg().Path(), obj.Name())
}

// member returns a qualified name.
func (r *renderer) member(path, name string) string {
	r.Next.units[importName(path)] = importUnit(path)
	return importName(path) + "." + name
}

// objectOf returns what a name, with or without a qualifier, stands for.
func (c *cell) objectOf(x ast.Expr) types.Object {
	switch x := ast.Unparen(x).(type) {
	case *ast.Ident:
		return c.info.Uses[x]
	case *ast.SelectorExpr:
		return c.info.Uses[x.Sel]
	}
	return nil
}

func (r *renderer) selector(x *ast.SelectorExpr) string {
	obj := r.info.Uses[x.Sel]
	if _, isPackage := r.objectOf(x.X).(*types.PkgName); isPackage {
		return r.qualified(obj)
	}
	switch name, on := fullName(obj), fullName(r.objectOf(x.X)); {
	case r.export != nil:
	case strings.HasPrefix(name, "(*log.Logger).Fatal") && r.info.Types[x.X].IsValue():
		return rt + "Logger(" + r.text(x.X) + ".Output)." + obj.Name()
	case on == "os.Stderr" && (name == "(*os.File).Write" || name == "(*os.File).WriteString"):
		return rt + "Stderr." + obj.Name()
	case on == "os.Stdin" && name == "(*os.File).Read":
		return rt + "Stdin.Read"
	}
	return ""
}
