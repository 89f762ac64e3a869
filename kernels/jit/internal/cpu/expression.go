package cpu

import (
	"fmt"
	"math"
	"strings"

	"github.com/gopherlab/gopherlab/kernels/jit/internal/ir"
)

// typeName returns the C type of a value. Every integer is extended to 64 bits, and a bool is 0 or -1.
func typeName(k ir.Kind, vector bool) string {
	names := map[ir.Kind][2]string{ir.F32: {"f32", "vf"}, ir.F64: {"f64", "vd"}}[k]
	if !k.Float() {
		names = [2]string{"i64", "vi"}
	}
	if vector {
		return names[1]
	}
	return names[0]
}

func blend(k ir.Kind, mask, x, y string) string {
	return fmt.Sprintf("blend_%s(%s, %s, %s)", typeName(k, true), mask, x, y)
}

func (w *writer) all(nodes []*ir.Node, text func(*ir.Node) string) (texts []string) {
	for _, n := range nodes {
		texts = append(texts, text(n))
	}
	return texts
}

// scalar returns a value that is the same in all lanes.
func (w *writer) scalar(n *ir.Node) string {
	switch f, isFloat := n.Float(); {
	case isFloat:
		return fmt.Sprintf("(%v)%s", n.Kind, ir.Literal(f, "__builtin_inf()", `__builtin_nan("")`))
	case n.Op == ir.Const && n.Kind == ir.Bool:
		return fmt.Sprintf("(%dLL)", -int64(n.Bits))
	case n.Op == ir.Const:
		return fmt.Sprintf("(i64)%#x", n.Bits)
	case n.Op == ir.Param:
		return fmt.Sprint("p", n.ID)
	case n.Op == ir.Index:
		return "xyz"[n.Bits : n.Bits+1]
	}
	return fmt.Sprint("n", n.ID)
}

// vector returns any value as a vector.
func (w *writer) vector(n *ir.Node) string {
	switch l := w.linearOf(n); {
	case !w.varying(n):
		return fmt.Sprintf("all_%s(%s)", typeName(n.Kind, true), w.scalar(n))
	case l != nil:
		return l.vector
	}
	return fmt.Sprint("n", n.ID)
}

func (w *writer) as(n *ir.Node, vector bool) string {
	if vector {
		return w.vector(n)
	}
	return w.scalar(n)
}

func (w *writer) expression(n *ir.Node) string {
	vector := w.varying(n)
	switch n.Op {
	case ir.Read:
		return fmt.Sprint("v", n.Var.ID)
	case ir.Load:
		return w.load(n)
	}
	args := w.all(n.Args, func(a *ir.Node) string { return w.as(a, vector) })
	switch last := len(args) - 1; {
	case (n.Op == ir.Shl || n.Op == ir.Shr) && !w.varying(n.Args[last]):
		args[last] = w.scalar(n.Args[last])
	case !vector && onlyForVectors(n):
		return "(" + operation(n, true, w.all(n.Args, w.vector)...) + ")[0]"
	}
	return operation(n, vector, args...)
}

// onlyForVectors reports the operations that have no scalar form of their own.
func onlyForVectors(n *ir.Node) bool {
	fromFloat := n.Op == ir.Convert && n.Args[0].Kind.Float() && !n.Kind.Float()
	return fromFloat || n.Op == ir.Bits || n.Op == ir.Call && ownFunctions[n.Name] && n.Name != "sqrt" ||
		n.Kind.Float() && (n.Op == ir.Min || n.Op == ir.Max)
}

// ownFunctions are those of math.h in this folder. For others, each lane calls the C library.
var ownFunctions = map[string]bool{
	"sqrt": true, "fabs": true, "copysign": true, "floor": true, "ceil": true, "trunc": true, "rint": true,
	"exp": true, "log": true, "sin": true, "cos": true,
}

var operators = map[ir.Op]string{
	ir.Add: "+", ir.Sub: "-", ir.Mul: "*", ir.Round: "*", ir.Div: "/", ir.Rem: "%", ir.And: "&", ir.Or: "|", ir.Xor: "^",
	ir.Shl: "<<", ir.Shr: ">>", ir.Eq: "==", ir.Lt: "<", ir.Le: "<=", ir.Neg: "-", ir.Not: "~",
}

