package expand

import (
	"slices"

	"github.com/gopherlab/gopherlab/kernels/jit/internal/ir"
)

// A cell is a variable that holds one number, pointer or function. Every write is an
// assignment in the generated code, but a read takes the value that was written
// wherever that is certain. Most variables are thus never read, and are dropped.
type cell struct {
	// Each loop that changes the cell adds a variable, which is the one that is read within it. A counter
	// is thus the same for all lanes of a vector that are still in the loop, even if others have left.
	variables []*ir.Var
	static    bool
	options   []value // all pointers or functions that a static cell has held; a variable is an index into them
	born      int
	state
}

// A state is what is known of a cell at some point of the code.
type state struct {
	value   value // or nil
	version int   // equal versions have not been written in between
}

// A change is an entry of the trail, by which the states at an earlier point are restored.
type change struct {
	cell *cell
	state
}

func (x *expander) tick() int {
	x.clock++
	return x.clock
}

func (x *expander) newCell(like value) *cell {
	if n, ok := like.(*ir.Node); ok {
		return &cell{variables: []*ir.Var{{Kind: n.Kind}}, born: x.tick()}
	}
	return &cell{variables: []*ir.Var{{Kind: ir.I64}}, static: true, born: x.tick()}
}

func (x *expander) setState(c *cell, s state) {
	x.trail = append(x.trail, change{c, c.state})
	c.state = s
}

// usable reports whether a value that was known is still at hand.
func usable(v value) bool {
	switch v := v.(type) {
	case *ir.Node:
		return !v.Ended()
	case *choice:
		return !v.index.Ended() && !slices.ContainsFunc(v.options, func(o value) bool { return !usable(o) })
	}
	return v != nil
}

func (x *expander) read(c *cell) value {
	if !usable(c.value) {
		n := x.Read(c.variables[len(c.variables)-1])
		var v value = n
		if c.static {
			v = x.pick(n, slices.Clone(c.options))
		}
		x.setState(c, state{v, c.version})
	}
	return c.value
}

func (x *expander) write(c *cell, v value) {
	if usable(c.value) && same(c.value, v) {
		return
	}
	for _, variable := range c.variables {
		x.Assign(variable, x.encode(c, v))
	}
	x.setState(c, state{v, x.tick()})
}

// encode returns the number that a cell's variables hold for a value.
func (x *expander) encode(c *cell, v value) *ir.Node {
	switch v := v.(type) {
	case *ir.Node:
		return v
	case *choice:
		return x.pickNumber(v.index, mapped(v.options, func(option value) *ir.Node { return x.encode(c, option) }))
	}
	if !slices.Contains(c.options, v) {
		c.options = append(c.options, v)
	}
	return integer(slices.Index(c.options, v))
}

// An edge is the states with which one path arrives somewhere, as far as they differ from those at a fork.
type edge struct {
	cells  []*cell
	states map[*cell]state
}

// edgeSince returns the edge of the present path, given the length of the trail at the fork.
func (x *expander) edgeSince(fork int) *edge {
	e := &edge{states: map[*cell]state{}}
	for _, ch := range x.trail[fork:] {
		if _, seen := e.states[ch.cell]; !seen {
			e.cells, e.states[ch.cell] = append(e.cells, ch.cell), ch.cell.state
		}
	}
	x.spend(len(x.trail) - fork)
	return e
}

// of returns the state of a cell along e, when the cells are as they were at the fork.
func (e *edge) of(c *cell) state {
	if s, ok := e.states[c]; ok {
		return s
	}
	return c.state
}

func (x *expander) undo(fork int) {
	for _, ch := range slices.Backward(x.trail[fork:]) {
		ch.cell.state = ch.state
	}
	x.trail = x.trail[:fork]
}

// written returns the cells that some edges have written.
func written(edges ...*edge) (cells []*cell) {
	seen := map[*cell]bool{}
	for _, e := range edges {
		for _, c := range e.cells {
			if !seen[c] && e.states[c].version != c.version {
				cells, seen[c] = append(cells, c), true
			}
		}
	}
	return cells
}

// join goes on from where some edges meet, and keeps the values on which they agree.
func (x *expander) join(edges ...*edge) {
	x.reachable = len(edges) > 0
	for _, c := range written(edges...) {
		v := edges[0].of(c).value
		if slices.ContainsFunc(edges, func(e *edge) bool { return !same(e.of(c).value, v) }) {
			v = nil
		}
		x.setState(c, state{v, x.tick()})
	}
}
