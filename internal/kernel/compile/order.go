package compile

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"
)

// orderVariables puts each run of var declarations into the order in which Go
// initialises the variables of a package.
func (c *cell) orderVariables() {
	for start, end := 0, 0; start < len(c.steps); start = end + 1 {
		for end = start; end < len(c.steps) && c.steps[end].isVar(); {
			end++
		}
		run := c.steps[start:end]
		needs, waiting := map[*step]set{}, map[string]*step{}
		for _, st := range run {
			needs[st] = c.reachableNames(st.stmt)
			for _, name := range st.names() {
				if waiting[name.Name] != nil { // declared twice, so it is no package
					run = nil
				}
				waiting[name.Name] = st
			}
		}
		for ; len(run) > 1; run = run[1:] {
			i := max(0, slices.IndexFunc(run, func(st *step) bool {
				return !slices.ContainsFunc(needs[st].sorted(), func(name string) bool { return waiting[name] != nil && waiting[name] != st })
			}))
			ready := run[i]
			copy(run[1:], run[:i])
			run[0] = ready
			for _, name := range ready.names() {
				delete(waiting, name.Name)
			}
		}
	}
}

// reachableNames returns the names that a node uses, directly or through the
// cell's functions and methods.
func (c *cell) reachableNames(root ast.Node) set {
	names := set{}
	for queue := []ast.Node{root}; len(queue) > 0; queue = queue[1:] {
		for name := range freeNames(queue[0]) {
			if names[name] {
				continue
			}
			names[name] = true
			for _, s := range c.decls {
				if f := s.function(); f != nil && (s.names[name] != nil || s.names[s.receiver+name] != nil) {
					queue = append(queue, f)
				}
			}
		}
	}
	return names
}

// freeNames returns the names that code takes from outside itself, and with a dot
// before them those that it selects.
func freeNames(root ast.Node) set {
	type extent struct{ from, to token.Pos }
	free, local, skip := set{}, map[string][]extent{}, map[ast.Node]bool{}
	ast.PreorderStack(root, nil, func(n ast.Node, stack []ast.Node) bool {
		for _, name := range declaredBy(n) {
			from, to := scopeOf(n, stack)
			skip[name], local[name.Name] = true, append(local[name.Name], extent{from, to})
		}
		switch n := n.(type) {
		case *ast.SelectorExpr:
			skip[n.Sel], free["."+n.Sel.Name] = true, true
		case *ast.KeyValueExpr:
			if list, ok := stack[len(stack)-1].(*ast.CompositeLit); ok {
				_, isMap := list.Type.(*ast.MapType)
				skip[n.Key] = !isMap
			}
		case *ast.Ident:
			if !skip[n] && !slices.ContainsFunc(local[n.Name], func(e extent) bool { return e.from <= n.Pos() && n.Pos() < e.to }) {
				free[n.Name] = true
			}
		}
		return true
	})
	return free
}

// scopeOf returns where the names that a node declares can be seen.
func scopeOf(n ast.Node, stack []ast.Node) (from, to token.Pos) {
	if loop, ok := n.(*ast.RangeStmt); ok {
		return loop.Body.Pos(), loop.End()
	}
	for _, outer := range slices.Backward(stack) {
		switch outer.(type) {
		case *ast.BlockStmt, *ast.IfStmt, *ast.ForStmt, *ast.SwitchStmt, *ast.TypeSwitchStmt, *ast.CaseClause, *ast.CommClause,
			*ast.FuncDecl, *ast.FuncLit, *ast.StructType, *ast.InterfaceType:
			return n.End(), outer.End()
		}
	}
	return token.NoPos, token.NoPos
}

// findEarlyUses refuses a call of a function that uses a variable which the cell has
// yet to declare. It would see a zero, also where the name has had a value of another type.
func (c *cell) findEarlyUses() (problems Problems) {
	unborn := set{}
	for _, e := range c.declared {
		if was := c.prev.names[e.key]; was == nil || was.storage != e.storage {
			unborn[e.storage] = true
		}
	}
	for _, st := range c.steps {
		if _, deferred := st.stmt.(*ast.DeferStmt); len(unborn) == 0 || deferred {
			continue
		}
		if contains(st.stmt, func(n ast.Node) bool {
			problems = c.earlyUse(n, unborn)
			return problems != nil
		}) {
			return problems
		}
		for _, name := range st.names() {
			if e := c.Next.entityOf(c.info.Defs[name]); e != nil {
				delete(unborn, e.storage)
			}
		}
	}
	return nil
}

// earlyUse returns a problem if a node may call a function that leads to some storage.
func (c *cell) earlyUse(n ast.Node, unborn set) Problems {
	call, real := c.realCall(n)
	if !real {
		return nil
	}
	for _, f := range c.mayCall(call) {
		names := set{}
		for e := range reach(f, wholeOf) {
			if unborn[e.storage] && (c.prev.Defines(e.key) || c.Next.entityOf(c.callee(call)) == f) {
				names[e.key] = true
			}
		}
		if len(names) > 0 {
			name, advice := names.sorted()[0], "declare it first"
			if c.prev.Defines(name) {
				advice = "to use the earlier one, give the new one another name"
			}
			return Problems{c.problem(call.Pos(), "%s uses %s, which this cell has yet to declare; %s", f.key, name, advice)}
		}
	}
	return nil
}

// mayCall returns the notebook's function that a call names. For a call of a
// function value or through an interface it returns all that the cell has checked.
func (c *cell) mayCall(call *ast.CallExpr) (functions []*entity) {
	f := c.callee(call)
	if e := c.Next.entityOf(f); e != nil {
		return []*entity{e}
	}
	for _, d := range c.fresh {
		if d.isFunction() && (f == nil || d.obj.Name() == f.Name() && isAbstract(f)) {
			functions = append(functions, d.entity)
		}
	}
	return functions
}

// addCalls makes the cell call its init functions after its leading var
// declarations, and then main if it has nothing else to do.
func (c *cell) addCalls() {
	at := slices.IndexFunc(c.steps, func(st *step) bool { return !st.isVar() })
	var calls []*step
	for _, s := range c.decls {
		for key := range s.names {
			if strings.HasPrefix(key, initPrefix) {
				calls = append(calls, &step{call: key})
			}
		}
	}
	if at < 0 {
		at = len(c.steps)
		if slices.ContainsFunc(c.decls, func(s *source) bool { return s.names["main"] != nil && s.function() != nil }) {
			calls = append(calls, &step{call: "main"})
		}
	}
	c.steps = slices.Insert(c.steps, at, calls...)
}
