package compile

import (
	"cmp"
	"context"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/gopherlab/gopherlab/internal/kernel/syntax"
)

// A Match is one way to complete a name.
type Match struct{ Text, Kind, Signature string }

// explore checks as much as it can of a cell that is being typed. It returns the
// nodes around an offset, the outermost first.
func (s *State) explore(code string, offset int) (*cell, []ast.Node) {
	text := syntax.Split(code, s.Defines)
	if text.Unclosed != "" {
		text = syntax.Split(code+strings.ReplaceAll(text.Unclosed, "}", "\n}"), s.Defines)
	}
	c := s.begin(context.Background(), text, 0)
	c.lenient = true
	defer c.forgetSources()
	_, _ = c.readImports(), c.read() // unfinished code has problems
	if c.body.function() == nil || c.body.function().Body == nil {
		c.info = newInfo()
		return c, nil
	}
	_ = c.check()
	within := c.body
	for _, d := range c.decls {
		if d.Offset <= offset && offset <= d.Offset+len(d.Text) {
			within = d
		}
	}
	pos := within.file.Pos(offset - within.shift)
	var path []ast.Node
	ast.PreorderStack(within.tree, nil, func(n ast.Node, stack []ast.Node) bool {
		around := n.Pos() <= pos && pos <= n.End()
		if _, isName := n.(*ast.Ident); around && (isName || len(stack) >= len(path)) {
			path = append(slices.Clone(stack), n)
		}
		return around
	})
	return c, path
}

func isNamePart(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// Complete returns the names that could end at an offset, and where they start.
func (s *State) Complete(code string, offset int) (start int, matches []Match) {
	s.mu.Lock()
	defer s.mu.Unlock()
	start = len(strings.TrimRightFunc(code[:offset], isNamePart))
	c, path := s.explore(code[:offset]+"_"+code[offset:], offset)
	found := map[string]Match{}
	offer := func(obj types.Object) {
		if strings.HasPrefix(obj.Name(), code[start:offset]) && (obj.Exported() || !isForeign(obj)) && !strings.Contains(obj.Name(), mark) {
			found[obj.Name()] = Match{obj.Name(), kindOf(obj), signatureOf(obj)}
		}
	}
	if len(path) < 2 {
		return start, nil
	}
	name, isName := path[len(path)-1].(*ast.Ident)
	if selector, ok := path[len(path)-2].(*ast.SelectorExpr); ok && selector.Sel == name {
		c.members(selector.X, offer)
	} else if isName {
		c.visible(path, offer)
		for keyword := token.BREAK; keyword <= token.VAR && start < offset; keyword++ {
			if strings.HasPrefix(keyword.String(), code[start:offset]) {
				found[keyword.String()] = Match{Text: keyword.String(), Kind: "keyword"}
			}
		}
	}
	delete(found, code[start:offset]+"_")
	return start, slices.SortedFunc(maps.Values(found), func(a, b Match) int { return strings.Compare(a.Text, b.Text) })
}

func offerScope(scope *types.Scope, offer func(types.Object)) {
	for _, name := range scope.Names() {
		offer(scope.Lookup(name))
	}
}

// members offers what can follow x and a dot.
func (c *cell) members(x ast.Expr, offer func(types.Object)) {
	if name, ok := c.objectOf(x).(*types.PkgName); ok {
		offerScope(name.Imported().Scope(), offer)
	} else if t := c.info.TypeOf(x); t != nil {
		for _, method := range typeutil.IntuitiveMethodSet(t, nil) {
			offer(method.Obj())
		}
		offerFields(t, map[types.Type]bool{}, offer)
	}
}

func offerFields(t types.Type, seen map[types.Type]bool, offer func(types.Object)) {
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		t = pointer.Elem()
	}
	if s, ok := t.Underlying().(*types.Struct); ok && !seen[t] {
		seen[t] = true
		for f := range s.Fields() {
			if f.Embedded() {
				offerFields(f.Type(), seen, offer)
			}
			offer(f)
		}
	}
}

// visible offers the names in scope at the end of a path, those that hide others
// last.
func (c *cell) visible(path []ast.Node, offer func(types.Object)) {
	offerScope(types.Universe, offer)
	packages := maps.Clone(c.Next.imports)
	for name, paths := range c.ws.Names {
		packages[name] = cmp.Or(packages[name], paths[0])
	}
	for name, path := range packages {
		offer(types.NewPkgName(token.NoPos, nil, name, types.NewPackage(path, name)))
	}
	for _, path := range c.Next.dots {
		if p, err := c.load(path, false); err == nil {
			offerScope(p.Scope(), offer)
		}
	}
	for name := range builtins {
		if obj := c.unqualified(name, nil); obj != nil {
			offer(obj)
		}
	}
	for _, e := range c.Next.names {
		if e.obj != nil && e.receiver() == "" {
			offer(e.obj)
		}
	}
	for _, n := range path[1:] {
		switch outer := n.(type) {
		case *ast.FuncDecl:
			n = outer.Type
		case *ast.FuncLit:
			n = outer.Type
		case *ast.CompositeLit:
			if t := c.info.TypeOf(outer); t != nil {
				offerFields(t, map[types.Type]bool{}, offer)
			}
		}
		if scope := c.info.Scopes[n]; scope != nil {
			offerScope(scope, offer)
		}
	}
}

// kindOf returns the name that Jupyter's front ends have for a kind of object.
func kindOf(obj types.Object) string {
	switch obj := obj.(type) {
	case *types.Func, *types.Builtin:
		return "function"
	case *types.TypeName:
		return "class"
	case *types.PkgName:
		return "module"
	case *types.Var:
		if obj.IsField() {
			return "property"
		}
	}
	return "instance"
}

func shortName(p *types.Package) string {
	if p.Path() == "main" {
		return ""
	}
	return p.Name()
}

func signatureOf(obj types.Object) string {
	switch obj := obj.(type) {
	case *types.PkgName:
		return obj.Imported().Path()
	case *types.TypeName, *types.Builtin:
		return ""
	}
	return types.TypeString(obj.Type(), shortName)
}
