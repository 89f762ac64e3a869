package compile

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/gopherlab/gopherlab/kernel/cellrt"
	"github.com/gopherlab/gopherlab/kernel/toolchain"
)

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
		return r.splice(lit) + r.line(lit.End())
	}
	ordinal := r.ordinal(r.source.file.Offset(lit.Pos()))
	r.literals[ordinal] = usage{stamps: stamps, follows: !calls || indirect || r.waits(lit.Body) || r.recovers(lit.Body)}
	return r.lasting(lit, closureID(r.owner, ordinal), r.literals[ordinal].follows) + r.line(lit.End())
}

// following ends the place of the second copy of a closure's body.
const following = "f"

func staleCheck(id string) string {
	return fmt.Sprintf("if %s == %d { %sOutdated(%q) }; ", flagOf(id), cellrt.Stale, rt, id)
}

// lasting returns the code for a closure that may last. If it follows, it always
// calls through fronts, and needs no second copy.
func (r *renderer) lasting(lit *ast.FuncLit, id string, follows bool) string {
	outer := r.place
	defer func() { r.place = outer }()
	r.place = id
	start := " { " + r.line(lit.Pos())
	if r.indirect = follows; follows {
		return r.text(lit.Type) + start + staleCheck(id) + r.body(lit.Body, lit.Body.List) + "}"
	}
	params, args := r.namedParameters(lit.Type.Params)
	head, direct := "func("+params+") "+r.fields(lit.Type.Results), r.body(lit.Body, lit.Body.List)
	r.indirect, r.place = true, id+following
	fallback := fmt.Sprintf("%s %s%s(%s)", head, r.text(lit.Body), frontLine, args)
	if lit.Type.Results.NumFields() > 0 {
		fallback = "return " + fallback
	} else {
		fallback += "; return"
	}
	return fmt.Sprintf("%s%sif %s != 0 { %s%s%s }; %s}", head, start, flagOf(id), staleCheck(id), frontLine, fallback, direct)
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

// stampsOf returns what some code uses, and whether it calls something that has
// a front.
func (r *renderer) stampsOf(code ast.Node) (stamps map[string]stamp, calls bool) {
	stamps = map[string]stamp{}
	exact := r.usesInterfaces(code)
	used := r.references(code)
	for _, v := range r.captured(code) {
		used = append(used, r.Next.typesIn(v.Type())...)
	}
	for _, e := range used {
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

// captured returns the local variables from outside it that some code uses.
func (c *cell) captured(code ast.Node) (variables []*types.Var) {
	for n := range ast.Preorder(code) {
		name, _ := n.(*ast.Ident)
		v, ok := c.info.Uses[name].(*types.Var)
		if ok && !v.IsField() && !isForeign(v) && c.Next.entityOf(v) == nil && v.Pos() < code.Pos() && !slices.Contains(variables, v) {
			variables = append(variables, v)
		}
	}
	return variables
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

// registerClosures adds the closures that have been rendered to the next state,
// which has their owner's place.
func (r *renderer) registerClosures(owner string) {
	for ordinal, used := range r.literals {
		id, at := closureID(owner, ordinal), r.Next.places[owner]
		r.watch(id, &closure{owner: owner, stamps: used.stamps, subject: "closure"})
		r.Next.places[id] = place{at.from, at.above, used}
		r.Next.places[id+following] = place{at.from, at.above, usage{stamps: used.stamps, follows: true}}
	}
}

func (r *renderer) watch(id string, c *closure) {
	if old := r.Next.closures[id]; old != nil {
		c.state = old.state
	}
	r.Next.closures[id], r.closures[id] = c, c
	r.Next.units[flagOf(id)] = "var " + flagOf(id) + " uint8"
}
