package cpu

import (
	"fmt"

	"github.com/gopherlab/gopherlab/kernels/jit/internal/ir"
)

// Both parts of a complex entry move together, in half the instructions and half the code.

// pair writes the first two statements of a list and reports true, if they load or store one entry for each lane.
func (w *writer) pair(list []ir.Statement) bool {
	if len(list) < 2 {
		return false
	}
	switch re := list[0].(type) {
	case ir.Let:
		im, _ := list[1].(ir.Let)
		if re.Op == ir.Load && im.Node != nil && im.Op == ir.Load && im.Bits == re.Bits+1 &&
			im.Memory == re.Memory && im.Args[0] == re.Args[0] && w.varying(re.Args[0]) {
			w.loadPair(re.Node, im.Node)
			return true
		}
	case ir.Store:
		im, _ := list[1].(ir.Store)
		if im.Part == re.Part+1 && im.Memory == re.Memory && im.Index == re.Index {
			w.storePair(re, im)
			return true
		}
	}
	return false
}

func (w *writer) loadPair(re, im *ir.Node) {
	m, index := re.Memory, re.Args[0]
	row, within := w.inRow(index)
	value := fmt.Sprintf("gather_pairs_%v(a%d + 2 * %s, m & %s)", m.Kind, m.ID, row, w.vector(within))
	if l := w.contiguous(m, index); l != nil {
		w.prefetch(m, index, l)
		value = fmt.Sprintf("USUALLY(%s) ? load_pairs_%v(a%d + 2 * %s, %d) : gather_pairs_rarely_%[2]v(a%[3]d, m & %[6]s)",
			l.holds, m.Kind, m.ID, l.first, l.stride, l.vector)
	}
	w.line("const pairs_%v pair%d = %s;", m.Kind, re.ID, value)
	w.line("const %s n%d = pair%[2]d.re, n%d = pair%[2]d.im;", typeName(m.Kind, true), re.ID, im.ID)
}

func (w *writer) storePair(re, im ir.Store) {
	m, parts := re.Memory, w.vector(re.Value)+", "+w.vector(im.Value)
	scatter := fmt.Sprintf("scatter_pairs_%v(a%d, %s, m, %s);", m.Kind, m.ID, w.vector(re.Index), parts)
	if l := w.contiguous(m, re.Index); l != nil && l.stride > 0 {
		w.prefetch(m, re.Index, l)
		w.line("if (USUALLY(%s && !any(~m))) store_pairs_%v(a%d + 2 * %s, %d, %s); else",
			l.holds, m.Kind, m.ID, l.first, l.stride, parts)
	}
	w.line("%s", scatter)
}

// prefetch asks for what later vectors will need, at the first entry of a short run for each lane.
// The processor does not foresee that, since the entries are taken across the lanes and not in order.
func (w *writer) prefetch(m *ir.Memory, index *ir.Node, l *linear) {
	if l.stride > 1 && l.stride <= 16 && index.Op == ir.Bound && index.Args[0].Op == ir.Mul {
		w.line("prefetch(a%d + 2 * %s, W * %d);", m.ID, l.first, int(l.stride)*2*m.Kind.Size())
	}
}

// inRow takes an index apart into what all lanes share and the rest, if neither can be negative.
// Gathers from several rows of a grid then move their indices out of the vector only once.
func (w *writer) inRow(index *ir.Node) (row string, within *ir.Node) {
	if index.Op == ir.Bound && index.Args[0].Exact {
		index = index.Args[0]
	}
	if index.Op == ir.Add && index.Args[0].Lo >= 0 && index.Args[1].Lo >= 0 && !w.varying(index.Args[1]) {
		return w.scalar(index.Args[1]), index.Args[0]
	}
	return "0", index
}

// A reach has, for a number that is not negative and a length, the largest constant for which their sum has been checked.
type reach map[[2]*ir.Node]int64

// implied writes a check of a gather's index and reports true, if an earlier one in its list makes it needless.
func (w *writer) implied(checked reach, s ir.Statement) bool {
	let, _ := s.(ir.Let)
	if let.Node == nil || let.Op != ir.Bound || !w.varying(let.Args[0]) || w.linearOf(let.Args[0]) != nil {
		return false
	}
	first, offset := let.Args[0], int64(0)
	if first.Op == ir.Add && first.Exact && first.Args[1].Op == ir.Const {
		first, offset = first.Args[0], first.Args[1].Lo
	}
	key := [2]*ir.Node{first, let.Args[1]}
	if first.Lo < 0 || offset < 0 {
		return false
	} else if largest, ok := checked[key]; !ok || offset > largest {
		checked[key] = offset
		return false
	}
	w.line("const vi n%d = %s;", let.ID, w.vector(let.Args[0]))
	return true
}
