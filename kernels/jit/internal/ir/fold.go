package ir

import (
	"math"
	"math/big"
	"math/bits"
)

// Op returns an operation from Add to Le, or Wrap.
func (b *Builder) Op(op Op, args ...*Node) *Node {
	kind := args[0].Kind
	if op == Eq || op == Lt || op == Le {
		kind = Bool
	}
	x, y := args[0], args[len(args)-1]
	if x.Op == Const && y.Op == Const {
		return fold(op, x, y)
	}
	if commutes := op == Add || op == Mul || op == And || op == Or || op == Xor || op == Eq; commutes && x.Op == Const {
		x, y = y, x
		args = []*Node{x, y}
	}
	if !x.Kind.Float() {
		if simpler := b.simplify(op, x, y); simpler != nil {
			return simpler
		}
	} else if one, ok := y.Float(); ok && one == 1 && (op == Mul || op == Div) {
		return x
	}
	return b.add(Node{Op: op, Kind: kind, Args: args})
}

// simplify returns a simpler form of an operation on integers or Bools, or nil.
func (b *Builder) simplify(op Op, x, y *Node) *Node {
	c, constant := y.Int()
	ordered := x.Kind != U64 || x.Lo >= 0 && y.Lo >= 0 // as their bounds are
	switch {
	case y.Is(0) && (op == Add || op == Sub || op == Or || op == Xor || op == Shl || op == Shr), y.Is(1) && (op == Mul || op == Div):
		return x
	case y.Is(0) && (op == Mul || op == And), x.Kind == Bool && y.Is(1) && op == Or:
		return y
	case op == And && constant && c >= 0 && c&(c+1) == 0 && x.Within(0, c):
		return x
	case op == Sub && constant:
		return b.Op(Add, x, Int(x.Kind, -c))
	case op == Add && constant && x.Op == Add && x.Args[1].Op == Const && !x.Args[0].ended:
		return b.Op(Add, x.Args[0], fold(Add, x.Args[1], y))
	case op == Not && x.Op == Not:
		return x.Args[0]
	case (op == Rem || op == Div) && c > 0 && constant && c&(c-1) == 0 && (x.Lo >= 0 || !x.Kind.Signed()):
		if op == Rem {
			return b.Op(And, x, Int(x.Kind, c-1))
		}
		return b.Op(Shr, x, Int(U64, int64(bits.TrailingZeros64(uint64(c)))))
	case op == Eq && constant && x.Op == Select && x.Args[1].Op == Const && x.Args[2].Op == Const:
		return b.Select(x.Args[0], fold(Eq, x.Args[1], y), fold(Eq, x.Args[2], y))
	case op == Eq && (x.Hi < y.Lo || y.Hi < x.Lo), ordered && (op == Lt && x.Lo >= y.Hi || op == Le && x.Lo > y.Hi):
		return Truth(false)
	case ordered && (op == Lt && x.Hi < y.Lo || op == Le && x.Hi <= y.Lo):
		return Truth(true)
	// A test of several indices at once is taken apart, since each of them may be known or stay the same.
	case (op == Lt || op == Le) && isExtreme(x) && !isExtreme(y):
		return b.Op(map[Op]Op{Min: Or, Max: And}[x.Op], b.Op(op, x.Args[0], y), b.Op(op, x.Args[1], y))
	case (op == Lt || op == Le) && isExtreme(y) && !isExtreme(x):
		return b.Op(map[Op]Op{Min: And, Max: Or}[y.Op], b.Op(op, x, y.Args[0]), b.Op(op, x, y.Args[1]))
	}
	return nil
}

// isExtreme reports a minimum or maximum of a few operands that are still at hand.
func isExtreme(n *Node) bool {
	depth := 0
	for m := n; m.Op == Min || m.Op == Max; m = m.Args[0] {
		if depth++; depth > 4 || m.Args[0].ended || m.Args[1].ended || m.Args[1].Op == Min || m.Args[1].Op == Max {
			return false
		}
	}
	return depth > 0
}

func fold(op Op, x, y *Node) *Node {
	if a, ok := x.Float(); ok {
		b, _ := y.Float()
		if op >= Eq {
			return Truth(compare(op, a, b))
		}
		// For these operations, rounding to float64 first changes no float32.
		return Float(x.Kind, arithmetic(op, a, b))
	}
	if x.Kind.Signed() {
		return foldIntegers(op, x.Kind, int64(x.Bits), int64(y.Bits))
	}
	return foldIntegers(op, x.Kind, x.Bits, y.Bits)
}

