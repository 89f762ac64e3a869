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
	reused := c.reusedVariables()
	c.keptTypes = nil
	ownTypes := c.ownTypes(reused)
	problems := c.checkBody(reused)
	if problems == nil {
		c.keepTypes(reused, ownTypes)
	} else {
		problems = c.checkBody(nil)
	}
	c.Declared = nil
	for _, st := range c.Steps {
		for _, name := range st.Names() {
			if obj := c.Defs[name]; obj != nil && (problems == nil || c.lenient) {
				e := c.newVariable(name.Name, obj.Type(), groupOf(st), c.From)
				c.Next.entities[obj] = e
				c.Declared = append(c.Declared, e)
			}
		}
	}
	return problems
}

func groupOf(st *Step) string { return fmt.Sprint(st.Names()) }

// checkBody checks the statements. Reused variables are the parameters of their function, and
// so in its scope. With nil for them, each := declares all its names, in a block of its own.
func (c *Cell) checkBody(reused map[*ast.Ident]*Entity) Problems {
	f := *c.Statements.Function()
	f.Body = &ast.BlockStmt{Lbrace: f.Body.Lbrace, Rbrace: f.Body.Rbrace}
	f.Type = &ast.FuncType{Func: f.Type.Func, Params: &ast.FieldList{}}
	typeNames, inScope, params := map[string]types.Object{}, goast.Set{}, map[*ast.Ident]*Entity{}
	for _, e := range reused {
		name, t := ast.NewIdent(e.Key), ast.NewIdent(e.Key+Mark)
		typeNames[t.Name] = types.NewTypeName(token.NoPos, nil, t.Name, c.Next.retype(e.Obj.Type()))
		f.Type.Params.List = append(f.Type.Params.List, &ast.Field{Names: []*ast.Ident{name}, Type: t})
		inScope[e.Key], params[name] = true, e
	}
	block := f.Body
	for _, st := range c.Steps {
		names := st.Names()
		again := len(slices.DeleteFunc(slices.Clone(names), func(n *ast.Ident) bool { return !inScope[n.Name] }))
		if again > 0 && (again == len(names) || reused == nil || st.isVar()) {
			inner := &ast.BlockStmt{Lbrace: st.Stmt.Pos(), Rbrace: block.Rbrace}
			block.List, block, inScope = append(block.List, inner), inner, goast.Set{}
		}
		for _, name := range names {
			inScope[name.Name] = true
			delete(c.Defs, name)
			delete(c.Uses, name)
		}
		if st.Repeated { // what it declares is not kept
			own := &ast.BlockStmt{Lbrace: st.Stmt.Pos(), List: []ast.Stmt{st.Stmt}, Rbrace: st.Stmt.End()}
			block.List = append(block.List, own)
		} else if st.Stmt != nil {
			block.List = append(block.List, st.Stmt)
		}
	}
	addTypes := func(scope map[string]types.Object) { maps.Copy(scope, typeNames) }
	problems := c.checkFiles(true, []*Source{c.Statements}, []*ast.File{c.Statements.fileWith(&f)}, addTypes)
	for name, e := range params {
		c.Next.entities[c.Defs[name]] = e
	}
	return problems
}

// reusedVariables returns the earlier cells' variables that stand left of := beside a new one.
func (c *Cell) reusedVariables() map[*ast.Ident]*Entity {
	reused, seen, read := map[*ast.Ident]*Entity{}, goast.Set{}, goast.Set{}
	for _, st := range c.Steps {
		if st.Stmt != nil && c.From.ID != "" {
			maps.Copy(read, c.FreeNames(st.Stmt))
		}
		old, anyNew := map[*ast.Ident]*Entity{}, false
		for _, name := range st.Names() {
			if seen[name.Name] {
				continue
			} else if e := c.earlierVariable(name.Name, st, read[name.Name]); e != nil {
				old[name] = e
			} else {
				anyNew = true
			}
			seen[name.Name] = true
		}
		if anyNew && !st.isVar() {
			maps.Copy(reused, old)
		}
	}
	return reused
}

// earlierVariable returns the variable that a step would find under a name if all cells ran in
// order, or nil. So one that this cell or the same list of names has declared does not count.
func (c *Cell) earlierVariable(name string, st *Step, isRead bool) *Entity {
	now := c.Next.Names[name]
	e := now
	if now != nil && !c.isAbove(now) {
		e = c.definedAbove(name)
	}
	switch {
	case !e.IsVariable() || e.group == groupOf(st) || c.Statements.Imports[name] != "":
		return nil
	case e.Storage == now.Storage:
		return now
	case isRead || e.Unnamed: // only its type is left
		return nil
	}
	return e
}

// ownTypes returns the types that reused variables would get if they were new.
func (c *Cell) ownTypes(reused map[*ast.Ident]*Entity) map[*ast.Ident]types.Type {
	own := map[*ast.Ident]types.Type{}
	for name, e := range reused {
		if !goast.IsError(e.Obj.Type()) && !c.lenient {
			own[name] = nil
		}
	}
	if len(own) > 0 {
		_ = c.checkBody(nil) // its problems may go away when they are reused
	}
	for name := range own {
		if obj := c.Defs[name]; obj != nil && obj.Type() != types.Typ[types.Invalid] {
			own[name] = obj.Type()
		}
	}
	return own
}

// keepTypes names the reused variables whose values would have had another type, since
// the cell may be an edit that nobody has told of. One that a later cell has replaced
// is declared again, with the type that it had.
func (c *Cell) keepTypes(reused map[*ast.Ident]*Entity, own map[*ast.Ident]types.Type) {
	for _, st := range c.Steps {
		for _, name := range st.Names() {
			e, obj := reused[name], c.Uses[name]
			if e == nil || obj == nil {
				continue
			}
			if own[name] != nil && !types.Identical(own[name], obj.Type()) {
				const text = "%s keeps its type %s from cell %d, since := only assigns to it here; " +
					"to make it %s, declare it on a line of its own"
				c.keptTypes = append(c.keptTypes, c.Problem(name.Pos(), text, e.Key,
					types.TypeString(obj.Type(), goast.ShortName), e.from.Count,
					types.TypeString(own[name], goast.ShortName)))
			}
			if e != c.Next.Names[e.Key] {
				c.Defs[name] = obj
			}
		}
	}
}
