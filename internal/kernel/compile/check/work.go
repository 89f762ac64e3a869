package check

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"github.com/gopherlab/gopherlab/internal/kernel/compile/goast"
)

// shortLoop is the most turns that a loop can have and still be quick.
const shortLoop = 64

// findQuickFunctions marks the functions that surely take next to no time.
func (c *Cell) findQuickFunctions() {
	for again := true; again; {
		again = false
		for _, d := range c.Fresh {
			if !d.IsFunction() || d.Work > 0 {
				continue
			}
			if body := d.Source.Function().Body; c.IsQuick(body) {
				d.Work, d.Isolated, again = c.workOf(body), c.IsIsolated(body) && !c.setsVariables(body), true
			}
		}
	}
}

// MaxWork is the most that quick code does. A stretch of such turns takes well under a second.
const MaxWork = 1 << 10

// IsQuick reports whether code surely takes so little time that it need not look for an interrupt.
func (c *Cell) IsQuick(code ast.Node) bool { return c.workOf(code) <= MaxWork }

// workOf bounds the turns of loops and the calls that some code makes, and is at
// least 1. Code that may take any time gets more than maxWork.
func (c *Cell) workOf(code ast.Node) int {
	const endless = MaxWork + 1
	work := 1
	ast.Inspect(code, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncLit:
			return false
		case *ast.ForStmt:
			work += c.Turns(n) * c.workOf(n.Body)
			return false // that of a short one has only constants in its head
		case *ast.RangeStmt:
			work += c.Turns(n)*c.workOf(n.Body) + c.workOf(n.X)
			return false
		case *ast.BranchStmt:
			if n.Tok == token.GOTO {
				work += endless
			}
		case *ast.CallExpr:
			work += c.workOfCall(n)
		}
		if c.UsesChannel(n) {
			work += endless
		}
		return work <= MaxWork
	})
	return min(work, endless)
}

func (c *Cell) workOfCall(call *ast.CallExpr) int {
	_, real := c.RealCall(call)
	name, _ := ast.Unparen(call.Fun).(*ast.Ident)
	switch f := c.Callee(call); {
	case !real && (name == nil || !slices.Contains([]string{"copy", "clear", "make"}, name.Name)):
		return 0
	case goast.InPackages(f, goast.Arithmetic):
		return 1
	case f != nil && c.Next.EntityOf(f) != nil && c.Next.EntityOf(f).Work > 0:
		return c.Next.EntityOf(f).Work
	}
	return MaxWork + 1
}

// Counter returns the variable that a loop steps by one, and nothing else sets.
func (c *Cell) Counter(s *ast.ForStmt) *ast.Ident {
	post, ok := s.Post.(*ast.IncDecStmt)
	if names := goast.DeclaredBy(s.Init); !ok || len(names) != 1 || c.Defs[names[0]] != c.Denotes(post.X) {
		return nil
	}
	name, _ := post.X.(*ast.Ident)
	if name == nil || !IsWideInteger(c.TypeOf(name)) || c.Sets(s.Body, c.Uses[name]) {
		return nil
	}
	return name
}

// Bound returns n of a loop that counts up while i < n or i <= n, or else nil.
func (c *Cell) Bound(s *ast.ForStmt) ast.Expr {
	test, ok := s.Cond.(*ast.BinaryExpr)
	if i := c.Counter(s); i == nil || !ok || s.Post.(*ast.IncDecStmt).Tok != token.INC ||
		test.Op != token.LSS && test.Op != token.LEQ || c.Denotes(test.X) != c.Uses[i] ||
		goast.VocabularyOf(test.Y).Used[i.Name] {
		return nil
	}
	return test.Y
}

// IsWideInteger reports whether t is an integer of at least 32 bits.
func IsWideInteger(t types.Type) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&types.IsInteger != 0 &&
		!slices.Contains([]types.BasicKind{types.Int8, types.Uint8, types.Int16, types.Uint16}, basic.Kind())
}

// Turns bounds the turns of a loop that plainly has few. Any other gets more than maxWork.
func (c *Cell) Turns(loop ast.Node) int {
	small := func(x ast.Expr) (int, bool) {
		v := c.Types[x].Value
		if v == nil {
			return 0, false
		}
		n, exact := constant.Int64Val(constant.ToInt(v))
		return int(n), exact && 0 <= n && n <= shortLoop
	}
	switch s := loop.(type) {
	case *ast.RangeStmt:
		if array, ok := c.TypeOf(s.X).Underlying().(*types.Array); ok && array.Len() <= shortLoop {
			return int(array.Len())
		} else if n, ok := small(s.X); ok {
			return n
		}
	case *ast.ForStmt:
		if n, ok := small(c.Bound(s)); ok {
			if _, ok := small(s.Init.(*ast.AssignStmt).Rhs[0]); ok {
				return n + 1
			}
		}
	}
	return MaxWork + 1
}

// IsIsolated reports whether only plain assignments in some code can set a variable
// while it runs: it sets nothing through a pointer, calls nothing that might, and
// is not waiting for another goroutine.
func (c *Cell) IsIsolated(code ast.Node) bool {
	return !goast.Contains(code, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.ForStmt:
			return c.Counter(n) == nil
		case *ast.RangeStmt:
			switch c.TypeOf(n.X).Underlying().(type) {
			case *types.Signature, *types.Interface:
				return true
			}
		}
		if call, real := c.RealCall(n); real {
			f := c.Callee(call)
			return !goast.InPackages(f, goast.Arithmetic) &&
				(f == nil || c.Next.EntityOf(f) == nil || !c.Next.EntityOf(f).Isolated)
		}
		return c.UsesChannel(n) || slices.ContainsFunc(goast.TargetsOf(n), func(x ast.Expr) bool {
			_, through := ast.Unparen(x).(*ast.StarExpr)
			return through
		})
	})
}

// setsVariables reports whether code assigns to any of the notebook's variables.
func (c *Cell) setsVariables(code ast.Node) bool {
	return goast.Contains(code, func(n ast.Node) bool {
		return slices.ContainsFunc(goast.TargetsOf(n), func(x ast.Expr) bool {
			return c.Next.EntityOf(c.Denotes(x)) != nil
		})
	})
}
