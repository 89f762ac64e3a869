package check

import (
	"go/ast"
	"go/types"

	"github.com/gopherlab/gopherlab/internal/kernel/compile/goast"
)

// findRepeatedNames finds the names in a local group of constants that mean the notebook's on their
// own line, and a constant of the group where that line is repeated. go/types records only the latter.
func (c *Cell) findRepeatedNames() {
	c.repeatedNames = map[*ast.Ident]bool{}
	for _, s := range c.CodeSources() {
		for n := range ast.Preorder(s.Tree) {
			spec, ok := n.(*ast.ValueSpec)
			if !ok {
				continue
			}
			for n := range ast.Preorder(spec) {
				name, _ := n.(*ast.Ident)
				local, ok := c.Uses[name].(*types.Const)
				if !ok || local.Pkg() != c.Next.Pkg || c.Next.EntityOf(local) != nil || local.Pos() < spec.Pos() {
					continue
				}
				if e := c.Next.Names[name.Name]; e != nil && e.Obj != nil {
					c.repeatedNames[name] = true
				}
			}
		}
	}
}

// HasRepeatedName reports whether code has such a name, which no one symbol can stand for.
func (c *Cell) HasRepeatedName(code ast.Node) bool {
	return goast.Contains(code, func(n ast.Node) bool {
		name, _ := n.(*ast.Ident)
		return c.repeatedNames[name]
	})
}
