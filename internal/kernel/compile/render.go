package compile

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// A renderer writes a source as generated code. It copies the text, except for
// the nodes that it has to rewrite.
type renderer struct {
	*cell
	source *source
	owner  string // the id of what is being written
	place  string // its place: the same, or that of a closure in it

	indirect      bool      // functions are called through their fronts
	witnessing    bool      // the code will never run
	hidesBuiltins bool      // a local name hides one that a rewritten loop needs
	writesLater   bool      // copies go back to their variables after the loop
	jumps         bool      // the source has a goto
	top           *topLevel // nil within functions

	prefixes  map[ast.Node]string // code to put at the start of a block or clause
	before    map[ast.Node]string // code to put before a statement
	copies    map[*entity]string  // local copies of variables, within a loop
	labelled  map[ast.Node]bool
	replaced  map[ast.Node]string
	verbatim  map[ast.Node]bool // calls and channel operations that have to stay as they are
	called    map[ast.Node]bool
	dropped   map[ast.Node]bool // calls whose error is reported on its way to the variables
	transient map[*ast.FuncLit]bool
	lasting   []ast.Node         // its closures that may last
	stamps    []map[string]stamp // what each of them uses
}

func (c *cell) newRenderer(s *source, owner string) *renderer {
	r := &renderer{
		cell: c, source: s, owner: owner, place: owner,
		prefixes: map[ast.Node]string{}, replaced: map[ast.Node]string{}, verbatim: map[ast.Node]bool{}, called: map[ast.Node]bool{},
		before: map[ast.Node]string{}, copies: map[*entity]string{}, labelled: map[ast.Node]bool{}, dropped: map[ast.Node]bool{},
		transient: map[*ast.FuncLit]bool{},
	}
	for n := range ast.Preorder(s.tree) {
		branch, isBranch := n.(*ast.BranchStmt)
		r.jumps = r.jumps || isBranch && branch.Tok == token.GOTO
		r.hidesBuiltins = r.hidesBuiltins || slices.ContainsFunc(declaredBy(n), func(name *ast.Ident) bool { return name.Name == "len" || name.Name == "uint64" })
	}
	return r
}

func (s *source) between(from, to token.Pos) string {
	return s.text[s.file.Offset(from):s.file.Offset(to)]
}

// line returns a directive that gives the code after it its true line.
func (r *renderer) line(pos token.Pos) string {
	if r.export != nil {
		return ""
	}
	return fmt.Sprintf("/*line %s%s:%d*/", placeDir, r.place, r.source.file.PositionFor(pos, false).Line)
}

// nowhere returns a directive that keeps the code after it out of tracebacks.
func (r *renderer) nowhere() string {
	if r.export != nil {
		return ""
	}
	return frontLine
}

// prefix puts code at the start of a block or clause, once however often that
// is rendered.
func (r *renderer) prefix(block ast.Node, code string) {
	if !strings.Contains(r.prefixes[block], code) {
		r.prefixes[block] += code
	}
}

// text returns the code for a node.
func (r *renderer) text(n ast.Node) string {
	if code, ok := r.replaced[n]; ok {
		return code
	}
	var code string
	switch n := n.(type) {
	case ast.Expr:
		code = r.expression(n)
	case ast.Stmt:
		code = r.statement(n)
	}
	if code == "" {
		code = r.splice(n)
	}
	return code
}

// splice returns a node's text with the code for each of its children.
func (r *renderer) splice(n ast.Node) string {
	var code strings.Builder
	at := n.Pos()
	ast.Inspect(n, func(child ast.Node) bool {
		if child != nil && child != n && child.Pos() >= at {
			code.WriteString(r.source.between(at, child.Pos()) + r.text(child))
			at = child.End()
		}
		return child == n
	})
	return code.String() + r.source.between(at, n.End())
}

func (r *renderer) list(exprs []ast.Expr) string {
	texts := make([]string, len(exprs))
	for i, x := range exprs {
		texts[i] = r.text(x)
	}
	return strings.Join(texts, ", ")
}

// expression returns the code for an expression, or "" if it needs no rewriting.
func (r *renderer) expression(x ast.Expr) string {
	switch x := x.(type) {
	case *ast.Ident:
		return r.identifier(x)
	case *ast.SelectorExpr:
		return r.selector(x)
	case *ast.CallExpr:
		if r.export == nil && r.objectOf(x.Fun) == types.Universe.Lookup("recover") {
			return rt + "Recover(recover())"
		}
		r.prepareCall(x)
		return r.reportedCall(x)
	case *ast.FuncLit:
		return r.closure(x)
	case *ast.ArrayType:
		if length := r.info.Types[x.Len].Value; length != nil && r.export == nil && !r.usesLocal(x.Len) {
			return fmt.Sprintf("[%s]%s", constant.ToInt(length).ExactString(), r.text(x.Elt))
		}
	case *ast.UnaryExpr:
		if x.Op == token.ARROW && !r.verbatim[x] && r.export == nil {
			return r.receive(x)
		}
	case *ast.TypeAssertExpr:
		if x.Type != nil && r.needsPlainOperand(x.X, x.Type) {
			return fmt.Sprintf("%s.(%s)", r.plainOperand(x.X), r.text(x.Type))
		}
	case *ast.BinaryExpr:
		if (x.Op == token.EQL || x.Op == token.NEQ) && (r.comparesPlainly(x.X, x.Y) || r.comparesPlainly(x.Y, x.X)) {
			return fmt.Sprintf("%s %v %s", r.plainOperand(x.X), x.Op, r.plainOperand(x.Y))
		}
	}
	return ""
}
