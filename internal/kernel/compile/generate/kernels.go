package generate

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"

	"github.com/gopherlab/gopherlab/internal/kernel/compile/check"
	"github.com/gopherlab/gopherlab/internal/kernel/compile/emit"
	"github.com/gopherlab/gopherlab/internal/kernel/compile/goast"
	"github.com/gopherlab/gopherlab/internal/kernel/wire"
	"github.com/gopherlab/gopherlab/internal/translate"
)

// Any function of a notebook may be called by a kernel of a later cell. So all that
// could be are translated as they are written: function values get a mark, and
// declarations are handed to the worker, where kernels find the latest by name.

func (w *writer) translator() *translate.Translator {
	return &translate.Translator{
		Info: w.Info.Info, Sources: w.gen.sources,
		Own: func(f *types.Func) bool { return !goast.IsForeign(f) },
		Position: func(pos token.Pos) string {
			return fmt.Sprintf("%s%s:%d", wire.CellDir, w.Owner, w.Source.File.PositionFor(pos, false).Line)
		},
	}
}

// markedValue returns the code for a function value with its translation, or "" if x is none that needs it.
func (w *writer) markedValue(x ast.Expr) string {
	c, ok := w.candidates[x]
	if !ok || w.neverRuns {
		return ""
	}
	if f := w.Next.EntityOf(w.Uses[goast.CalledName(x)]); f != nil && f.Recovers && !c.Launched {
		return "" // within a mark it would not be the deferred function
	}
	unit := w.translator().Value(x)
	if unit.Refusal != nil && c.Launched && len(w.gen.refusals) == 0 {
		w.gen.refusals = check.Problems{w.Problem(unit.Refusal.Pos, "%s", unit.Refusal.Reason)}
	}
	if !c.Wanted(unit) {
		return ""
	}
	delete(w.candidates, x)
	defer func() { w.candidates[x] = c }()
	warning := ""
	if literal, ok := x.(*ast.FuncLit); ok && !w.IsTransient(literal) && len(w.stampsOf(literal)) > 0 {
		warning = followingChecks(w.watched(literal, w.stampsOf(literal))) // a launch does not call the closure
	}
	jit, shape := w.Units.Import(translate.Runtime), translate.ShapeOf(c.Signature)
	marker := emit.Temporary("mark", shape)
	w.Units[marker] = forwarderLine + shape.Marker(marker, "tag "+jit+".Tag", forwarderLine)
	marked, ok := c.Marked(w.Info.Info, speller{w}, w.Text(x), func(code string) string {
		return fmt.Sprintf("%s(%s, %s.NewTag(`%s`, %s))", marker, code, jit, unit.Code, w.addresses(unit, warning))
	})
	if !ok {
		return ""
	}
	return marked
}

// kernelDefinition returns the statement that gives kernels a function's translation, or "".
func (w *writer) kernelDefinition(d check.Definition) string {
	if decl := d.Source.Function(); translate.Definable(w.Info.Info, decl) {
		unit := w.translator().Function(decl)
		return fmt.Sprintf("%s.Define(%q, `%s`, %s)\n",
			w.Units.Import(translate.Runtime), translate.Key(d.Obj), unit.Code, w.addresses(unit, ""))
	}
	return ""
}

// addresses returns the function by which each launch finds what a translation captures.
func (w *writer) addresses(unit translate.Unit, prologue string) string {
	if len(unit.Outer) == 0 && prologue == "" {
		return "nil"
	}
	copies := w.copies
	w.copies = nil // they end with their loop
	defer func() { w.copies = copies }()
	list := w.Member(translate.Runtime, "Addresses")
	return fmt.Sprintf("func() %s { %sreturn %[1]s{%[3]s} }", list, prologue, unit.Addresses(speller{w}))
}

type speller struct{ *writer }

func (s speller) Address(variable ast.Expr) string { return "&" + s.writer.Text(variable) }
func (s speller) Field(f *types.Var) string        { return s.EmbeddedName(f) }
func (s speller) Text(x ast.Expr) string           { return s.writer.Text(x) }
func (s speller) Type(t types.Type) (string, bool) { return s.TypeText(t) }

// tellPlaces lets the worker name the cells and lines of the places that this cell has written.
func (g *generator) tellPlaces() {
	g.run.Places = map[string]wire.Place{}
	for id, p := range g.places {
		if old := g.before.places[id]; old.from != p.from || old.above != p.above {
			g.run.Places[id] = wire.Place{Cell: p.from.Count, Above: p.above}
		}
	}
}
