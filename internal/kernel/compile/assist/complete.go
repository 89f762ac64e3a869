package assist

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/gopherlab/gopherlab/internal/kernel/compile/check"
	"github.com/gopherlab/gopherlab/internal/kernel/compile/goast"
)

// A Match is one way to complete a name.
type Match struct{ Text, Kind, Signature string }

func isNamePart(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// Complete returns the names that could end at an offset, and where they start.
func Complete(s *check.State, code string, offset int) (start int, matches []Match) {
	start = len(strings.TrimRightFunc(code[:offset], isNamePart))
	c := open(s, code[:offset]+"_"+code[offset:])
	defer c.Close()
	path := c.pathTo(offset)
	found := map[string]Match{}
	offer := func(obj types.Object) {
		usable := (obj.Exported() || !goast.IsForeign(obj)) && !strings.Contains(obj.Name(), check.Mark)
		if usable && strings.HasPrefix(obj.Name(), code[start:offset]) {
			found[obj.Name()] = Match{obj.Name(), kindOf(obj), signatureOf(obj)}
		}
	}
	if len(path) < 2 {
		return start, nil
	}
	name, isName := path[len(path)-1].(*ast.Ident)
	fields, onlyFields := c.fieldsToSet(path)
	for _, f := range fields {
		offer(f)
		if m, ok := found[f.Name()]; ok {
			matches = append(matches, m)
		}
	}
	if onlyFields {
		return start, matches
	}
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
	for _, m := range matches {
		delete(found, m.Text)
	}
	byText := func(a, b Match) int { return strings.Compare(a.Text, b.Text) }
	return start, append(matches, slices.SortedFunc(maps.Values(found), byText)...)
}

// fieldsToSet returns the fields that a struct literal has yet to set, if a path ends where
// one could be named. only says that nothing else can stand there.
func (c cell) fieldsToSet(path []ast.Node) (fields []*types.Var, only bool) {
	name, outer := path[len(path)-1], path[:len(path)-1]
	if pair, ok := outer[len(outer)-1].(*ast.KeyValueExpr); ok && pair.Key == name {
		outer = outer[:len(outer)-1]
	}
	literal, ok := outer[len(outer)-1].(*ast.CompositeLit)
	if !ok || literal.Type == name || c.TypeOf(literal) == nil {
		return nil, false
	}
	s, ok := c.TypeOf(literal).Underlying().(*types.Struct)
	if !ok {
		return nil, false
	}
	fields = slices.Collect(s.Fields())
	for _, element := range literal.Elts {
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			only = true
			fields = slices.DeleteFunc(fields, func(f *types.Var) bool { return goast.IsName(pair.Key, f.Name()) })
		}
	}
	return fields, only
}

func offerScope(scope *types.Scope, offer func(types.Object)) {
	for _, name := range scope.Names() {
		offer(scope.Lookup(name))
	}
}

// members offers what can follow x and a dot.
func (c cell) members(x ast.Expr, offer func(types.Object)) {
	if name, ok := c.Denotes(x).(*types.PkgName); ok {
		offerScope(name.Imported().Scope(), offer)
	} else if t := c.TypeOf(x); t != nil {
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
func (c cell) visible(path []ast.Node, offer func(types.Object)) {
	offerScope(types.Universe, offer)
	packages := maps.Clone(c.Next.Imports)
	for name, paths := range c.Workspace.Names {
		packages[name] = cmp.Or(packages[name], paths[0])
	}
	for name, path := range packages {
		offer(types.NewPkgName(token.NoPos, nil, name, types.NewPackage(path, name)))
	}
	for _, path := range c.Next.Dots {
		if p, err := c.Load(path, false); err == nil {
			offerScope(p.Scope(), offer)
		}
	}
	for name := range check.Builtins {
		if obj := c.Unqualified(name, nil); obj != nil {
			offer(obj)
		}
	}
	for _, e := range c.Next.Names {
		if e.Obj != nil && e.Receiver() == "" {
			offer(e.Obj)
		}
	}
	for _, n := range path[1:] {
		switch outer := n.(type) {
		case *ast.FuncDecl:
			n = outer.Type
		case *ast.FuncLit:
			n = outer.Type
		}
		if scope := c.Scopes[n]; scope != nil {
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

func signatureOf(obj types.Object) string {
	switch obj := obj.(type) {
	case *types.PkgName:
		return obj.Imported().Path()
	case *types.TypeName, *types.Builtin:
		return ""
	}
	return types.TypeString(obj.Type(), goast.ShortName)
}
