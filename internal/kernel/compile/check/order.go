package check

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/gopherlab/gopherlab/internal/kernel/compile/goast"
)

// orderVariables puts each run of var declarations into the order in which Go
// initialises the variables of a package.
func (c *Cell) orderVariables() {
	for start, end := 0, 0; start < len(c.Steps); start = end + 1 {
		for end = start; end < len(c.Steps) && c.Steps[end].isVar(); {
			end++
		}
		run := c.Steps[start:end]
		needs, waiting := map[*Step]goast.Set{}, map[string]*Step{}
		for _, st := range run {
			needs[st] = c.reachableNames(st.Stmt)
			for _, name := range st.Names() {
				if waiting[name.Name] != nil { // declared twice, so it is no package
					run = nil
				}
				waiting[name.Name] = st
			}
		}
		for ; len(run) > 1; run = run[1:] {
			i := max(0, slices.IndexFunc(run, func(st *Step) bool {
				return !slices.ContainsFunc(needs[st].Sorted(), func(name string) bool {
					return waiting[name] != nil && waiting[name] != st
				})
			}))
			ready := run[i]
			copy(run[1:], run[:i])
			run[0] = ready
			for _, name := range ready.Names() {
				delete(waiting, name.Name)
			}
		}
	}
}

// reachableNames returns the names that a node uses, directly or through the
// cell's functions and methods.
func (c *Cell) reachableNames(root ast.Node) goast.Set {
	names := goast.Set{}
	for queue := []ast.Node{root}; len(queue) > 0; queue = queue[1:] {
		for name := range c.FreeNames(queue[0]) {
			if names[name] {
				continue
			}
			names[name] = true
			for _, s := range c.Declarations {
				if f := s.Function(); f != nil && (s.names[name] != nil || s.names[s.receiver+name] != nil) {
					queue = append(queue, f)
				}
			}
		}
	}
	return names
}

// FreeNames returns the names that code takes from outside itself. It needs no types but those of earlier cells.
func (c *Cell) FreeNames(code ast.Node) goast.Set {
	return goast.FreeNames(code, func(t ast.Expr) bool { return c.isStruct(t, goast.Set{}) })
}

func (c *Cell) isStruct(t ast.Expr, seen goast.Set) bool {
	var obj types.Object
	switch t := ast.Unparen(t).(type) {
	case *ast.StructType:
		return true
	case *ast.StarExpr:
		return c.isStruct(t.X, seen)
	case *ast.IndexExpr:
		return c.isStruct(t.X, seen)
	case *ast.IndexListExpr:
		return c.isStruct(t.X, seen)
	case *ast.Ident:
		if spec := c.typeSpec(t.Name); spec != nil && !seen[t.Name] {
			seen[t.Name] = true
			return c.isStruct(spec.Type, seen)
		} else if e := c.Prev.Names[t.Name]; e != nil {
			obj = e.Obj
		}
	case *ast.SelectorExpr:
		name := goast.FirstName(t.X)
		for _, path := range append([]string{c.Next.Imports[name]}, c.Workspace.Names[name]...) {
			if obj != nil || c.Workspace.Package(path) == nil {
				continue
			} else if p, err := c.Workspace.Import(c.ctx, path); err == nil {
				obj = p.Scope().Lookup(t.Sel.Name)
			}
		}
	}
	if obj == nil {
		return false
	}
	_, ok := obj.Type().Underlying().(*types.Struct)
	return ok
}

// findEarlyUses refuses a call of a function that uses a variable which the cell has
// yet to declare. It would see a zero, also where the name has had a value of another type.
func (c *Cell) findEarlyUses() (problems Problems) {
	unborn := goast.Set{}
	for _, e := range c.Declared {
		if was := c.Prev.Names[e.Key]; was == nil || was.Storage != e.Storage {
			unborn[e.Storage] = true
		}
	}
	for _, st := range c.Steps {
		if _, deferred := st.Stmt.(*ast.DeferStmt); len(unborn) == 0 || deferred {
			continue
		}
		if goast.Contains(st.Stmt, func(n ast.Node) bool {
			problems = c.earlyUse(n, unborn)
			return problems != nil
		}) {
			return problems
		}
		for _, name := range st.Names() {
			if e := c.Next.EntityOf(c.Defs[name]); e != nil {
				delete(unborn, e.Storage)
			}
		}
	}
	return nil
}

// earlyUse returns a problem if a node may call a function that leads to some storage.
func (c *Cell) earlyUse(n ast.Node, unborn goast.Set) Problems {
	call, real := c.RealCall(n)
	if !real {
		return nil
	}
	for _, f := range c.mayCall(call) {
		names := goast.Set{}
		for e := range Reach(f.Uses()...) {
			if unborn[e.Storage] && (c.Prev.Defines(e.Key) || c.Next.EntityOf(c.Callee(call)) == f) {
				names[e.Key] = true
			}
		}
		if len(names) > 0 {
			name, advice := names.Sorted()[0], "declare it first"
			if c.Prev.Defines(name) {
				advice = "to use the earlier one, give the new one another name"
			}
			return Problems{c.Problem(call.Pos(), "%s uses %s, which this cell has yet to declare; %s", f.Key, name,
				advice)}
		}
	}
	return nil
}

// mayCall returns the notebook's function that a call names. For a call of a
// function value or through an interface it returns all that the cell has checked.
func (c *Cell) mayCall(call *ast.CallExpr) (functions []*Entity) {
	f := c.Callee(call)
	if e := c.Next.EntityOf(f); e != nil {
		return []*Entity{e}
	}
	for _, d := range c.Fresh {
		if d.IsFunction() && (f == nil || d.Obj.Name() == f.Name() && goast.IsAbstract(f)) {
			functions = append(functions, d.Entity)
		}
	}
	return functions
}
