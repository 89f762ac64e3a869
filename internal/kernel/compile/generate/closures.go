package generate

import (
	"fmt"
	"go/ast"
	"slices"

	"github.com/gopherlab/gopherlab/internal/kernel/compile/check"
	"github.com/gopherlab/gopherlab/internal/kernel/toolchain"
	"github.com/gopherlab/gopherlab/internal/kernel/wire"
)

// A closure is a function literal, or a function as a value, that may outlive a redefinition.
type closure struct {
	owner   string // the place of the code around it
	subject string // what a warning calls it
	stamps  map[string]stamp
	state   wire.Closure // as the worker has last been told
}

// lasting is such a closure while its source is being written.
type lasting struct {
	node   ast.Node
	stamps map[string]stamp
}

// watched notes what a closure uses, and returns its ID. A source's closures are
// numbered as they are met, since their offsets change when a constant is edited.
func (w *writer) watched(n ast.Node, stamps map[string]stamp) string {
	i := slices.IndexFunc(w.lasting, func(l lasting) bool { return l.node == n })
	if i < 0 {
		i, w.lasting = len(w.lasting), append(w.lasting, lasting{n, stamps})
	}
	return closureID(w.Owner, i)
}

func closureID(owner string, ordinal int) string { return fmt.Sprintf("%sc%d", owner, ordinal) }

func flagOf(id string) string { return toolchain.SharedPrefix + check.Mark + id }

// stampsOf returns what some code uses.
func (w *writer) stampsOf(code ast.Node) map[string]stamp {
	stamps := map[string]stamp{}
	exact := w.UsesInterfaces(code)
	used := w.References(code)
	for _, v := range w.OuterLocals(code) {
		used = append(used, w.Next.TypesIn(v.Type())...)
	}
	for _, e := range used {
		stamps[e.Key] = stampOf(e, exact)
		if exact && e.IsVariable() {
			for _, t := range e.Uses() {
				stamps[t.Key] = stampOf(t, exact)
			}
		}
	}
	return stamps
}

// registerClosures adds the closures that have been written to the next state,
// which has their owner's place.
func (w *writer) registerClosures(owner string) {
	at := w.gen.places[owner]
	for ordinal, l := range w.lasting {
		id := closureID(owner, ordinal)
		w.gen.watch(id, &closure{owner: owner, stamps: l.stamps, subject: "closure"})
		w.gen.places[id] = place{at.from, at.above, usage{stamps: l.stamps}}
		w.gen.places[id+following] = place{at.from, at.above, usage{stamps: l.stamps, follows: true}}
	}
}

func (g *generator) watch(id string, c *closure) {
	if old := g.closures[id]; old != nil {
		c.state = old.state
	}
	g.closures[id], g.written[id] = c, c
	g.units[flagOf(id)] = "var " + flagOf(id) + " uint8"
}
