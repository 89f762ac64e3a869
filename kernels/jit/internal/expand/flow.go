package expand

import (
	"slices"

	"github.com/gopherlab/gopherlab/kernels/jit/internal/ir"
)

// deadEnd is the panic that ends a path in the middle of a statement, where it is sure to fail.
type deadEnd struct{}

// path runs code up to its end or to a dead end.
func (x *expander) path(code func()) {
	frame, depth := x.frame, len(x.callers)
	defer func() {
		if r := recover(); r == (deadEnd{}) {
			x.frame, x.callers, x.reachable = frame, x.callers[:depth], false
		} else if r != nil {
			panic(r)
		}
	}()
	code()
}

// branch runs then or otherwise, as cond says.
func (x *expander) branch(cond *ir.Node, then, otherwise func()) {
	if cond.Is(1) {
		then()
		return
	} else if cond.Is(0) {
		otherwise()
		return
	}
	var lists [2][]ir.Statement
	var edges []*edge
	fork, began := len(x.trail), x.tick()
	for i, code := range []func(){then, otherwise} {
		mark := x.Mark()
		x.reachable = true
		if x.path(code); x.reachable {
			edges = append(edges, x.edgeSince(fork))
		}
		lists[i] = x.Cut(mark)
		x.undo(fork)
	}
	if len(edges) < 2 || !ir.Cheap(lists[0]) || !ir.Cheap(lists[1]) || !x.selectBetween(cond, lists, edges, began) {
		x.Append(&ir.If{Cond: cond, Then: lists[0], Else: lists[1]}, cond)
		x.join(edges...)
	}
}

// selectBetween computes both of two cheap branches and selects among their values, which so stay known.
// It reports false if they change a pointer, which might lead to a variable of one branch.
func (x *expander) selectBetween(cond *ir.Node, lists [2][]ir.Statement, edges []*edge, began int) bool {
	cells := slices.DeleteFunc(written(edges...), func(c *cell) bool {
		return c.born > began && (edges[0].of(c).version == 0 || edges[1].of(c).version == 0) // it ends with its branch
	})
	if slices.ContainsFunc(cells, func(c *cell) bool { return c.static }) {
		return false
	}
	x.Splice(lists[0])
	x.Splice(lists[1])
	values := mapped(cells, func(c *cell) *ir.Node {
		along := func(e *edge) *ir.Node {
			if s := e.of(c); s.version != c.version {
				return s.value.(*ir.Node)
			}
			return x.read(c).(*ir.Node)
		}
		return x.Select(cond, along(edges[0]), along(edges[1]))
	})
	for i, c := range cells {
		x.write(c, values[i])
	}
	return true
}

// each calls f for the option that an index selects, and returns its result.
func each[T any](x *expander, index *ir.Node, options []T, f func(T) value) value {
	var result place
	var from func(i int)
	from = func(i int) {
		take := func() {
			v := f(options[i])
			if result == nil {
				result = x.allocate(v)
			}
			x.store(result, v)
		}
		if i == len(options)-1 {
			take()
		} else {
			x.branch(x.is(index, i), take, func() { from(i + 1) })
		}
	}
	from(0)
	x.goOn()
	return x.load(result)
}

// goOn ends a path that cannot get here.
func (x *expander) goOn() {
	if !x.reachable {
		panic(deadEnd{})
	}
}

// A label is the end of a block that is being expanded.
type label struct {
	block *ir.Block
	fork  int
}

// An exit is a break whose block has not ended yet.
type exit struct {
	to *label
	*edge
}

func (x *expander) block(code func(end *label)) {
	end, mark, earlier := &label{new(ir.Block), len(x.trail)}, x.Mark(), len(x.exits)
	x.path(func() { code(end) })
	var edges []*edge
	x.exits = append(x.exits[:earlier], slices.DeleteFunc(x.exits[earlier:], func(e exit) bool {
		if e.to == end {
			edges = append(edges, e.edge)
		}
		return e.to == end
	})...)
	if len(edges) == 0 {
		return
	}
	if last, _ := x.List[len(x.List)-1].(ir.Break); len(edges) == 1 && last.Block == end.block {
		x.List, x.reachable = x.List[:len(x.List)-1], true // it skips nothing
		return
	}
	if x.reachable {
		edges = append(edges, x.edgeSince(end.fork))
	}
	end.block.Body = x.Cut(mark)
	x.undo(end.fork)
	x.Append(end.block)
	x.join(edges...)
}

func (x *expander) leave(to *label) {
	x.exits = append(x.exits, exit{to, x.edgeSince(to.fork)})
	x.Append(ir.Break{Block: to.block})
	x.reachable = false
}

// attempt runs code, and takes all that back unless it reports true.
func (x *expander) attempt(code func() bool) (kept bool) {
	mark, fork, exits := x.Mark(), len(x.trail), len(x.exits)
	if x.path(func() { kept = code() }); !kept {
		x.RollBack(mark)
		x.undo(fork)
		x.exits, x.reachable = x.exits[:exits], true
	}
	return kept
}

