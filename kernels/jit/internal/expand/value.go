package expand

import (
	"reflect"
	"slices"
	"strconv"

	"github.com/gopherlab/gopherlab/internal/form"
	"github.com/gopherlab/gopherlab/kernels/jit/internal/ir"
)

// A value is an *ir.Node, for a real number or a bool, or one of the types below.
// Pointers and functions leave no trace in the generated code: the expander knows
// what they refer to, or at least the few things that they may refer to.
type value any

type (
	pair  struct{ re, im *ir.Node } // a complex number
	tuple []value                   // a struct, a small array or the results of a call

	// A bulk is a large array, in a place that no longer changes.
	bulk struct{ place }

	slice struct {
		array           value // a pointer
		first, len, cap *ir.Node
	}

	null     struct{} // a nil pointer or function
	pointer  struct{ to place }
	captured struct{ at host } // a pointer or function of the host that has not been followed yet

	// A choice is one of several pointers or functions.
	choice struct {
		index   *ir.Node
		options []value
	}

	opaque    struct{ what string } // a field that no kernel can use
	hostSlice struct{}              // what a slice that has been captured points to
)

// Arrays of more entries than this are kept in memory, and smaller ones as single numbers.
const smallArray = 32

func arrayOf(entries []value) value {
	if len(entries) <= smallArray {
		return tuple(entries)
	}
	return bulk{&fixed{tuple(entries)}}
}

// parts returns what a value consists of and the function that puts such a value
// together again, or nil if it is a number, a large array, a pointer or a function.
func parts(v value) ([]value, func([]value) value) {
	switch v := v.(type) {
	case tuple:
		return v, func(p []value) value { return tuple(p) }
	case pair:
		return []value{v.re, v.im}, func(p []value) value { return pair{p[0].(*ir.Node), p[1].(*ir.Node)} }
	case slice:
		return []value{v.array, v.first, v.len, v.cap}, func(p []value) value {
			return slice{p[0], p[1].(*ir.Node), p[2].(*ir.Node), p[3].(*ir.Node)}
		}
	}
	return nil, nil
}

func mapped[A, B any](list []A, f func(A) B) []B {
	result := make([]B, len(list))
	for i, a := range list {
		result[i] = f(a)
	}
	return result
}

// same reports whether two values that have no parts are known to be equal.
func same(a, b value) bool {
	x, isNode := a.(*ir.Node)
	y, bothNodes := b.(*ir.Node)
	if isNode && bothNodes {
		return ir.Same(x, y)
	}
	return a == b
}

// pick returns values[index].
func (x *expander) pick(index *ir.Node, values []value) value {
	if i, ok := index.Int(); ok {
		return values[i]
	}
	if first, join := parts(values[0]); join != nil {
		picked := make([]value, len(first))
		for k := range picked {
			picked[k] = x.pick(index, mapped(values, func(v value) value {
				p, _ := parts(v)
				return p[k]
			}))
		}
		return join(picked)
	}
	if !slices.ContainsFunc(values, func(v value) bool { return !same(v, values[0]) }) {
		return values[0]
	}
	switch values[0].(type) {
	case *ir.Node:
		return x.pickNumber(index, mapped(values, func(v value) *ir.Node { return v.(*ir.Node) }))
	case bulk:
		return bulk{&oneOf{index, mapped(values, func(v value) place { return v.(bulk).place })}}
	case opaque:
		return values[0]
	}
	return &choice{index, values}
}

func (x *expander) pickNumber(index *ir.Node, nodes []*ir.Node) *ir.Node {
	kind := nodes[0].Kind
	if len(nodes) > 4 && kind != ir.Bool && !slices.ContainsFunc(nodes, func(n *ir.Node) bool { return n.Op != ir.Const }) {
		return x.Load(&ir.Memory{Space: ir.Table, Kind: kind, Constants: nodes}, index, 0)
	}
	picked := nodes[len(nodes)-1]
	for i, n := range slices.Backward(nodes[:len(nodes)-1]) {
		picked = x.Select(x.is(index, i), n, picked)
	}
	return picked
}

func integer(i int) *ir.Node { return ir.Int(ir.I64, int64(i)) }

func (x *expander) is(index *ir.Node, i int) *ir.Node { return x.Op(ir.Eq, index, integer(i)) }

// either returns a if cond holds, and else b.
func (x *expander) either(cond *ir.Node, a, b value) value {
	return x.pick(x.Select(cond, integer(0), integer(1)), []value{a, b})
}

// numbers returns the real numbers and bools in a value, in Go's order.
func (x *expander) numbers(v value) []*ir.Node {
	switch v := v.(type) {
	case *ir.Node:
		return []*ir.Node{v}
	case bulk:
		return x.numbers(x.entries(v))
	}
	list, _ := parts(v)
	return slices.Concat(mapped(list, x.numbers)...)
}

