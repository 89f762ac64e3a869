package compile

import (
	"fmt"
	"go/ast"
	"go/types"
	"maps"
	"slices"
	"strings"
)

// A hideout is a place in a cell that puts values where the worker cannot find
// them when their type changes: into a channel, a closure, a goroutine or another
// package. Values of a known type are no trouble there, only those in interfaces.
type hideout struct {
	at         Position
	holder     string
	types      set // of the values that are known to go there
	interfaces []*types.Interface
	variables  set    // of the notebook, that may lead to the holder
	function   string // the key of the one that it is in, if any
}

// forgetful are the starts of the paths of packages that keep no value, or only
// where the worker finds it.
var forgetful = []string{
	"fmt", "log", "errors", "sort", "slices", "maps", "cmp", "context", "sync", "container/", "encoding/", "text/template", "html/template", displayPath,
}

// warnOfHideouts names the places that may hold values of a type that the cell changes.
func (c *cell) warnOfHideouts() {
	lost := map[string][]string{}
	for _, key := range c.changed.sorted() {
		was, now := c.prev.names[key], c.Next.names[key]
		if !c.prev.boxed[key] || was == nil || !was.isType() || now != nil && now.id == was.id {
			continue
		}
		delete(c.Next.boxed, key)
		for id, h := range c.prev.hideouts {
			if h.mayHold(was) && !c.renews(h) {
				lost[id] = append(lost[id], key)
			}
		}
	}
	for _, id := range slices.Sorted(maps.Keys(lost)) {
		h := c.prev.hideouts[id]
		c.Warnings = append(c.Warnings, fmt.Sprintf("%v: %s may still have %s from here; if so, run that again", h.at, h.holder, earlier(lost[id])))
	}
}

// mayHold goes by the names of methods, since the interface may be from an earlier check.
func (h *hideout) mayHold(t *entity) bool {
	return h.types[t.key] || slices.ContainsFunc(h.interfaces, func(i *types.Interface) bool {
		return !slices.ContainsFunc(slices.Collect(i.Methods()), func(m *types.Func) bool {
			found, _, _ := types.LookupFieldOrMethod(t.obj.Type(), true, m.Pkg(), m.Name())
			return found == nil
		})
	})
}

// renews reports whether the cell has a hideout's line, and declares all its variables anew.
func (c *cell) renews(h *hideout) bool {
	return strings.Contains(c.Text, h.at.Source) && !slices.ContainsFunc(h.variables.sorted(), func(name string) bool { return !c.variables[name] })
}

// findHideouts adds the hideouts of the cell's code to the next state, and the
// types that it puts into interfaces.
func (c *cell) findHideouts() {
	for _, s := range c.codeSources() {
		r := c.newRenderer(s, "")
		r.findTransient(s.tree)
		ast.PreorderStack(s.function().Body, []ast.Node{s.function()}, func(n ast.Node, stack []ast.Node) bool {
			x, isExpression := n.(ast.Expr)
			if isExpression {
				c.noteTypeArguments(x)
			}
			if isExpression && c.info.Types[x].IsValue() {
				if r.followGeneric(x, stack); !c.isForgotten(stack) {
					r.follow(x, stack)
				}
			}
			return true
		})
	}
	for _, st := range c.steps {
		if st.stmt != nil && len(c.Next.hideouts) > 0 {
			c.noteCaller(st.stmt)
		}
	}
}

// noteCaller adds a statement's variables to the hideouts in the functions that it leads to.
func (c *cell) noteCaller(stmt ast.Stmt) {
	reached, variables := set{}, c.holders(stmt)
	for e := range reach(&entity{whole: part{refs: c.references(stmt)}}, wholeOf) {
		reached[e.key] = true
	}
	for id, old := range c.Next.hideouts {
		if name, _, _ := strings.Cut(old.function, "."); reached[name] { // a method may be called through an interface
			h := *old
			h.variables = maps.Clone(old.variables)
			maps.Copy(h.variables, variables)
			c.Next.hideouts[id] = &h
		}
	}
}

// holders returns the notebook's variables in some code, but for numbers and strings.
func (c *cell) holders(code ast.Node) set {
	names := set{}
	for n := range ast.Preorder(code) {
		if name, ok := n.(*ast.Ident); ok {
			if e := c.Next.entityOf(c.info.ObjectOf(name)); e.isVariable() && !isBasic(e.obj.Type()) {
				names[e.key] = true
			}
		}
	}
	return names
}

// isForgotten reports whether the last of some nodes is a call that keeps no argument.
func (c *cell) isForgotten(stack []ast.Node) bool {
	call, _ := stack[len(stack)-1].(*ast.CallExpr)
	return call != nil && slices.ContainsFunc([]string{"Print", "Sprint", "Fprint", "Display", "Show"}, func(verb string) bool {
		f := c.callee(call)
		return f != nil && isForeign(f) && strings.HasPrefix(f.Name(), verb)
	})
}

// follow notes where the value of an expression goes.
func (r *renderer) follow(x ast.Expr, stack []ast.Node) {
	t := r.info.TypeOf(x)
	var boxed []*entity
	for _, value := range r.resultsOf(x) {
		if slices.ContainsFunc(r.destinations(stack), func(to types.Type) bool { return boxes(to, value) }) {
			boxed = append(boxed, r.Next.typesIn(value)...)
		}
	}
	for _, e := range boxed {
		r.Next.boxed[e.key] = true
	}
	switch parent := stack[len(stack)-1].(type) {
	case *ast.SendStmt:
		if x == parent.Value {
			r.hide(parent, "a channel", boxed, t)
		}
	case *ast.CallExpr:
		if _, spawned := stack[len(stack)-2].(*ast.GoStmt); spawned && x != parent.Fun {
			r.hide(parent, "a goroutine", boxed, t)
		} else if f := r.callee(parent); x != parent.Fun && (r.keeps(f, parent, t) || r.makesFunction(f, stack)) {
			r.hide(parent, "package "+f.Pkg().Name(), boxed, t)
		}
	}
	r.followWithin(x, stack)
}

