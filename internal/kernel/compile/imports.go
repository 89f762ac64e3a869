package compile

import (
	"cmp"
	"errors"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strconv"

	"github.com/gopherlab/gopherlab/internal/kernel/syntax"
)

// builtins are the functions that cells have besides Go's own, by package.
var builtins = map[string]string{"Display": displayPath, "Input": runtimePath, "Password": runtimePath}

// imported gives go/types the packages that the cell has loaded.
type imported struct{ *cell }

// Import returns a package.
func (i imported) Import(path string) (*types.Package, error) { return i.ws.Import(i.ctx, path) }

// load returns a package. That may take long, and lets others go first.
func (c *cell) load(path string, refresh bool) (*types.Package, error) {
	c.Next.mu.Unlock()
	defer c.Next.mu.Lock()
	if c.lenient && path != "unsafe" && c.ws.Package(path) == nil {
		return nil, errors.New("not compiled yet")
	}
	if refresh && !c.lenient {
		if err := c.ws.Refresh(c.ctx, path); err != nil {
			return nil, err
		}
	}
	return c.ws.Import(c.ctx, path)
}

// readImports adds the cell's imports to the next state.
func (c *cell) readImports() Problems {
	var problems Problems
	for _, chunk := range c.Imports {
		s, bad := c.parse(&decl{Chunk: chunk, from: c.from}, syntax.DeclPrefix, "\n")
		if bad != nil {
			return bad
		}
		for _, spec := range s.tree.Imports {
			if err := c.readImport(spec); err != nil {
				problems = append(problems, c.problem(spec.Pos(), "cannot import %s: %v", spec.Path.Value, err))
			}
		}
	}
	return problems
}

func (c *cell) readImport(spec *ast.ImportSpec) error {
	path, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
	if path == "display" {                      // as in gophernotes
		path = displayPath
	}
	p, err := c.load(path, true)
	if err != nil {
		return err
	}
	name := p.Name()
	if spec.Name != nil {
		name = spec.Name.Name
	}
	switch name {
	case "_":
		if !c.ws.Holds([]string{path}) || c.export != nil {
			c.sideEffects = append(c.sideEffects, path)
		}
	case ".":
		c.Next.dots = append(slices.DeleteFunc(c.Next.dots, func(p string) bool { return p == path }), path)
	default:
		c.Next.imports[name] = path
		if c.Next.names[name] != nil {
			delete(c.Next.names, name)
			c.changed[name] = true
		}
	}
	return nil
}

// bindAll binds the parts of a cell. Of the packages that share a name, they all get
// the same, if one has everything that they use.
func (c *cell) bindAll(sources []*source) {
	whole := &ast.File{}
	for _, s := range sources {
		whole.Decls = append(whole.Decls, s.tree.Decls...)
	}
	v := vocabularyOf(whole)
	for name := range v.selectors {
		if len(c.ws.Names[name]) > 1 && !c.defined[name] && c.Next.names[name] == nil {
			c.packageFor(name, v, false) // it is remembered as the likeliest
		}
	}
	for _, s := range sources {
		c.bind(s)
	}
}

// bind settles which of a new declaration's names are packages and which may be
// the notebook's. That stays so when later cells reuse the names.
func (c *cell) bind(s *source) {
	v := vocabularyOf(s.tree)
	s.imports, s.dots, s.mentions = map[string]string{}, c.Next.dots, v.used
	for name := range v.used {
		own := c.defined[name] || c.Next.names[name] != nil
		// In rng := rng.New(1), the right side is the package also the second time.
		shadowing := s == c.body && c.variables[name]
		if !own && types.Universe.Lookup(name) != nil {
			delete(s.mentions, name)
		} else if v.selectors[name] == nil || own && !shadowing {
			continue
		}
		if path := c.packageFor(name, v, shadowing); path != "" {
			s.imports[name] = path
			delete(s.mentions, name)
		}
	}
}

// packageFor returns the path of the package that a name stands for: the one
// imported under it, or else the likeliest that has all that the code selects.
func (c *cell) packageFor(name string, v vocabulary, mustFit bool) string {
	candidates := slices.Concat([]string{c.Next.guessed[name]}, c.ws.Names[name])
	if path := c.Next.imports[name]; path != "" {
		candidates = []string{path}
	}
	fallback := ""
	for _, path := range candidates {
		// Compiling a package takes long, so not if the name may be a variable.
		if path == "" || v.bare[name] && c.ws.Package(path) == nil && path != "unsafe" {
			continue
		}
		p, err := c.load(path, false)
		if err != nil {
			continue
		}
		if !slices.ContainsFunc(v.selectors[name].sorted(), func(member string) bool { return p.Scope().Lookup(member) == nil }) {
			if !v.bare[name] {
				c.Next.guessed[name] = path
			}
			return path
		}
		fallback = cmp.Or(fallback, path)
	}
	if mustFit && c.Next.names[name] != nil {
		return ""
	}
	return fallback
}

// fileWith returns a file with a source's imports and the given declarations.
func (s *source) fileWith(decls ...ast.Decl) *ast.File {
	imports := &ast.GenDecl{Tok: token.IMPORT}
	for _, name := range slices.Sorted(maps.Keys(s.imports)) {
		path := &ast.BasicLit{Kind: token.STRING, Value: strconv.Quote(s.imports[name])}
		imports.Specs = append(imports.Specs, &ast.ImportSpec{Name: ast.NewIdent(name), Path: path})
	}
	file := *s.tree
	file.Decls = append([]ast.Decl{imports}, decls...)
	return &file
}

// unqualified returns what a name stands for that the notebook has not defined:
// something from a package imported with a dot, or one of the builtins.
func (c *cell) unqualified(name string, dots []string) types.Object {
	paths := dots
	if path := builtins[name]; path != "" {
		paths = append(slices.Clone(dots), path)
	}
	for _, path := range paths {
		if p, err := c.load(path, false); err == nil && token.IsExported(name) && p.Scope().Lookup(name) != nil {
			return p.Scope().Lookup(name)
		}
	}
	return nil
}
