package corpus_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strings"
)

// cut turns a program into up to four cells that do the same: the declarations that
// need no variable, the other ones, and two halves of the statements of main.
func cut(source string) ([]string, error) {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "", source, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	offset := func(p token.Pos) int { return fset.PositionFor(p, false).Offset }
	var main *ast.FuncDecl
	var early, late string
	needsVariables := lateNames(file)
	for _, decl := range file.Decls {
		from := decl.Pos()
		f, isFunction := decl.(*ast.FuncDecl)
		if isFunction && f.Doc != nil {
			from = f.Doc.Pos() // it may hold a directive
		}
		switch text := source[offset(from):offset(decl.End())] + "\n"; {
		case isFunction && f.Recv == nil && f.Name.Name == "main":
			main = f
		case slices.ContainsFunc(declared(decl), func(name string) bool { return needsVariables[name] }):
			late += text
		default:
			early += text
		}
	}
	if main == nil || mentions(file, main.Name)["main"] {
		return []string{source}, nil
	}
	body := source[offset(main.Body.Lbrace)+1 : offset(main.Body.Rbrace)]
	cells := []string{early, late, "func() {" + body + "}()"}
	if list := main.Body.List; canStandAtTopLevel(file, main) {
		half := 0
		if len(list) > 0 {
			half = offset(list[len(list)/2].Pos()) - offset(main.Body.Lbrace) - 1
		}
		const quiet = "\n_ = 0" // the last expression of a cell would be shown
		cells = []string{early, late, body[:half] + quiet, body[half:] + quiet}
	}
	return slices.DeleteFunc(cells, func(cell string) bool { return strings.TrimSpace(cell) == "" }), nil
}

// declared returns the names that a declaration defines. A method counts as its type.
func declared(decl ast.Node) (names []string) {
	switch d := decl.(type) {
	case *ast.FuncDecl:
		if d.Recv == nil {
			return []string{d.Name.Name}
		}
		for n := range ast.Preorder(d.Recv.List[0].Type) {
			if receiver, ok := n.(*ast.Ident); ok {
				return []string{receiver.Name}
			}
		}
	case *ast.DeclStmt:
		return declared(d.Decl)
	case *ast.GenDecl:
		for _, spec := range d.Specs {
			names = append(names, declared(spec)...)
		}
	case *ast.TypeSpec:
		return []string{d.Name.Name}
	case *ast.ValueSpec:
		for _, name := range d.Names {
			names = append(names, name.Name)
		}
	case *ast.AssignStmt:
		for _, x := range d.Lhs {
			if name, ok := x.(*ast.Ident); ok && d.Tok == token.DEFINE {
				names = append(names, name.Name)
			}
		}
	}
	return names
}

// mentions returns the identifiers in some code, but for one.
func mentions(code ast.Node, except *ast.Ident) map[string]bool {
	all := map[string]bool{}
	for n := range ast.Preorder(code) {
		if file, ok := code.(*ast.File); ok && n == ast.Node(file.Name) {
			continue
		}
		if name, ok := n.(*ast.Ident); ok && name != except {
			all[name.Name] = true
		}
	}
	return all
}

// lateNames returns the variables, init, and all that may lead to them.
func lateNames(file *ast.File) map[string]bool {
	late := map[string]bool{"init": true}
	for before := 0; before < len(late); {
		before = len(late)
		for _, decl := range file.Decls {
			group, ok := decl.(*ast.GenDecl)
			isLate := ok && group.Tok == token.VAR
			for name := range mentions(decl, nil) {
				isLate = isLate || late[name]
			}
			for _, name := range declared(decl) {
				if isLate {
					late[name] = true
				}
			}
		}
	}
	return late
}

// canStandAtTopLevel reports whether the statements of main mean the same as cells.
// There a name replaces one that it would hide, and control ends with the cell.
func canStandAtTopLevel(file *ast.File, main *ast.FuncDecl) bool {
	can, taken := true, map[string]bool{}
	for _, decl := range file.Decls {
		for _, name := range declared(decl) {
			taken[name] = name != "_"
		}
	}
	for _, statement := range main.Body.List {
		can = can && !slices.ContainsFunc(declared(statement), func(name string) bool { return taken[name] })
	}
	ast.Inspect(main.Body, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncLit:
			return false
		case *ast.DeferStmt, *ast.ReturnStmt:
			can = false
		case *ast.BranchStmt:
			can = can && n.Tok != token.GOTO
		}
		return true
	})
	return can
}
