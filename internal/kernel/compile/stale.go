package compile

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gopherlab/gopherlab/internal/kernel/wire"
)

// A stamp is what some code has compiled into it of one name. Through a front it can
// follow a change of id as long as binding stays the same.
type stamp struct {
	id, binding string
	exact       bool // it depends on the methods of a type, not just on its fields
}

func stampOf(e *entity, exact bool) stamp {
	switch {
	case e == nil || e.obj == nil:
		return stamp{exact: exact}
	case e.isVariable():
		return stamp{e.storage, e.storage, exact}
	case e.isType() && !exact:
		return stamp{e.layout, e.layout, exact}
	case e.slot != "":
		return stamp{e.id, e.slot, exact}
	}
	return stamp{e.id, e.id, exact}
}

// A usage is what has been compiled into a function or a closure.
type usage struct {
	stamps    map[string]stamp
	follows   bool   // it calls functions through their fronts
	key, text string // of a function: its name, and the hash of its own text
}

// lost returns the names whose meaning in a state the code does not see.
func (u usage) lost(s *State) []string {
	names := set{}
	for key, was := range u.stamps {
		if now := stampOf(s.names[key], was.exact); now.binding != was.binding || !u.follows && now != was {
			names[key] = true
		}
	}
	if now := s.names[u.key]; u.key != "" && (now == nil || now.whole.text != u.text) {
		names[u.key] = true
	}
	return names.sorted()
}

func earlier(names []string) string { return "the earlier " + strings.Join(names, " and ") }

// updateClosures works out what the cell's definitions mean for all closures.
func (c *cell) updateClosures() {
	c.Run.Closures = map[string]wire.Closure{}
	keep := set{}
	for id, old := range c.Next.closures {
		state := wire.Closure{Changed: usage{stamps: old.stamps}.lost(c.Next) != nil}
		if lost := (usage{stamps: old.stamps, follows: true}).lost(c.Next); lost != nil {
			state.Stale = fmt.Sprintf("this %s still uses %s; run its cell again", old.subject, earlier(lost))
			for _, key := range lost {
				keep[key] = c.changed[key]
			}
		}
		if state != old.state {
			now := *old
			now.state = state
			c.Run.Closures[id], c.Next.closures[id] = state, &now
		}
	}
	for _, f := range c.retired() {
		for e := range reach(f, wholeOf) {
			keep[e.key] = keep[e.key] || e.isVariable() && c.changed[e.key]
		}
	}
	for _, key := range c.changed.sorted() {
		keep[key] = keep[key] || c.isPointedTo(c.prev.names[key])
	}
	for _, e := range c.declared {
		keep[e.key] = keep[e.key] || c.isPointedTo(e)
	}
	maps.DeleteFunc(keep, func(_ string, needed bool) bool { return !needed })
	c.Run.Keep = keep.sorted()
}

// isPointedTo reports whether a pointer may lead to a variable's storage, which then
// has to keep its value when the name comes to mean something else.
func (c *cell) isPointedTo(e *entity) bool {
	return e.isVariable() && !e.boxed() && c.Next.pointed[e.storage]
}

// findUnderway tells the worker what to say of a goroutine that it finds in the
// middle of code which the cell's definitions leave behind.
func (c *cell) findUnderway() {
	c.Run.Underway = map[string]wire.Loss{}
	if !slices.ContainsFunc(c.changed.sorted(), c.prev.Defines) {
		return
	}
	for id, p := range c.prev.places {
		affected := c.changed[p.key]
		for key := range p.stamps {
			affected = affected || c.changed[key]
		}
		if !affected {
			continue
		}
		named := p.lost(c.prev)
		if lost := slices.DeleteFunc(p.lost(c.Next), func(key string) bool { return slices.Contains(named, key) }); len(lost) > 0 {
			c.Run.Underway[placeDir+id] = wire.Loss{Names: lost, Warning: "a goroutine that is here still uses " + earlier(lost) + "; start it again"}
		}
	}
}

// retired returns the earlier functions whose slots no definition has any more.
func (c *cell) retired() (functions []*entity) {
	for _, key := range c.changed.sorted() {
		if was, now := c.prev.names[key], c.Next.names[key]; was != nil && was.slot != "" && (now == nil || now.slot != was.slot) {
			functions = append(functions, was)
		}
	}
	return functions
}

// retirements returns code that makes their values warn when they are called.
func (r *renderer) retirements() string {
	var code strings.Builder
	for _, f := range r.retired() {
		warning := "this calls the earlier " + f.key + ", through a value that was made before it changed"
		fmt.Fprintf(&code, "%sRetire(&%s, %q); %sv = 0\n", rt, r.slotOf(f), warning, f.slot)
	}
	return code.String()
}

// warnOfLosses names what the cell's definitions have broken or left behind.
func (c *cell) warnOfLosses() {
	for _, key := range c.changed.sorted() {
		e, was := c.Next.names[key], c.prev.names[key]
		switch {
		case e == nil || was == nil:
		case e.broken != "" && was.broken == "":
			c.Warnings = append(c.Warnings, fmt.Sprintf("%s no longer compiles, and cannot be used until it does: %s", key, e.broken))
		case e.isVariable() && !c.defined[key]:
			if name := c.Next.outdatedType(e); name != "" && c.prev.outdatedType(was) == "" {
				c.Warnings = append(c.Warnings, fmt.Sprintf("%s keeps its value, of the earlier type %s; declare it again to use the new one", key, name))
			}
		}
	}
}

// outdatedType returns the name of a type in a variable's type that has been
// given other fields, or "".
func (s *State) outdatedType(variable *entity) string {
	for _, t := range s.typesIn(variable.obj.Type()) {
		if now := s.names[t.key]; now == nil || now.id != t.id {
			return t.key
		}
	}
	return ""
}
