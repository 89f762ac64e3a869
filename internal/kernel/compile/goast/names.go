package goast

import (
	"go/ast"
	"go/token"
	"slices"
)

// A Vocabulary is what can be told about some code's names without types.
type Vocabulary struct {
	Used      Set            // identifiers, but not those after a dot
	Bare      Set            // those that occur with no dot after them
	Selectors map[string]Set // what follows each name and a dot
}

// VocabularyOf returns the vocabulary of some code.
func VocabularyOf(root ast.Node) Vocabulary {
	v := Vocabulary{Set{}, Set{}, map[string]Set{}}
	var visit func(n ast.Node) bool
	visit = func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.File:
			for _, d := range n.Decls {
				ast.Inspect(d, visit)
			}
			return false
		case *ast.Ident:
			v.Used[n.Name], v.Bare[n.Name] = true, true
		case *ast.SelectorExpr:
			x, ok := n.X.(*ast.Ident)
			if !ok {
				ast.Inspect(n.X, visit)
				return false
			}
			if v.Selectors[x.Name] == nil {
				v.Selectors[x.Name] = Set{}
			}
			v.Used[x.Name], v.Selectors[x.Name][n.Sel.Name] = true, true
			return false
		}
		return true
	}
	ast.Inspect(root, visit)
	return v
}

// FreeNames returns the names that code takes from outside itself, and with a dot
// before them those that it selects. isStruct tells whether the type of a literal, which is
// nil if it is left out, surely has fields. Other keys are taken for names in use.
func FreeNames(root ast.Node, isStruct func(t ast.Expr) bool) Set {
	type extent struct{ from, to token.Pos }
	free, local, skip := Set{}, map[string][]extent{}, map[ast.Node]bool{}
	ast.PreorderStack(root, nil, func(n ast.Node, stack []ast.Node) bool {
		for _, name := range DeclaredBy(n) {
			from, to := scopeOf(n, stack)
			skip[name], local[name.Name] = true, append(local[name.Name], extent{from, to})
		}
		switch n := n.(type) {
		case *ast.SelectorExpr:
			skip[n.Sel], free["."+n.Sel.Name] = true, true
		case *ast.KeyValueExpr:
			if list, ok := stack[len(stack)-1].(*ast.CompositeLit); ok {
				skip[n.Key] = isStruct(literalType(list, stack[:len(stack)-1]))
			}
		case *ast.Ident:
			if !skip[n] && !slices.ContainsFunc(local[n.Name], func(e extent) bool {
				return e.from <= n.Pos() && n.Pos() < e.to
			}) {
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
		case *ast.BlockStmt, *ast.IfStmt, *ast.ForStmt, *ast.SwitchStmt, *ast.TypeSwitchStmt, *ast.CaseClause,
			*ast.CommClause, *ast.FuncDecl, *ast.FuncLit, *ast.StructType, *ast.InterfaceType:
			return n.End(), outer.End()
		}
	}
	return token.NoPos, token.NoPos
}

// literalType returns the type of a composite literal, also where the literal around it shows it, or nil.
func literalType(literal *ast.CompositeLit, stack []ast.Node) ast.Expr {
	if literal.Type != nil {
		return literal.Type
	}
	for i, n := range slices.Backward(stack) {
		if outer, ok := n.(*ast.CompositeLit); ok {
			pair, _ := stack[len(stack)-1].(*ast.KeyValueExpr)
			switch t := literalType(outer, stack[:i]).(type) {
			case *ast.ArrayType:
				return t.Elt
			case *ast.MapType:
				if pair != nil && pair.Key == literal {
					return t.Key
				}
				return t.Value
			}
			break
		}
	}
	return nil
}
