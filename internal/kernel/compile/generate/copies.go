package generate

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/gopherlab/gopherlab/internal/kernel/compile/check"
	"github.com/gopherlab/gopherlab/internal/kernel/compile/emit"
	"github.com/gopherlab/gopherlab/internal/kernel/compile/goast"
)

// withCopies returns a loop that works on local copies of the notebook's
// variables, which the compiler can keep in registers, if nothing else can set
// them meanwhile. Each assignment also goes to the variable itself, so that
// nothing is lost if the loop is cut short.
func (w *writer) withCopies(loop ast.Stmt) string {
	if w.Jumps {
		return w.Text(loop)
	}
	outer := w.copies
	w.copies = maps.Clone(outer)
	defer func() { w.copies = outer }()
	isolated, excluded := w.IsIsolated(loop) && (!w.indirect || !w.Calls(loop)), w.setOutsideLists(loop)
	var code strings.Builder
	for _, e := range w.References(loop) {
		// With package unsafe, any slice or field may be what a pointer to the variable leads to.
		if !e.IsVariable() || outer[e] != "" || !e.Boxed() && w.Next.Pointed[e.Storage] {
			continue
		}
		private := w.TopLevel && (e.Boxed() || !w.Next.Shared[e.Storage])
		if (isolated || private) && (e.Boxed() || !excluded[e]) {
			w.copies[e] = emit.Temporary("copy", len(w.copies))
			fmt.Fprintf(&code, "%s := *%s; _ = %[1]s; ", w.copies[e], address(e))
		}
	}
	return emit.Scoped(code.String(), w.Text(loop))
}

// setOutsideLists returns the variables that a loop sets where no statement can
// follow, as in the header of a for.
func (w *writer) setOutsideLists(loop ast.Stmt) map[*check.Entity]bool {
	found := map[*check.Entity]bool{}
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
		for _, x := range w.Changes(n) {
			if !listed {
				found[w.Next.EntityOf(w.Denotes(x))] = true
			}
		}
		return true
	})
	return found
}

// writeThrough returns code to follow a statement, which stores the copies that it has set.
func (w *writer) writeThrough(s ast.Stmt) string {
	if w.writesLater {
		return ""
	}
	var code string
	for _, x := range goast.TargetsOf(s) {
		if e := w.Next.EntityOf(w.Denotes(x)); w.copies[e] != "" && !e.Boxed() {
			code += fmt.Sprintf("; *%s = %s", address(e), w.copies[e])
		}
	}
	return code
}

// tightBody returns the code for the body of a tight loop. If nothing can cut the
// loop short or look at the variables, they are written once, by the code that is
// returned with it.
func (w *writer) tightBody(body *ast.BlockStmt) (code, writeBack string) {
	if goast.Contains(body, w.mayEscape) {
		return w.Text(body), ""
	}
	for n := range ast.Preorder(body) {
		if s, ok := n.(ast.Stmt); ok && !strings.Contains(writeBack, w.writeThrough(s)) {
			writeBack += w.writeThrough(s)
		}
	}
	outer := w.writesLater
	w.writesLater = true
	defer func() { w.writesLater = outer }()
	return w.Text(body), writeBack
}

// mayEscape reports whether a node can do anything but arithmetic on variables:
// panic, leave its loop, or read through a pointer.
func (w *writer) mayEscape(n ast.Node) bool {
	risky := func(op token.Token, right ast.Expr) bool {
		basic, ok := w.TypeOf(right).Underlying().(*types.Basic)
		partial := slices.Contains([]string{"/", "%", "<<", ">>"}, strings.TrimSuffix(op.String(), "="))
		return !ok || partial && basic.Info()&types.IsInteger != 0 && w.Types[right].Value == nil
	}
	switch n := n.(type) {
	case *ast.Ident, *ast.BasicLit, *ast.ParenExpr, *ast.UnaryExpr, *ast.BlockStmt, *ast.IfStmt, *ast.IncDecStmt:
		return false
	case *ast.BinaryExpr:
		return risky(n.Op, n.Y) || risky(token.ADD, n.X)
	case *ast.AssignStmt:
		return risky(n.Tok, n.Rhs[0])
	case *ast.CallExpr:
		return !w.Types[n.Fun].IsType() || risky(token.ADD, n)
	}
	return true
}
