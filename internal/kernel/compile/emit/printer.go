// Package emit is what the two kinds of generated code have in common: that for the
// worker (package generate) and that of a plain program (package export).
//
// A [Printer] copies the user's text and rewrites only what it has to: the notebook's
// names become symbols, unused names get a use, and dropped errors are reported.
// Where the two kinds differ, it asks its [Target].
package emit

import (
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"github.com/gopherlab/gopherlab/internal/kernel/compile/check"
	"github.com/gopherlab/gopherlab/internal/kernel/compile/goast"
	"github.com/gopherlab/gopherlab/internal/kernel/syntax"
)

// A Target is one kind of generated code. It calls its printer for the parts of a node.
type Target interface {
	// Expression returns the code for an expression, or "" to leave it to the printer.
	Expression(x ast.Expr) string
	// Statement does the same for a statement.
	Statement(s ast.Stmt) string
	// Listed returns the code for a statement in a list, where more can be put around it.
	Listed(s ast.Stmt) string
	// List returns the code for the statements of a block or a clause.
	List(owner ast.Node, list []ast.Stmt) string

	// FunctionLiteral returns the code for a function literal.
	FunctionLiteral(literal *ast.FuncLit) string
	// FunctionValue returns the code for the name of one of the notebook's functions or
	// methods where it is not called. Type arguments and receivers stand around it.
	FunctionValue(name *ast.Ident, f *check.Entity) string
	// Called returns the code for such a name where it is called.
	Called(f *check.Entity) string
	// Variable tells how code gets at one of the notebook's variables.
	Variable(v *check.Entity) Variable

	// Command returns the code for a command that stands among the statements.
	Command(c syntax.Command) string
	// Line returns what gives the code after it the line of pos, or no line for [token.NoPos].
	Line(pos token.Pos) string
	// Checkpoint returns statements that end a cell which has been interrupted.
	Checkpoint() string
}

// A Variable is the code for one of the notebook's variables.
type Variable struct {
	Value    string // an expression that can be assigned to
	Box      string // the pointer to it, if each declaration makes a new one; otherwise ""
	New      string // a pointer to a new zero value of its type
	Declared string // a statement to follow its declaration, or ""
}

// A Printer writes one source as generated code.
type Printer struct {
	*check.Cell
	Source   *check.Source
	Owner    string // the ID of what is being written
	Units    Units  // gets the imports that the code needs
	TopLevel bool   // the code is in no function
	Jumps    bool   // the source has a goto

	// Replaced holds the code for nodes that a target has rewritten ahead of time.
	Replaced map[ast.Node]string

	target   Target
	prefixes map[ast.Node]string // code to put at the start of a block or clause
	called   map[ast.Node]bool   // the names of functions, where they are called
	dropped  map[ast.Node]bool   // calls whose error is reported on its way to the variables
	errors   int                 // temporaries so far
}

// NewPrinter returns a printer for one of a cell's sources.
func NewPrinter(target Target, c *check.Cell, s *check.Source, owner string, units Units) *Printer {
	p := &Printer{
		Cell: c, Source: s, Owner: owner, Units: units, Replaced: map[ast.Node]string{},
		target: target, prefixes: map[ast.Node]string{}, called: map[ast.Node]bool{}, dropped: map[ast.Node]bool{},
	}
	for n := range ast.Preorder(s.Tree) {
		branch, isBranch := n.(*ast.BranchStmt)
		p.Jumps = p.Jumps || isBranch && branch.Tok == token.GOTO
	}
	return p
}

// Text returns the code for a node.
func (p *Printer) Text(n ast.Node) string {
	if code, ok := p.Replaced[n]; ok {
		return code
	}
	var code string
	switch n := n.(type) {
	case ast.Expr:
		code = p.expression(n)
	case ast.Stmt:
		code = p.statement(n)
	}
	if code == "" {
		code = p.Splice(n)
	}
	return code
}

// Splice returns a node's own text with the code for each of its children.
func (p *Printer) Splice(n ast.Node) string {
	var code strings.Builder
	at := n.Pos()
	ast.Inspect(n, func(child ast.Node) bool {
		if child != nil && child != n && child.Pos() >= at {
			code.WriteString(p.Source.Between(at, child.Pos()) + p.Text(child))
			at = child.End()
		}
		return child == n
	})
	return code.String() + p.Source.Between(at, n.End())
}

// Texts returns the code for a list of expressions.
func (p *Printer) Texts(list []ast.Expr) string {
	texts := make([]string, len(list))
	for i, x := range list {
		texts[i] = p.Text(x)
	}
	return strings.Join(texts, ", ")
}

// Fields returns the code for parameters or results, which may be absent.
func (p *Printer) Fields(list *ast.FieldList) string {
	if list == nil {
		return ""
	}
	return p.Text(list)
}

func (p *Printer) expression(x ast.Expr) string {
	if call, ok := x.(*ast.CallExpr); ok {
		p.NoteCall(call)
		return p.reportedCall(call, p.target.Expression(call))
	}
	if code := p.target.Expression(x); code != "" {
		return code
	}
	switch x := x.(type) {
	case *ast.Ident:
		return p.identifier(x)
	case *ast.FuncLit:
		return p.target.FunctionLiteral(x)
	case *ast.SelectorExpr:
		if _, isPackage := p.Denotes(x.X).(*types.PkgName); isPackage {
			return p.qualified(p.Uses[x.Sel])
		}
	}
	return ""
}

// NoteCall says that a call's function is called and is no value. Only a target
// that writes the call's parts apart from it has to say so.
func (p *Printer) NoteCall(call *ast.CallExpr) { p.called[goast.CalledName(call.Fun)] = true }
