package compile

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

const (
	shortLoop = 64   // turns, in which there is no need to look for an interrupt
	tickMask  = 1023 // a counted loop looks once in so many turns and one
	tinyBody  = 48   // nodes, in a loop that gets through all of memory in a second
)

// pollIf returns a look at one of the two flags of package cellrt.
func (r *renderer) pollIf(flag string) string {
	if r.export != nil {
		return ""
	}
	return fmt.Sprintf("if %s%s != 0 { %[1]sPoll() }; ", rt, flag)
}

var (
	// The functions of these packages take nanoseconds and touch nothing else.
	arithmetic = []string{"math", "math/bits", "math/cmplx"}
	// Those of these never wait.
	computing = slices.Concat(arithmetic, []string{"strings", "strconv", "bytes", "errors", "unicode", "unicode/utf8", "cmp", "sync/atomic", "math/rand", "math/rand/v2"})
)

func inPackages(f *types.Func, paths []string) bool {
	return f != nil && f.Pkg() != nil && slices.Contains(paths, f.Pkg().Path())
}

// contains reports whether code has a node for which a test holds, outside
// function literals.
func contains(root ast.Node, test func(ast.Node) bool) (found bool) {
	if root != nil {
		ast.Inspect(root, func(n ast.Node) bool {
			_, isLiteral := n.(*ast.FuncLit)
			found = found || n != nil && !isLiteral && test(n)
			return !found && !isLiteral
		})
	}
	return found
}

// realCall returns a node if it calls a function, and does not convert or use a builtin.
func (c *cell) realCall(n ast.Node) (*ast.CallExpr, bool) {
	call, ok := n.(*ast.CallExpr)
	return call, ok && !c.info.Types[call.Fun].IsType() && !c.info.Types[call.Fun].IsBuiltin()
}

func (c *cell) usesChannel(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.SendStmt, *ast.SelectStmt:
		return true
	case *ast.UnaryExpr:
		return n.Op == token.ARROW
	case *ast.RangeStmt:
		_, ok := c.info.TypeOf(n.X).Underlying().(*types.Chan)
		return ok
	}
	return false
}

// findQuickFunctions marks the functions that surely take next to no time.
func (c *cell) findQuickFunctions() {
	for again := true; again; {
		again = false
		for _, d := range c.fresh {
			if d.isFunction() && !d.quick && c.isQuick(d.source.function().Body) {
				d.quick, again = true, true
			}
		}
	}
}

func (c *cell) isQuick(code ast.Node) bool {
	return !contains(code, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.ForStmt, *ast.RangeStmt:
			return !c.isShort(n)
		case *ast.BranchStmt:
			return n.Tok == token.GOTO
		case *ast.CallExpr:
			if _, real := c.realCall(n); real {
				f := c.callee(n)
				return !inPackages(f, arithmetic) && (f == nil || c.Next.entityOf(f) == nil || !c.Next.entityOf(f).quick)
			}
			name, _ := ast.Unparen(n.Fun).(*ast.Ident)
			return name != nil && slices.Contains([]string{"copy", "clear", "make"}, name.Name)
		}
		return c.usesChannel(n)
	})
}

// counter returns the variable that a loop steps by one, and nothing else sets.
func (c *cell) counter(s *ast.ForStmt) *ast.Ident {
	post, ok := s.Post.(*ast.IncDecStmt)
	if !ok || !slices.ContainsFunc(declaredBy(s.Init), func(n *ast.Ident) bool { return c.info.Defs[n] == c.objectOf(post.X) }) {
		return nil
	}
	name, _ := post.X.(*ast.Ident)
	if name == nil || !isWide(c.info.TypeOf(name)) || c.sets(s.Body, c.info.Uses[name]) {
		return nil
	}
	return name
}

func isWide(t types.Type) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&types.IsInteger != 0 && basic.Kind() != types.Int8 && basic.Kind() != types.Uint8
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

func (c *cell) sets(root ast.Node, obj types.Object) bool {
	for n := range ast.Preorder(root) {
		if slices.ContainsFunc(targetsOf(n), func(x ast.Expr) bool { return c.objectOf(x) == obj }) {
			return true
		}
	}
	return false
}

// isShort reports whether a loop plainly has few turns.
func (c *cell) isShort(loop ast.Node) bool {
	small := func(x ast.Expr) bool {
		v := c.info.Types[x].Value
		if v == nil {
			return false
		}
		n, exact := constant.Int64Val(constant.ToInt(v))
		return exact && 0 <= n && n <= shortLoop
	}
	if s, ok := loop.(*ast.RangeStmt); ok {
		array, isArray := c.info.TypeOf(s.X).Underlying().(*types.Array)
		return small(s.X) || isArray && array.Len() <= shortLoop
	}
	s := loop.(*ast.ForStmt)
	i := c.counter(s)
	test, ok := s.Cond.(*ast.BinaryExpr)
	return i != nil && ok && s.Post.(*ast.IncDecStmt).Tok == token.INC && small(s.Init.(*ast.AssignStmt).Rhs[0]) &&
		len(declaredBy(s.Init)) == 1 && (test.Op == token.LSS || test.Op == token.LEQ) && c.objectOf(test.X) == c.info.Uses[i] && small(test.Y)
}

