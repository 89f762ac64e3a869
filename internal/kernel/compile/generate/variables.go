package generate

import (
	"cmp"
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/gopherlab/gopherlab/internal/kernel/compile/check"
	"github.com/gopherlab/gopherlab/internal/kernel/compile/emit"
)

// The types of storage. A variable is stored as one of these and converted where
// it is used, so that it stays where it is when its type gains a method.
const (
	pointerStorage = "_pointer" + check.Mark
	stringStorage  = "_string" + check.Mark
	sliceStorage   = "_slice" + check.Mark
	anyStorage     = "_any" + check.Mark
)

var storageTypes = emit.Units{
	pointerStorage: "type " + pointerStorage + " *byte",
	stringStorage:  "type " + stringStorage + " string",
	sliceStorage:   "type " + sliceStorage + " []byte",
	anyStorage:     "type " + anyStorage + " interface{}",
}

// storageOf returns a type in which the collector sees the same pointers as in t, or in its box.
func storageOf(t types.Type) string {
	switch t := t.Underlying().(type) {
	case *types.Slice:
		return sliceStorage
	case *types.Interface:
		return anyStorage
	case *types.Basic:
		if t.Info()&types.IsString != 0 {
			return stringStorage
		} else if t.Kind() != types.UnsafePointer {
			return "complex128" // the largest number
		}
	}
	return pointerStorage
}

// declareVariable writes the units of a variable: its storage, and under its symbol
// an alias for its type. If that has no name, the symbol is left to [writer.typeSamples].
func (w *writer) declareVariable(v *check.Entity) {
	w.Units[v.Storage] = "var " + v.Storage + " " + storageOf(v.Obj.Type())
	if text, ok := w.TypeText(v.Obj.Type()); ok {
		w.Units[v.Symbol()] = "type " + v.Symbol() + " = " + text
	}
}

// typeSamples adds a declaration for each variable of a step whose type has no name:
// a package variable that gets its type from the same value, and from which generic
// functions infer it. The initialisers of a cell's package are never run.
func (w *writer) typeSamples(st *check.Step, samples emit.Units) {
	spec := st.Spec()
	for i, name := range spec.Names {
		v := w.Next.EntityOf(w.Defs[name])
		if v == nil || !v.Unnamed || w.Units[v.Symbol()]+samples[v.Symbol()] != "" {
			continue
		}
		plain := w.gen.newWriter(w.Source, w.Owner)
		plain.neverRuns = true
		if spec.Type != nil {
			samples[v.Symbol()] = "var " + v.Symbol() + " " + plain.Text(spec.Type)
			continue
		}
		names := slices.Repeat([]string{"_"}, len(spec.Names))
		names[i] = v.Symbol()
		samples[v.Symbol()] = "var " + strings.Join(names, ", ") + " = " + plain.Texts(spec.Values)
	}
}

// address returns an expression for the address of a variable's storage.
func address(v *check.Entity) string {
	storage := rt + "Pointer(&" + v.Storage + ")"
	switch {
	case v.Unnamed && v.Boxed():
		return rt + "AsBoxed(&" + v.Symbol() + ", " + storage + ")"
	case v.Unnamed:
		return rt + "As(&" + v.Symbol() + ", " + storage + ")"
	case v.Boxed():
		return "(**" + v.Symbol() + ")(" + storage + ")"
	}
	return "(*" + v.Symbol() + ")(" + storage + ")"
}

// Variable implements [emit.Target].
func (w *writer) Variable(v *check.Entity) emit.Variable {
	stored := cmp.Or(w.copies[v], "*"+address(v))
	code := emit.Variable{Value: "(" + stored + ")", New: "new(" + v.Symbol() + ")"}
	if v.Boxed() {
		code.Value, code.Box = "(*"+stored+")", stored
	}
	if v.Unnamed {
		code.New = rt + "Zero(&" + v.Symbol() + ")"
	}
	if i := slices.Index(w.Declared, v); i >= 0 {
		code.Declared = fmt.Sprintf("%sDeclared(%d, %q, %s)", rt, i, v.Key, address(v))
	}
	return code
}
