package jit

import (
	"fmt"
	"slices"

	"github.com/gopherlab/gopherlab/kernels/jit/internal/expand"
	"github.com/gopherlab/gopherlab/kernels/jit/internal/ir"
)

// Indices that add to the same entry lose each other's work. That cannot be found in general,
// but it is certain where every index updates an entry and there are too few to go round,
// as in a first attempt at a histogram or a sum.

// An update is a store, by every index, of something computed from what was there.
type update struct {
	grid int
	same bool // the entry does not depend on the index
	own  bool // each index has its own, so too few of them are an index out of range
}

func updates(p *ir.Program) (found []update) {
	for _, s := range p.Body {
		store, ok := s.(ir.Store)
		if !ok || store.Memory.Space != ir.Device {
			continue
		}
		isOld := func(n *ir.Node) bool { return n.Op == ir.Load && n.Memory == store.Memory && n.Args[0] == store.Index }
		mayVary := func(n *ir.Node) bool { return n.Op == ir.Index || n.Op == ir.Read || n.Op == ir.Load }
		if dependsOn(store.Value, isOld, map[*ir.Node]bool{}) {
			same := !dependsOn(store.Index, mayVary, map[*ir.Node]bool{})
			found = append(found, update{store.Memory.Input.Source.(expand.Plane).Grid, same, isOwn(store.Index, p.Rank)})
		}
	}
	return found
}

// isOwn reports whether an offset is made of all indices by sums, products and checks alone.
func isOwn(offset *ir.Node, rank int) bool {
	for axis := range rank {
		if !dependsOn(offset, func(n *ir.Node) bool { return n.Op == ir.Index && int(n.Bits) == axis }, map[*ir.Node]bool{}) {
			return false
		}
	}
	return !dependsOn(offset, func(n *ir.Node) bool { return n.Op > ir.Mul && n.Op != ir.Bound }, map[*ir.Node]bool{})
}

func dependsOn(n *ir.Node, test func(*ir.Node) bool, seen map[*ir.Node]bool) bool {
	if seen[n] {
		return false
	}
	seen[n] = true
	return test(n) || slices.ContainsFunc(n.Args, func(arg *ir.Node) bool { return dependsOn(arg, test, seen) })
}

func (b *binding) checkUpdates(l *Loop) {
	for _, u := range b.updates {
		entries := b.grids[u.grid].Len
		if u.same && l.points() > 1 || entries < l.points() && !u.own {
			what := fmt.Sprintf("the %d entries", entries)
			if u.same {
				what = "one entry"
			}
			panic(fmt.Sprintf("%s: %d indices update %s of %s at the same time, and would lose each other's work: "+
				"use ops.SumOver, ops.Histogram or ops.ScatterAdd", l.Op, l.points(), what, b.Capture.Grids[u.grid].Name))
		}
	}
}