// operation returns the C for a node, given that for its operands.
func operation(n *ir.Node, vector bool, args ...string) string {
	x, y, t := n.Args[0], n.Args[len(n.Args)-1], typeName(n.Kind, vector)
	a, b := args[0], args[len(args)-1]
	unsigned := x.Kind == ir.U64 && (x.Lo < 0 || y.Lo < 0) || n.Op == ir.Shr && (x.Lo >= 0 || !x.Kind.Signed())
	if u := map[bool]string{false: "(u64)", true: "(vu)"}[vector]; unsigned && (n.Op == ir.Shr || n.Op == ir.Shl) {
		a = u + a
	} else if unsigned {
		a, b = u+a, u+b
	}
	text := fmt.Sprintf("(%s)(%s %s %s)", t, a, operators[n.Op], b)
	switch op := n.Op; {
	case op == ir.Bound:
		return args[0]
	case op == ir.Neg || op == ir.Not:
		text = fmt.Sprintf("(%s%s)", operators[op], args[0])
	case op == ir.Eq || op == ir.Lt || op == ir.Le:
		return comparison(fmt.Sprintf("%s %s %s", a, operators[op], b), vector)
	case op == ir.Select && vector:
		return blend(n.Kind, args[0], args[1], args[2])
	case op == ir.Select:
		return fmt.Sprintf("(%s ? %s : %s)", args[0], args[1], args[2])
	case (op == ir.Min || op == ir.Max) && n.Kind.Float():
		return fmt.Sprintf("%s_%s(%s, %s)", map[ir.Op]string{ir.Min: "min", ir.Max: "max"}[op], t, a, b)
	case op == ir.Min || op == ir.Max:
		first := comparison(a+map[ir.Op]string{ir.Min: " < ", ir.Max: " > "}[op]+b, vector)
		return operation(&ir.Node{Op: ir.Select, Kind: n.Kind, Args: []*ir.Node{ir.Zero(ir.Bool)}}, vector, first, args[0], args[1])
	case op == ir.Convert:
		text = conversion(n, vector, args[0])
	case op == ir.Bits:
		return fmt.Sprintf("bits_%v(%s)", n.Kind, args[0])
	case op == ir.Call:
		return call(n, vector, args)
	case op == ir.Wrap:
		return fmt.Sprintf("wrap_%s(%s, %s)", t, a, b)
	case n.Kind.Float():
	case op == ir.Mul && vector && x.Within(0, math.MaxUint32) && y.Within(0, math.MaxUint32):
		text = fmt.Sprintf("multiply32(%s, %s)", args[0], args[1])
	case (op == ir.Div || op == ir.Rem) && (y.Op != ir.Const || y.Lo <= 0 || vector && y.Lo&(y.Lo-1) != 0):
		name := map[ir.Op]string{ir.Div: "quotient", ir.Rem: "remainder"}[op]
		text = fmt.Sprintf("%s_%s(%s, %s, %d)", name, t, args[0], args[1], map[bool]int{true: 1}[unsigned])
	}
	return narrowed(n, vector, text)
}

func comparison(text string, vector bool) string {
	if vector {
		return "__builtin_convertvector(" + text + ", vi)"
	}
	return "(-(i64)(" + text + "))"
}

// narrowed wraps an integer around into a kind of less than 64 bits.
func narrowed(n *ir.Node, vector bool, text string) string {
	unused := 64 - 8*n.Kind.Size()
	switch {
	case n.Kind.Float() || n.Exact || unused == 0:
		return text
	case !vector:
		return fmt.Sprintf("(i64)(%v)%s", n.Kind, text)
	case n.Kind.Signed():
		return fmt.Sprintf("(%s << %d >> %[2]d)", text, unused)
	}
	return fmt.Sprintf("(%s & %#xLL)", text, uint64(math.MaxUint64)>>unused)
}

func conversion(n *ir.Node, vector bool, a string) string {
	x, t := n.Args[0], typeName(n.Kind, vector)
	switch {
	case !n.Kind.Float() && !x.Kind.Float():
		return a
	case !n.Kind.Float():
		return fmt.Sprintf("truncated(__builtin_convertvector(%s, vd))", a)
	case !vector && x.Kind == ir.U64:
		return fmt.Sprintf("(%s)(u64)%s", t, a)
	case !vector:
		return fmt.Sprintf("(%s)%s", t, a)
	case x.Kind == ir.U64 && x.Lo < 0:
		a = "(vu)" + a
	case x.Within(math.MinInt32, math.MaxInt32):
		a = "small(" + a + ")"
	}
	return fmt.Sprintf("__builtin_convertvector(%s, %s)", a, t)
}

func call(n *ir.Node, vector bool, args []string) string {
	list, t := strings.Join(args, ", "), typeName(n.Kind, vector)
	switch {
	case !vector:
		return fmt.Sprintf("(%s)__builtin_%s(%s)", t, n.Name, list)
	case ownFunctions[n.Name]:
		return fmt.Sprintf("%s_%s(%s)", n.Name, t, list)
	}
	return fmt.Sprintf("LIBRARY%d(%s, %s)", len(args), n.Name, list)
}
