package generate

import (
	"fmt"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/gopherlab/gopherlab/internal/kernel/compile/check"
	"github.com/gopherlab/gopherlab/internal/kernel/compile/emit"
	"github.com/gopherlab/gopherlab/internal/kernel/compile/goast"
)

// entryOwner stands for the ID of a cell's statements, which is a hash of the
// code that it is part of. It is replaced as text, so no user's string may hold it.
const entryOwner = "q7zk0vx3wj9ry5tm"

// entryPoint returns the body of the function that the worker calls. It first tells
// the worker of the cell's definitions, and then runs its statements.
func (w *writer) entryPoint() string {
	samples := emit.Units{}
	steps := w.steps(samples)
	id := check.Hash(steps)
	w.gen.places[id] = place{from: w.From}
	w.registerClosures(id)
	for symbol, unit := range samples {
		w.Units[symbol] = strings.ReplaceAll(unit, entryOwner, id)
	}
	code := w.retirements() + w.installations() + w.bindings() + w.typeDefinitions() + w.gen.watches(id) +
		w.gen.kernelDefinitions + steps
	if code == "" {
		return ""
	}
	return lineDirective(id, 1) + strings.ReplaceAll(code, entryOwner, id)
}

// steps returns the code for the cell's statements.
func (w *writer) steps(samples emit.Units) string {
	if len(w.Steps) == 0 {
		return ""
	}
	w.TopLevel = true
	var code strings.Builder
	for i, st := range w.Steps {
		if st.Stmt != nil && !st.Repeated {
			w.lift(st.Stmt)
		}
		fmt.Fprintf(&code, "%s; %sStep(%d)\n", w.Step(st), rt, i+1)
		if st.Spec() != nil {
			w.typeSamples(st, samples)
		}
	}
	return w.Timer() + strings.Join(w.gen.arguments, "") + rt + "Step(0)\n" + w.freshFlags() + code.String()
}

// installations returns code that makes the cell's functions the latest.
func (w *writer) installations() string {
	var code strings.Builder
	for _, d := range w.Fresh {
		if d.Slot != "" && w.Installs(d.Entity) {
			fmt.Fprintf(&code, "%s = %s; %s = 0x%s\n", w.slotOf(d.Entity), w.Definition(d.Entity), latestID(d.Entity),
				d.ID)
		}
	}
	return code.String()
}

// bindings returns code that tells the worker which variables are gone or have a
// newer type, so that it can free and move their values.
func (w *writer) bindings() string {
	var code strings.Builder
	for _, key := range w.Changed.Sorted() {
		if w.Prev.Names[key].IsVariable() && !w.Next.Names[key].IsVariable() {
			fmt.Fprintf(&code, "%sBind(%q, nil)\n", rt, key)
		}
	}
	for _, v := range w.Retyped {
		if v.ID != w.Prev.Names[v.Key].ID {
			fmt.Fprintf(&code, "%sBind(%q, %s)\n", rt, v.Key, address(v))
		}
	}
	for _, v := range w.Declared {
		if v.Boxed() && len(w.Declarations) > 0 { // a function may use it before its declaration has run
			fmt.Fprintf(&code, "if p := %s; *p == nil { *p = %s }\n", address(v), w.Variable(v).New)
		}
	}
	return code.String()
}

var describeType = emit.NewTemplate(`$rt.Type{Name: "$name", Identity: "$id", Layout: "$layout", Pointer: $pointer},`)

// typeDefinitions returns code that registers the cell's types.
func (w *writer) typeDefinitions() string {
	var list strings.Builder
	for _, d := range w.Fresh {
		named, ok := d.Obj.Type().(*types.Named)
		if !d.IsType() || !ok || !w.Installs(d.Entity) || isConstraint(named) {
			continue
		}
		pointer := "nil"
		if named.TypeParams().Len() == 0 {
			pointer = "(*" + d.Symbol() + ")(nil)"
		}
		list.WriteString(describeType.Fill(emit.Fields{"name": d.Key, "id": d.ID, "layout": d.Layout,
			"pointer": pointer}))
	}
	if list.Len() == 0 {
		return ""
	}
	return rt + "Define(" + list.String() + ")\n"
}

func isConstraint(t types.Type) bool {
	i, ok := t.Underlying().(*types.Interface)
	return ok && !i.IsMethodSet()
}

// watches returns code that hands the worker the flags of the new closures.
func (g *generator) watches(entry string) string {
	owners := goast.Set{entry: true}
	for _, d := range g.Fresh {
		owners[d.ID] = g.Installs(d.Entity)
	}
	var code strings.Builder
	for _, id := range slices.Sorted(maps.Keys(g.written)) {
		if owners[g.written[id].owner] {
			fmt.Fprintf(&code, "%sWatch(%q, &%s)\n", rt, id, flagOf(id))
		}
	}
	return code.String()
}
