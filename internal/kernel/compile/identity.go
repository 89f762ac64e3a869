package compile

import (
	"crypto/sha256"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/gopherlab/gopherlab/internal/kernel/toolchain"
)

func hashOf(parts ...any) string {
	hash := sha256.New()
	fmt.Fprintf(hash, "%q", parts)
	return fmt.Sprintf("%x", hash.Sum(nil)[:8])
}

// reach returns all that an entity leads to, which is itself only in a cycle.
func reach(e *entity, of func(*entity) part) map[*entity]bool { return reachFrom(of(e).refs, of) }

// reachFrom returns some entities with all that they lead to.
func reachFrom(start []*entity, of func(*entity) part) map[*entity]bool {
	seen := map[*entity]bool{}
	for queue := slices.Clone(start); len(queue) > 0; queue = queue[1:] {
		if next := queue[0]; !seen[next] {
			seen[next] = true
			queue = append(queue, of(next).refs...)
		}
	}
	return seen
}

// digest hashes an entity with all that it leads to. It does not matter which of
// them were checked together, nor whether they form cycles.
func digest(e *entity, of func(*entity) part) string {
	texts := set{}
	for other := range reach(e, of) {
		texts[of(other).text] = true
	}
	return hashOf(of(e).text, texts.sorted())
}

func shapeOf(e *entity) part { return e.shape }
func wholeOf(e *entity) part { return e.whole }

// describe adds a type to a part.
func (s *State) describe(p *part, label string, t types.Type) {
	p.text = hashOf(p.text, label, s.typeKey(t, func(e *entity) string {
		p.refs = append(p.refs, e)
		return ""
	}))
}

// hashLayouts gives the fresh types their layouts.
func (c *cell) hashLayouts() {
	for _, d := range c.fresh {
		if !d.isType() {
			continue
		}
		switch t := d.obj.Type().(type) {
		case *types.Alias:
			c.Next.describe(&d.shape, d.key+"=", t.Rhs())
		case *types.Named:
			c.Next.describe(&d.shape, d.key, t.Underlying())
		}
		if generic, ok := d.obj.Type().(interface{ TypeParams() *types.TypeParamList }); ok {
			for param := range generic.TypeParams().TypeParams() {
				c.Next.describe(&d.shape, param.String(), param.Constraint())
			}
		}
	}
	for _, d := range c.fresh {
		if d.isType() {
			d.layout = digest(d.entity, shapeOf)
		}
	}
}

// newVariable defines a variable. Its storage is that of any earlier variable
// with the same name whose type had the same layout.
func (c *cell) newVariable(name string, t types.Type, group string) *entity {
	e := &entity{key: name, obj: types.NewVar(token.NoPos, c.Next.pkg, name, t), group: group, mentions: set{}}
	e.storage = toolchain.SharedPrefix + name + mark + hashOf(c.Next.typeKey(t, layoutOf))
	c.Next.describe(&e.whole, e.storage, t)
	for _, ref := range e.whole.refs {
		e.mentions[ref.key] = true
	}
	c.Next.names[name] = e
	c.Next.entities[e.obj] = e
	c.freshVariables = append(c.freshVariables, e)
	return e
}

// retypeVariables moves variables on to the types that have just been checked.
func (c *cell) retypeVariables() {
	for _, key := range c.changed.sorted() {
		if e := c.Next.names[key]; e.isVariable() && !e.witness && len(e.mentions) > 0 {
			c.retyped = append(c.retyped, c.newVariable(key, c.Next.retype(e.obj.Type()), e.group))
		}
	}
}

// hashDefinitions gives everything fresh its id.
func (c *cell) hashDefinitions() {
	for _, d := range c.fresh {
		switch obj := d.obj.(type) {
		case *types.Const:
			c.Next.describe(&d.whole, d.key+"="+obj.Val().ExactString(), obj.Type())
		case *types.Func:
			c.describeFunction(d, obj.Signature())
		}
	}
	for _, d := range c.fresh {
		if d.isType() {
			c.describeType(d.entity)
		}
	}
	for _, d := range c.fresh {
		d.id = digest(d.entity, wholeOf)
		if was := c.prev.names[d.key]; d.isType() && was != nil && was.layout == d.layout && was.id != d.id {
			c.Next.grown = true
		}
	}
	for _, e := range c.freshVariables {
		e.id = hashOf(e.storage, c.Next.typeKey(e.obj.Type(), idOf))
	}
}

func (c *cell) describeFunction(d definition, sig *types.Signature) {
	f := d.source.function()
	d.whole = part{hashOf(d.key, d.decl.Text, d.decl.noinline(), fmt.Sprint(d.decl.imports, d.decl.dots)), c.references(f)}
	d.fixed = sig.TypeParams().Len()+sig.RecvTypeParams().Len() > 0 || c.recovers(f.Body)
	if !d.fixed {
		d.slot = toolchain.SharedPrefix + d.obj.Name() + "Latest" + mark + hashOf(d.key, c.Next.typeKey(plainSignature(sig), layoutOf)) + "s"
	}
}

// describeType counts the signatures of a type's methods as part of it, and the
// code of those that have no front.
func (c *cell) describeType(e *entity) {
	e.whole = part{e.shape.text, slices.Clone(e.shape.refs)}
	if c.export != nil {
		return
	}
	for _, m := range c.Next.methodsOf(e) {
		if m.fixed {
			e.whole.refs = append(e.whole.refs, m)
		} else {
			c.Next.describe(&e.whole, m.key, plainSignature(m.obj.(*types.Func).Signature()))
		}
	}
}

// methodsOf returns the methods of a type, by name.
func (s *State) methodsOf(e *entity) []*entity {
	var methods []*entity
	if named, ok := e.obj.Type().(*types.Named); ok {
		for f := range named.Methods() {
			if m := s.entityOf(f); m != nil {
				methods = append(methods, m)
			}
		}
	}
	slices.SortFunc(methods, func(a, b *entity) int { return strings.Compare(a.key, b.key) })
	return methods
}

// plainSignature makes a method's receiver its first parameter.
func plainSignature(sig *types.Signature) *types.Signature {
	params := slices.Collect(sig.Params().Variables())
	if sig.Recv() != nil {
		params = slices.Insert(params, 0, sig.Recv())
	}
	return types.NewSignatureType(nil, nil, nil, types.NewTuple(params...), sig.Results(), sig.Variadic())
}

// references returns the entities that some code names.
func (c *cell) references(root ast.Node) []*entity {
	var found []*entity
	seen := map[*entity]bool{nil: true}
	for n := range ast.Preorder(root) {
		if name, ok := n.(*ast.Ident); ok {
			if e := c.Next.entityOf(c.info.Uses[name]); !seen[e] {
				seen[e], found = true, append(found, e)
			}
		}
	}
	return found
}

// recovers reports whether a function calls recover itself. That works only if
// it is the deferred function, and not if a front calls it.
func (c *cell) recovers(body *ast.BlockStmt) (found bool) {
	ast.Inspect(body, func(n ast.Node) bool {
		if name, ok := n.(*ast.Ident); ok && c.info.Uses[name] == types.Universe.Lookup("recover") {
			found = true
		}
		_, isLiteral := n.(*ast.FuncLit)
		return !isLiteral
	})
	return found
}

func (d *decl) noinline() string {
	if strings.Contains(d.Doc, "//go:noinline") {
		return "//go:noinline\n"
	}
	return ""
}
