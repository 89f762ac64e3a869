package compile

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
)

// A look for an interrupt can double the time of a tight loop. So a counted loop
// with a quick body is written twice: as it is, for few turns, and in stretches
// with a look between them, for many.
const (
	shortLoop = 64      // turns, up to which a loop can be quick itself
	stretch   = 1 << 14 // turns between two looks
)

// counter returns the variable that a loop steps by one, and nothing else sets.
func (c *cell) counter(s *ast.ForStmt) *ast.Ident {
	post, ok := s.Post.(*ast.IncDecStmt)
	if names := declaredBy(s.Init); !ok || len(names) != 1 || c.info.Defs[names[0]] != c.objectOf(post.X) {
		return nil
	}
	name, _ := post.X.(*ast.Ident)
	if name == nil || !isWide(c.info.TypeOf(name)) || c.sets(s.Body, c.info.Uses[name]) {
		return nil
	}
	return name
}

// bound returns n of a loop that counts up while i < n or i <= n, or else nil.
func (c *cell) bound(s *ast.ForStmt) ast.Expr {
	test, ok := s.Cond.(*ast.BinaryExpr)
	if i := c.counter(s); i == nil || !ok || s.Post.(*ast.IncDecStmt).Tok != token.INC ||
		test.Op != token.LSS && test.Op != token.LEQ || c.objectOf(test.X) != c.info.Uses[i] || vocabularyOf(test.Y).used[i.Name] {
		return nil
	}
	return test.Y
}

func isWide(t types.Type) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&types.IsInteger != 0 && !slices.Contains([]types.BasicKind{types.Int8, types.Uint8, types.Int16, types.Uint16}, basic.Kind())
}

// targetsOf returns what a node assigns to, or takes the address of.
func targetsOf(n ast.Node) []ast.Expr {
	switch n := n.(type) {
	case *ast.AssignStmt:
		return n.Lhs
	case *ast.IncDecStmt:
		return []ast.Expr{n.X}
	case *ast.RangeStmt:
		return []ast.Expr{n.Key, n.Value}
	case *ast.UnaryExpr:
		if n.Op == token.AND {
			return []ast.Expr{n.X}
		}
	}
	return nil
}

// changes is [targetsOf], with the receiver of a method that takes its address.
func (c *cell) changes(n ast.Node) []ast.Expr {
	if x, ok := n.(*ast.SelectorExpr); ok {
		s := c.info.Selections[x]
		if s != nil && s.Kind() == types.MethodVal && isPointer(s.Obj().(*types.Func).Signature().Recv().Type()) && !isPointer(s.Recv()) {
			return []ast.Expr{x.X}
		}
	}
	return targetsOf(n)
}

func isPointer(t types.Type) bool {
	_, ok := t.Underlying().(*types.Pointer)
	return ok
}

func (c *cell) sets(root ast.Node, obj types.Object) bool {
	for n := range ast.Preorder(root) {
		if slices.ContainsFunc(c.changes(n), func(x ast.Expr) bool { return c.objectOf(x) == obj }) {
			return true
		}
	}
	return false
}

// turns bounds the turns of a loop that plainly has few. Any other gets more than maxWork.
func (c *cell) turns(loop ast.Node) int {
	small := func(x ast.Expr) (int, bool) {
		v := c.info.Types[x].Value
		if v == nil {
			return 0, false
		}
		n, exact := constant.Int64Val(constant.ToInt(v))
		return int(n), exact && 0 <= n && n <= shortLoop
	}
	switch s := loop.(type) {
	case *ast.RangeStmt:
		if array, ok := c.info.TypeOf(s.X).Underlying().(*types.Array); ok && array.Len() <= shortLoop {
			return int(array.Len())
		} else if n, ok := small(s.X); ok {
			return n
		}
	case *ast.ForStmt:
		if n, ok := small(c.bound(s)); ok {
			if _, ok := small(s.Init.(*ast.AssignStmt).Rhs[0]); ok {
				return n + 1
			}
		}
	}
	return maxWork + 1
}

// mayCopy reports whether a loop is tight, and can be written twice.
func (r *renderer) mayCopy(loop ast.Stmt, body *ast.BlockStmt) bool {
	for n := range ast.Preorder(body) {
		switch n.(type) {
		case *ast.LabeledStmt, *ast.FuncLit, *ast.TypeSpec:
			return false
		}
	}
	return r.export == nil && !r.hidesBuiltins && !r.labelled[loop] && r.isQuick(body) && r.turns(loop) > maxWork
}

