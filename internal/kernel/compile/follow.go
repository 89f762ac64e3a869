package compile

import (
	"go/ast"
	"go/types"
	"maps"
	"slices"
	"strings"
)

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
