// Package translate turns Go functions, as go/types sees them, into the forms that
// package jit runs on a GPU or as vector code. It is the one translator for cells,
// for the library, for exported notebooks and for other programs.
//
// Functions of the user's own code are translated apart and linked by name when a
// kernel is launched, so a later definition reaches earlier kernels. Those of other
// packages are translated from their source into each unit that calls them.
package translate

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/gopherlab/gopherlab/internal/form"
)

const (
	// Module is that of the library.
	Module = "github.com/gopherlab/gopherlab"
	// Runtime is the package that generated code calls.
	Runtime = Module + "/kernels/jit"
	opsPath = Module + "/ops"
)

// A Translator translates code that has been checked into Info.
type Translator struct {
	Info     *types.Info
	Sources  *Sources
	Own      func(*types.Func) bool // whether it is given to jit.Define
	Position func(token.Pos) string // as a user would find it; may be nil
}

// A Unit is a translated function.
type Unit struct {
	Code    string
	Outer   []Outer
	Refusal *Refusal // if it cannot be a kernel; Code then says that
}

// An Outer is something that a unit takes from its surroundings at each launch.
// If both fields are nil, it is the receiver of a method value.
type Outer struct {
	Variable ast.Expr // a mention of it
	Type     *types.TypeParam
}

// A Refusal is Go that no device can run.
type Refusal struct {
	Pos    token.Pos
	Reason string
}

// Value translates a function literal, or a function or method that is used as a value.
func (t *Translator) Value(x ast.Expr) Unit {
	return t.unit(x.Pos(), func(l *lowerer) form.Form {
		return l.thunk("", func() form.Form {
			if selector, ok := ast.Unparen(x).(*ast.SelectorExpr); ok && l.isMethodValue(selector) {
				l.at(x.Pos())
				return form.New("bind", l.method(selector), form.New("outer", l.unit.outer(nil, Outer{})))
			}
			return l.expr(x)
		})
	})
}

// Key returns the name under which a declaration is given to jit.Define.
func Key(f types.Object) string { return keyOf(f) }

// Function translates the declaration of a function or method, for jit.Define.
func (t *Translator) Function(decl *ast.FuncDecl) Unit {
	return t.unit(decl.Pos(), func(l *lowerer) form.Form { return l.declaration(decl) })
}

// A unit collects the functions of other packages that its entry needs.
type unit struct {
	*Translator
	outers  []Outer
	objects []types.Object // of the outers
	needed  []need
}

// A need is a function or a variable of another package.
type need struct {
	object types.Object
	key    string
	pos    token.Pos // of the user's code that leads to it
	via    string    // what that code calls
}

func (t *Translator) unit(pos token.Pos, entry func(*lowerer) form.Form) (result Unit) {
	u := &unit{Translator: t}
	defer func() {
		failure := recover()
		if failure == nil {
			return
		}
		// Most functions that come here are never launched, so a fault of the translator must not stop their program.
		r, ok := failure.(*Refusal)
		if !ok {
			r = &Refusal{pos, fmt.Sprintf("Gopherlab cannot translate this function (%v): please report that", failure)}
		}
		result = Unit{Code: form.Write([]any{form.New(form.Refused, t.position(r.Pos), r.Reason)}), Refusal: r}
	}()
	functions := []any{entry(u.newLowerer(t.Info, nil))}
	// No source is read for code that is refused on its own.
	for i := 0; i < len(u.needed); i++ {
		functions = append(functions, u.foreign(u.needed[i]))
	}
	return Unit{Code: form.Write(functions), Outer: u.outers}
}

func (t *Translator) position(pos token.Pos) string {
	if t.Position == nil {
		return ""
	}
	return t.Position(pos)
}

// outer returns the number of something that the unit captures.
func (u *unit) outer(object types.Object, o Outer) int {
	if !slices.Contains(u.objects, object) {
		u.objects, u.outers = append(u.objects, object), append(u.outers, o)
	}
	return slices.Index(u.objects, object)
}

// A lowerer translates one function, with the literals within it.
type lowerer struct {
	unit   *unit
	info   *types.Info
	origin *need // nil in the user's own code
	pos    token.Pos

	slots  map[declared]int
	nSlots int
	labels int
	out    []any // the statements so far of the innermost list
	scope
}