func foldIntegers[T int64 | uint64](op Op, k Kind, a, b T) *Node {
	var v T
	switch op {
	case Eq, Lt, Le:
		return Truth(compare(op, a, b))
	case Div, Rem, Wrap:
		switch {
		case b == 0:
		case op == Div:
			v = a / b
		case op == Wrap && a%b < 0:
			v = a%b + b
		default:
			v = a % b
		}
	case And:
		v = a & b
	case Or:
		v = a | b
	case Xor:
		v = a ^ b
	case Shl:
		v = a << uint64(b)
	case Shr:
		v = a >> uint64(b)
	case Not:
		v = ^a
	default:
		v = arithmetic(op, a, b)
	}
	return Int(k, int64(v))
}

func arithmetic[T int64 | uint64 | float64](op Op, a, b T) T {
	switch op {
	case Add:
		return a + b
	case Sub:
		return a - b
	case Mul:
		return a * b
	case Div:
		return a / b
	case Min:
		return min(a, b)
	case Max:
		return max(a, b)
	}
	return -a
}

func compare[T int64 | uint64 | float64](op Op, a, b T) bool {
	return op != Lt && a == b || op != Eq && a < b
}

// Select returns x if cond holds, and else y.
func (b *Builder) Select(cond, x, y *Node) *Node {
	switch {
	case cond.Is(1) || Same(x, y):
		return x
	case cond.Is(0):
		return y
	case cond.Op == Not:
		return b.Select(cond.Args[0], y, x)
	case x.Kind == Bool && (y.Is(0) || y == cond):
		return b.Op(And, cond, x)
	case x.Kind == Bool && (x.Is(1) || x == cond):
		return b.Op(Or, cond, y)
	case x.Kind == Bool && x.Is(0):
		return b.Op(And, b.Op(Not, cond), y)
	}
	return b.add(Node{Op: Select, Kind: x.Kind, Args: []*Node{cond, x, y}})
}

// Convert returns a number as another kind, as Go does on amd64.
func (b *Builder) Convert(to Kind, x *Node) *Node {
	f, isFloat := x.Float()
	i, isInt := x.Int()
	switch {
	case x.Kind == to:
		return x
	case x.Kind.Float() && to == U64:
		high := b.Op(Xor, b.Convert(I64, b.Op(Sub, x, Float(x.Kind, 1<<63))), Int(I64, math.MinInt64))
		return b.Convert(U64, b.Select(b.Op(Lt, x, Float(x.Kind, 1<<63)), b.Convert(I64, x), high))
	case x.Kind.Float() && !to.Float() && to != I64:
		wide := b.Convert(I64, x)
		if to != U32 { // the others pass through an int32
			fits := b.Op(Eq, wide, b.Convert(I64, b.Convert(I32, wide)))
			wide = b.Select(fits, wide, Int(I64, math.MinInt32))
		}
		return b.Convert(to, wide)
	case isFloat && to.Float():
		return Float(to, f)
	case isFloat && math.Abs(f) < 1<<63:
		return Int(to, int64(f))
	case isInt && !to.Float():
		return Int(to, i)
	case isInt && x.Within(0, 1<<53), isInt && x.Kind != U64 && i > -1<<53 && i < 0:
		return Float(to, float64(i))
	case to == F32 && x.Op == Call && exactInSingle[x.Name] && x.Args[0].Op == Convert && x.Args[0].Args[0].Kind == F32:
		return b.Call(x.Name, x.Args[0].Args[0])
	case x.Op == Convert && x.Args[0].Kind == to && x.Kind.Size() >= to.Size() && x.Kind.Float() == to.Float():
		return x.Args[0]
	}
	return b.add(Node{Op: Convert, Kind: to, Args: []*Node{x}})
}

// exactInSingle are the functions whose float32 twin gives the same as a detour through float64.
var exactInSingle = map[string]bool{"sqrt": true, "fabs": true}

// Bits returns the bits of a number as another kind of the same size.
func (b *Builder) Bits(to Kind, x *Node) *Node {
	if x.Op == Const && to.Size() == 8 {
		n := Int(U64, int64(x.Bits))
		n.Kind = to
		return n
	}
	return b.add(Node{Op: Bits, Kind: to, Args: []*Node{x}})
}

// Round keeps a product from being fused with a later sum.
func (b *Builder) Round(x *Node) *Node {
	if x.Op != Mul || !x.Kind.Float() {
		return x
	}
	return b.add(Node{Op: Round, Kind: x.Kind, Args: []*Node{x.Args[0], x.Args[1]}})
}

