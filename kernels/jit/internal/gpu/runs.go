package gpu

import (
	"fmt"
	"slices"

	"github.com/gopherlab/gopherlab/kernels/jit/internal/ir"
)

// A run is the loads, or the stores, of the entries c·i to c·i + c-1 of a vector, as of a matrix in a batch.
// One by one, a warp's accesses would each touch 32 lines, so it moves its runs through shared memory.
type run struct {
	name    string
	memory  *ir.Memory
	first   *ir.Node
	offsets []int64
	members []ir.Statement
}

// mostRunBytes is what each thread of a block can have of its shared memory.
const mostRunBytes = 176

func (r *run) length() int { return int(slices.Max(r.offsets)) + 1 }

// bytes returns the shared memory for a thread, which is an odd number of entries to spread them over the banks.
func (r *run) bytes() int {
	if r.memory.Pairs {
		return (r.length() | 1) * 2 * r.memory.Kind.Size()
	}
	return (r.length() | 1) * r.memory.Kind.Size()
}

// complete reports whether a run has every number of its entries once, and the next index's would follow it.
func (r *run) complete() bool {
	parts, n := 1, r.length()
	if r.memory.Pairs {
		parts = 2
	}
	isStride := func(m *ir.Node) bool { return m.Op == ir.Mul && m.Args[1].Is(int64(n)) }
	distinct := slices.Compact(slices.Sorted(slices.Values(r.offsets)))
	return n > 1 && distinct[0] == 0 && len(distinct) == n && len(r.members) == n*parts && r.bytes() <= mostRunBytes &&
		(isStride(r.first) || r.first.Op == ir.Add && slices.ContainsFunc(r.first.Args, isStride))
}

// split returns a checked index as a node plus a constant.
func split(index *ir.Node) (first *ir.Node, offset int64) {
	first = index.Args[0]
	if first.Op == ir.Add && first.Args[1].Op == ir.Const {
		return first.Args[0], first.Args[1].Lo
	}
	return first, 0
}

// findRuns adds the runs of a list to found, by their members. A run's loads are moved up to the first and
// its stores down to the last, so their checks must be assumed, and nothing between may see the difference.
func findRuns(list []ir.Statement, assumed map[any]bool, found map[ir.Statement]*run) {
	var open []*run
	storing := false
	finish := func() {
		for _, r := range open {
			if r.complete() {
				r.name = fmt.Sprint("n0", len(found)) // which a bundle renames
				for _, s := range r.members {
					found[s] = r
				}
			}
		}
		open = nil
	}
	add := func(s ir.Statement, m *ir.Memory, index *ir.Node, stores bool) {
		if stores != storing || stores && len(open) > 0 && open[0].memory != m {
			finish()
		}
		if storing = stores; index.Op != ir.Bound || !assumed[index] {
			finish()
			return
		}
		first, offset := split(index)
		i := slices.IndexFunc(open, func(r *run) bool { return r.memory == m && r.first == first })
		if i < 0 {
			if stores {
				finish()
			}
			i, open = len(open), append(open, &run{memory: m, first: first})
		}
		open[i].offsets, open[i].members = append(open[i].offsets, offset), append(open[i].members, s)
	}
	for _, s := range list {
		switch t := s.(type) {
		case ir.Let:
			if t.Op == ir.Load && t.Memory.Space == ir.Device {
				add(s, t.Memory, t.Args[0], false)
			} else if (t.Op == ir.Check || t.Op == ir.Bound) && !assumed[t.Node] {
				finish()
			}
		case ir.Store:
			if t.Memory.Space == ir.Device {
				add(s, t.Memory, t.Index, true)
			}
		case ir.Assign:
		default:
			finish()
			if branch, ok := s.(*ir.If); ok {
				findRuns(branch.Then, assumed, found)
				findRuns(branch.Else, assumed, found)
			} else if block, ok := s.(*ir.Block); ok {
				findRuns(block.Body, assumed, found)
			}
		}
	}
	finish()
}

// stageBytes returns the shared memory that a thread needs for the runs of a program.
func stageBytes(p *ir.Program, assumed map[any]bool) (bytes int) {
	found := map[ir.Statement]*run{}
	findRuns(p.Body, assumed, found)
	for _, r := range found {
		bytes = max(bytes, r.bytes())
	}
	return bytes
}

// inRun writes a statement and reports true, if it belongs to a run.
func (w *writer) inRun(s ir.Statement) bool {
	r := w.runs[s]
	if r == nil {
		return false
	}
	i := slices.Index(r.members, s)
	own := fmt.Sprintf("%s[%d]", r.name, r.offsets[i])
	arguments := fmt.Sprintf("stage, global(in.at%d), %s, %s", r.memory.Input.Offset, value(r.first), r.name)
	if i == 0 {
		w.line("%s %s[%d];", elementOf(r.memory), r.name, r.length())
	}
	if load, ok := s.(ir.Let); ok {
		if i == 0 {
			w.line("loadRun(%s);", arguments)
		}
		w.line("const %s n%d = %s%s;", typeOf(load.Node), load.ID, own, partOf(r.memory, int(load.Bits)))
		return true
	}
	store := s.(ir.Store)
	w.line("%s%s = %s;", own, partOf(r.memory, store.Part), value(store.Value))
	if i == len(r.members)-1 {
		w.line("storeRun(%s);", arguments)
	}
	return true
}
