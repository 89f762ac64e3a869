package translate

import (
	"fmt"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"strings"
	"sync"

	"github.com/gopherlab/gopherlab/internal/form"
)

// Sources reads the packages whose functions kernels call, each once. It is safe for concurrent use.
type Sources struct {
	Dir      func(path string) (string, error) // finds a package
	Importer types.Importer

	mu     sync.Mutex
	loaded map[string]*source
}

type source struct {
	files        []*ast.File
	info         *types.Info
	functions    map[string]*ast.FuncDecl // by key
	initializers map[string]*types.Initializer
	err          error
}

func isStandard(path string) bool {
	first, _, _ := strings.Cut(path, "/")
	return !strings.Contains(first, ".") && standardRoots[first]
}

var standardRoots = func() map[string]bool {
	roots := map[string]bool{}
	for root := range strings.FieldsSeq(`archive bufio bytes cmp compress container context crypto database debug embed
		encoding errors expvar flag fmt go hash html image index internal io iter log maps math mime net os path plugin
		reflect regexp runtime slices sort strconv strings structs sync syscall testing text time unicode unique unsafe weak`) {
		roots[root] = true
	}
	return roots
}()

func isLibrary(path string) bool { return strings.HasPrefix(path, Module+"/") }

// NewInfo returns an Info that records what a Translator and the compiler of cells need.
func NewInfo() *types.Info {
	return &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Instances: map[*ast.Ident]types.Instance{},
		Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
		Selections: map[*ast.SelectorExpr]*types.Selection{}, Scopes: map[ast.Node]*types.Scope{},
	}
}

func (s *Sources) load(path string) *source {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.loaded[path] == nil {
		if s.loaded == nil {
			s.loaded = map[string]*source{}
		}
		p := &source{info: NewInfo(), functions: map[string]*ast.FuncDecl{}, initializers: map[string]*types.Initializer{}}
		p.err, s.loaded[path] = s.read(path, p), p
	}
	return s.loaded[path]
}

func (s *Sources) read(path string, p *source) error {
	dir, err := s.Dir(path)
	if err != nil {
		return err
	}
	// Packages have a portable twin of their assembly, which they use on this processor.
	context := build.Default
	context.GOARCH, context.CgoEnabled, context.ToolTags = "mips64le", false, nil
	listed, err := context.ImportDir(dir, 0)
	if err != nil {
		return err
	}
	fset := token.NewFileSet()
	for _, name := range listed.GoFiles {
		file, err := parser.ParseFile(fset, filepath.Join(dir, name), nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		p.files = append(p.files, file)
	}
	// Errors are those of functions that need another processor or an import that is
	// not at hand. Such a function is refused if a kernel reaches it.
	config := types.Config{Importer: s.Importer, Sizes: types.SizesFor("gc", "amd64"), Error: func(error) {}}
	_, _ = config.Check(path, fset, p.files, p.info)
	for _, file := range p.files {
		for _, decl := range file.Decls {
			if f, ok := decl.(*ast.FuncDecl); ok && p.info.Defs[f.Name] != nil {
				p.functions[keyOf(p.info.Defs[f.Name])] = f
			}
		}
	}
	for _, init := range p.info.InitOrder {
		if len(init.Lhs) == 1 {
			p.initializers[keyOf(init.Lhs[0])] = init
		}
	}
	return nil
}

// foreign translates a function of another package, or the value of one of its tables.
func (u *unit) foreign(n need) form.Form {
	path := n.object.Pkg().Path()
	p := u.Sources.load(path)
	l := u.newLowerer(p.info, &n)
	decl, init := p.functions[n.key], p.initializers[n.key]
	switch {
	case p.err != nil:
		n.refuse(fmt.Sprintf("its source cannot be read (%v)", p.err))
	case decl != nil && p.isChecked(decl):
		return l.declaration(decl)
	case init != nil && p.isChecked(init.Rhs) && p.isConstant(init.Lhs[0], isStandard(path) || isLibrary(path)):
		return l.thunk(n.key, func() form.Form { return l.exprAs(init.Rhs, init.Lhs[0].Type()) })
	}
	if _, isVariable := n.object.(*types.Var); isVariable {
		n.refuse("it reads the variable " + n.object.Name() + " of another package, which may change")
	}
	n.refuse("it needs " + n.object.Name() + ", which has no source in portable Go")
	return nil
}

// isChecked reports whether all names in some code have been resolved.
func (p *source) isChecked(code ast.Node) bool {
	for n := range ast.Preorder(code) {
		if name, ok := n.(*ast.Ident); ok && name.Name != "_" {
			object := p.info.ObjectOf(name)
			if _, defined := p.info.Defs[name]; object == nil && !defined {
				return false
			}
			if v, ok := object.(*types.Var); ok && v.Type() == types.Typ[types.Invalid] {
				return false
			}
		}
	}
	return true
}

// isConstant reports whether a variable keeps its first value. Packages that are
// trusted do not change a variable through a pointer or a slice.
func (p *source) isConstant(v *types.Var, trusted bool) bool {
	constant := trusted || !v.Exported() && isFlat(v.Type())
	changes := func(x ast.Expr) {
		for x != nil {
			switch e := ast.Unparen(x).(type) {
			case *ast.IndexExpr:
				x = e.X
			case *ast.SelectorExpr:
				x = e.X
			case *ast.Ident:
				constant, x = constant && p.info.Uses[e] != v, nil
			default:
				x = nil
			}
		}
	}
	for _, file := range p.files {
		for n := range ast.Preorder(file) {
			switch n := n.(type) {
			case *ast.AssignStmt:
				for _, x := range n.Lhs {
					changes(x)
				}
			case *ast.IncDecStmt:
				changes(n.X)
			case *ast.RangeStmt:
				changes(n.Key)
				changes(n.Value)
			default:
				if x := p.addressed(n); !trusted {
					changes(x)
				}
			}
		}
	}
	return constant
}

// addressed returns what a node takes the address of, or nil.
func (p *source) addressed(n ast.Node) ast.Expr {
	switch n := n.(type) {
	case *ast.UnaryExpr:
		if n.Op == token.AND {
			return n.X
		}
	case *ast.SliceExpr:
		return n.X
	case *ast.SelectorExpr:
		if s := p.info.Selections[n]; s != nil && s.Kind() == types.MethodVal && hasPointerReceiver(s) {
			return n.X
		}
	}
	return nil
}

// isFlat reports whether a value is numbers alone.
func isFlat(t types.Type) bool {
	switch u := t.Underlying().(type) {
	case *types.Array:
		return isFlat(u.Elem())
	case *types.Struct:
		for field := range u.Fields() {
			if !isFlat(field.Type()) {
				return false
			}
		}
		return true
	}
	_, basic := t.Underlying().(*types.Basic)
	return basic
}
