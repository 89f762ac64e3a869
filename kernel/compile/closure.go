package compile

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/gopherlab/gopherlab/kernel/cellrt"
	"github.com/gopherlab/gopherlab/kernel/toolchain"
	"github.com/gopherlab/gopherlab/kernel/wire"
)

// A stamp is what a closure has compiled into it of one name. It can follow a
// change of id as long as binding stays the same.
type stamp struct {
	id, binding string
	exact       bool // it depends on the methods of a type, not just on its fields
}

func stampOf(e *entity, exact bool) stamp {
	switch {
	case e == nil || e.obj == nil:
		return stamp{exact: exact}
	case e.isVariable():
		return stamp{e.storage, e.storage, exact}
	case e.isType() && !exact:
		return stamp{e.layout, e.layout, exact}
	case e.slot != "":
		return stamp{e.id, e.slot, exact}
	}
	return stamp{e.id, e.id, exact}
}

// findTransient finds the function literals whose values cannot outlive the
// code around them: those that are only ever called there.
func (r *renderer) findTransient(root ast.Node) {
	named, escaped := map[types.Object]*ast.FuncLit{}, map[types.Object]bool{}
	homes := map[types.Object]ast.Node{}
	ast.PreorderStack(root, nil, func(n ast.Node, stack []ast.Node) bool {
		var home, parent ast.Node
		for _, outer := range stack {
			if _, ok := outer.(*ast.FuncLit); ok {
				home = outer
			}
			parent = outer
		}
		call, called := parent.(*ast.CallExpr)
		called = called && call.Fun == n
		if called && len(stack) > 1 {
			_, spawned := stack[len(stack)-2].(*ast.GoStmt)
			called = !spawned
		}
		switch n := n.(type) {
		case *ast.FuncLit:
			r.transient[n] = called
			if assign, ok := parent.(*ast.AssignStmt); ok && assign.Tok == token.DEFINE && len(assign.Lhs) == 1 {
				if obj := r.info.Defs[assign.Lhs[0].(*ast.Ident)]; r.Next.entityOf(obj) == nil {
					named[obj], homes[obj] = n, home
				}
			}
		case *ast.Ident:
			if obj := r.info.Uses[n]; named[obj] != nil && (!called || home != homes[obj]) {
				escaped[obj] = true
			}
		}
		return true
	})
	for obj, literal := range named {
		r.transient[literal] = !escaped[obj]
	}
}

// closure returns the code for a function literal. One that may last tests a
// flag when it is called, which is set once something that it uses has changed.
// It then runs a second copy of its body, which calls functions through their
// fronts, and it warns if there is a change that it cannot follow.
func (r *renderer) closure(lit *ast.FuncLit) string {
	top, copies, indirect := r.top, r.copies, r.indirect
	r.top, r.copies = nil, map[*entity]string{}
	defer func() { r.top, r.copies, r.indirect = top, copies, indirect }()
	if r.witnessing {
		return r.text(lit.Type) + ` { panic(0) }`
	}
	if r.export != nil {
		r.indirect = indirect || !r.transient[lit]
		return r.splice(lit)
	}
	if r.callsVariable(lit.Body) { // it may be calling itself
		r.checkRecursion(lit.Body)
	}
	stamps, calls := r.stampsOf(lit)
	if r.transient[lit] || len(stamps) == 0 {
		return r.splice(lit)
	}
	offset := r.source.file.Offset(lit.Pos())
	ordinal := r.ordinal(offset)
	r.literals[ordinal] = stamps
	id := closureID(r.owner, ordinal)
	check := fmt.Sprintf("if %s == %d { %sOutdated(%q) }; ", flagOf(id), cellrt.Stale, rt, id)
	if !calls || indirect || r.waits(lit.Body) || r.recovers(lit.Body) {
		r.indirect = true
		return r.text(lit.Type) + " { " + r.line(lit.Pos()) + check + r.body(lit.Body, lit.Body.List) + "}"
	}
	params, args := r.namedParameters(lit.Type.Params)
	head, direct := "func("+params+") "+r.fields(lit.Type.Results), r.body(lit.Body, lit.Body.List)
	r.indirect = true
	fallback := fmt.Sprintf("%s %s(%s)", head, r.text(lit.Body), args)
	if lit.Type.Results.NumFields() > 0 {
		fallback = "return " + fallback
	} else {
		fallback += "; return"
	}
	return fmt.Sprintf("%s { %sif %s != 0 { %s%s }; %s}", head, r.line(lit.Pos()), flagOf(id), check, fallback, direct)
}

