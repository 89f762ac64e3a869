package gpu

import (
	"fmt"
	"math"
	"strings"

	"github.com/gopherlab/gopherlab/kernels/jit/internal/ir"
)

// A GPU computes with 32 bits, so an integer that is known to fit them is held in an int.
func fitsInt(n *ir.Node) bool { return n.Kind != ir.Bool && n.Within(math.MinInt32, math.MaxInt32) }

func typeOf(n *ir.Node) string {
	if fitsInt(n) {
		return "i32"
	}
	return typeOfKind(n.Kind)
}

func typeOfKind(k ir.Kind) string {
	if k != ir.Bool && k.Size() < 4 {
		return "i32"
	}
	return k.String()
}

// value returns a node as an operand, of the type that typeOf gives.
func value(n *ir.Node) string {
	switch f, isFloat := n.Float(); {
	case isFloat:
		return fmt.Sprintf("(%v)%s", n.Kind, ir.Literal(f, "(1e300 * 1e300)", "(1e300 * 1e300 * 0)"))
	case n.Op == ir.Const && n.Kind == ir.Bool:
		return fmt.Sprint(n.Bits == 1)
	case n.Op == ir.Const && n.Within(0, math.MaxInt32):
		return fmt.Sprint(n.Bits)
	case n.Op == ir.Const && n.Within(-math.MaxInt32, 0) && n.Kind.Signed():
		return fmt.Sprintf("(%d)", n.Lo)
	case n.Op == ir.Const:
		return fmt.Sprintf("(%v)%#xULL", n.Kind, n.Bits)
	case n.Op == ir.Param && typeOf(n) != n.Kind.String():
		return fmt.Sprintf("(%s)in.at%d", typeOf(n), n.Input.Offset)
	case n.Op == ir.Param:
		return fmt.Sprint("in.at", n.Input.Offset)
	case n.Op == ir.Index:
		return "xyz"[n.Bits : n.Bits+1]
	}
	return fmt.Sprint("n", n.ID)
}

func values(nodes []*ir.Node) (texts []string) {
	for _, n := range nodes {
		texts = append(texts, value(n))
	}
	return texts
}

func entry(m *ir.Memory, index *ir.Node) string {
	switch m.Space {
	case ir.Device:
		return fmt.Sprintf("global(in.at%d)[%s]", m.Input.Offset, value(index))
	case ir.Captured:
		return fmt.Sprintf("((const %v *)&in.at%d)[%s]", m.Kind, m.Input.Offset, value(index))
	}
	return fmt.Sprintf("a%d[%s]", m.ID, value(index))
}

func partOf(m *ir.Memory, part int) string {
	if !m.Pairs {
		return ""
	}
	return [...]string{".re", ".im"}[part]
}

// narrow reports whether an operation can be done on ints.
func narrow(nodes ...*ir.Node) bool {
	for _, n := range nodes {
		if !fitsInt(n) || n.Kind == ir.U64 && n.Lo < 0 {
			return false
		}
	}
	return true
}

func inRange(index, length *ir.Node) string {
	t := "u64"
	if narrow(index, length) {
		t = "u32"
	}
	return fmt.Sprintf("((%s)%s < (%[1]s)%[3]s)", t, value(index), value(length))
}

var operators = map[ir.Op]string{
	ir.Add: "+", ir.Sub: "-", ir.Mul: "*", ir.Round: "*", ir.Div: "/", ir.Rem: "%", ir.And: "&", ir.Or: "|", ir.Xor: "^",
	ir.Shl: "<<", ir.Shr: ">>", ir.Eq: "==", ir.Lt: "<", ir.Le: "<=", ir.Neg: "-", ir.Not: "~",
}

var functions = map[ir.Op]string{ir.Min: "least", ir.Max: "most", ir.Wrap: "wrap", ir.Div: "quotient", ir.Rem: "remainder_of"}

