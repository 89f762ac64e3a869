package check

import (
	"crypto/sha256"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/gopherlab/gopherlab/internal/kernel/compile/goast"
	"github.com/gopherlab/gopherlab/internal/kernel/toolchain"
)

// Hash returns sixteen hexadecimal digits that tell its arguments from any others.
func Hash(parts ...any) string {
	hash := sha256.New()
	fmt.Fprintf(hash, "%q", parts)
	return fmt.Sprintf("%x", hash.Sum(nil)[:8])
}

// Reach returns some entities with all that they use, directly or not.
func Reach(start ...*Entity) map[*Entity]bool { return reachFrom(start, wholeOf) }

func reachFrom(start []*Entity, of func(*Entity) part) map[*Entity]bool {
	seen := map[*Entity]bool{}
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
func digest(e *Entity, of func(*Entity) part) string {
	texts := goast.Set{}
	for other := range reachFrom(of(e).refs, of) {
		texts[of(other).text] = true
	}
	return Hash(of(e).text, texts.Sorted())
}

func shapeOf(e *Entity) part { return e.shape }

func wholeOf(e *Entity) part { return e.whole }

// describe adds a type to a part.
func (s *State) describe(p *part, label string, t types.Type) {
	p.text = Hash(p.text, label, s.typeKey(t, func(e *Entity) string {
		p.refs = append(p.refs, e)
		return ""
	}))
}

// hashLayouts gives the fresh types their layouts.
func (c *Cell) hashLayouts() {
	for _, d := range c.Fresh {
		if !d.IsType() {
			continue
		}
		switch t := d.Obj.Type().(type) {
		case *types.Alias:
			c.Next.describe(&d.shape, d.Key+"=", t.Rhs())
		case *types.Named:
			c.Next.describe(&d.shape, d.Key, t.Underlying())
		}
		if generic, ok := d.Obj.Type().(interface{ TypeParams() *types.TypeParamList }); ok {
			for param := range generic.TypeParams().TypeParams() {
				c.Next.describe(&d.shape, param.String(), param.Constraint())
			}
		}
	}
	for _, d := range c.Fresh {
		if d.IsType() {
			d.Layout = digest(d.Entity, shapeOf)
		}
	}
}

// newVariable defines a variable. Its storage is that of any earlier variable
// with the same name whose type had the same layout.
func (c *Cell) newVariable(name string, t types.Type, group string, from *Origin) *Entity {
	e := &Entity{Key: name, Obj: types.NewVar(token.NoPos, c.Next.Pkg, name, t), Mentions: goast.Set{}}
	e.group, e.from = group, from
	e.Storage = toolchain.SharedPrefix + name + Mark + Hash(c.Next.typeKey(t, layoutOf))
	e.Unnamed = !isNameable(t)
	c.Next.describe(&e.whole, e.Storage, t)
	for _, ref := range e.whole.refs {
		e.Mentions[ref.Key] = true
	}
	c.Next.Names[name] = e
	c.Next.entities[e.Obj] = e
	c.FreshVariables = append(c.FreshVariables, e)
	return e
}

// retypeVariables moves variables on to the types that have just been checked.
func (c *Cell) retypeVariables() {
	for _, key := range c.Changed.Sorted() {
		if e := c.Next.Names[key]; e.IsVariable() && !e.Unnamed && len(e.Mentions) > 0 {
			c.Retyped = append(c.Retyped, c.newVariable(key, c.Next.retype(e.Obj.Type()), e.group, e.from))
		}
	}
}

// hashDefinitions gives everything fresh its id.
func (c *Cell) hashDefinitions() {
	for _, d := range c.Fresh {
		switch obj := d.Obj.(type) {
		case *types.Const:
			c.Next.describe(&d.whole, d.Key+"="+obj.Val().ExactString(), obj.Type())
		case *types.Func:
			c.describeFunction(d, obj.Signature())
		}
	}
	for _, d := range c.Fresh {
		if d.IsType() {
			c.describeType(d.Entity)
		}
	}
	for _, d := range c.Fresh {
		d.ID = digest(d.Entity, wholeOf)
		if was := c.Prev.Names[d.Key]; d.IsType() && was != nil && was.Layout == d.Layout && was.ID != d.ID {
			c.Next.MethodsChanged = true
		}
	}
	for _, e := range c.FreshVariables {
		e.ID = Hash(e.Storage, c.Next.typeKey(e.Obj.Type(), idOf))
	}
}

func (c *Cell) describeFunction(d Definition, sig *types.Signature) {
	f := d.Source.Function()
	text := Hash(d.Key, d.Decl.Text, d.Decl.Directives(), fmt.Sprint(d.Decl.Imports, d.Decl.dots))
	d.whole = part{text, c.References(f)}
	d.Recovers = c.Recovers(f.Body)
	d.Direct = sig.TypeParams().Len()+sig.RecvTypeParams().Len() > 0 || d.Recovers || d.PinsArguments()
	if !d.Direct {
		hash := Hash(d.Key, c.Next.typeKey(d.Signature(), layoutOf))
		d.Slot = toolchain.SharedPrefix + d.Obj.Name() + "Latest" + Mark + hash + "s"
	}
}

// describeType counts the signatures of a type's methods as part of it, and the
// code of those that are direct.
func (c *Cell) describeType(e *Entity) {
	e.whole = part{e.shape.text, slices.Clone(e.shape.refs)}
	if c.Next.MethodsFirst {
		return
	}
	for _, m := range c.Next.MethodsOf(e) {
		if m.Direct {
			e.whole.refs = append(e.whole.refs, m)
		} else {
			c.Next.describe(&e.whole, m.Key, m.Signature())
		}
	}
}

// MethodsOf returns the methods of a type, by name.
func (s *State) MethodsOf(e *Entity) []*Entity {
	var methods []*Entity
	if named, ok := e.Obj.Type().(*types.Named); ok {
		for f := range named.Methods() {
			if m := s.EntityOf(f); m != nil {
				methods = append(methods, m)
			}
		}
	}
	slices.SortFunc(methods, func(a, b *Entity) int { return strings.Compare(a.Key, b.Key) })
	return methods
}

// References returns the entities that some code names.
func (c *Cell) References(root ast.Node) []*Entity {
	var found []*Entity
	seen := map[*Entity]bool{nil: true}
	for n := range ast.Preorder(root) {
		name, _ := n.(*ast.Ident)
		e := c.Next.EntityOf(c.Uses[name])
		if c.repeatedNames[name] {
			e = c.Next.Names[name.Name]
		}
		if !seen[e] {
			seen[e], found = true, append(found, e)
		}
	}
	return found
}
