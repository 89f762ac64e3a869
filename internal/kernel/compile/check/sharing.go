package check

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/gopherlab/gopherlab/internal/kernel/compile/goast"
)

// findShared finds the variables that code other than a cell's own statements
// can reach.
func (c *Cell) findShared() {
	add := func(storage goast.Set, x ast.Expr) {
		if e := c.Next.EntityOf(c.Denotes(x)); e.IsVariable() {
			storage[e.Storage] = true
		}
	}
	for _, s := range c.CodeSources() {
		ast.PreorderStack(s.Tree, nil, func(n ast.Node, stack []ast.Node) bool {
			switch n := n.(type) {
			case *ast.Ident:
				if s != c.Statements || goast.InnermostLiteral(stack) != nil {
					add(c.Next.Shared, n)
				}
			case *ast.UnaryExpr, *ast.SelectorExpr:
				for _, x := range c.Changes(n) {
					add(c.Next.Shared, x)
					add(c.Next.Pointed, x)
				}
			}
			return true
		})
	}
}

// OuterLocals returns what some code uses of the blocks around it.
func (c *Cell) OuterLocals(code ast.Node) (locals []types.Object) {
	for n := range ast.Preorder(code) {
		name, _ := n.(*ast.Ident)
		obj := c.Uses[name]
		_, isPackage := obj.(*types.PkgName)
		if obj == nil || isPackage || obj.Parent() == nil || obj.Pkg() != c.Next.Pkg {
			continue // nor is a field or a method in any block
		}
		if c.Next.EntityOf(obj) == nil && obj.Pos() < code.Pos() && !slices.Contains(locals, obj) {
			locals = append(locals, obj)
		}
	}
	return locals
}

// UsesLocal reports whether a constant, such as len(a), may be the only use of a
// local variable.
func (c *Cell) UsesLocal(x ast.Expr) bool {
	return goast.Contains(x, func(n ast.Node) bool {
		name, _ := n.(*ast.Ident)
		v, isVariable := c.Uses[name].(*types.Var)
		return isVariable && c.Next.EntityOf(v) == nil
	})
}

// IsTransient reports whether a function literal is only ever called by the code around it.
func (c *Cell) IsTransient(literal *ast.FuncLit) bool { return c.transient[literal] }

// findTransient finds the function literals whose values cannot outlive the code around them.
func (c *Cell) findTransient() {
	for _, s := range c.CodeSources() {
		c.findTransientIn(s.Tree)
	}
}

func (c *Cell) findTransientIn(root ast.Node) {
	named, escaped := map[types.Object]*ast.FuncLit{}, map[types.Object]bool{}
	homes := map[types.Object]*ast.FuncLit{}
	ast.PreorderStack(root, nil, func(n ast.Node, stack []ast.Node) bool {
		if len(stack) == 0 {
			return true
		}
		home, parent := goast.InnermostLiteral(stack), stack[len(stack)-1]
		call, called := parent.(*ast.CallExpr)
		called = called && call.Fun == n
		if called && len(stack) > 1 {
			_, spawned := stack[len(stack)-2].(*ast.GoStmt)
			called = !spawned
		}
		switch n := n.(type) {
		case *ast.FuncLit:
			c.transient[n] = called
			if assign, ok := parent.(*ast.AssignStmt); ok && assign.Tok == token.DEFINE && len(assign.Lhs) == 1 {
				if obj := c.Defs[assign.Lhs[0].(*ast.Ident)]; c.Next.EntityOf(obj) == nil {
					named[obj], homes[obj] = n, home
				}
			}
		case *ast.Ident:
			if obj := c.Uses[n]; named[obj] != nil && (!called || home != homes[obj]) {
				escaped[obj] = true
			}
		}
		return true
	})
	for obj, literal := range named {
		c.transient[literal] = !escaped[obj]
	}
}