// check returns the look for an interrupt that starts each turn of a loop.
func (r *renderer) check(loop ast.Stmt, body *ast.BlockStmt) string {
	switch {
	case r.isQuick(loop):
		return ""
	case r.calls(loop) || !r.isQuick(body): // a turn may outlast the moment in which Stopping is set
		return r.pollIf("Doomed")
	}
	return r.pollIf("Stopping")
}

// stretches returns a loop that runs a body while i is less than end, or with the
// operator <= at most end. What follows the body's block runs after each stretch.
func stretches(i string, op token.Token, end, body string) string {
	return fmt.Sprintf("for %[1]s %[2]v %[3]s { %[4]s := %[1]s + %[5]d; if %[4]s > %[3]s || %[4]s < %[1]s { %[4]s = %[3]s }; "+
		"for ; %[1]s %[2]v %[4]s; %[1]s++ %[6]s; if %[1]s %[2]v %[4]s { break }; %[7]sTick() }", i, op, end, "_stop"+mark, stretch, body, rt)
}

func (r *renderer) forLoop(s *ast.ForStmt) string {
	r.prefix(s.Body, r.uses(s.Init))
	bound := r.bound(s)
	if bound == nil || r.calls(bound) || !r.isQuick(bound) || !r.mayCopy(s, s.Body) {
		r.prefix(s.Body, r.check(s, s.Body))
		return ""
	}
	i, end := r.counter(s).Name, "("+r.text(bound)+")"
	header := fmt.Sprintf("for %s := %[1]s; %s; %[1]s++", i, r.text(s.Cond))
	var body, long string
	if r.isSteady(bound, s.Body) {
		block, writeBack := r.tightBody(s.Body)
		body = block + writeBack
		long = stretches(i, s.Cond.(*ast.BinaryExpr).Op, end, body)
	} else {
		body = r.text(s.Body)
		long = fmt.Sprintf("%s { %s%s }", header, r.pollIf("Stopping"), body)
	}
	return fmt.Sprintf("{ %s; if %s > %s || uint64(%[3]s - %[2]s) < %[4]d { %s %s } else { %s } }", r.text(s.Init), i, end, stretch, header, body, long)
}

// isSteady reports whether a loop's body cannot change its bound.
func (r *renderer) isSteady(bound ast.Expr, body *ast.BlockStmt) bool {
	return r.isSealed(body) && !contains(bound, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.Ident:
			v, isVariable := r.info.Uses[n].(*types.Var)
			if isVariable {
				_, isSlice := v.Type().Underlying().(*types.Slice)
				return !isBasic(v.Type()) && !isSlice || r.sets(body, v)
			}
		case *ast.SelectorExpr, *ast.IndexExpr, *ast.StarExpr:
			return r.info.Types[n.(ast.Expr)].Value == nil
		}
		return false
	})
}

func (r *renderer) rangeLoop(s *ast.RangeStmt) string {
	r.prefix(s.Body, r.uses(s))
	const over, i, n = "_over" + mark, "_index" + mark, "_length" + mark
	length, t := over, r.info.TypeOf(s.X)
	if _, isSlice := t.Underlying().(*types.Slice); isSlice {
		length = "len(" + over + ")"
	} else if r.usesChannel(s) && r.export == nil {
		r.prefix(s.Body, r.check(s, s.Body))
		return r.rangeChannel(s)
	}
	if length == over && !isWide(t) || s.Tok == token.ASSIGN || !r.mayCopy(s, s.Body) {
		r.prefix(s.Body, r.check(s, s.Body))
		return ""
	}
	var variables string
	for k, name := range declaredBy(s) {
		if name.Name != "_" {
			variables += fmt.Sprintf("%s := %s; ", name.Name, [...]string{i, over + "[" + i + "]"}[k])
		}
	}
	body, writeBack := r.tightBody(s.Body)
	return fmt.Sprintf("{ %s := %s; if %s := %s; %[3]s < %[5]d { %s range %[1]s %[7]s } else { %s := %[3]s - %[3]s; %[9]s } }", over, r.text(s.X), n, length, stretch,
		r.source.between(s.For, s.Range), body+writeBack, i, stretches(i, token.LSS, n, "{ "+variables+body+" }"+writeBack))
}