// A loop is the parts of a for statement.
type loop struct {
	cond       func() *ir.Node
	body, post func()
	indexes    bool // whether unrolling may make the indices of arrays constant
}

// A loop with a constant number of turns is unrolled, so that small arrays stay in registers.
const mostUnrolledTurns = 64

// mostHeavy is how often its turns may call inkernel.Heavy: as often as a site's plaquettes, which just fit the registers.
const mostHeavy = 24

func (l *loop) unrollingBudget(turns int) int {
	switch {
	case turns <= 4:
		return 20_000
	case l.indexes:
		return 4000
	case turns <= 16:
		return 1500
	}
	return 300
}

func (x *expander) loop(l loop, end *label) {
	if turns, counted := x.turns(l); counted && x.attempt(func() bool { return x.unroll(l, turns) }) {
		return
	}
	// What a turn writes is unknown at the top of the next. Each attempt finds more such cells.
	var carried []*cell
	for tries := 0; !x.attempt(func() bool { return x.repeat(l, end, &carried) }); tries++ {
		if tries > len(carried)+8 {
			x.refuse("keep a pointer, slice or function from one turn of a loop for the next: keep an index or a copy")
		}
	}
}

// turns reports how often a loop runs, if that is constant and its body does not change it.
func (x *expander) turns(l loop) (turns int, counted bool) {
	x.attempt(func() bool {
		for ; turns <= mostUnrolledTurns && x.reachable; turns++ {
			if cond := l.cond(); !cond.Is(1) {
				counted = cond.Is(0)
				break
			}
			l.post()
		}
		return false
	})
	return turns, counted
}

func (x *expander) unroll(l loop, turns int) bool {
	limit, heavy, done := x.Lets+l.unrollingBudget(turns), x.heavy, true
	x.path(func() {
		for turn := 0; x.reachable; turn++ {
			if cond := l.cond(); !cond.Is(1) || turn == turns || x.Lets > limit || x.heavy > heavy+mostHeavy {
				done = cond.Is(0)
				return
			}
			if l.body(); x.reachable {
				l.post()
			}
		}
	})
	return done
}

// repeat emits a loop on the assumption that only the carried cells change from turn to
// turn. If that is wrong, it adds to them and reports false.
func (x *expander) repeat(l loop, end *label, carried *[]*cell) bool {
	began, cells, options := x.tick(), *carried, 0
	first := mapped(cells, func(c *cell) *ir.Node { return x.encode(c, x.read(c)) })
	for i, c := range cells {
		c.variables = append(c.variables, &ir.Var{Kind: first[i].Kind})
		x.Assign(c.variables[len(c.variables)-1], first[i])
		x.setState(c, state{nil, x.tick()})
		options += len(c.options)
	}
	x.Forget()
	mark, fork := x.Mark(), len(x.trail)
	var cond *ir.Node
	x.path(func() {
		cond = l.cond()
		x.branch(cond, func() {}, func() { x.leave(end) })
		if x.reachable {
			l.body()
		}
		if x.reachable {
			l.post()
		}
	})
	settled, back := true, x.edgeSince(fork)
	statement := &ir.Loop{Body: x.Cut(mark)}
	x.undo(fork)
	for _, c := range written(back) {
		if x.reachable && c.born < began && !slices.Contains(*carried, c) {
			*carried, settled = append(*carried, c), false
		}
	}
	for i, c := range cells {
		last := len(c.variables) - 1
		findCounter(statement, cond, c.variables[last], first[i], back.of(c).value)
		c.variables = c.variables[:last]
		options -= len(c.options)
	}
	x.Append(statement)
	x.reachable = false
	return settled && options == 0
}

// findCounter notes a variable that counts up by one to the limit in the loop's condition.
func findCounter(l *ir.Loop, cond *ir.Node, v *ir.Var, from *ir.Node, next value) {
	step, _ := next.(*ir.Node)
	if cond == nil || cond.Op != ir.Lt || step == nil || step.Op != ir.Add || v.Kind != ir.I64 {
		return
	}
	if counter := cond.Args[0]; counter.Var == v && step.Args[0] == counter && step.Args[1].Is(1) {
		l.Counter, l.From, l.Below = counter, from, cond.Args[1]
	}
}

// count emits a loop that is never unrolled.
func (x *expander) count(n int, body func(i *ir.Node)) {
	counter := x.declare(integer(0)).(*cell)
	i := func() *ir.Node { return x.read(counter).(*ir.Node) }
	x.block(func(end *label) {
		x.repeat(loop{
			cond: func() *ir.Node { return x.Op(ir.Lt, i(), integer(n)) },
			body: func() { body(i()) },
			post: func() { x.write(counter, x.Op(ir.Add, i(), integer(1))) },
		}, end, &[]*cell{counter})
	})
}
