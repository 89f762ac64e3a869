package expand

import (
	"fmt"
	"reflect"

	"github.com/gopherlab/gopherlab/internal/form"
	"github.com/gopherlab/gopherlab/kernels/jit/internal/ir"
)

// A frame is one call of a function.
type frame struct {
	unit   *unit
	slots  []place
	labels map[int]*label
}

// run expands a list of statements, as far as it can be reached.
func (x *expander) run(statements any) {
	for _, s := range form.List(statements) {
		if !x.reachable {
			return
		}
		x.spend(1)
		x.statement(s.(form.Form))
	}
}

func (x *expander) statement(f form.Form) {
	switch form.Name(f) {
	case "at":
		x.position = f[1].(string)
	case "let":
		x.slots[form.Int(f[1])] = x.declare(x.eval(f[2]))
	case "temp":
		x.slots[form.Int(f[1])] = &fixed{x.eval(f[2])}
	case "set":
		places, values := mapped(form.List(f[1]), x.place), mapped(form.List(f[2]), x.eval)
		for i, p := range places {
			if p != nil {
				x.store(p, values[i])
			}
		}
	case "call":
		results := x.call(x.eval(f[2]), mapped(f[3:], x.eval))
		x.slots[form.Int(f[1])] = &fixed{results}
	case "if":
		x.branch(x.number(f[1]), func() { x.run(f[2]) }, func() { x.run(f[3]) })
	case "block":
		x.labelled(form.Int(f[1]), func(*label) { x.run(f[2]) })
	case "break":
		x.leave(x.labels[form.Int(f[1])])
	case "loop":
		x.labelled(form.Int(f[1]), func(end *label) {
			x.loop(loop{
				indexes: f[3].(bool),
				cond: func() *ir.Node {
					x.run(f[4])
					x.goOn()
					return x.number(f[5])
				},
				body: func() { x.withCopies(form.List(f[2]), f[6]) },
				post: func() { x.run(f[7]) },
			}, end)
		})
	case "panic":
		x.fail("panic: "+f[1].(string), mapped(f[2:], x.number)...)
	default:
		panic(fmt.Sprintf("jit: a statement %q; the program has been built with another version of the translator", f[0]))
	}
}

func (x *expander) labelled(number int, code func(end *label)) {
	x.block(func(end *label) {
		x.labels[number] = end
		code(end)
	})
}

// withCopies runs one turn of a loop, which has its own copies of the loop's variables.
func (x *expander) withCopies(renewed []any, body any) {
	slots, shared := x.slots, map[int]place{}
	defer func() {
		for slot, p := range shared {
			slots[slot] = p
		}
	}()
	for _, slot := range mapped(renewed, form.Int) {
		shared[slot], slots[slot] = slots[slot], x.declare(x.load(slots[slot]))
	}
	x.run(body)
	for _, slot := range mapped(renewed, form.Int) {
		if x.reachable {
			x.store(shared[slot], x.load(slots[slot]))
		}
	}
}

func (x *expander) number(e any) *ir.Node {
	if e == nil {
		return nil
	}
	return x.eval(e).(*ir.Node)
}

// place returns where the value of an expression is.
func (x *expander) place(e any) place {
	if e == nil {
		return nil
	}
	switch f := e.(form.Form); form.Name(f) {
	case "var":
		return x.slots[form.Int(f[1])]
	case "outer":
		return x.capture.outer(x.unit.scope, form.Int(f[1]))
	case "field":
		return x.field(x.place(f[1]), form.Int(f[2]))
	case "index":
		return x.index(x.place(f[1]), x.number(f[2]))
	case "deref":
		return x.deref(x.eval(f[1]))
	}
	return &fixed{x.eval(e)}
}

func (x *expander) eval(e any) value {
	x.spend(1)
	switch f := e.(form.Form); form.Name(f) {
	case "var", "outer", "field", "index", "deref":
		return x.onDevice(x.load(x.place(f)))
	case "addr":
		return pointer{x.place(f[1])}
	case "new":
		return pointer{x.declare(x.eval(f[1]))}
	case "slice":
		return x.slice(x.place(f[1]), x.number(f[2]), x.number(f[3]), x.number(f[4]))
	case "len":
		return x.sliced(x.place(f[1])).len
	case "cap":
		return x.sliced(x.place(f[1])).cap
	case "const":
		return x.shape(f[1]).constant(f[2].(string), f[3].(string))
	case "zero":
		return x.shape(f[1]).zero()
	case "compose":
		return x.compose(x.shape(f[1]), f[2:])
	case "conv":
		return x.convert(x.shape(f[1]), x.eval(f[2]))
	case "sizeof":
		return ir.Int(ir.U64, int64(x.sizeOf(x.shape(f[1]))))
	case "sametype": // of built-in types
		return ir.Truth(x.shape(f[1]).kind == x.shape(f[2]).kind)
	case "unary":
		return x.unary(f[1].(string), x.eval(f[2]))
	case "binary":
		return x.binary(f[1].(string), x.eval(f[2]), x.eval(f[3]))
	case "min", "max":
		return x.binary(form.Name(f), x.eval(f[1]), x.eval(f[2]))
	case "isnil":
		return x.isNil(x.eval(f[1]))
	case "real":
		return x.eval(f[1]).(pair).re
	case "imag":
		return x.eval(f[1]).(pair).im
	case "complex":
		return pair{x.number(f[1]), x.number(f[2])}
	default:
		return x.functionValue(f)
	}
}

func (x *expander) compose(s *shape, entries []any) value {
	if len(entries) == 0 {
		return s.zero()
	}
	var all []value
	if s.kind == reflect.Struct {
		all = s.zero().(tuple)
	} else {
		x.spend(s.length)
		all = mapped(make([]value, s.length), func(value) value { return s.parts[0].zero() })
	}
	for _, entry := range entries {
		all[form.Int(form.List(entry)[0])] = x.eval(form.List(entry)[1])
	}
	if s.kind == reflect.Struct {
		return tuple(all)
	}
	return arrayOf(all)
}

func (x *expander) sizeOf(s *shape) int {
	kind, isNumber := numberKinds[s.kind]
	switch {
	case isComplex(s.kind):
		return 2 * kind.Size()
	case !isNumber:
		x.refuse("take the size of a type parameter that is no number")
	}
	return kind.Size()
}
