package export

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/gopherlab/gopherlab/internal/kernel/compile/check"
	"github.com/gopherlab/gopherlab/internal/kernel/compile/emit"
	"github.com/gopherlab/gopherlab/internal/kernel/compile/goast"
	"github.com/gopherlab/gopherlab/internal/kernel/toolchain"
)

const programPath = toolchain.Module + "/kernel/program"

// A parameter is a name that the notebook's cell of parameters declares.
type parameter struct {
	storage    string // of its variable; "" if its flag cannot set it
	definition string // the statement that defines its flag
}

// noteParameters defines flags for the names of a cell of parameters. In the cell that
// follows it with other defaults, it only renews their descriptions.
func (w *writer) noteParameters(isFirst bool) {
	fixed := func(name, why string) {
		w.program.parameters[name] = parameter{"",
			fmt.Sprintf("%s(%q, %q)\n", w.Member(programPath, "Fixed"), name, why)}
	}
	for _, d := range w.Fresh {
		if _, isConstant := d.Obj.(*types.Const); isConstant && isFirst && w.Defined[d.Key] {
			fixed(d.Key, "it is a constant")
		}
	}
	for _, st := range w.Steps {
		for v, value := range w.assigned(st) {
			_, known := w.program.parameters[v.Key]
			if isNew := isFirst && slices.Contains(w.Declared, v); !known && !isNew {
				continue
			}
			t, nameable := w.TypeText(v.Obj.Type())
			if !nameable || !isTypable(v.Obj.Type()) {
				fixed(v.Key, "no flag can hold a "+types.TypeString(v.Obj.Type(), goast.ShortName))
				continue
			}
			usage := fmt.Sprintf("a `%s` (default %s)", types.TypeString(v.Obj.Type(), goast.ShortName), value)
			w.program.parameters[v.Key] = parameter{v.Storage, fmt.Sprintf("%s[%s](%q, %q, %s)\n",
				w.Member(programPath, "Parameter"), t, v.Key, usage, w.constantsOf(v.Obj.Type()))}
		}
	}
}

// assigned returns the variables that a step gives values, with the text of each value.
func (w *writer) assigned(st *check.Step) iter.Seq2[*check.Entity, string] {
	var names []*ast.Ident
	var values []ast.Expr
	if spec := st.Spec(); spec != nil {
		names, values = spec.Names, spec.Values
	} else if s, ok := st.Stmt.(*ast.AssignStmt); ok && s.Tok == token.ASSIGN && !st.Repeated {
		for _, x := range s.Lhs {
			name, _ := x.(*ast.Ident)
			names, values = append(names, name), s.Rhs
		}
	}
	return func(yield func(*check.Entity, string) bool) {
		for i, name := range names {
			value := "zero"
			if len(values) > 0 {
				x := values[min(i, len(values)-1)]
				value = w.Source.Between(x.Pos(), x.End())
			}
			if v := w.Next.EntityOf(w.ObjectOf(name)); v.IsVariable() && !yield(v, value) {
				return
			}
		}
	}
}

// isTypable reports whether a value of type t can be typed on a command line.
func isTypable(t types.Type) bool {
	switch t := t.Underlying().(type) {
	case *types.Slice:
		return goast.IsBasic(t.Elem())
	case *types.Array:
		return goast.IsBasic(t.Elem())
	}
	return goast.IsBasic(t)
}

// constantsOf returns a map of the named values of a type, such as solve.AMG, or nil.
func (w *writer) constantsOf(t types.Type) string {
	named, ok := types.Unalias(t).(*types.Named)
	if !ok || named.String() == "time.Duration" {
		return "nil"
	}
	var entries string
	if pkg := named.Obj().Pkg(); goast.IsForeign(named.Obj()) {
		for _, name := range pkg.Scope().Names() {
			if c, ok := pkg.Scope().Lookup(name).(*types.Const); ok && c.Exported() && types.Identical(c.Type(), t) {
				entries += fmt.Sprintf("%q: %s,\n", name, w.Member(pkg.Path(), name))
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(w.Next.Names)) {
		if c, ok := w.Next.Names[name].Obj.(*types.Const); ok && types.Identical(c.Type(), t) {
			entries += fmt.Sprintf("%q: %s,\n", name, w.Next.Names[name].Symbol())
		}
	}
	text, _ := w.TypeText(t)
	return "map[string]" + text + "{\n" + entries + "}"
}

// applyFlags returns code to follow a step in a cell of parameters, so that all
// that is computed from a parameter sees the value of its flag.
func (w *writer) applyFlags(st *check.Step) (code string) {
	for v := range w.assigned(st) {
		if w.isParameters && w.program.parameters[v.Key].storage == v.Storage {
			code += fmt.Sprintf("%s(%q, &%s); ", w.Member(programPath, "Apply"), v.Key, w.Variable(v).Value)
		}
	}
	return code
}

// start returns the statements with which main begins, given the code of all cells.
func (x *exporter) start(cells string) (code string) {
	for _, name := range slices.Sorted(maps.Keys(x.parameters)) {
		code += x.parameters[name].definition
	}
	imports, _ := x.units.Needed(cells)
	shows := slices.ContainsFunc(imports, func(i emit.Import) bool { return i.Path == check.DisplayPath })
	if shows || strings.Contains(cells, emit.Runtime+"Result(") {
		code += x.units.Import(programPath) + ".SaveFigures()\n"
	}
	// A notebook without parameters may read its command line itself.
	if len(x.parameters) > 0 || code != "" && !x.taken["flag"] && !x.taken["Args"] {
		code += x.units.Import(programPath) + ".ParseFlags()\n"
	}
	return code
}