// followGeneric notes where code that may last puts the value of a type parameter into
// an interface. It does so with the methods that the type argument had.
func (r *renderer) followGeneric(x ast.Expr, stack []ast.Node) {
	literal := innermostLiteral(stack)
	if !hasTypeParameter(r.info.TypeOf(x)) || (literal == nil || r.transient[literal]) && !r.waits(r.source.function().Body) {
		return
	}
	for _, to := range r.destinations(stack) {
		if to != nil && types.IsInterface(to) && !hasTypeParameter(to) {
			r.hide(x, "generic code", nil, to)
		}
	}
}

// followWithin notes what the value of an expression holds itself.
func (r *renderer) followWithin(x ast.Expr, stack []ast.Node) {
	call, _ := stack[len(stack)-1].(*ast.CallExpr)
	switch x := x.(type) {
	case *ast.FuncLit:
		if !r.transient[x] && (call == nil || !inPackages(r.callee(call), []string{"sort", "slices"})) {
			for _, v := range r.outerLocals(x) {
				r.hide(x.Type, "a closure", nil, v.Type())
			}
		}
	case *ast.SelectorExpr:
		if s := r.info.Selections[x]; s != nil && s.Kind() != types.FieldVal && (call == nil || call.Fun != x) {
			if m := r.Next.entityOf(s.Obj()); m != nil && m.fixed { // it has no front
				r.hide(x, "a method value", []*entity{r.Next.names[m.receiver()]}, nil)
			} else if s.Kind() == types.MethodVal {
				r.hide(x, "a method value", nil, s.Recv())
			}
		}
	case *ast.CallExpr: // these stand for the type itself
		_, selected := stack[len(stack)-1].(*ast.SelectorExpr)
		if f := r.callee(x); !selected && slices.Contains([]string{"reflect.TypeOf", "reflect.TypeFor", "reflect.ValueOf", "unique.Make"}, fullName(f)) {
			about := x.Fun
			if len(x.Args) > 0 {
				about = x.Args[0]
			} else if generic, ok := x.Fun.(*ast.IndexExpr); ok {
				about = generic.Index
			}
			r.hide(x, "the result of "+fullName(f), r.Next.typesIn(r.info.TypeOf(about)), r.info.TypeOf(about))
		}
	}
}

// hide adds to the hideout at a node the given types, and the interfaces in t.
func (r *renderer) hide(n ast.Node, holder string, known []*entity, t types.Type) {
	interfaces := interfacesIn(t, false, map[types.Type]bool{})
	if known = slices.DeleteFunc(known, func(e *entity) bool { return e == nil }); len(known)+len(interfaces) == 0 {
		return
	}
	h := &hideout{at: r.problem(n.Pos(), "").Position, holder: holder, types: set{}, interfaces: interfaces, variables: r.holders(r.around(n))}
	for key := range r.source.names {
		h.function = key
	}
	id := holder + h.at.Source
	if old := r.Next.hideouts[id]; old != nil {
		maps.Copy(h.variables, old.variables)
		if old.at.Cell == h.at.Cell && old != r.prev.hideouts[id] {
			h.types, h.interfaces = maps.Clone(old.types), append(interfaces, old.interfaces...)
		}
	}
	for _, e := range known {
		h.types[e.key], r.Next.boxed[e.key] = true, true
	}
	r.Next.hideouts[id] = h
}

// around returns the function or the top-level statement that a node is in.
func (r *renderer) around(n ast.Node) ast.Node {
	if r.source == r.cell.body {
		for _, stmt := range r.source.function().Body.List {
			if n.Pos() < stmt.End() {
				return stmt
			}
		}
	}
	return r.source.function()
}

// makesFunction reports whether the last of some nodes, a call of another package's
// function, returns a function, such as an iterator, that is not used up at once.
func (c *cell) makesFunction(f *types.Func, stack []ast.Node) bool {
	if f == nil || !isForeign(f) {
		return false
	}
	switch stack[len(stack)-2].(type) {
	case *ast.RangeStmt, *ast.CallExpr:
		return false
	}
	return slices.ContainsFunc(c.resultsOf(stack[len(stack)-1].(ast.Expr)), func(t types.Type) bool {
		_, isFunction := t.Underlying().(*types.Signature)
		return isFunction
	})
}

// keeps reports whether another package's function may keep an argument of type t:
// in its receiver or a result, or else, if it has neither, in a variable of its own.
func (c *cell) keeps(f *types.Func, call *ast.CallExpr, t types.Type) bool {
	if f == nil || !isForeign(f) || f.Pkg().Path() == "reflect" || slices.ContainsFunc(forgetful, func(path string) bool { return strings.HasPrefix(f.Pkg().Path(), path) }) {
		return false
	}
	holders := c.resultsOf(call)
	if recv := f.Signature().Recv(); recv != nil {
		holders = append(holders, recv.Type())
	}
	return len(holders) == 0 || slices.ContainsFunc(holders, func(holder types.Type) bool {
		return !isError(holder) && (types.IsInterface(holder) || slices.ContainsFunc(interfacesIn(holder, true, map[types.Type]bool{}), func(i *types.Interface) bool {
			return types.IsInterface(t) || types.Implements(t, i)
		}))
	})
}
