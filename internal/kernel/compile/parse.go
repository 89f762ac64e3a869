package compile

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"strings"

	"github.com/gopherlab/gopherlab/internal/kernel/syntax"
)

// A source is a parsed part of a cell: one declaration, or all the statements.
type source struct {
	*decl
	file  *token.File
	text  string // as parsed
	shift int    // from offsets in text to those in the cell
	tree  *ast.File
	names map[string]*ast.Ident // the keys of what a declaration defines
}

// parse returns a syntax tree even for text with problems.
func (c *cell) parse(d *decl, prefix, suffix string) (*source, Problems) {
	s := &source{decl: d, text: prefix + d.Text + suffix, shift: d.Offset - len(prefix)}
	var err error
	s.tree, err = parser.ParseFile(c.ws.Fset, "", s.text, parser.SkipObjectResolution)
	s.file = c.ws.Fset.File(s.tree.FileStart)
	c.sources[s.file] = s
	var list scanner.ErrorList
	var problems Problems
	if errors.As(err, &list) {
		first := list[0]
		if first.Pos.Offset >= len(s.text)-len(suffix) {
			first.Pos.Offset = len(strings.TrimSpace(prefix + d.Text))
			first.Msg = strings.NewReplacer("found '}'", "found the end of the cell", "found 'EOF'", "found the end of the cell").Replace(first.Msg)
		}
		problems = Problems{{d.from.at(first.Pos.Offset + s.shift), first.Msg, d}}
	}
	return s, problems
}

func (c *cell) problem(pos token.Pos, format string, args ...any) Problem {
	p := Problem{Position: c.from.at(0), Text: fmt.Sprintf(format, args...)}
	if s := c.sources[c.ws.Fset.File(pos)]; s != nil {
		p.Position, p.decl = s.from.at(s.file.Offset(pos)+s.shift), s.decl
	}
	return p
}

// initPrefix starts the names that a cell's functions init are given.
const initPrefix = "initˌ"

// parseDecl parses a declaration and finds what it defines.
func (c *cell) parseDecl(d *decl) (*source, Problems) {
	s, problems := c.parse(d, syntax.DeclPrefix, "\n")
	s.tree.Decls = s.tree.Decls[:min(len(s.tree.Decls), 1)] // an unclosed bracket takes in those that follow
	s.names = map[string]*ast.Ident{}
	define := func(prefix string, name *ast.Ident) {
		if name.Name != "_" {
			s.names[prefix+name.Name] = name
		}
	}
	if f := s.function(); f != nil {
		if f.Body == nil && problems == nil { // gophernotes accepts that
			d.Text = fmt.Sprintf("%s { panic(%q) }", s.between(f.Pos(), f.End()), f.Name.Name+" has been declared without a body")
			return c.parseDecl(d)
		}
		if f.Name.Name == "init" && f.Recv == nil { // a cell may have several
			f.Name.Name = fmt.Sprint(initPrefix, d.Offset)
		}
		if d.receiver == "" {
			d.receiver = c.unaliased(receiverName(f))
		}
		define(strings.TrimPrefix(d.receiver+".", "."), f.Name)
	}
	for _, spec := range s.specs() {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			define("", spec.Name)
			// For a bare name go/types looks up the declaration, which an earlier cell's type lacks.
			if name, ok := spec.Type.(*ast.Ident); ok {
				spec.Type = &ast.ParenExpr{Lparen: name.Pos(), X: name, Rparen: name.End() - 1}
			}
		case *ast.ValueSpec:
			for _, name := range spec.Names {
				define("", name)
			}
		}
	}
	return s, problems
}

func (s *source) function() *ast.FuncDecl {
	if len(s.tree.Decls) == 0 {
		return nil
	}
	f, _ := s.tree.Decls[0].(*ast.FuncDecl)
	return f
}

func (s *source) specs() []ast.Spec {
	if len(s.tree.Decls) > 0 {
		if d, ok := s.tree.Decls[0].(*ast.GenDecl); ok {
			return d.Specs
		}
	}
	return nil
}

// receiverName returns "T" for a method of T, and "" for a function.
func receiverName(f *ast.FuncDecl) string {
	if f.Recv.NumFields() == 0 {
		return ""
	}
	return firstName(f.Recv.List[0].Type)
}

func firstName(x ast.Expr) string {
	for n := range ast.Preorder(x) {
		if name, ok := n.(*ast.Ident); ok {
			return name.Name
		}
	}
	return ""
}

// unaliased returns the name of the notebook's type that a name stands for. The
// cell's types have been parsed.
func (c *cell) unaliased(name string) string {
	for seen := (set{}); !seen[name]; {
		seen[name] = true
		if spec := c.typeSpec(name); spec != nil && spec.Assign.IsValid() {
			name = firstName(spec.Type)
		} else if e := c.Next.names[name]; spec == nil && e != nil && e.isType() {
			if _, isAlias := e.obj.Type().(*types.Alias); isAlias && len(e.shape.refs) > 0 {
				name = e.shape.refs[0].key
			}
		}
	}
	return name
}

// typeSpec returns the cell's own declaration of a type, or nil.
func (c *cell) typeSpec(name string) *ast.TypeSpec {
	for _, s := range c.decls {
		for _, spec := range s.specs() {
			if t, ok := spec.(*ast.TypeSpec); ok && t.Name.Name == name {
				return t
			}
		}
	}
	return nil
}

// A vocabulary is what can be told about some code's names without types.
type vocabulary struct {
	used      set            // identifiers, but not those after a dot
	bare      set            // those that occur with no dot after them
	selectors map[string]set // what follows each name and a dot
}

func vocabularyOf(root ast.Node) vocabulary {
	v := vocabulary{set{}, set{}, map[string]set{}}
	var visit func(n ast.Node) bool
	visit = func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.File:
			for _, d := range n.Decls {
				ast.Inspect(d, visit)
			}
			return false
		case *ast.Ident:
			v.used[n.Name], v.bare[n.Name] = true, true
		case *ast.SelectorExpr:
			x, ok := n.X.(*ast.Ident)
			if !ok {
				ast.Inspect(n.X, visit)
				return false
			}
			if v.selectors[x.Name] == nil {
				v.selectors[x.Name] = set{}
			}
			v.used[x.Name], v.selectors[x.Name][n.Sel.Name] = true, true
			return false
		}
		return true
	}
	ast.Inspect(root, visit)
	return v
}

// declaredBy returns the variables, constants or fields that a node names.
func declaredBy(n ast.Node) []*ast.Ident {
	var targets []ast.Expr
	switch n := n.(type) {
	case *ast.Field:
		return n.Names
	case *ast.ValueSpec:
		return n.Names
	case *ast.DeclStmt:
		var names []*ast.Ident
		for _, spec := range n.Decl.(*ast.GenDecl).Specs {
			names = append(names, declaredBy(spec)...)
		}
		return names
	case *ast.LabeledStmt:
		return declaredBy(n.Stmt)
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
