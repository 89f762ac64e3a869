// Package assist helps an editor with a cell that is being typed: it completes
// names and describes them. It compiles no package and runs nothing.
package assist

import (
	"context"
	"go/ast"
	"slices"
	"strings"

	"github.com/gopherlab/gopherlab/internal/kernel/compile/check"
	"github.com/gopherlab/gopherlab/internal/kernel/syntax"
)

// A cell is unfinished code.
type cell struct{ *check.Cell }

// open starts on some code, with its brackets closed.
func open(s *check.State, code string) cell {
	parts := syntax.Split(code, s.Defines)
	if parts.Unclosed != "" {
		parts = syntax.Split(code+strings.ReplaceAll(parts.Unclosed, "}", "\n}"), s.Defines)
	}
	return cell{s.Open(context.Background(), parts, 0)}
}

// pathTo checks as much as it can, and returns the nodes around an offset, the outermost first.
func (c cell) pathTo(offset int) (path []ast.Node) {
	if !c.Explore() {
		return nil
	}
	within := c.Statements
	for _, d := range c.Declarations {
		if d.Offset <= offset && offset <= d.Offset+len(d.Decl.Text) {
			within = d
		}
	}
	pos := within.File.Pos(offset - within.Shift)
	ast.PreorderStack(within.Tree, nil, func(n ast.Node, stack []ast.Node) bool {
		around := n.Pos() <= pos && pos <= n.End()
		if _, isName := n.(*ast.Ident); around && (isName || len(stack) >= len(path)) {
			path = append(slices.Clone(stack), n)
		}
		return around
	})
	return path
}
