package cpu

import (
	"fmt"
	"slices"

	"github.com/gopherlab/gopherlab/kernels/jit/internal/ir"
)

// A linear is an integer that is usually first + stride·lane, as most indices are
// away from the edges of a grid. While that holds, one scalar comparison checks it
// and one instruction loads from it. Its vector is only computed where it is needed.
type linear struct {
	first  string
	stride int64
	holds  string // a condition, or always
	vector string
	loose  bool // where it does not hold, that is for lanes that are out of range, and so do not count
}

const (
	always         = "1"
	longestStride  = 1 << 20
	longestVector  = 400 // characters; a longer one gets a name
	shortestPeriod = 32  // of a constant modulus that mostly leaves the lanes in order
)

// linearOf returns nil unless an integer is linear. One that does not vary has the stride 0.
func (w *writer) linearOf(n *ir.Node) *linear {
	switch {
	case n.Op == ir.Index && n.Bits == 0:
		return &linear{first: "x", stride: 1, holds: always, vector: "from(x, 1)"}
	case !w.varying(n) && !n.Kind.Float():
		return &linear{first: w.scalar(n), holds: always}
	}
	return w.linear[n]
}

// findLinear writes the scalar parts of a node and reports true, if it varies and is linear.
func (w *writer) findLinear(n *ir.Node) bool {
	if !w.varying(n) || n.Kind != ir.I64 && n.Kind != ir.U64 || len(n.Args) == 0 {
		return false
	}
	l := w.derive(n)
	if l == nil || l.stride < 0 || l.stride > longestStride {
		return false
	}
	l.loose = slices.Contains([]ir.Op{ir.Add, ir.Sub, ir.Mul, ir.Bound}, n.Op) && !slices.ContainsFunc(n.Args, func(a *ir.Node) bool {
		return w.linearOf(a).holds != always && !w.linearOf(a).loose
	})
	w.line("const i64 first%d = %s;", n.ID, l.first)
	if w.middle && w.probed[n] {
		l.holds = always
	} else if !w.middle {
		w.addToProbe(n, l)
	}
	l.first = fmt.Sprint("first", n.ID)
	l.vector = fmt.Sprintf("from(%s, %d)", l.first, l.stride)
	if l.holds != always {
		w.line("const int holds%d = %s;", n.ID, l.holds)
		l.holds = fmt.Sprint("holds", n.ID)
		if n.Op == ir.Div || n.Op == ir.Rem || n.Op == ir.Wrap {
			l.vector = fmt.Sprintf("(%s ? %s : %s)", l.holds, l.vector, w.expression(n))
		} else {
			l.vector = w.expression(n)
		}
	}
	if len(l.vector) > longestVector {
		w.line("const vi n%d = %s;", n.ID, l.vector)
		l.vector = fmt.Sprint("n", n.ID)
	}
	w.linear[n] = l
	return true
}

// addToProbe has the probe test a node, if that depends on nothing but x and the row. The probe takes
// the middle of a row as one long vector, whose reach is that from its first lane to its last.
func (w *writer) addToProbe(n *ir.Node, l *linear) {
	if n.Op == ir.Select || !w.canProbe(n) {
		return
	}
	w.probed[n], w.out = true, &w.probe
	if w.line("const i64 first%d = %s;", n.ID, l.first); l.holds != always {
		w.line("const int holds%d = %s; usual &= holds%[1]d;", n.ID, l.holds)
	}
	w.out = &w.body
}

func (w *writer) canProbe(n *ir.Node) bool {
	return !slices.ContainsFunc(n.Args, func(a *ir.Node) bool { return !a.Leaf() && !w.hoisted[a] && !w.probed[a] })
}

// findThreshold has the probe end the middle before a comparison such as i+1 < n changes, so that it needs no mask there.
func (w *writer) findThreshold(n *ir.Node) {
	if w.middle || n.Op != ir.Eq && n.Op != ir.Lt && n.Op != ir.Le || n.Args[0].Kind != ir.I64 || !w.canProbe(n) {
		return
	}
	moving, still := w.linearOf(n.Args[0]), w.linearOf(n.Args[1])
	if moving.stride == 0 {
		moving, still = still, moving
	}
	if moving.stride == 1 && still.stride == 0 {
		w.thresholds[n], w.out = true, &w.probe
		w.line("usual &= %s < HUGE; end = short_of(end, x, (u64)%s - %[1]s);", moving.first, still.first)
		w.out = &w.body
	}
}

func both(a, b string) string {
	switch always {
	case a:
		return b
	case b:
		return a
	}
	return a + " && " + b
}

