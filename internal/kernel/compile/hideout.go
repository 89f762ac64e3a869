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
	for e := range reachFrom(c.references(stmt), wholeOf) {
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
