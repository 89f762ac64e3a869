package check

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"

	"github.com/gopherlab/gopherlab/internal/kernel/compile/goast"
)

// checkStatements checks the statements as the body of a function, and makes
// the variables at its top level the notebook's.
//
// As in Go, a, err := f() assigns to an err that exists, even from an earlier
// cell. If that does not compile, it declares both anew.
func (c *Cell) checkStatements() Problems {
	problems := c.checkBody(true)
	if problems != nil {
		problems = c.checkBody(false)
	}
	c.Declared = nil
	for _, st := range c.Steps {
		for _, name := range st.Names() {
			if obj := c.Defs[name]; obj != nil && (problems == nil || c.lenient) {
				e := c.newVariable(name.Name, obj.Type(), groupOf(st))
				c.Next.entities[obj] = e
				c.Declared = append(c.Declared, e)
			}
		}
	}
	return problems
}

func groupOf(st *Step) string { return fmt.Sprint(st.Names()) }

func (c *Cell) checkBody(reuse bool) Problems {
	f := *c.Statements.Function()
	reused := c.reusedVariables(reuse)
	f.Body = &ast.BlockStmt{Lbrace: f.Body.Lbrace, Rbrace: f.Body.Rbrace}
	f.Type = &ast.FuncType{Func: f.Type.Func, Params: &ast.FieldList{}}
	typeNames, inScope := map[string]types.Object{}, goast.Set{}
	for name, e := range reused {
		typeNames[name+Mark] = types.NewTypeName(token.NoPos, nil, name+Mark, e.Obj.Type())
		f.Type.Params.List = append(f.Type.Params.List,
			&ast.Field{Names: []*ast.Ident{ast.NewIdent(name)}, Type: ast.NewIdent(name + Mark)})
		inScope[name] = true
	}
	block := f.Body
	for _, st := range c.Steps {
		names := st.Names()
		again := len(slices.DeleteFunc(slices.Clone(names), func(n *ast.Ident) bool { return !inScope[n.Name] }))
		if again > 0 && (again == len(names) || !reuse || st.isVar()) {
			inner := &ast.BlockStmt{Lbrace: st.Stmt.Pos(), Rbrace: block.Rbrace}
			block.List, block, inScope = append(block.List, inner), inner, goast.Set{}
		}
		for _, name := range names {
			inScope[name.Name] = true
			delete(c.Defs, name)
			delete(c.Uses, name)
		}
		if st.Repeated {
			block.List = append(block.List,
				&ast.BlockStmt{Lbrace: st.Stmt.Pos(), List: []ast.Stmt{st.Stmt}, Rbrace: st.Stmt.End()})
		} else if st.Stmt != nil {
			block.List = append(block.List, st.Stmt)
		}
	}
	addTypes := func(scope map[string]types.Object) { maps.Copy(scope, typeNames) }
	problems := c.checkFiles(true, []*Source{c.Statements}, []*ast.File{c.Statements.fileWith(&f)}, addTypes)
	for _, param := range f.Type.Params.List {
		c.Next.entities[c.Defs[param.Names[0]]] = reused[param.Names[0].Name]
	}
	return problems
}

// reusedVariables returns the earlier cells' variables that stand left of :=
// beside a new one. A variable that the same list has declared counts as new,
// so that a cell means the same when it runs again.
func (c *Cell) reusedVariables(reuse bool) map[string]*Entity {
	reused, seen := map[string]*Entity{}, goast.Set{}
	for _, st := range c.Steps {
		old, anyNew := map[string]*Entity{}, false
		for _, name := range st.Names() {
			if e := c.Next.Names[name.Name]; seen[name.Name] {
				continue
			} else if e.IsVariable() && e.group != groupOf(st) && c.Statements.Imports[name.Name] == "" {
				old[name.Name] = e
			} else {
				anyNew = true
			}
			seen[name.Name] = true
		}
		if reuse && anyNew && !st.isVar() {
			maps.Copy(reused, old)
		}
	}
	return reused
}
