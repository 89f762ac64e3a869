package export

import (
	"fmt"
	"go/ast"
	"go/token"
	"regexp"
	"strings"

	"github.com/gopherlab/gopherlab/internal/kernel/compile/check"
	"github.com/gopherlab/gopherlab/internal/kernel/compile/emit"
	"github.com/gopherlab/gopherlab/internal/kernel/syntax"
	"github.com/gopherlab/gopherlab/internal/kernel/toolchain"
)

// A writer is the [emit.Target] for a plain program. It keeps the user's comments, and
// adds nothing for interrupts, line numbers or later cells.
type writer struct {
	*emit.Printer
	program      *exporter
	indirect     bool // functions that are redefined are called through their forwarders
	isParameters bool // it writes the statements of a cell of parameters
}

func (x *exporter) newWriter(c *check.Cell, s *check.Source, owner string) *writer {
	w := &writer{program: x}
	w.Printer = emit.NewPrinter(w, c, s, owner, x.units)
	return w
}

// Expression implements [emit.Target].
func (*writer) Expression(ast.Expr) string { return "" }

// Statement implements [emit.Target].
func (*writer) Statement(ast.Stmt) string { return "" }

// Line implements [emit.Target].
func (*writer) Line(token.Pos) string { return "" }

// Checkpoint implements [emit.Target].
func (*writer) Checkpoint() string { return "" }

// Listed implements [emit.Target].
func (w *writer) Listed(s ast.Stmt) string { return w.Standalone(s) }

// List implements [emit.Target].
func (w *writer) List(owner ast.Node, list []ast.Stmt) string {
	var code strings.Builder
	for i, s := range list {
		if block, ok := owner.(*ast.BlockStmt); ok && i == 0 {
			code.WriteString("\n" + strings.TrimLeft(w.remarks(block.Lbrace, s.Pos()), "\n"))
		} else if i > 0 {
			code.WriteString(w.remarks(list[i-1].End(), s.Pos()))
		}
		code.WriteString(w.Listed(s) + "; ")
	}
	return code.String() + "\n"
}

var remark = regexp.MustCompile(`//.*|/\*(?s:.*?)\*/|\n`)

// remarks returns the comments and line ends between two statements.
func (w *writer) remarks(from, to token.Pos) string {
	return strings.Join(remark.FindAllString(w.Source.Between(from, to), -1), "")
}

// FunctionLiteral implements [emit.Target]. One that may last follows redefinitions.
func (w *writer) FunctionLiteral(literal *ast.FuncLit) string {
	top, indirect := w.TopLevel, w.indirect
	defer func() { w.TopLevel, w.indirect = top, indirect }()
	w.TopLevel, w.indirect = false, indirect || !w.IsTransient(literal)
	return w.Splice(literal)
}

// FunctionValue implements [emit.Target].
func (w *writer) FunctionValue(_ *ast.Ident, f *check.Entity) string {
	if w.isRedefined(f) || f.Receiver() != "" {
		return emit.ForwarderName(f)
	}
	return f.Symbol()
}

// Called implements [emit.Target].
func (w *writer) Called(f *check.Entity) string {
	if w.isRedefined(f) && !w.indirect {
		return f.Symbol()
	}
	return w.FunctionValue(nil, f)
}

// isRedefined reports whether a function needs a slot and a forwarder.
func (w *writer) isRedefined(f *check.Entity) bool { return w.program.varies(f.Slot) }

// Variable implements [emit.Target]. Only a variable that is declared again needs a box.
func (w *writer) Variable(v *check.Entity) emit.Variable {
	code := emit.Variable{Value: v.Storage}
	if v.Boxed() && w.program.varies(v.Storage) && !v.Unnamed {
		code.Value, code.Box = "(*"+v.Storage+")", v.Storage
	}
	t, _ := w.TypeText(v.Obj.Type())
	code.New = "new(" + t + ")"
	return code
}

const commandsPath = toolchain.Module + "/kernel/commands"

// Command implements [emit.Target].
func (w *writer) Command(c syntax.Command) string {
	if !c.ActsOnProcess() || c.Name == "%%" && c.Args == "" && !w.program.taken["flag"] {
		return ""
	}
	return fmt.Sprintf("if err := %s(%q, %q); err != nil { panic(err) }\n", w.Member(commandsPath, "Run"), c.Name,
		c.Args)
}