func (x *expander) entries(b bulk) (all tuple) {
	for i := range x.length(b.place) {
		all = append(all, x.load(x.entry(b.place, integer(i))))
	}
	return all
}

// A shape is a type, as far as a kernel's code depends on it.
type shape struct {
	kind   reflect.Kind
	parts  []*shape // the fields, or the one element
	length int

	name      string // if methods may be looked up
	isPointer bool
	arguments []*shape
}

var numberKinds = map[reflect.Kind]ir.Kind{
	reflect.Bool: ir.Bool, reflect.Int: ir.I64, reflect.Uint: ir.U64, reflect.Uintptr: ir.U64,
	reflect.Int8: ir.I8, reflect.Int16: ir.I16, reflect.Int32: ir.I32, reflect.Int64: ir.I64,
	reflect.Uint8: ir.U8, reflect.Uint16: ir.U16, reflect.Uint32: ir.U32, reflect.Uint64: ir.U64,
	reflect.Float32: ir.F32, reflect.Float64: ir.F64, reflect.Complex64: ir.F32, reflect.Complex128: ir.F64,
}

func isComplex(k reflect.Kind) bool { return k == reflect.Complex64 || k == reflect.Complex128 }

var kindsByName = func() map[string]reflect.Kind {
	kinds := map[string]reflect.Kind{"ref": reflect.Pointer, "slice": reflect.Slice, "opaque": reflect.Invalid}
	for k := range numberKinds {
		kinds[k.String()] = k
	}
	return kinds
}()

func (x *expander) shape(t any) *shape {
	switch f := t.(form.Form); form.Name(f) {
	case "struct":
		return &shape{kind: reflect.Struct, parts: mapped(f[1:], x.shape)}
	case "array":
		return &shape{kind: reflect.Array, length: form.Int(f[1]), parts: []*shape{x.shape(f[2])}}
	case "var":
		return x.load(x.slots[form.Int(f[1])]).(*shape)
	case "outertype":
		return shapeOf(x.capture.outer(x.unit.scope, form.Int(f[1])).t)
	case "named":
		s := *x.shape(f[3])
		s.name, s.isPointer, s.arguments = f[1].(string), f[2].(bool), mapped(f[4:], x.shape)
		return &s
	default:
		return &shape{kind: kindsByName[form.Name(f)]}
	}
}

var errorType = reflect.TypeFor[error]()

func shapeOf(t reflect.Type) *shape {
	s, named := &shape{kind: t.Kind()}, t
	switch t.Kind() {
	case reflect.Struct:
		for field := range t.Fields() {
			s.parts = append(s.parts, shapeOf(field.Type))
		}
	case reflect.Array:
		s.length, s.parts = t.Len(), []*shape{shapeOf(t.Elem())}
	case reflect.Pointer:
		s.isPointer, named = true, t.Elem()
	case reflect.Func:
		s.kind = reflect.Pointer
	}
	if s.name = named.PkgPath() + "." + named.Name(); t == errorType {
		s.kind = reflect.Bool
	}
	return s
}

func (s *shape) zero() value {
	kind, isNumber := numberKinds[s.kind]
	switch {
	case isComplex(s.kind):
		return pair{ir.Zero(kind), ir.Zero(kind)}
	case isNumber:
		return ir.Zero(kind)
	case s.kind == reflect.Struct:
		return tuple(mapped(s.parts, (*shape).zero))
	case s.kind == reflect.Array && s.length > smallArray:
		return bulk{&repeated{s.parts[0].zero(), s.length}}
	case s.kind == reflect.Array:
		return tuple(slices.Repeat([]value{s.parts[0].zero()}, s.length))
	case s.kind == reflect.Pointer:
		return null{}
	case s.kind == reflect.Slice:
		return slice{null{}, integer(0), integer(0), integer(0)}
	}
	return opaque{"value"}
}

// constant returns a number of this shape, given the text of its parts.
func (s *shape) constant(re, im string) value {
	kind := numberKinds[s.kind]
	number := func(text string) *ir.Node {
		if kind.Float() {
			f, _ := strconv.ParseFloat(text, 8*kind.Size())
			return ir.Float(kind, f+0) // a constant has no negative zero
		}
		if i, err := strconv.ParseInt(text, 10, 64); err == nil {
			return ir.Int(kind, i)
		}
		u, _ := strconv.ParseUint(text, 10, 64)
		return ir.Int(kind, int64(u))
	}
	switch {
	case kind == ir.Bool:
		return ir.Truth(re == "true")
	case isComplex(s.kind):
		return pair{number(re), number(im)}
	}
	return number(re)
}
