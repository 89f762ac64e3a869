package compile

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"
)

// findShared finds the variables that code other than a cell's own statements
// can reach.
func (c *cell) findShared() {
	add := func(storage set, x ast.Expr) {
		if e := c.Next.entityOf(c.objectOf(x)); e.isVariable() {
			storage[e.storage] = true
		}
	}
	for _, s := range c.codeSources() {
		ast.PreorderStack(s.tree, nil, func(n ast.Node, stack []ast.Node) bool {
			switch n := n.(type) {
			case *ast.Ident:
				if s != c.body || innermostLiteral(stack) != nil {
					add(c.Next.shared, n)
				}
			case *ast.UnaryExpr, *ast.SelectorExpr:
				for _, x := range c.changes(n) {
					add(c.Next.shared, x)
					add(c.Next.pointed, x)
				}
			}
			return true
		})
	}
}

// codeSources returns the cell's statements, and the functions that it has checked.
func (c *cell) codeSources() []*source {
	sources := []*source{c.body}
	for _, d := range c.fresh {
		if d.isFunction() {
			sources = append(sources, d.source)
		}
	}
	return sources
}

// innermostLiteral returns the last function literal among some nodes, or nil.
func innermostLiteral(stack []ast.Node) *ast.FuncLit {
	for _, n := range slices.Backward(stack) {
		if literal, ok := n.(*ast.FuncLit); ok {
			return literal
		}
	}
	return nil
}

// withCopies returns a loop that works on local copies of the notebook's
// variables, which the compiler can keep in registers, if nothing else can set
// them meanwhile. Each assignment also goes to the variable itself, so that
// nothing is lost if the loop is cut short.
func (r *renderer) withCopies(loop ast.Stmt) string {
	if r.jumps || r.export != nil {
		return r.text(loop)
	}
	outer := r.copies
	r.copies = maps.Clone(outer)
	defer func() { r.copies = outer }()
	sealed, excluded := r.isSealed(loop) && (!r.indirect || !r.calls(loop)), r.setOutsideLists(loop)
	var code strings.Builder
	for _, e := range r.references(loop) {
		if !e.isVariable() || outer[e] != "" {
			continue
		}
		private := r.top != nil && (e.boxed() || !r.Next.shared[e.storage])
		if (sealed || private) && (e.boxed() || !excluded[e]) {
			r.copies[e] = fmt.Sprint("_copy", mark, len(r.copies))
			fmt.Fprintf(&code, "%s := *%s; _ = %[1]s; ", r.copies[e], e.address())
		}
	}
	return scoped(code.String(), r.text(loop))
}

// isSealed reports whether only plain assignments in some code can set a variable
// while it runs: it sets nothing through a pointer, calls nothing that might, and
// is not waiting for another goroutine.
func (c *cell) isSealed(code ast.Node) bool {
	return !contains(code, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.ForStmt:
			return c.counter(n) == nil
		case *ast.RangeStmt:
			switch c.info.TypeOf(n.X).Underlying().(type) {
			case *types.Signature, *types.Interface:
				return true
			}
		}
		if call, real := c.realCall(n); real {
			f := c.callee(call)
			return !inPackages(f, arithmetic) && (f == nil || c.Next.entityOf(f) == nil || !c.Next.entityOf(f).sealed)
		}
		return c.usesChannel(n) || slices.ContainsFunc(targetsOf(n), func(x ast.Expr) bool {
			_, through := ast.Unparen(x).(*ast.StarExpr)
			return through
		})
	})
}

// setsVariables reports whether code assigns to any of the notebook's variables.
func (c *cell) setsVariables(code ast.Node) bool {
	return contains(code, func(n ast.Node) bool {
		return slices.ContainsFunc(targetsOf(n), func(x ast.Expr) bool { return c.Next.entityOf(c.objectOf(x)) != nil })
	})
}

// setOutsideLists returns the variables that a loop sets where no statement can
// follow, as in the header of a for.
func (r *renderer) setOutsideLists(loop ast.Stmt) map[*entity]bool {
	found := map[*entity]bool{}
	ast.PreorderStack(loop, nil, func(n ast.Node, stack []ast.Node) bool {
		listed := false
		if _, isRange := n.(*ast.RangeStmt); !isRange && len(stack) > 0 {
			switch parent := stack[len(stack)-1].(type) {
			case *ast.BlockStmt, *ast.CaseClause:
				listed = true
			case *ast.CommClause:
				listed = n != parent.Comm
			}
		}
		for _, x := range r.changes(n) {
			if !listed {
				found[r.Next.entityOf(r.objectOf(x))] = true
			}
		}
		return true
	})
	return found
}

func (r *renderer) writeThrough(s ast.Stmt) string {
	if r.writesLater {
		return ""
	}
	var code string
	for _, x := range targetsOf(s) {
		if e := r.Next.entityOf(r.objectOf(x)); r.copies[e] != "" && !e.boxed() {
			code += fmt.Sprintf("; *%s = %s", e.address(), r.copies[e])
		}
	}
	return code
}

// tightBody returns the code for the body of a tight loop. If nothing can cut the
// loop short or look at the variables, they are written once, by the code that is
// returned with it.
func (r *renderer) tightBody(body *ast.BlockStmt) (code, writeBack string) {
	if contains(body, r.mayEscape) {
		return r.text(body), ""
	}
	for n := range ast.Preorder(body) {
		if s, ok := n.(ast.Stmt); ok && !strings.Contains(writeBack, r.writeThrough(s)) {
			writeBack += r.writeThrough(s)
		}
	}
	outer := r.writesLater
	r.writesLater = true
	defer func() { r.writesLater = outer }()
	return r.text(body), writeBack
}

// mayEscape reports whether a node can do anything but arithmetic on variables:
// panic, leave its loop, or read through a pointer.
func (r *renderer) mayEscape(n ast.Node) bool {
	risky := func(op token.Token, right ast.Expr) bool {
		basic, ok := r.info.TypeOf(right).Underlying().(*types.Basic)
		partial := slices.Contains([]token.Token{token.QUO, token.REM, token.SHL, token.SHR, token.QUO_ASSIGN, token.REM_ASSIGN, token.SHL_ASSIGN, token.SHR_ASSIGN}, op)
		return !ok || partial && basic.Info()&types.IsInteger != 0 && r.info.Types[right].Value == nil
	}
	switch n := n.(type) {
	case *ast.Ident, *ast.BasicLit, *ast.ParenExpr, *ast.UnaryExpr, *ast.BlockStmt, *ast.IfStmt, *ast.IncDecStmt:
		return false
	case *ast.BinaryExpr:
		return risky(n.Op, n.Y) || risky(token.ADD, n.X)
	case *ast.AssignStmt:
		return risky(n.Tok, n.Rhs[0])
	case *ast.CallExpr:
		return !r.info.Types[n.Fun].IsType() || risky(token.ADD, n)
	}
	return true
}