// A scope is what statements refer to within one function or literal.
type scope struct {
	signature *types.Signature
	results   []any // their places
	targets   []target
}

func (u *unit) newLowerer(info *types.Info, origin *need) *lowerer {
	return &lowerer{unit: u, info: info, origin: origin, slots: map[declared]int{}}
}

// refuse ends the translation. what follows "cannot", and instead says what to write.
func (l *lowerer) refuse(pos token.Pos, what, instead string) {
	if l.origin != nil {
		l.origin.refuse("it would have to " + what)
	}
	panic(&Refusal{pos, fmt.Sprintf("a kernel cannot %s: %s", what, instead)})
}

func (n *need) refuse(why string) {
	reason := fmt.Sprintf("a kernel cannot use %s, since %s: compute that before the kernel, or write the formula out", n.via, why)
	panic(&Refusal{n.pos, reason})
}

func (l *lowerer) emit(name string, parts ...any) { l.out = append(l.out, form.New(name, parts...)) }

// nested returns the statements that f emits.
func (l *lowerer) nested(f func()) []any {
	outer := l.out
	l.out = []any{}
	f()
	inner := l.out
	l.out = outer
	return inner
}

func (l *lowerer) at(pos token.Pos) {
	l.pos = pos
	if l.origin == nil && l.unit.Position != nil {
		l.emit("at", l.unit.Position(pos))
	}
}

func (l *lowerer) newSlot() int {
	l.nSlots++
	return l.nSlots - 1
}

func (l *lowerer) declare(object types.Object) int {
	l.slots[declaredAs(object)] = l.newSlot()
	return l.nSlots - 1
}

// declared identifies a variable or a type parameter. A notebook checks a function's
// signature and its body apart, and so has two objects for each parameter.
type declared struct {
	pkg  *types.Package
	pos  token.Pos
	name string
}

func declaredAs(object types.Object) declared {
	return declared{object.Pkg(), object.Pos(), object.Name()}
}

// hold computes a value now, as a temp or with let as a variable, and returns its place.
func (l *lowerer) hold(as string, value form.Form) form.Form {
	slot := l.newSlot()
	l.emit(as, slot, value)
	return form.New("var", slot)
}

func (l *lowerer) set(place, value form.Form) { l.emit("set", []any{place}, []any{value}) }

func (l *lowerer) declaration(decl *ast.FuncDecl) form.Form {
	f := l.info.Defs[decl.Name].(*types.Func)
	if decl.Body == nil {
		l.refuse(decl.Pos(), "run assembly", "write "+f.Name()+" in Go")
	}
	signature := f.Signature()
	var first []any
	for _, list := range []*types.TypeParamList{signature.RecvTypeParams(), signature.TypeParams()} {
		for p := range list.TypeParams() {
			first = append(first, l.declare(p.Obj()))
		}
	}
	if signature.Recv() != nil {
		first = append(first, l.declare(signature.Recv()))
	}
	code := l.function(signature, first, decl.Body)
	code[form.FuncName], code[form.FuncSignature], code[form.FuncSlots] = keyOf(f), fingerprint(f), l.nSlots
	return code
}

// function returns the form of a body, with no name and no count of slots.
func (l *lowerer) function(signature *types.Signature, parameters []any, body *ast.BlockStmt) form.Form {
	defer func(outer scope) { l.scope = outer }(l.scope)
	l.scope, l.pos = scope{signature: signature}, body.Pos()
	for p := range signature.Params().Variables() {
		parameters = append(parameters, l.declare(p))
	}
	var results []any
	for r := range signature.Results().Variables() {
		slot := l.declare(r)
		results, l.results = append(results, []any{slot, l.typeOf(r.Type())}), append(l.results, form.New("var", slot))
	}
	statements := l.nested(func() { l.statements(body.List) })
	return form.New("func", "", "", 0, parameters, results, withoutFinalBreaks(statements, 0))
}

// thunk returns a function without parameters whose slot 0 ends up with a value.
func (l *lowerer) thunk(name string, value func() form.Form) form.Form {
	slot := l.newSlot()
	body := l.nested(func() { l.emit("temp", slot, value()) })
	return form.New("func", name, "", l.nSlots, nil, nil, body)
}
