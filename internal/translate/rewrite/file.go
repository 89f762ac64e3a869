package rewrite

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/gopherlab/gopherlab/internal/translate"
)

// A file is one source file that is being marked. Its lines keep their numbers.
type file struct {
	*ast.File
	translate.Translator
	pkg      *packages.Package
	path     string
	source   string
	replaced map[ast.Node]func() string
	refusals []error
}

func (c *checked) file(p *packages.Package, tree *ast.File, t translate.Translator) *file {
	f := &file{File: tree, Translator: t, pkg: p, path: p.Fset.File(tree.Pos()).Name(), replaced: map[ast.Node]func() string{}}
	source, _ := c.texts.Load(f.path)
	f.source, f.Info, f.Sources = source.(string), p.TypesInfo, c.sources
	return f
}

func position(fset *token.FileSet) func(token.Pos) string {
	return func(pos token.Pos) string {
		at := fset.Position(pos)
		return fmt.Sprintf("%s:%d", filepath.Base(at.Filename), at.Line)
	}
}

// mark puts a mark around the candidates that are chosen.
func (f *file) mark(chosen func(*translate.Candidate) bool, around func(translate.Candidate, translate.Unit) func(code string) string) {
	for _, c := range translate.Candidates(f.Info, f.File, nil) {
		if !chosen(&c) {
			continue
		}
		unit := f.Value(c.Expr)
		if unit.Refusal != nil && c.Launched {
			f.refusals = append(f.refusals, fmt.Errorf("%v: %s", f.pkg.Fset.Position(unit.Refusal.Pos), unit.Refusal.Reason))
		}
		if _, nameable := c.Marked(f.Info, f, "", func(string) string { return "" }); !nameable || !c.Wanted(unit) {
			continue
		}
		mark := around(c, unit)
		marked := func() string {
			code, _ := c.Marked(f.Info, f, f.splice(c.Expr), mark)
			return code
		}
		if f.replaced[c.Expr] = marked; c.Paren != nil {
			f.replaced[c.Paren] = marked
		}
	}
}

func (f *file) between(from, to token.Pos) string {
	return f.source[from-f.FileStart : to-f.FileStart]
}

// splice returns a node's text with the marks within it.
func (f *file) splice(n ast.Node) string { return f.spliceBetween(n, n.Pos(), n.End()) }

func (f *file) spliceBetween(n ast.Node, at, end token.Pos) string {
	var text strings.Builder
	ast.Inspect(n, func(child ast.Node) bool {
		replacement := f.replaced[child]
		if child == n || replacement == nil {
			return true
		}
		text.WriteString(f.between(at, child.Pos()) + replacement())
		at = child.End()
		return false
	})
	return text.String() + f.between(at, end)
}

// whole returns the file with its marks.
func (f *file) whole() string { return f.spliceBetween(f.File, f.FileStart, f.FileEnd) }

// Text implements translate.Speller.
func (f *file) Text(x ast.Expr) string { return f.splice(x) }

// Address implements translate.Speller.
func (f *file) Address(variable ast.Expr) string { return "&" + types.ExprString(variable) }

// Field implements [translate.Speller].
func (*file) Field(embedded *types.Var) string { return embedded.Name() }

// Type implements translate.Speller, with the imports that the file has.
func (f *file) Type(t types.Type) (string, bool) {
	ok := true
	text := types.TypeString(t, func(p *types.Package) string {
		i := slices.IndexFunc(f.Imports, func(spec *ast.ImportSpec) bool { return spec.Path.Value == strconv.Quote(p.Path()) })
		switch {
		case p == f.pkg.Types:
			return ""
		case i < 0:
			ok = false
			return ""
		}
		name := f.Info.PkgNameOf(f.Imports[i]).Name()
		ok = ok && name != "_"
		return strings.TrimPrefix(name, ".")
	})
	for _, after := range strings.Split(text, ".")[1:] {
		ok = ok && (after == "" || token.IsExported(after) || strings.Contains(text, "..."))
	}
	return text, ok
}

// definitions returns declarations that call jit.Define for the file's functions, through an import of that name.
func (f *file) definitions(jit string) (calls []string) {
	for _, decl := range f.Decls {
		if decl, ok := decl.(*ast.FuncDecl); ok && translate.Definable(f.Info, decl) {
			unit := f.Function(decl)
			calls = append(calls, fmt.Sprintf("var _ = %s.Define(%q, `%s`, %s)", jit, translate.Key(f.Info.Defs[decl.Name]), unit.Code, f.getter(jit, unit)))
		}
	}
	return calls
}

func (f *file) getter(jit string, u translate.Unit) string {
	return fmt.Sprintf("func() %s.Addresses { return %[1]s.Addresses{%s} }", jit, u.Addresses(f))
}
