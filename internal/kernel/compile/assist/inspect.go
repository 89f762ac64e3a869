package assist

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/gopherlab/gopherlab/internal/kernel/compile/check"
	"github.com/gopherlab/gopherlab/internal/kernel/compile/goast"
	"github.com/gopherlab/gopherlab/internal/kernel/syntax"
)

// Inspect describes the name at an offset, or else the function or struct whose arguments
// or fields the offset is among. It returns "" if there is neither.
func Inspect(s *check.State, code string, offset int, withSource bool) string {
	c := open(s, code)
	defer c.Close()
	for _, n := range slices.Backward(c.pathTo(offset)) {
		var obj types.Object
		switch n := n.(type) {
		case *ast.Ident:
			obj = cmp.Or(c.ObjectOf(n), c.packageNamed(n.Name))
		case *ast.CallExpr:
			obj = typeutil.Callee(c.Info.Info, n)
		case *ast.KeyValueExpr:
			if field, ok := c.Denotes(n.Key).(*types.Var); ok && field.IsField() {
				obj = field
			}
		case *ast.CompositeLit:
			if named, ok := types.Unalias(c.TypeOf(n)).(*types.Named); ok {
				obj = named.Obj()
			}
		}
		if obj != nil && obj.Name() != "_" {
			doc, source := c.documentation(obj)
			if _, isType := obj.(*types.TypeName); source == "" || !withSource && !isType {
				source = types.ObjectString(obj, goast.ShortName)
			}
			if example := c.example(obj); example != "" {
				doc += "\nExample:\n" + example
			}
			return strings.TrimSpace(source + "\n\n" + doc)
		}
	}
	return ""
}

func (c cell) packageNamed(name string) types.Object {
	if path := c.PackageFor(name, goast.Vocabulary{}, false); path != "" {
		return types.NewPkgName(token.NoPos, nil, name, types.NewPackage(path, name))
	}
	return nil
}

// documentation returns an object's comment and the source of its declaration.
func (c cell) documentation(obj types.Object) (doc, source string) {
	if e := c.Next.EntityOf(obj); e != nil && e.Decl != nil {
		return declaration(syntax.DeclPrefix+"\n"+e.Decl.Doc+e.Decl.Text, obj.Name(), 0)
	}
	if name, ok := obj.(*types.PkgName); ok {
		return c.packageComment(name.Imported().Path()), ""
	}
	file, line := filepath.Join(c.Workspace.Go.Root, "src", "builtin", "builtin.go"), 0
	if obj.Pkg() != nil {
		p, at := c.Workspace.Package(obj.Pkg().Path()), c.Workspace.Fset.Position(obj.Pos())
		if p == nil {
			return "", ""
		}
		file, line = filepath.Join(p.Dir, filepath.Base(at.Filename)), at.Line
	}
	text, _ := os.ReadFile(file) // without it there is just the signature
	return declaration(string(text), obj.Name(), line)
}

func (c cell) packageComment(path string) string {
	p := c.Workspace.Package(path)
	if p == nil {
		return ""
	}
	files, _ := filepath.Glob(filepath.Join(p.Dir, "*.go"))
	for _, file := range files {
		tree, err := parser.ParseFile(token.NewFileSet(), file, nil, parser.PackageClauseOnly|parser.ParseComments)
		if err == nil && strings.HasPrefix(tree.Doc.Text(), "Package "+p.Name) {
			return tree.Doc.Text()
		}
	}
	return ""
}

// declaration finds where a file declares a name: on the given line, or at its
// top level if that is 0.
func declaration(text, name string, line int) (doc, source string) {
	fset := token.NewFileSet()
	tree, _ := parser.ParseFile(fset, "", text, parser.ParseComments|parser.SkipObjectResolution) // as much as there is
	ast.PreorderStack(tree, nil, func(n ast.Node, stack []ast.Node) bool {
		if source != "" || !goast.IsName(n, name) || len(stack) < 2 ||
			line != 0 && fset.Position(n.Pos()).Line != line {
			return source == ""
		}
		var comments []*ast.CommentGroup
		owner, keyword := stack[len(stack)-1], ""
		switch owner := owner.(type) {
		case *ast.FuncDecl:
			comments = []*ast.CommentGroup{owner.Doc}
		case *ast.Field:
			if line == 0 || !slices.Contains(owner.Names, n.(*ast.Ident)) {
				return true
			}
			comments = []*ast.CommentGroup{owner.Doc, owner.Comment}
		case *ast.ValueSpec:
			comments = []*ast.CommentGroup{owner.Doc, owner.Comment}
		case *ast.TypeSpec:
			if owner.Name != n {
				return true
			}
			comments = []*ast.CommentGroup{owner.Doc, owner.Comment}
		default:
			return true
		}
		if group, ok := stack[len(stack)-2].(*ast.GenDecl); ok {
			comments, keyword = append(comments, group.Doc), group.Tok.String()+" "
		}
		file := fset.File(tree.FileStart) // its offsets stay within the text, even where that is broken
		doc = cmp.Or(comments...).Text()
		source = keyword + text[file.Offset(owner.Pos()):file.Offset(max(owner.End(), n.End()))]
		return false
	})
	return doc, source
}

// Summary returns a table of what the notebook has defined.
func Summary(s *check.State) string {
	s.Lock()
	defer s.Unlock()
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, key := range slices.Sorted(maps.Keys(s.Names)) {
		switch e := s.Names[key]; obj := e.Obj.(type) {
		case nil:
			fmt.Fprintf(table, "%s\tbroken\t%s\n", key, e.Broken)
		case *types.Const:
			fmt.Fprintf(table, "%s\tconst\t%s = %v\n", key, signatureOf(obj), obj.Val())
		case *types.TypeName:
			fmt.Fprintf(table, "%s\ttype\t%s\n", key, types.TypeString(obj.Type().Underlying(), goast.ShortName))
		case *types.Func:
			fmt.Fprintf(table, "%s\tfunc\t%s\n", key, strings.TrimPrefix(signatureOf(obj), "func"))
		default:
			t := signatureOf(obj)
			if name := s.OutdatedType(e); name != "" {
				t += " (the earlier " + name + ")"
			}
			fmt.Fprintf(table, "%s\tvar\t%s\n", key, t)
		}
	}
	_ = table.Flush() // into memory
	return text.String()
}
