package expand

import (
	"math"
	"slices"

	"github.com/gopherlab/gopherlab/internal/form"
	"github.com/gopherlab/gopherlab/kernels/jit/internal/ir"
)

func (x *expander) unary(operator string, v value) value {
	if z, ok := v.(pair); ok && operator == "-" {
		return pair{x.Op(ir.Neg, z.re), x.Op(ir.Neg, z.im)}
	}
	switch operator {
	case "-":
		return x.Op(ir.Neg, v.(*ir.Node))
	case "!", "^":
		return x.Op(ir.Not, v.(*ir.Node))
	}
	return v
}

var operators = map[string]ir.Op{
	"+": ir.Add, "-": ir.Sub, "*": ir.Mul, "/": ir.Div, "%": ir.Rem, "&": ir.And, "|": ir.Or, "^": ir.Xor,
	"<": ir.Lt, "<=": ir.Le, "min": ir.Min, "max": ir.Max, "<<": ir.Shl, ">>": ir.Shr,
}

func (x *expander) binary(operator string, a, b value) value {
	switch operator {
	case "==":
		return x.equal(a, b)
	case "!=":
		return x.Op(ir.Not, x.equal(a, b))
	case ">", ">=":
		return x.binary("<"+operator[1:], b, a)
	case "&^":
		return x.binary("&", a, x.unary("^", b))
	}
	op := operators[operator]
	if z, ok := a.(pair); ok {
		return x.complexOp(op, z, b.(pair))
	}
	p, q := a.(*ir.Node), b.(*ir.Node)
	if op == ir.Shl || op == ir.Shr {
		return x.shift(op, p, q)
	}
	if (op == ir.Div || op == ir.Rem) && !p.Kind.Float() {
		x.check(x.Op(ir.Eq, q, ir.Zero(q.Kind)), "integer divide by zero")
	}
	return x.Op(op, p, q)
}

// shift shifts by any count, where processors only look at its lowest bits.
func (x *expander) shift(op ir.Op, v, count *ir.Node) *ir.Node {
	x.check(x.Op(ir.Lt, count, ir.Zero(count.Kind)), "negative shift amount %d", count)
	count = x.Convert(ir.U64, count)
	last := ir.Int(ir.U64, int64(8*v.Kind.Size()-1))
	fits := x.Op(ir.Le, count, last)
	count = x.Op(ir.And, count, last)
	if op == ir.Shr && v.Kind.Signed() {
		return x.Op(op, v, x.Select(fits, count, last))
	}
	return x.Select(fits, x.Op(op, v, count), ir.Zero(v.Kind))
}

func (x *expander) equal(a, b value) *ir.Node {
	switch p := a.(type) {
	case *ir.Node:
		return x.Op(ir.Eq, p, b.(*ir.Node))
	case bulk:
		return x.equal(x.entries(p), x.entries(b.(bulk)))
	case opaque:
		x.onDevice(p)
	}
	left, join := parts(a)
	if join == nil {
		return x.samePointer(a, b)
	}
	right, _ := parts(b)
	all := ir.Truth(true)
	for i := range left {
		all = x.Op(ir.And, all, x.equal(left[i], right[i]))
	}
	return all
}

func (x *expander) samePointer(a, b value) *ir.Node {
	a, b = x.resolve(a), x.resolve(b)
	if _, ok := b.(*choice); ok {
		a, b = b, a
	}
	if c, ok := a.(*choice); ok {
		return x.pickNumber(c.index, mapped(c.options, func(option value) *ir.Node { return x.samePointer(option, b) }))
	}
	whole := func(v value) bool {
		switch v.(pointer).to.(type) {
		case *cell, *group:
			return true
		}
		return false
	}
	if a != b && a != (null{}) && b != (null{}) && (!whole(a) || !whole(b)) {
		x.refuse("compare pointers that it has captured, or into arrays: compare indices, or compare them before the kernel")
	}
	return ir.Truth(a == b)
}

func (x *expander) isNil(v value) *ir.Node {
	switch v := v.(type) {
	case *ir.Node: // an error
		return x.Op(ir.Not, v)
	case slice:
		return x.isNil(v.array)
	}
	return x.samePointer(v, null{})
}

func (x *expander) convert(to *shape, v value) value {
	kind, isNumber := numberKinds[to.kind]
	number := func(n *ir.Node) *ir.Node { return x.Round(x.Convert(kind, n)) }
	switch v := v.(type) {
	case pair:
		return pair{number(v.re), number(v.im)}
	case *ir.Node:
		if isComplex(to.kind) { // a constant, to a type parameter
			return pair{number(v), ir.Zero(kind)}
		} else if isNumber {
			return number(v)
		}
	}
	return v
}

func (x *expander) complexOp(op ir.Op, a, b pair) pair {
	kind := a.re.Kind
	as := func(k ir.Kind, z pair) pair { return pair{x.Convert(k, z.re), x.Convert(k, z.im)} }
	switch {
	case op == ir.Add || op == ir.Sub:
		return pair{x.Op(op, a.re, b.re), x.Op(op, a.im, b.im)}
	case kind == ir.F32 && (op == ir.Div || !x.GPU): // as Go does; a GPU would be slow to convert
		return as(kind, x.complexOp(op, as(ir.F64, a), as(ir.F64, b)))
	case op == ir.Mul:
		return x.product(a, b)
	}
	return x.quotient(a, b)
}

