// Package goast answers questions about Go's syntax and types that have nothing to
// do with notebooks. All stages of the cell compiler share it.
package goast

import (
	"go/ast"
	"go/token"
	"maps"
	"slices"
)

// A Set is a set of names.
type Set map[string]bool

// Sorted returns the names in order, so that what is made from them repeats.
func (s Set) Sorted() []string { return slices.Sorted(maps.Keys(s)) }

// IsName reports whether a node is a given identifier.
func IsName(n ast.Node, name string) bool {
	ident, ok := n.(*ast.Ident)
	return ok && ident.Name == name
}

// Unlabelled returns a statement without its labels.
func Unlabelled(s ast.Stmt) ast.Stmt {
	if l, ok := s.(*ast.LabeledStmt); ok {
		return Unlabelled(l.Stmt)
	}
	return s
}

// FirstName returns the first identifier in an expression, such as T in *T[E].
func FirstName(x ast.Expr) string {
	for n := range ast.Preorder(x) {
		if name, ok := n.(*ast.Ident); ok {
			return name.Name
		}
	}
	return ""
}

// ReceiverName returns "T" for a method of T, and "" for a function.
func ReceiverName(f *ast.FuncDecl) string {
	if f.Recv.NumFields() == 0 {
		return ""
	}
	return FirstName(f.Recv.List[0].Type)
}

// CalledName returns the name of what is called, without its qualifier and type
// arguments, or nil.
func CalledName(fun ast.Expr) *ast.Ident {
	switch fun := ast.Unparen(fun).(type) {
	case *ast.Ident:
		return fun
	case *ast.SelectorExpr:
		return fun.Sel
	case *ast.IndexExpr:
		return CalledName(fun.X)
	case *ast.IndexListExpr:
		return CalledName(fun.X)
	}
	return nil
}

// InnermostLiteral returns the last function literal among some nodes, or nil.
func InnermostLiteral(stack []ast.Node) *ast.FuncLit {
	for _, n := range slices.Backward(stack) {
		if literal, ok := n.(*ast.FuncLit); ok {
			return literal
		}
	}
	return nil
}

// Contains reports whether code has a node for which a test holds, outside
// function literals.
func Contains(root ast.Node, test func(ast.Node) bool) (found bool) {
	if root != nil {
		ast.Inspect(root, func(n ast.Node) bool {
			_, isLiteral := n.(*ast.FuncLit)
			found = found || n != nil && !isLiteral && test(n)
			return !found && !isLiteral
		})
	}
	return found
}

// DeclaredBy returns the variables, constants or fields that a node names.
func DeclaredBy(n ast.Node) []*ast.Ident {
	var targets []ast.Expr
	switch n := n.(type) {
	case *ast.Field:
		return n.Names
	case *ast.ValueSpec:
		return n.Names
	case *ast.DeclStmt:
		var names []*ast.Ident
		for _, spec := range n.Decl.(*ast.GenDecl).Specs {
			names = append(names, DeclaredBy(spec)...)
		}
		return names
	case *ast.LabeledStmt:
		return DeclaredBy(n.Stmt)
	case *ast.AssignStmt:
		if n.Tok == token.DEFINE {
			targets = n.Lhs
		}
	case *ast.RangeStmt:
		if n.Tok == token.DEFINE {
			targets = []ast.Expr{n.Key, n.Value}
		}
	}
	var names []*ast.Ident
	for _, target := range targets {
		if name, ok := target.(*ast.Ident); ok {
			names = append(names, name)
		}
	}
	return names
}

// TargetsOf returns what a node assigns to, or takes the address of.
func TargetsOf(n ast.Node) []ast.Expr {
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
