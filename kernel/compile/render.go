package compile

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"
)

// A renderer writes a source as generated code. It copies the text, except for
// the nodes that it has to rewrite.
type renderer struct {
	*cell
	source *source
	owner  string // the id of what is being written
	place  string // its place: the same, or that of a closure in it

	indirect      bool      // functions are called through their fronts
	witnessing    bool      // the code will never run
	hidesBuiltins bool      // a local name hides one that a rewritten loop needs
	writesLater   bool      // copies go back to their variables after the loop
	jumps         bool      // the source has a goto
	top           *topLevel // nil within functions

	prefixes  map[ast.Node]string // code to put at the start of a block or clause
	before    map[ast.Node]string // code to put before a statement
	copies    map[*entity]string  // local copies of variables, within a loop
	labelled  map[ast.Node]bool
	replaced  map[ast.Node]string
	verbatim  map[ast.Node]bool // calls and channel operations that have to stay as they are
	called    map[ast.Node]bool
	dropped   map[ast.Node]bool // calls whose error is reported on its way to the variables
	transient map[*ast.FuncLit]bool
	lasting   []ast.Node         // its closures that may last
	stamps    []map[string]stamp // what each of them uses
}

func (c *cell) newRenderer(s *source, owner string) *renderer {
	r := &renderer{
		cell: c, source: s, owner: owner, place: owner,
		prefixes: map[ast.Node]string{}, replaced: map[ast.Node]string{}, verbatim: map[ast.Node]bool{}, called: map[ast.Node]bool{},
		before: map[ast.Node]string{}, copies: map[*entity]string{}, labelled: map[ast.Node]bool{}, dropped: map[ast.Node]bool{},
		transient: map[*ast.FuncLit]bool{},
	}
	for n := range ast.Preorder(s.tree) {
		branch, isBranch := n.(*ast.BranchStmt)
		r.jumps = r.jumps || isBranch && branch.Tok == token.GOTO
		r.hidesBuiltins = r.hidesBuiltins || slices.ContainsFunc(declaredBy(n), func(name *ast.Ident) bool { return name.Name == "len" || name.Name == "uint64" })
	}
	return r
}

func (s *source) between(from, to token.Pos) string {
	return s.text[s.file.Offset(from):s.file.Offset(to)]
}

// line returns a directive that gives the code after it its true line.
func (r *renderer) line(pos token.Pos) string {
	if r.export != nil {
		return ""
	}
	return fmt.Sprintf("/*line %s%s:%d*/", placeDir, r.place, r.source.file.PositionFor(pos, false).Line)
}

// nowhere returns a directive that keeps the code after it out of tracebacks.
func (r *renderer) nowhere() string {
	if r.export != nil {
		return ""
	}
	return frontLine
}

// prefix puts code at the start of a block or clause, once however often that
// is rendered.
func (r *renderer) prefix(block ast.Node, code string) {
	if !strings.Contains(r.prefixes[block], code) {
		r.prefixes[block] += code
	}
}

// text returns the code for a node.
func (r *renderer) text(n ast.Node) string {
	if code, ok := r.replaced[n]; ok {
		return code
	}
	var code string
	switch n := n.(type) {
	case ast.Expr:
		code = r.expression(n)
	case ast.Stmt:
		code = r.statement(n)
	}
	if code == "" {
		code = r.splice(n)
	}
	return code
}

// splice returns a node's text with the code for each of its children.
func (r *renderer) splice(n ast.Node) string {
	var code strings.Builder
	at := n.Pos()
	ast.Inspect(n, func(child ast.Node) bool {
		if child != nil && child != n && child.Pos() >= at {
			code.WriteString(r.source.between(at, child.Pos()) + r.text(child))
			at = child.End()
		}
		return child == n
	})
	return code.String() + r.source.between(at, n.End())
}

func (r *renderer) list(exprs []ast.Expr) string {
	texts := make([]string, len(exprs))
	for i, x := range exprs {
		texts[i] = r.text(x)
	}
	return strings.Join(texts, ", ")
}

// expression returns the code for an expression, or "" if it needs no rewriting.
func (r *renderer) expression(x ast.Expr) string {
	switch x := x.(type) {
	case *ast.Ident:
		return r.identifier(x)
	case *ast.SelectorExpr:
		return r.selector(x)
	case *ast.CallExpr:
		if r.export == nil && r.objectOf(x.Fun) == types.Universe.Lookup("recover") {
			return rt + "Recover(recover())"
		}
		r.prepareCall(x)
		return r.reportedCall(x)
	case *ast.FuncLit:
		return r.closure(x)
	case *ast.ArrayType:
		if length := r.info.Types[x.Len].Value; length != nil && r.export == nil && !r.usesLocal(x.Len) {
			return fmt.Sprintf("[%s]%s", constant.ToInt(length).ExactString(), r.text(x.Elt))
		}
	case *ast.UnaryExpr:
		if x.Op == token.ARROW && !r.verbatim[x] && r.export == nil {
			return r.receive(x)
		}
	case *ast.TypeAssertExpr:
		if x.Type != nil && r.needsPlainOperand(x.X, x.Type) {
			return fmt.Sprintf("%s.(%s)", r.plainOperand(x.X), r.text(x.Type))
		}
	case *ast.BinaryExpr:
		if (x.Op == token.EQL || x.Op == token.NEQ) && (r.comparesPlainly(x.X, x.Y) || r.comparesPlainly(x.Y, x.X)) {
			return fmt.Sprintf("%s %v %s", r.plainOperand(x.X), x.Op, r.plainOperand(x.Y))
		}
	}
	return ""
}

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

// callee returns the function or method that a call names, or nil.
func (c *cell) callee(call *ast.CallExpr) *types.Func {
	f, _ := typeutil.Callee(c.info, call).(*types.Func)
	return f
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