func (x *expander) product(a, b pair) pair {
	re, mixed := x.Op(ir.Sub, x.Op(ir.Mul, a.re, b.re), x.Op(ir.Mul, a.im, b.im)), x.Op(ir.Mul, a.re, b.im)
	if a == b {
		return pair{re, x.Op(ir.Mul, mixed, ir.Float(mixed.Kind, 2))} // which has the same bits, and can join a sum
	}
	return pair{re, x.Op(ir.Add, mixed, x.Op(ir.Mul, a.im, b.re))}
}

// quotient divides by Smith's method (1962), and treats zeros and infinities as annex G of C99 does.
func (x *expander) quotient(n, d pair) pair {
	abs := func(v *ir.Node) *ir.Node { return x.Call("fabs", v) }
	flat := x.Op(ir.Le, abs(d.im), abs(d.re))
	large, small := x.Select(flat, d.re, d.im), x.Select(flat, d.im, d.re)
	ratio, one := x.Op(ir.Div, small, large), ir.Float(ir.F64, 1)
	scale := x.Op(ir.Add, large, x.Op(ir.Mul, ratio, small))
	conj := func(z pair) pair { return pair{z.re, x.Op(ir.Neg, z.im)} }
	top := x.product(n, conj(pair{x.Select(flat, one, ratio), x.Select(flat, ratio, one)}))
	q := pair{x.Op(ir.Div, top.re, scale), x.Op(ir.Div, top.im, scale)}

	zero, infinity := ir.Zero(ir.F64), ir.Float(ir.F64, math.Inf(1))
	either := func(z pair, test func(*ir.Node) *ir.Node) *ir.Node { return x.Op(ir.Or, test(z.re), test(z.im)) }
	isNumber := func(v *ir.Node) *ir.Node { return x.Op(ir.Eq, v, v) }
	isInfinite := func(v *ir.Node) *ir.Node { return x.Op(ir.Eq, abs(v), infinity) }
	finite := func(z pair) *ir.Node {
		return x.Op(ir.And, x.Op(ir.Lt, abs(z.re), infinity), x.Op(ir.Lt, abs(z.im), infinity))
	}
	direction := func(z pair) pair {
		part := func(v *ir.Node) *ir.Node { return x.Call("copysign", x.Select(isInfinite(v), one, zero), v) }
		return pair{part(z.re), part(z.im)}
	}
	times := func(s *ir.Node, z pair) pair { return pair{x.Op(ir.Mul, s, z.re), x.Op(ir.Mul, s, z.im)} }
	result := x.declare(q)
	x.branch(either(q, isNumber), func() {}, func() {
		mended := x.either(x.Op(ir.And, either(d, isInfinite), finite(n)), times(zero, x.product(n, conj(direction(d)))), q)
		mended = x.either(x.Op(ir.And, either(n, isInfinite), finite(d)), times(infinity, x.product(direction(n), conj(d))), mended)
		byZero := x.Op(ir.And, x.equal(d, pair{zero, zero}), either(n, isNumber))
		x.store(result, x.either(byZero, times(x.Call("copysign", infinity, d.re), n), mended))
	})
	return x.load(result).(pair)
}

func (x *expander) builtin(f builtin, arguments []value) tuple {
	if f.subject != "" {
		return x.gridMethod(f, x.deref(arguments[0]), arguments[1:])
	}
	if results, ok := x.hint(f.name, arguments); ok {
		return results
	}
	if f.name == form.ArrayData {
		return tuple{x.arrayData(arguments[0])}
	}
	args := x.numbers(tuple(arguments))
	reinterpreted := map[string]ir.Kind{
		"math.Float64bits": ir.U64, "math.Float64frombits": ir.F64, "math.Float32bits": ir.U32, "math.Float32frombits": ir.F32,
	}
	if kind, ok := reinterpreted[f.name]; ok {
		return tuple{x.Bits(kind, args[0])}
	}
	if f.name == "math.Round" { // with ½ itself, the number below ½ would round up
		return tuple{x.Call("trunc", x.Op(ir.Add, x.Round(args[0]), x.Call("copysign", ir.Float(ir.F64, math.Nextafter(0.5, 0)), args[0])))}
	}
	if f.name == "math.Sincos" {
		return tuple{x.Call("sin", args[0]), x.Call("cos", args[0])}
	}
	if y, ok := args[len(args)-1].Float(); ok && f.name == "math.Pow" && y == math.Trunc(y) && math.Abs(y) <= 32 {
		return tuple{x.power(args[0], int(y))}
	}
	return tuple{x.Call(form.Builtins[f.name], slices.Clone(args)...)}
}

// power squares repeatedly, as math.Pow does for a whole exponent.
func (x *expander) power(base *ir.Node, n int) *ir.Node {
	result := ir.Float(ir.F64, 1)
	if n < 0 {
		return x.Op(ir.Div, result, x.power(base, -n))
	}
	for ; n > 0; n /= 2 {
		if n%2 == 1 {
			result = x.Op(ir.Mul, result, base)
		}
		base = x.Op(ir.Mul, base, base)
	}
	return x.Round(result)
}
