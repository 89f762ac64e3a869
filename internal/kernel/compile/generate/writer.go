package generate

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"strings"

	"github.com/gopherlab/gopherlab/internal/kernel/compile/check"
	"github.com/gopherlab/gopherlab/internal/kernel/compile/emit"
	"github.com/gopherlab/gopherlab/internal/kernel/compile/goast"
	"github.com/gopherlab/gopherlab/internal/kernel/syntax"
	"github.com/gopherlab/gopherlab/internal/translate"
)

// rt qualifies the names of package cellrt.
var rt = emit.Runtime

// A writer is the [emit.Target] for the worker. It writes one source of a cell.
type writer struct {
	*emit.Printer
	gen   *generator
	place string // that of its owner, or of a closure in it

	indirect      bool // functions are called through their forwarders
	neverRuns     bool // only the types of the code matter
	hidesBuiltins bool // a local name hides one that a rewritten loop needs

	copies      map[*check.Entity]string // local copies of variables, within a loop
	writesLater bool                     // they go back to their variables after the loop

	before   map[ast.Node]string // code to put before a statement
	narrowed map[ast.Node]string // code that declares the variable of a type switch again, by clause
	labelled map[ast.Node]bool
	verbatim map[ast.Node]bool // calls and channel operations that have to stay as they are

	candidates map[ast.Expr]translate.Candidate // the function values that a kernel may be given

	lasting []lasting // its closures that may outlive a redefinition
}

func (g *generator) newWriter(s *check.Source, owner string) *writer {
	w := &writer{
		gen: g, place: owner, copies: map[*check.Entity]string{}, before: map[ast.Node]string{},
		narrowed: map[ast.Node]string{}, labelled: map[ast.Node]bool{}, verbatim: map[ast.Node]bool{},
	}
	w.Printer = emit.NewPrinter(w, g.Cell, s, owner, g.units)
	w.candidates = map[ast.Expr]translate.Candidate{}
	for _, c := range translate.Candidates(g.Info.Info, s.Tree, func(v *types.Var) bool { return g.Next.EntityOf(v) != nil }) {
		w.candidates[c.Expr] = c
	}
	for n := range ast.Preorder(s.Tree) {
		for _, name := range goast.DeclaredBy(n) {
			w.hidesBuiltins = w.hidesBuiltins || name.Name == "len" || name.Name == "uint64"
		}
	}
	return w
}

// Expression implements [emit.Target].
func (w *writer) Expression(x ast.Expr) string {
	if code := w.markedValue(x); code != "" {
		return code
	}
	switch x := x.(type) {
	case *ast.Ident, *ast.SelectorExpr:
		return w.standIn(x)
	case *ast.CallExpr:
		if w.Denotes(x.Fun) == types.Universe.Lookup("recover") {
			return rt + "Recover(recover())"
		}
		w.standInArguments(x)
		return w.checkedCall(x)
	case *ast.ArrayType: // its length may be that of a variable, which is no constant any more
		if length := w.Types[x.Len].Value; length != nil && !w.UsesLocal(x.Len) {
			return "[" + constant.ToInt(length).ExactString() + "]" + w.Text(x.Elt)
		}
	case *ast.UnaryExpr:
		if x.Op == token.ARROW && !w.verbatim[x] {
			return w.receive(x)
		}
	case *ast.TypeAssertExpr:
		if x.Type != nil && w.mayAssertOld(x.Type) {
			return w.upgraded(x.X) + ".(" + w.Text(x.Type) + ")"
		}
	case *ast.BinaryExpr:
		if (x.Op == token.EQL || x.Op == token.NEQ) && (w.mayCompareOld(x.X, x.Y) || w.mayCompareOld(x.Y, x.X)) {
			return w.upgraded(x.X) + " " + x.Op.String() + " " + w.upgraded(x.Y)
		}
	}
	return ""
}

// Statement implements [emit.Target].
func (w *writer) Statement(stmt ast.Stmt) string {
	switch s := stmt.(type) {
	case *ast.LabeledStmt:
		w.labelled[s.Stmt] = true
	case *ast.ExprStmt:
		if call, ok := s.X.(*ast.CallExpr); ok {
			w.verbatim[call] = true
		}
	case *ast.IfStmt:
		if w.MayBlock(s.Init) || w.MayBlock(s.Cond) {
			w.Prefix(s.Body, w.Checkpoint())
		}
	case *ast.BranchStmt:
		if s.Tok == token.GOTO {
			return "{ " + w.Checkpoint() + w.Splice(s) + " }"
		}
	case *ast.TypeSwitchStmt:
		w.prepareTypeSwitch(s)
	case *ast.ForStmt:
		return w.forLoop(s)
	case *ast.RangeStmt:
		return w.rangeLoop(s)
	case *ast.SelectStmt:
		return w.selectStatement(s)
	case *ast.SendStmt:
		return w.send(s)
	case *ast.DeferStmt:
		return w.deferStatement(s.Call)
	case *ast.GoStmt:
		return w.goStatement(s.Call)
	}
	return ""
}

// List implements [emit.Target].
func (w *writer) List(owner ast.Node, list []ast.Stmt) string {
	var code strings.Builder
	for i, s := range list {
		code.WriteString(w.Listed(s) + "; ")
		if w.needsCheckpoint(s, list[i+1:]) {
			code.WriteString(w.Checkpoint())
		}
	}
	return emit.Scoped(w.narrowed[owner], code.String()) + "\n"
}

// Listed implements [emit.Target].
func (w *writer) Listed(s ast.Stmt) string {
	var code string
	switch inner := goast.Unlabelled(s).(type) {
	case *ast.ForStmt, *ast.RangeStmt:
		code = w.withCopies(s)
	case *ast.AssignStmt, *ast.IncDecStmt:
		code = w.Standalone(s) + w.writeThrough(inner)
	default:
		code = w.Standalone(s) + w.afterLock(s)
	}
	if w.printsRaw(s) {
		code = rt + "Barrier(); " + code + "; " + rt + "Barrier()"
	}
	return w.Line(s.Pos()) + w.before[s] + code
}

// printsRaw reports whether a statement calls the builtin print or println, which
// write to the real standard error.
func (w *writer) printsRaw(s ast.Stmt) bool {
	if e, ok := s.(*ast.ExprStmt); ok {
		if call, ok := e.X.(*ast.CallExpr); ok {
			builtin, _ := w.Denotes(call.Fun).(*types.Builtin)
			return builtin != nil && strings.HasPrefix(builtin.Name(), "print")
		}
	}
	return false
}

// Command implements [emit.Target].
func (w *writer) Command(c syntax.Command) string {
	line := lineDirective(w.Owner, syntax.Line(w.Parts.Text, c.Offset))
	return fmt.Sprintf("%s%sCommand(%q, %q)\n", line, rt, c.Name, c.Args)
}
