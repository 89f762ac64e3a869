package check

import (
	"cmp"
	"errors"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strconv"

	"github.com/gopherlab/gopherlab/internal/kernel/compile/goast"
	"github.com/gopherlab/gopherlab/internal/kernel/syntax"
)

// Builtins are the functions that cells have besides Go's own, by package.
var Builtins = map[string]string{"Display": DisplayPath, "Input": RuntimePath, "Password": RuntimePath}

// imported gives go/types the packages that the cell has loaded.
type imported struct{ *Cell }

// Import returns a package.
func (i imported) Import(path string) (*types.Package, error) { return i.Workspace.Import(i.ctx, path) }

// Load returns a package. That may take long, and lets others go first.
func (c *Cell) Load(path string, refresh bool) (*types.Package, error) {
	c.Next.Unlock()
	defer c.Next.Lock()
	if c.lenient && path != "unsafe" && c.Workspace.Package(path) == nil {
		return nil, errors.New("not compiled yet")
	}
	if refresh && !c.lenient {
		if err := c.Workspace.Refresh(c.ctx, path); err != nil {
			return nil, err
		}
	}
	return c.Workspace.Import(c.ctx, path)
}

// readImports adds the cell's imports to the next state.
func (c *Cell) readImports() Problems {
	var problems Problems
	for _, chunk := range c.Parts.Imports {
		s, bad := c.parse(&Decl{Chunk: chunk, From: c.From}, syntax.DeclPrefix, "\n")
		if bad != nil {
			return bad
		}
		for _, spec := range s.Tree.Imports {
			if err := c.readImport(spec); err != nil {
				problems = append(problems, c.Problem(spec.Pos(), "cannot import %s: %v", spec.Path.Value, err))
			}
		}
	}
	return problems
}

func (c *Cell) readImport(spec *ast.ImportSpec) error {
	path, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
	if path == "display" {                      // as in gophernotes
		path = DisplayPath
	}
	p, err := c.Load(path, true)
	if err != nil {
		return err
	}
	name := p.Name()
	if spec.Name != nil {
		name = spec.Name.Name
	}
	switch name {
	case "_":
		c.SideEffects = append(c.SideEffects, path)
	case ".":
		c.Next.Dots = append(slices.DeleteFunc(c.Next.Dots, func(p string) bool { return p == path }), path)
	default:
		c.Next.Imports[name] = path
		if c.Next.Names[name] != nil {
			delete(c.Next.Names, name)
			c.Changed[name] = true
		}
	}
	return nil
}

// bindAll binds the parts of a cell. Of the packages that share a name, they all get
// the same, if one has everything that they use.
func (c *Cell) bindAll(sources []*Source) {
	whole := &ast.File{}
	for _, s := range sources {
		whole.Decls = append(whole.Decls, s.Tree.Decls...)
	}
	v := goast.VocabularyOf(whole)
	for name := range v.Selectors {
		if len(c.Workspace.Names[name]) > 1 && !c.Defined[name] && c.Next.Names[name] == nil {
			c.PackageFor(name, v, false) // it is remembered as the likeliest
		}
	}
	for _, s := range sources {
		c.bind(s)
	}
}

// bind settles which of a new declaration's names are packages and which may be
// the notebook's. That stays so when later cells reuse the names.
func (c *Cell) bind(s *Source) {
	v := goast.VocabularyOf(s.Tree)
	s.Imports, s.dots, s.mentions = map[string]string{}, c.Next.Dots, v.Used
	for name := range v.Used {
		own := c.Defined[name] || c.Next.Names[name] != nil
		// In rng := rng.New(1), the right side is the package also the second time.
		shadowing := s == c.Statements && c.variables[name]
		if !own && types.Universe.Lookup(name) != nil {
			delete(s.mentions, name)
		} else if v.Selectors[name] == nil || own && !shadowing {
			continue
		}
		if path := c.PackageFor(name, v, shadowing); path != "" {
			s.Imports[name] = path
			delete(s.mentions, name)
		}
	}
}

// PackageFor returns the path of the package that a name stands for: the one
// imported under it, or else the likeliest that has all that the code selects.
func (c *Cell) PackageFor(name string, v goast.Vocabulary, mustFit bool) string {
	candidates := slices.Concat([]string{c.Next.guessed[name]}, c.Workspace.Names[name])
	if path := c.Next.Imports[name]; path != "" {
		candidates = []string{path}
	}
	fallback := ""
	for _, path := range candidates {
		// Compiling a package takes long, so not if the name may be a variable.
		if path == "" || v.Bare[name] && c.Workspace.Package(path) == nil && path != "unsafe" {
			continue
		}
		p, err := c.Load(path, false)
		if err != nil {
			continue
		}
		if !slices.ContainsFunc(v.Selectors[name].Sorted(), func(member string) bool {
			return p.Scope().Lookup(member) == nil
		}) {
			if !v.Bare[name] {
				c.Next.guessed[name] = path
			}
			return path
		}
		fallback = cmp.Or(fallback, path)
	}
	if mustFit && c.Next.Names[name] != nil {
		return ""
	}
	return fallback
}

// fileWith returns a file with a source's imports and the given declarations.
func (s *Source) fileWith(decls ...ast.Decl) *ast.File {
	imports := &ast.GenDecl{Tok: token.IMPORT}
	for _, name := range slices.Sorted(maps.Keys(s.Imports)) {
		path := &ast.BasicLit{Kind: token.STRING, Value: strconv.Quote(s.Imports[name])}
		imports.Specs = append(imports.Specs, &ast.ImportSpec{Name: ast.NewIdent(name), Path: path})
	}
	file := *s.Tree
	file.Decls = append([]ast.Decl{imports}, decls...)
	return &file
}

// Unqualified returns what a name stands for that the notebook has not defined:
// something from a package imported with a dot, or one of the builtins.
func (c *Cell) Unqualified(name string, dots []string) types.Object {
	paths := dots
	if path := Builtins[name]; path != "" {
		paths = append(slices.Clone(dots), path)
	}
	for _, path := range paths {
		if p, err := c.Load(path, false); err == nil && token.IsExported(name) && p.Scope().Lookup(name) != nil {
			return p.Scope().Lookup(name)
		}
	}
	return nil
}
