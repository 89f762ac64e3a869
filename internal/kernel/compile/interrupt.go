package compile

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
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

// findQuickFunctions marks the functions that surely take next to no time.
func (c *cell) findQuickFunctions() {
	for again := true; again; {
		again = false
		for _, d := range c.fresh {
			if !d.isFunction() || d.work > 0 {
				continue
			}
			if body := d.source.function().Body; c.isQuick(body) {
				d.work, d.sealed, again = c.workOf(body), c.isSealed(body) && !c.setsVariables(body), true
			}
		}
	}
}

// maxWork is the most that quick code does. A stretch of such turns takes well under a second.
const maxWork = 1 << 10

func (c *cell) isQuick(code ast.Node) bool { return c.workOf(code) <= maxWork }

// workOf bounds the turns of loops and the calls that some code makes, and is at
// least 1. Code that may take any time gets more than maxWork.
func (c *cell) workOf(code ast.Node) int {
	const endless = maxWork + 1
	work := 1
	ast.Inspect(code, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncLit:
			return false
		case *ast.ForStmt:
			work += c.turns(n) * c.workOf(n.Body)
			return false // that of a short one has only constants in its head
		case *ast.RangeStmt:
			work += c.turns(n)*c.workOf(n.Body) + c.workOf(n.X)
			return false
		case *ast.BranchStmt:
			if n.Tok == token.GOTO {
				work += endless
			}
		case *ast.CallExpr:
			work += c.workOfCall(n)
		}
		if c.usesChannel(n) {
			work += endless
		}
		return work <= maxWork
	})
	return min(work, endless)
}

func (c *cell) workOfCall(call *ast.CallExpr) int {
	_, real := c.realCall(call)
	name, _ := ast.Unparen(call.Fun).(*ast.Ident)
	switch f := c.callee(call); {
	case !real && (name == nil || !slices.Contains([]string{"copy", "clear", "make"}, name.Name)):
		return 0
	case inPackages(f, arithmetic):
		return 1
	case f != nil && c.Next.entityOf(f) != nil && c.Next.entityOf(f).work > 0:
		return c.Next.entityOf(f).work
	}
	return maxWork + 1
}

func (c *cell) calls(code ast.Node) bool {
	return contains(code, func(n ast.Node) bool { _, real := c.realCall(n); return real })
}

// callsIndirectly reports whether code calls an interface's method or a function
// value other than a parameter, and so may be calling itself.
func (c *cell) callsIndirectly(body *ast.BlockStmt) bool {
	return contains(body, func(n ast.Node) bool {
		call, real := c.realCall(n)
		if !real {
			return false
		}
		if _, inPlace := ast.Unparen(call.Fun).(*ast.FuncLit); inPlace {
			return false
		}
		if f := c.callee(call); f != nil {
			return isAbstract(f)
		}
		v, ok := c.objectOf(call.Fun).(*types.Var)
		return !ok || v.Kind() != types.ParamVar
	})
}

// checkRecursion makes a function look for an interrupt before its first call,
// which spares the calls that end a recursion.
func (r *renderer) checkRecursion(body *ast.BlockStmt) {
	if i := slices.IndexFunc(body.List, func(s ast.Stmt) bool { return !r.isQuick(s) }); i >= 0 {
		r.before[body.List[i]] = r.pollIf("Stopping")
	}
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

// checkedCall returns a call at the top level whose results are used only if
// there has been no interrupt, or "" if it needs no such check.
func (r *renderer) checkedCall(call *ast.CallExpr) string {
	checks := []string{"", "Returned", "Returned2", "Returned3", "Returned4"}
	_, real := r.realCall(call)
	n, f := len(r.resultsOf(call)), r.callee(call)
	if r.top == nil || r.export != nil || !real || r.verbatim[call] || n == 0 || n >= len(checks) || r.isQuick(call) || inPackages(f, computing) {
		return ""
	}
	return rt + checks[n] + "(" + r.splice(call) + ")"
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