// ordinal numbers a source's closures as they are met. Unlike their offsets, the
// numbers survive the editing of a constant.
func (r *renderer) ordinal(offset int) int {
	if !slices.Contains(r.offsets, offset) {
		r.offsets = append(r.offsets, offset)
	}
	return slices.Index(r.offsets, offset)
}

func closureID(owner string, ordinal int) string { return fmt.Sprintf("%sc%d", owner, ordinal) }

func flagOf(id string) string { return toolchain.SharedPrefix + mark + id }

func (r *renderer) callsVariable(body *ast.BlockStmt) bool {
	return contains(body, func(n ast.Node) bool {
		call, real := r.realCall(n)
		if !real {
			return false
		}
		v, ok := r.objectOf(call.Fun).(*types.Var)
		return ok && v.Kind() != types.ParamVar
	})
}

// stampsOf returns what a function literal uses, and whether it calls something
// that has a front.
func (r *renderer) stampsOf(lit *ast.FuncLit) (stamps map[string]stamp, calls bool) {
	stamps = map[string]stamp{}
	exact := r.usesInterfaces(lit)
	for _, e := range r.references(lit) {
		stamps[e.key] = stampOf(e, exact)
		calls = calls || e.slot != ""
		if exact && e.isVariable() {
			for _, t := range e.whole.refs {
				stamps[t.key] = stampOf(t, exact)
			}
		}
	}
	return stamps, calls
}

// usesInterfaces reports whether code may put a value into an interface, where
// the methods of its type show.
func (r *renderer) usesInterfaces(root ast.Node) bool {
	var holds func(t types.Type) bool
	holds = func(t types.Type) bool {
		switch t := t.(type) {
		case nil:
			return false
		case *types.Signature:
			return slices.ContainsFunc(slices.Collect(t.Params().Variables()), func(v *types.Var) bool { return holds(v.Type()) })
		case interface{ Elem() types.Type }:
			return holds(t.Elem())
		}
		return types.IsInterface(t)
	}
	for n := range ast.Preorder(root) {
		if x, ok := n.(ast.Expr); ok && holds(r.info.TypeOf(x)) {
			return true
		}
	}
	return false
}

// namedParameters returns a list of parameters that all have names, and the
// arguments that pass them on.
func (r *renderer) namedParameters(list *ast.FieldList) (string, string) {
	var params, args []string
	for _, field := range list.List {
		for i := range max(len(field.Names), 1) {
			name := fmt.Sprint("_param", mark, len(params))
			if i < len(field.Names) && field.Names[i].Name != "_" {
				name = field.Names[i].Name
			}
			params = append(params, name+" "+r.text(field.Type))
			if _, variadic := field.Type.(*ast.Ellipsis); variadic {
				name += "..."
			}
			args = append(args, name)
		}
	}
	return strings.Join(params, ", "), strings.Join(args, ", ")
}

// registerClosures adds the closures that have been rendered to the next state.
func (r *renderer) registerClosures(owner string) {
	for ordinal, stamps := range r.literals {
		id := closureID(owner, ordinal)
		c := &closure{owner: owner, stamps: stamps}
		if old := r.Next.closures[id]; old != nil {
			c.state = old.state
		}
		r.Next.closures[id], r.closures[id] = c, c
		r.Next.units[flagOf(id)] = "var " + flagOf(id) + " uint8"
	}
}

// updateClosures works out what the cell's definitions mean for all closures.
func (c *cell) updateClosures() {
	c.Run.Closures = map[string]wire.Closure{}
	keep := set{}
	for id, old := range c.Next.closures {
		var state wire.Closure
		var lost []string
		for key, was := range old.stamps {
			now := stampOf(c.Next.names[key], was.exact)
			state.Changed = state.Changed || now != was
			if now.binding != was.binding {
				lost, keep[key] = append(lost, key), keep[key] || c.changed[key]
			}
		}
		if slices.Sort(lost); lost != nil {
			state.Stale = fmt.Sprintf("this closure still uses the earlier %s; run its cell again", strings.Join(lost, " and "))
		}
		if state != old.state {
			c.Run.Closures[id], c.Next.closures[id] = state, &closure{old.owner, old.stamps, state}
		}
	}
	maps.DeleteFunc(keep, func(_ string, needed bool) bool { return !needed })
	c.Run.Keep = keep.sorted()
}
