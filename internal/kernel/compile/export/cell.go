package export

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/gopherlab/gopherlab/internal/kernel/compile/check"
	"github.com/gopherlab/gopherlab/internal/kernel/compile/emit"
	"github.com/gopherlab/gopherlab/internal/kernel/compile/goast"
)

// define writes the units of a constant, a type or a function.
func (w *writer) define(d check.Definition) (problems check.Problems) {
	var unit string
	switch d.Obj.(type) {
	case *types.Const:
		if unit = w.constantAsWritten(d); unit == "" {
			unit, problems = w.Constant(d)
		}
	case *types.TypeName:
		unit = d.Decl.Doc + w.Type(d)
		for _, m := range w.Next.MethodsOf(d.Entity) {
			if w.isRedefined(m) {
				unit += "\n" + w.forwarder(m)
			} else {
				unit += "\n" + emit.Needs + m.Symbol()
			}
		}
	case *types.Func:
		unit = w.function(d)
	}
	w.Units[d.Symbol()] = unit
	return problems
}

// constantAsWritten returns a constant's declaration, or "" if it depends on its place in a group.
func (w *writer) constantAsWritten(d check.Definition) string {
	for _, spec := range d.Source.Specs() {
		spec := spec.(*ast.ValueSpec)
		i := slices.Index(spec.Names, d.Name)
		if i >= 0 && i < len(spec.Values) && !goast.VocabularyOf(spec).Used["iota"] {
			t := ""
			if spec.Type != nil {
				t = w.Text(spec.Type)
			}
			return d.Decl.Doc + "const " + d.Symbol() + " " + t + " = " + w.Text(spec.Values[i])
		}
	}
	return ""
}

// function returns the declaration of a function. If it is redefined, it adds its slot and its forwarder.
func (w *writer) function(d check.Definition) string {
	body, name := d.Source.Function().Body, w.Called(d.Entity)
	w.indirect = w.Waits(body) // it may be under way when what it calls is redefined
	if w.isRedefined(d.Entity) {
		w.Units[d.Slot] = "var " + d.Slot + " " + w.FunctionType(d.Entity)
		if d.Receiver() == "" {
			w.Units[emit.ForwarderName(d.Entity)] = w.forwarder(d.Entity)
		} else {
			w.program.hidden[d.Symbol()] = true
		}
	}
	return d.Decl.Doc + w.FunctionHead(name) + w.Text(body)
}

func (w *writer) forwarder(f *check.Entity) string {
	head, passOn := w.Forwarder(f)
	return head + "{ " + passOn(f.Slot) + " }"
}

// declareVariable declares a variable at package level, if its type has a name.
func (w *writer) declareVariable(v *check.Entity) {
	t, ok := w.TypeText(v.Obj.Type())
	if code := w.Variable(v); code.Box != "" {
		w.Units[v.Storage] = "var " + v.Storage + " = " + code.New
	} else if ok {
		w.Units[v.Storage] = "var " + v.Storage + " " + t
	}
}

// declareUnnamed declares the other variables of a step. They get their types from
// their values, which must be safe to compute a second time.
func (w *writer) declareUnnamed(spec *ast.ValueSpec) check.Problems {
	for i, name := range spec.Names {
		switch v := w.Next.EntityOf(w.Defs[name]); {
		case v == nil || !v.Unnamed:
		case len(spec.Values) != len(spec.Names) || w.Denotes(spec.Values[i]) == nil:
			const text = "a program cannot share %s among cells, since its type %v is not exported: " +
				"give it an interface type"
			return check.Problems{w.Problem(name.Pos(), text, name.Name, v.Obj.Type())}
		case w.Units[v.Storage] == "":
			w.Units[v.Storage] = "var " + v.Storage + " = " + w.Text(spec.Values[i])
		}
	}
	return nil
}

// cellBody returns the body of a cell's function.
func (w *writer) cellBody() (string, check.Problems) {
	for _, c := range slices.Concat(w.Parts.Leading, w.Parts.Trailing) {
		if c.Name == "%reset" || c.Name == "%replay" || c.Body != "" {
			return "", check.Problems{{Position: w.From.At(c.Offset), Text: "a program cannot do " + c.Name}}
		}
	}
	var code strings.Builder
	for _, command := range w.Parts.Leading {
		code.WriteString(w.Command(command))
	}
	code.WriteString(w.Timer())
	for _, d := range w.Fresh {
		if w.isRedefined(d.Entity) && w.Installs(d.Entity) {
			code.WriteString(d.Slot + " = " + w.Definition(d.Entity) + "\n")
		}
	}
	w.blankDocComments()
	w.TopLevel = true
	block := w.Source.Function().Body
	at := block.Lbrace + 1
	for _, st := range w.Steps {
		if st.Stmt != nil && st.Stmt.Pos() >= at {
			code.WriteString(w.remarks(at, st.Stmt.Pos()))
			at = st.Stmt.End()
		}
		code.WriteString(w.Step(st) + "; " + w.applyFlags(st))
		if st.Spec() != nil {
			if problems := w.declareUnnamed(st.Spec()); problems != nil {
				return "", problems
			}
		}
	}
	code.WriteString(w.remarks(at, block.Rbrace))
	for _, command := range w.Parts.Trailing {
		code.WriteString(w.Command(command))
	}
	return strings.TrimLeft(strings.TrimSpace(code.String())+"\n", "\n"), nil
}

// blankDocComments takes the comments of declarations from among the statements, since they go with those.
func (w *writer) blankDocComments() {
	for _, d := range w.Parts.Decls {
		end := strings.LastIndexByte(w.Parts.Text[:d.Offset], '\n') + 1 - w.Source.Shift
		if start := end - len(d.Doc); !strings.ContainsAny(d.Doc, "`*") {
			w.Source.Text = w.Source.Text[:start] + strings.Repeat(" ", len(d.Doc)) + w.Source.Text[end:]
		}
	}
}
