package compile

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/gopherlab/gopherlab/internal/kernel/toolchain"
	"github.com/gopherlab/gopherlab/kernel/cellrt"
)

// findTransient finds the function literals whose values cannot outlive the
// code around them: those that are only ever called there.
func (r *renderer) findTransient(root ast.Node) {
	named, escaped := map[types.Object]*ast.FuncLit{}, map[types.Object]bool{}
	homes := map[types.Object]*ast.FuncLit{}
	ast.PreorderStack(root, nil, func(n ast.Node, stack []ast.Node) bool {
		if len(stack) == 0 {
			return true
		}
		home, parent := innermostLiteral(stack), stack[len(stack)-1]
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

// closure returns the code for a function literal. One that may last has a
// flag, which is set once something that it uses has changed. It then runs a
// second copy of its body, which calls functions through their fronts, and it
// warns if there is a change that it cannot follow.
func (r *renderer) closure(lit *ast.FuncLit) (code string) {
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
	if r.callsIndirectly(lit.Body) {
		r.checkRecursion(lit.Body)
	}
	stamps, calls := r.stampsOf(lit)
	if r.transient[lit] || len(stamps) == 0 {
		return r.splice(lit) + r.line(lit.End())
	}
	id := r.watched(lit, stamps)
	follows := indirect || r.waits(lit.Body) || r.recovers(lit.Body)
	outer := r.place
	switch {
	case top != nil && !follows && r.outerLocals(lit) == nil:
		r.place = id
		code = top.switched(id, r.line(lit.Pos())+r.splice(lit), r.followingCopy(lit, id))
	case follows || !calls:
		code = r.followingCopy(lit, id)
	default:
		code = r.checkedClosure(lit, id)
	}
	r.place = outer
	return code + r.line(lit.End())
}

// following ends the place of the copy of a closure that calls through fronts.
const following = "f"

func staleCheck(id string) string {
	return fmt.Sprintf("if %s == %d { %sOutdated(%q) }; ", flagOf(id), cellrt.Stale, rt, id)
}

// followingCopy returns a closure that calls through fronts, and warns if it is stale.
func (r *renderer) followingCopy(lit *ast.FuncLit, id string) string {
	r.indirect, r.place = true, id+following
	return r.text(lit.Type) + " { " + r.line(lit.Pos()) + staleCheck(id) + r.body(lit.Body, lit.Body.List) + "}"
}

// checkedClosure returns a closure that calls directly until its flag is set.
func (r *renderer) checkedClosure(lit *ast.FuncLit, id string) string {
	r.place = id
	params, args := r.namedParameters(lit.Type.Params)
	head, direct := "func("+params+") "+r.fields(lit.Type.Results), r.body(lit.Body, lit.Body.List)
	r.indirect, r.place = true, id+following
	fallback := fmt.Sprintf("%s %s%s(%s)", head, r.text(lit.Body), frontLine, args)
	if lit.Type.Results.NumFields() > 0 {
		fallback = "return " + fallback
	} else {
		fallback += "; return"
	}
	return fmt.Sprintf("%s { %sif %s != 0 { %s%s%s }; %s}", head, r.line(lit.Pos()), flagOf(id), staleCheck(id), frontLine, fallback, direct)
}

// switched returns a function value that the worker turns from one function to
// another once something has changed, so that a call tests no flag. Neither may
// capture a variable.
func (top *topLevel) switched(id, direct, following string) string {
	name := "_switched" + mark + id
	if !slices.ContainsFunc(top.arguments, func(code string) bool { return strings.HasPrefix(code, name+" ") }) {
		top.arguments = append(top.arguments, fmt.Sprintf("%s := %sSwitched(%q, %s, %s); _ = %[1]s\n", name, rt, id, direct, following))
	}
	return name
}

// functionValue returns the value of a function that has a front, at the top level.
func (r *renderer) functionValue(name *ast.Ident, e *entity) string {
	return r.top.switched(r.watched(name, map[string]stamp{e.key: stampOf(e, true)}), e.symbol(), e.symbol()+"f")
}

// watched notes what a closure uses, and returns its id. A source's closures are
// numbered as they are met, since their offsets change when a constant is edited.
func (r *renderer) watched(n ast.Node, stamps map[string]stamp) string {
	if !slices.Contains(r.lasting, n) {
		r.lasting, r.stamps = append(r.lasting, n), append(r.stamps, stamps)
	}
	return closureID(r.owner, slices.Index(r.lasting, n))
}

func closureID(owner string, ordinal int) string { return fmt.Sprintf("%sc%d", owner, ordinal) }

func flagOf(id string) string { return toolchain.SharedPrefix + mark + id }

// stampsOf returns what some code uses, and whether it calls something that has
// a front.
func (r *renderer) stampsOf(code ast.Node) (stamps map[string]stamp, calls bool) {
	stamps = map[string]stamp{}
	exact := r.usesInterfaces(code)
	used := r.references(code)
	for _, v := range r.outerLocals(code) {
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

// outerLocals returns what some code uses of the blocks around it.
func (c *cell) outerLocals(code ast.Node) (locals []types.Object) {
	for n := range ast.Preorder(code) {
		name, _ := n.(*ast.Ident)
		obj := c.info.Uses[name]
		if _, isPackage := obj.(*types.PkgName); obj == nil || isPackage || obj.Parent() == nil || obj.Pkg() != c.Next.pkg {
			continue // nor is a field or a method in any block
		}
		if c.Next.entityOf(obj) == nil && obj.Pos() < code.Pos() && !slices.Contains(locals, obj) {
			locals = append(locals, obj)
		}
	}
	return locals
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
	for ordinal, stamps := range r.stamps {
		id, at := closureID(owner, ordinal), r.Next.places[owner]
		r.watch(id, &closure{owner: owner, stamps: stamps, subject: "closure"})
		r.Next.places[id] = place{at.from, at.above, usage{stamps: stamps}}
		r.Next.places[id+following] = place{at.from, at.above, usage{stamps: stamps, follows: true}}
	}
}

func (r *renderer) watch(id string, c *closure) {
	if old := r.Next.closures[id]; old != nil {
		c.state = old.state
	}
	r.Next.closures[id], r.closures[id] = c, c
	r.Next.units[flagOf(id)] = "var " + flagOf(id) + " uint8"
}
