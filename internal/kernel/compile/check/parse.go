package check

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"strings"

	"github.com/gopherlab/gopherlab/internal/kernel/compile/goast"
	"github.com/gopherlab/gopherlab/internal/kernel/syntax"
)

// A Source is a parsed part of a cell: one declaration, or all the statements.
type Source struct {
	*Decl
	File  *token.File
	Text  string // as parsed
	Shift int    // from offsets in text to those in the cell
	Tree  *ast.File
	names map[string]*ast.Ident // the keys of what a declaration defines
}

// parse returns a syntax tree even for text with problems.
func (c *Cell) parse(d *Decl, prefix, suffix string) (*Source, Problems) {
	s := &Source{Decl: d, Text: prefix + d.Text + suffix, Shift: d.Offset - len(prefix)}
	var err error
	s.Tree, err = parser.ParseFile(c.Workspace.Fset, "", s.Text, parser.SkipObjectResolution)
	s.File = c.Workspace.Fset.File(s.Tree.FileStart)
	c.sources[s.File] = s
	var list scanner.ErrorList
	var problems Problems
	if errors.As(err, &list) {
		first := list[0]
		if first.Pos.Offset >= len(s.Text)-len(suffix) {
			first.Pos.Offset = len(strings.TrimSpace(prefix + d.Text))
			const end = "found the end of the cell"
			first.Msg = strings.NewReplacer("found '}'", end, "found 'EOF'", end).Replace(first.Msg)
		}
		problems = Problems{{d.From.At(first.Pos.Offset + s.Shift), first.Msg, d}}
	}
	return s, problems
}

// Problem returns a problem at a place in the cell, or in a declaration that it has checked again.
func (c *Cell) Problem(pos token.Pos, format string, args ...any) Problem {
	p := Problem{Position: c.From.At(0), Text: fmt.Sprintf(format, args...)}
	if s := c.sources[c.Workspace.Fset.File(pos)]; s != nil && s == c.Statements {
		p.Position, p.decl = c.From.At(c.offset(pos)), s.Decl
	} else if s != nil {
		p.Position, p.decl = s.From.At(s.File.Offset(pos)+s.Shift), s.Decl
	}
	return p
}

// initPrefix starts the names that a cell's functions init are given.
const initPrefix = "initˌ"

// parseDecl parses a declaration and finds what it defines.
func (c *Cell) parseDecl(d *Decl) (*Source, Problems) {
	s, problems := c.parse(d, syntax.DeclPrefix, "\n")
	s.Tree.Decls = s.Tree.Decls[:min(len(s.Tree.Decls), 1)] // an unclosed bracket takes in those that follow
	s.names = map[string]*ast.Ident{}
	define := func(prefix string, name *ast.Ident) {
		if name.Name != "_" {
			s.names[prefix+name.Name] = name
		}
	}
	if f := s.Function(); f != nil {
		if f.Body == nil && problems == nil { // gophernotes accepts that
			d.Text = fmt.Sprintf("%s { panic(%q) }", s.Between(f.Pos(), f.End()),
				f.Name.Name+" has been declared without a body")
			return c.parseDecl(d)
		}
		if f.Name.Name == "init" && f.Recv == nil { // a cell may have several
			f.Name.Name = fmt.Sprint(initPrefix, d.Offset)
		}
		if d.receiver == "" {
			d.receiver = c.unaliased(goast.ReceiverName(f))
		}
		define(strings.TrimPrefix(d.receiver+".", "."), f.Name)
	}
	for _, spec := range s.Specs() {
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

// Function returns the function that the source declares, or nil. Statements are the body of one.
func (s *Source) Function() *ast.FuncDecl {
	if len(s.Tree.Decls) == 0 {
		return nil
	}
	f, _ := s.Tree.Decls[0].(*ast.FuncDecl)
	return f
}

// Specs returns the constants or types that the source declares.
func (s *Source) Specs() []ast.Spec {
	if len(s.Tree.Decls) > 0 {
		if d, ok := s.Tree.Decls[0].(*ast.GenDecl); ok {
			return d.Specs
		}
	}
	return nil
}

// unaliased returns the name of the notebook's type that a name stands for. The
// cell's types have been parsed.
func (c *Cell) unaliased(name string) string {
	for seen := (goast.Set{}); !seen[name]; {
		seen[name] = true
		if spec := c.typeSpec(name); spec != nil && spec.Assign.IsValid() {
			name = goast.FirstName(spec.Type)
		} else if e := c.Next.Names[name]; spec == nil && e != nil && e.IsType() {
			if _, isAlias := e.Obj.Type().(*types.Alias); isAlias && len(e.shape.refs) > 0 {
				name = e.shape.refs[0].Key
			}
		}
	}
	return name
}

// typeSpec returns the cell's own declaration of a type, or nil.
func (c *Cell) typeSpec(name string) *ast.TypeSpec {
	for _, s := range c.Declarations {
		for _, spec := range s.Specs() {
			if t, ok := spec.(*ast.TypeSpec); ok && t.Name.Name == name {
				return t
			}
		}
	}
	return nil
}

// Between returns the text from one position to another.
func (s *Source) Between(from, to token.Pos) string {
	return s.Text[s.File.Offset(from):s.File.Offset(to)]
}