func (w *writer) expression(n *ir.Node) string {
	args := values(n.Args)
	switch n.Op {
	case ir.Read:
		return fmt.Sprint("v", n.Var.ID)
	case ir.Load:
		if n.Memory.Pairs {
			return fmt.Sprintf("whole(%s)%s", entry(n.Memory, n.Args[0]), partOf(n.Memory, int(n.Bits)))
		}
		return entry(n.Memory, n.Args[0])
	case ir.Select:
		return fmt.Sprintf("%s ? (%s)%s : (%[2]s)%[4]s", args[0], typeOf(n), args[1], args[2])
	case ir.Bits:
		return fmt.Sprintf("bits_%v(%s)", n.Kind, args[0])
	case ir.Call:
		return fmt.Sprintf("%s(%s)", n.Name, strings.Join(args, ", "))
	case ir.Convert:
		if n.Args[0].Kind.Float() && !n.Kind.Float() {
			return fmt.Sprintf("truncated(%s)", args[0])
		}
		return fmt.Sprintf("(%v)%s", n.Kind, args[0])
	}
	if x := n.Args[0]; x.Kind.Float() {
		return w.floating(n, args)
	} else if x.Kind == ir.Bool && n.Op == ir.Not {
		return "!" + args[0]
	} else if x.Kind == ir.Bool {
		return args[0] + " " + operators[n.Op] + " " + args[1]
	}
	return integer(n, args)
}

func (w *writer) floating(n *ir.Node, args []string) string {
	x, y := n.Args[0], n.Args[len(n.Args)-1]
	sign := map[bool]string{true: "-"}[n.Op == ir.Sub]
	switch sum := n.Op == ir.Add || n.Op == ir.Sub; {
	case sum && w.fused[y]:
		return fmt.Sprintf("fma(%s%s, %s, %s)", sign, value(y.Args[0]), value(y.Args[1]), args[0])
	case sum && w.fused[x]:
		return fmt.Sprintf("fma(%s, %s, %s%s)", value(x.Args[0]), value(x.Args[1]), sign, args[1])
	case w.guest && (n.Op == ir.Mul || n.Op == ir.Round):
		return fmt.Sprintf("times(%s, %s)", args[0], args[1])
	case n.Op == ir.Neg:
		return "-" + args[0]
	case n.Op == ir.Min || n.Op == ir.Max:
		return fmt.Sprintf("%s(%s, %s)", functions[n.Op], args[0], args[1])
	}
	return args[0] + " " + operators[n.Op] + " " + args[1]
}

// integer returns an operation on integers, in the narrowest type that gives the right result.
func integer(n *ir.Node, args []string) string {
	x, y := n.Args[0], n.Args[len(n.Args)-1]
	if n.Op == ir.Mul && n.Kind.Size() == 8 && !fitsInt(n) && x.Within(0, math.MaxUint32) && y.Within(0, math.MaxUint32) {
		return fmt.Sprintf("wideProduct(%s, %s)", args[0], args[1])
	}
	t := typeOfKind(x.Kind)
	switch n.Op {
	case ir.Add, ir.Sub, ir.Mul, ir.Neg, ir.Not, ir.And, ir.Or, ir.Xor, ir.Shl:
		// The low bits of the result depend only on those of the operands. Unsigned ones wrap around.
		if t = "u" + typeOf(n)[1:]; n.Exact && narrow(n, x, y) && n.Op != ir.Shl {
			t = "i32"
		} else if n.Op == ir.Shl && !y.Within(0, 31) {
			t = "u64"
		}
	default:
		if narrow(x, y) && (n.Op != ir.Shr || y.Within(0, 31)) && (n.Kind == ir.Bool || fitsInt(n)) {
			t = "i32"
		}
	}
	a, b := fmt.Sprintf("(%s)%s", t, args[0]), fmt.Sprintf("(%s)%s", t, args[len(args)-1])
	text := a + " " + operators[n.Op] + " " + b
	switch plain := (n.Op == ir.Div || n.Op == ir.Rem) && y.Op == ir.Const && y.Lo > 0; {
	case len(args) == 1:
		text = operators[n.Op] + a
	case functions[n.Op] != "" && !plain:
		text = fmt.Sprintf("%s(%s, %s)", functions[n.Op], a, b)
	}
	if n.Kind != ir.Bool && n.Kind.Size() < 4 && !n.Exact {
		return fmt.Sprintf("(%v)(%s)", n.Kind, text)
	}
	return text
}