// Call returns a function of C's math.h.
func (b *Builder) Call(name string, args ...*Node) *Node {
	if x, ok := args[0].Float(); ok && name == "sqrt" {
		return Float(args[0].Kind, math.Sqrt(x))
	} else if ok && name == "fabs" {
		return Float(args[0].Kind, math.Abs(x))
	}
	return b.add(Node{Op: Call, Kind: args[0].Kind, Name: name, Args: args})
}

// bounds returns what is known of an integer from its operands.
func bounds(n *Node) (lo, hi int64, exact bool) {
	lo, hi = math.MinInt64, math.MaxInt64
	switch width := 8 * n.Kind.Size(); {
	case n.Kind == Bool:
		return 0, 1, true
	case n.Kind.Signed():
		lo, hi = -1<<(width-1), 1<<(width-1)-1
	case width < 64:
		lo, hi = 0, 1<<width-1
	}
	if a, b, ok := derivedBounds(n); ok && a >= lo && b <= hi && (a >= 0 || n.Kind != U64) {
		return a, b, true
	}
	return lo, hi, false
}

func derivedBounds(n *Node) (lo, hi int64, ok bool) {
	if n.Op == Load && n.Memory.Space == Table {
		lo, hi = math.MaxInt64, math.MinInt64
		for _, c := range n.Memory.Constants {
			lo, hi = min(lo, c.Lo), max(hi, c.Hi)
		}
		return lo, hi, true
	}
	if len(n.Args) == 0 || n.Args[0].Kind.Float() {
		return 0, 0, false
	}
	x, y := n.Args[0], n.Args[len(n.Args)-1]
	natural := x.Lo >= 0 && y.Lo >= 0
	switch op := n.Op; {
	case op == Convert:
		return x.Lo, x.Hi, true
	case op == Select:
		return min(n.Args[1].Lo, y.Lo), max(n.Args[1].Hi, y.Hi), true
	case op == Bound || op == Wrap:
		return 0, max(y.Hi-1, 0), true
	case op == And && (x.Lo >= 0 || y.Lo >= 0):
		return 0, int64(min(ceiling(x), ceiling(y))), true
	case (op == Or || op == Xor) && natural:
		return 0, 1<<bits.Len64(uint64(x.Hi|y.Hi)) - 1, true
	case op == Shr && (x.Lo >= 0 || x.Kind.Signed()):
		return min(x.Lo>>max(y.Lo, 0), 0), max(x.Hi>>max(y.Lo, 0), 0), true
	case op == Shr && y.Lo > 0:
		return 0, int64(uint64(math.MaxUint64) >> y.Lo), true
	case op == Rem && y.Lo > 0 && x.Kind.Signed() && x.Lo < 0:
		return 1 - y.Hi, y.Hi - 1, true
	case op == Rem && y.Lo > 0:
		return 0, y.Hi - 1, true
	case op == Rem && x.Lo >= 0, op == Div && natural:
		return 0, x.Hi, true
	case n.Kind == U64 && !natural:
	case op == Min:
		return min(x.Lo, y.Lo), min(x.Hi, y.Hi), true
	case op == Max:
		return max(x.Lo, y.Lo), max(x.Hi, y.Hi), true
	case op == Add:
		return corners(x, y, (*big.Int).Add)
	case op == Sub:
		return corners(x, y, (*big.Int).Sub)
	case op == Mul:
		return corners(x, y, (*big.Int).Mul)
	case op == Neg:
		return corners(Zero(I64), x, (*big.Int).Sub)
	case op == Shl && y.Within(0, 63):
		return corners(x, y, func(z, a, b *big.Int) *big.Int { return z.Lsh(a, uint(b.Int64())) })
	}
	return 0, 0, false
}

// ceiling returns the most that an integer can be if it is taken as unsigned.
func ceiling(n *Node) uint64 {
	if n.Lo < 0 {
		return math.MaxUint64
	}
	return uint64(n.Hi)
}

// corners returns the bounds of an operation that is monotonic in each operand.
func corners(x, y *Node, op func(z, a, b *big.Int) *big.Int) (lo, hi int64, ok bool) {
	lo, hi = math.MaxInt64, math.MinInt64
	var z, a, b big.Int
	for _, pair := range [][2]int64{{x.Lo, y.Lo}, {x.Lo, y.Hi}, {x.Hi, y.Lo}, {x.Hi, y.Hi}} {
		if !op(&z, a.SetInt64(pair[0]), b.SetInt64(pair[1])).IsInt64() {
			return 0, 0, false
		}
		lo, hi = min(lo, z.Int64()), max(hi, z.Int64())
	}
	return lo, hi, true
}
