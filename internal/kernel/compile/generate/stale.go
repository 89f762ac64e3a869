package generate

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gopherlab/gopherlab/internal/kernel/compile/check"
	"github.com/gopherlab/gopherlab/internal/kernel/compile/goast"
	"github.com/gopherlab/gopherlab/internal/kernel/wire"
)

// A stamp is what some code has compiled into it of one name. Through a forwarder it can
// follow a change of id as long as binding stays the same.
type stamp struct {
	id, binding string
	exact       bool // it depends on the methods of a type, not just on its fields
}

func stampOf(e *check.Entity, exact bool) stamp {
	switch {
	case e == nil || e.Obj == nil:
		return stamp{exact: exact}
	case e.IsVariable():
		return stamp{e.Storage, e.Storage, exact}
	case e.IsType() && !exact:
		return stamp{e.Layout, e.Layout, exact}
	case e.Slot != "":
		return stamp{e.ID, e.Slot, exact}
	}
	return stamp{e.ID, e.ID, exact}
}

// A usage is what has been compiled into a function or a closure.
type usage struct {
	stamps    map[string]stamp
	follows   bool   // it calls functions through their forwarders
	key, text string // of a function: its name, and the hash of its own text
}

// lost returns the names whose meaning in a state the code does not see.
func (u usage) lost(s *check.State) []string {
	names := goast.Set{}
	for key, was := range u.stamps {
		if now := stampOf(s.Names[key], was.exact); now.binding != was.binding || !u.follows && now != was {
			names[key] = true
		}
	}
	if now := s.Names[u.key]; u.key != "" && (now == nil || now.TextHash() != u.text) {
		names[u.key] = true
	}
	return names.Sorted()
}

func earlier(names []string) string { return "the earlier " + strings.Join(names, " and ") }

// updateClosures works out what the cell's definitions mean for all closures.
func (g *generator) updateClosures() {
	g.run.Closures = map[string]wire.Closure{}
	keep := goast.Set{}
	for id, old := range g.closures {
		state := wire.Closure{Changed: usage{stamps: old.stamps}.lost(g.Next) != nil}
		if lost := (usage{stamps: old.stamps, follows: true}).lost(g.Next); lost != nil {
			state.Stale = fmt.Sprintf("this %s still uses %s; run its cell again", old.subject, earlier(lost))
			for _, key := range lost {
				keep[key] = g.Changed[key]
			}
		}
		if state != old.state {
			now := *old
			now.state = state
			g.run.Closures[id], g.closures[id] = state, &now
		}
	}
	for _, f := range g.retired() {
		for e := range check.Reach(f.Uses()...) {
			keep[e.Key] = keep[e.Key] || e.IsVariable() && g.Changed[e.Key]
		}
	}
	for _, key := range g.Changed.Sorted() {
		keep[key] = keep[key] || g.isPointedTo(g.Prev.Names[key])
	}
	for _, e := range g.Declared {
		keep[e.Key] = keep[e.Key] || g.isPointedTo(e)
	}
	maps.DeleteFunc(keep, func(_ string, needed bool) bool { return !needed })
	g.run.Keep = keep.Sorted()
}

// isPointedTo reports whether a pointer may lead to a variable's storage, which then
// has to keep its value when the name comes to mean something else.
func (g *generator) isPointedTo(e *check.Entity) bool {
	return e.IsVariable() && !e.Boxed() && g.Next.Pointed[e.Storage]
}

// findUnderway tells the worker what to say of a goroutine that it finds in the
// middle of code which the cell's definitions leave behind.
func (g *generator) findUnderway() {
	g.run.Underway = map[string]wire.Loss{}
	if !slices.ContainsFunc(g.Changed.Sorted(), g.Prev.Defines) {
		return
	}
	for id, p := range g.before.places {
		affected := g.Changed[p.key]
		for key := range p.stamps {
			affected = affected || g.Changed[key]
		}
		if !affected {
			continue
		}
		named := p.lost(g.Prev)
		lost := slices.DeleteFunc(p.lost(g.Next), func(key string) bool { return slices.Contains(named, key) })
		if len(lost) > 0 {
			warning := "a goroutine that is here still uses " + earlier(lost) + "; start it again"
			g.run.Underway[wire.CellDir+id] = wire.Loss{Names: lost, Warning: warning}
		}
	}
}

// retired returns the earlier functions whose slots no definition has any more.
func (g *generator) retired() (functions []*check.Entity) {
	for _, key := range g.Changed.Sorted() {
		was, now := g.Prev.Names[key], g.Next.Names[key]
		if was != nil && was.Slot != "" && (now == nil || now.Slot != was.Slot) {
			functions = append(functions, was)
		}
	}
	return functions
}

// retirements returns code that makes their values warn when they are called.
func (w *writer) retirements() string {
	var code strings.Builder
	for _, f := range w.gen.retired() {
		warning := "this calls the earlier " + f.Key + ", through a value that was made before it changed"
		fmt.Fprintf(&code, "%sRetire(&%s, %q); %s = 0\n", rt, w.slotOf(f), warning, latestID(f))
	}
	return code.String()
}