func (w *writer) derive(n *ir.Node) *linear {
	if n.Op == ir.Select {
		return w.selected(n)
	}
	left, right := n.Args[0], n.Args[len(n.Args)-1]
	if (n.Op == ir.Mul || n.Op == ir.Min || n.Op == ir.Max) && !w.varying(left) {
		left, right = right, left
	}
	x, y := w.linearOf(left), w.linearOf(right)
	if x == nil || y == nil {
		return nil
	}
	holds := both(x.holds, y.holds)
	scalar := func() string { return operation(n, false, x.first, y.first) }
	given := func(format string, args ...any) string { return both(holds, fmt.Sprintf(format, args...)) }
	c, constant := right.Int()
	switch op := n.Op; {
	case op == ir.Convert:
		return &linear{first: x.first, stride: x.stride, holds: holds}
	case op == ir.Add:
		return &linear{first: scalar(), stride: x.stride + y.stride, holds: holds}
	case op == ir.Sub:
		return &linear{first: scalar(), stride: x.stride - y.stride, holds: holds}
	case y.stride != 0:
	case op == ir.Mul && (x.stride == 0 || constant && c > 0 && c <= longestStride):
		return &linear{first: scalar(), stride: x.stride * c, holds: holds}
	case op == ir.Shl && constant && c < 20:
		return &linear{first: scalar(), stride: x.stride << c, holds: holds}
	case op == ir.Bound || op == ir.Wrap:
		return &linear{first: x.first, stride: x.stride, holds: given("inside(%s, %d * reach, %s)", x.first, x.stride, y.first)}
	case n.Kind != ir.I64:
	case op == ir.Min:
		return &linear{first: x.first, stride: x.stride, holds: given("at_most(%s, %d * reach, %s)", x.first, x.stride, y.first)}
	case op == ir.Max:
		return &linear{first: x.first, stride: x.stride, holds: given("at_least(%s, %s)", x.first, y.first)}
	case op == ir.Rem || op == ir.Div, constant && (op == ir.And && c&(c+1) == 0 || op == ir.Shr && c < 62):
		// Within one period, the remainder is in order and the quotient the same.
		period := y.first
		if constant {
			c = map[ir.Op]int64{ir.Rem: c, ir.Div: c, ir.And: c + 1, ir.Shr: 1 << (c & 63)}[op]
			if period = fmt.Sprintf("%dLL", c); c < shortestPeriod {
				return nil
			}
		}
		l := &linear{first: scalar(), holds: given("in_period(%s, %d * reach, %s)", x.first, x.stride, period)}
		if op == ir.Rem || op == ir.And {
			l.stride = x.stride
		}
		return l
	}
	return nil
}

// selected follows the branch that all lanes take, of those that are linear with the longer stride.
func (w *writer) selected(n *ir.Node) *linear {
	x, y, cond := w.linearOf(n.Args[1]), w.linearOf(n.Args[2]), w.vector(n.Args[0])
	every, none := fmt.Sprintf("!any(~%s)", cond), fmt.Sprintf("!any(%s)", cond)
	switch {
	case x == nil || y == nil || x.stride == 0 && y.stride == 0:
		return nil
	case x.stride > y.stride:
		return &linear{first: x.first, stride: x.stride, holds: both(x.holds, every)}
	case x.stride < y.stride:
		return &linear{first: y.first, stride: y.stride, holds: both(y.holds, none)}
	}
	return &linear{
		first: fmt.Sprintf("%s ? %s : %s", none, y.first, x.first), stride: x.stride,
		holds: fmt.Sprintf("%s ? %s : %s", none, y.holds, both(x.holds, every)),
	}
}

// address returns the start of a memory for one of a pair, and the numbers from one element to the next.
func address(m *ir.Memory, part int) (start string, step int64) {
	if m.Pairs {
		return fmt.Sprintf("(a%d + %d)", m.ID, part), 2
	}
	return fmt.Sprint("a", m.ID), 1
}

// An index into a grid or vector comes from checks, so where it is linear, all its lanes are in range.
func (w *writer) contiguous(m *ir.Memory, index *ir.Node) *linear {
	if m.Space != ir.Device || !w.varying(index) {
		return nil
	}
	return w.linear[index]
}

func (w *writer) load(n *ir.Node) string {
	m, index := n.Memory, n.Args[0]
	start, step := address(m, int(n.Bits))
	switch l := w.contiguous(m, index); {
	case m.Space == ir.Local && w.varying(index):
		return fmt.Sprintf("OWN(%s, m & %s)", start, w.vector(index))
	case !w.varying(index):
		return fmt.Sprintf("%s[%d * %s]", start, step, w.scalar(index))
	case l != nil && l.loose && l.holds != always && step*l.stride == 1:
		return fmt.Sprintf("USUALLY(%s) ? row_%v(%s + %s) : some_%[2]v(%[3]s, %[4]s, m)", l.holds, m.Kind, start, l.first)
	case l != nil:
		return fmt.Sprintf("USUALLY(%s) ? load_%v(%s + %d * %s, %d) : gather_rarely_%[2]v(%[3]s, m & %[4]d * %[7]s)",
			l.holds, m.Kind, start, step, l.first, step*l.stride, l.vector)
	}
	return fmt.Sprintf("gather_%v(%s, m & %d * %s)", m.Kind, start, step, w.vector(index))
}

func (w *writer) store(s ir.Store) {
	m, value := s.Memory, w.vector(s.Value)
	start, step := address(m, s.Part)
	scatter := fmt.Sprintf("scatter_%v(%s, %d * %s, m, %s);", m.Kind, start, step, w.vector(s.Index), value)
	switch l := w.contiguous(m, s.Index); {
	case m.Space == ir.Local && w.varying(s.Index):
		w.line("SET_OWN(%s, %s, %s);", start, w.vector(s.Index), value)
	case m.Space == ir.Local:
		entry := fmt.Sprintf("%s[%s]", start, w.scalar(s.Index))
		w.line("%s = %s;", entry, blend(m.Kind, "m", value, entry))
	case l != nil && l.loose:
		w.line("store_%v(%s + %d * %s, %d, m, %s);", m.Kind, start, step, l.first, step*l.stride, value)
	case l != nil:
		w.line("if (USUALLY(%s)) store_%v(%s + %d * %s, %d, m, %s); else %s", l.holds, m.Kind, start, step, l.first, step*l.stride, value, scatter)
	default:
		w.line("%s", scatter)
	}
}