// loopCheck returns the look for an interrupt that starts each turn of a loop.
// counter is the name of a variable that steps by one, or "".
func (r *renderer) loopCheck(loop ast.Stmt, counter string, parts ...ast.Node) string {
	quick := !slices.ContainsFunc(parts, func(n ast.Node) bool { return !r.isQuick(n) })
	switch {
	case quick && r.isShort(loop), r.export != nil:
		return ""
	case quick && counter != "":
		return fmt.Sprintf("if %s&%d == %[2]d { %sTick() }; ", counter, tickMask, rt)
	case contains(loop, func(n ast.Node) bool { _, real := r.realCall(n); return real }):
		return r.pollIf("Doomed")
	}
	return r.pollIf("Stopping")
}

func (r *renderer) forCheck(s *ast.ForStmt) string {
	counter := ""
	if name := r.counter(s); name != nil {
		counter = name.Name
	}
	return r.loopCheck(s, counter, s.Cond, s.Post, s.Body)
}

func (r *renderer) rangeLoop(s *ast.RangeStmt) string {
	r.prefix(s.Body, r.uses(s))
	if r.export != nil {
		return ""
	}
	var indexed, inMemory bool
	switch t := r.info.TypeOf(s.X).Underlying().(type) {
	case *types.Chan:
		delete(r.replaced, s.X)
		r.replaced[s.X] = rt + "Range(" + r.text(s.X) + ")"
	case *types.Slice, *types.Array, *types.Pointer:
		indexed, inMemory = true, true
	case *types.Basic:
		indexed = isWide(t)
	}
	if inMemory && r.isTiny(s.Body) {
		return ""
	}
	key, _ := s.Key.(*ast.Ident)
	counter := ""
	switch {
	case !indexed || s.Tok == token.ASSIGN || !r.isQuick(s.Body) || r.isShort(s):
	case key != nil && key.Name != "_":
		counter = key.Name
	default:
		counter = "_index" + mark
	}
	if key != nil && counter == key.Name && r.sets(s.Body, r.info.Defs[key]) {
		counter = ""
	}
	r.prefix(s.Body, r.loopCheck(s, counter, s.Body))
	if !strings.Contains(counter, mark) {
		return ""
	} else if s.Value != nil {
		counter += ", " + r.text(s.Value)
	}
	return fmt.Sprintf("for %s := range %s %s", counter, r.text(s.X), r.text(s.Body))
}

func (r *renderer) isTiny(body *ast.BlockStmt) bool {
	nodes := 0
	return r.isQuick(body) && !contains(body, func(n ast.Node) bool {
		_, real := r.realCall(n)
		nodes++
		return real || nodes > tinyBody
	})
}

// mayBlock reports whether code calls a library that may keep it waiting past
// an interrupt.
func (c *cell) mayBlock(code ast.Node) bool {
	return contains(code, func(n ast.Node) bool {
		call, real := c.realCall(n)
		if !real {
			return false
		}
		f := c.callee(call)
		return f != nil && isForeign(f) && !inPackages(f, computing)
	})
}

// needsCheck reports whether to look for an interrupt between a statement and
// those that follow it. That is not done where it would skip a clean-up.
func (r *renderer) needsCheck(s ast.Stmt, following []ast.Stmt) bool {
	switch s := s.(type) {
	case *ast.ExprStmt:
		if call, ok := ast.Unparen(s.X).(*ast.CallExpr); ok && r.info.Types[call.Fun].IsBuiltin() {
			return false // panic has to stay the last statement
		}
	case *ast.AssignStmt, *ast.DeclStmt:
	default:
		return false
	}
	if !r.mayBlock(s) {
		return false
	}
	for i, next := range following {
		_, deferred := next.(*ast.DeferStmt)
		if method := r.mutexCall(next); method != nil || deferred && i == 0 {
			return method != nil && unlockers[method.Sel.Name] != ""
		}
	}
	return true
}

var unlockers = map[string]string{"Lock": "Unlock", "RLock": "RUnlock"}

// mutexCall returns the method of a mutex that a statement calls, or nil.
func (r *renderer) mutexCall(s ast.Stmt) *ast.SelectorExpr {
	if e, ok := s.(*ast.ExprStmt); ok {
		if call, ok := e.X.(*ast.CallExpr); ok && len(call.Args) == 0 {
			method, _ := call.Fun.(*ast.SelectorExpr)
			if name := fullName(r.objectOf(call.Fun)); strings.HasPrefix(name, "(*sync.Mutex).") || strings.HasPrefix(name, "(*sync.RWMutex).") {
				return method
			}
		}
	}
	return nil
}

// afterLock returns code that gives a lock back, if a statement has been given it
// only after an interrupt.
func (r *renderer) afterLock(s ast.Stmt) string {
	method := r.mutexCall(s)
	if method == nil || unlockers[method.Sel.Name] == "" || r.export != nil {
		return ""
	}
	return fmt.Sprintf("; if %sDoomed != 0 { %[1]sLocked(func() { %s.%s() }) }", rt, r.text(method.X), unlockers[method.Sel.Name])
}

// waits reports whether a function may well be running when a later cell
// redefines what it calls.
func (c *cell) waits(body *ast.BlockStmt) bool {
	return contains(body, func(n ast.Node) bool {
		if call, ok := n.(*ast.CallExpr); ok && c.callee(call) != nil {
			return slices.Contains([]string{"Sleep", "Wait", "Accept"}, c.callee(call).Name())
		}
		return c.usesChannel(n)
	})
}
