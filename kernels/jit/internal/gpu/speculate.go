package gpu

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/gopherlab/gopherlab/kernels/jit/internal/ir"
)

// A speculation is the test by which a thread finds that it needs none of the assumed checks.
type speculation struct {
	writer
	assumed  map[any]bool
	work     map[*ir.Node]int      // for a node that is known when a thread begins, the operations that it takes
	counters map[*ir.Node]*ir.Loop // of assumed loops, once their condition has been passed
	waiting  map[*ir.Node]*ir.Loop // and before that
	written  map[*ir.Node]bool
	escapes  []escape // from the statement at hand
}

const mostEarlyWork = 24 // more is not worth computing before it is known to be needed

func speculate(p *ir.Program, in style) *speculation {
	s := &speculation{
		assumed: map[any]bool{}, work: map[*ir.Node]int{}, written: map[*ir.Node]bool{},
		counters: map[*ir.Node]*ir.Loop{}, waiting: map[*ir.Node]*ir.Loop{},
	}
	s.style = in
	s.visit(p.Body)
	return s
}

func (s *speculation) visit(list []ir.Statement) {
	for _, statement := range list {
		switch t := statement.(type) {
		case ir.Let:
			s.let(t.Node)
		case *ir.Block:
			s.visit(t.Body)
		case *ir.Loop:
			s.assumeShort(t)
			s.visit(t.Body)
		case *ir.If:
			if c := t.Cond; c.Op == ir.Lt && len(t.Then) == 0 {
				if l := s.waiting[c.Args[0]]; l != nil && ir.Same(l.Below, c.Args[1]) {
					s.counters[c.Args[0]] = l
				}
			}
			s.branch(escape{t.Cond, "!"}, t.Then)
			s.branch(escape{t.Cond, ""}, t.Else)
		}
	}
}

// An escape is a condition, with its sign, under which a thread does not get to a check.
type escape struct {
	cond *ir.Node
	sign string
}

func (s *speculation) branch(e escape, list []ir.Statement) {
	outer := s.escapes
	if s.early(e.cond) {
		s.escapes = append(s.escapes, e)
	}
	s.visit(list)
	s.escapes = outer
}

func (s *speculation) assumeShort(l *ir.Loop) {
	if l.Counter == nil || l.Counter.ID == 0 {
		return
	}
	for _, inner := range l.Body { // the limit may be computed in each turn
		if let, ok := inner.(ir.Let); ok {
			s.noteWork(let.Node)
		}
	}
	if s.early(l.From, l.Below) {
		s.waiting[l.Counter], s.assumed[l] = l, true
		s.require(fmt.Sprintf("isShort(%s, %s)", value(l.From), value(l.Below)), l.From, l.Below)
	}
}

// wrapsOnce reports a wrap that even unchecked code computes, for one period. Code for the interior has those
// that depend on x, since otherwise every block at the end of a row would wait for one thread.
func (s style) wrapsOnce(n *ir.Node) bool {
	var hasX func(n *ir.Node) bool
	hasX = func(n *ir.Node) bool { return n.Op == ir.Index && n.Bits == 0 || slices.ContainsFunc(n.Args, hasX) }
	return n.Op == ir.Wrap && (!s.interior || hasX(n.Args[0]))
}

// recomputed returns an early node as an expression, for a place before its own.
func recomputed(n *ir.Node) string {
	if n.Leaf() {
		return value(n)
	}
	text := new(writer).expression(n)
	for _, arg := range n.Args {
		if !arg.Leaf() {
			text = regexp.MustCompile(`\b`+value(arg)+`\b`).ReplaceAllLiteralString(text, recomputed(arg))
		}
	}
	return fmt.Sprintf("(%s)(%s)", typeOf(n), text)
}

// early reports whether some nodes are known when a thread begins.
func (s *speculation) early(nodes ...*ir.Node) bool {
	for _, n := range nodes {
		if _, known := s.work[n]; !known && !n.Leaf() {
			return false
		}
	}
	return true
}

func (s *speculation) let(n *ir.Node) {
	switch {
	case n.Op == ir.Check && n.Args[0].Op != ir.Const && s.early(n.Args[0]):
		s.assumed[n] = true
		s.require("!"+value(n.Args[0]), n.Args[0])
	case s.early(n.Args...) && s.wrapsOnce(n):
		s.assumed[n] = true
		s.require(fmt.Sprintf("isNear<%s>(%s, %s)", map[bool]string{true: "i32", false: "i64"}[narrow(n.Args...)], value(n.Args[0]), value(n.Args[1])), n.Args...)
	case (n.Op == ir.Bound || n.Op == ir.Wrap) && s.early(n.Args...):
		s.assumed[n] = true
		s.require(inRange(n.Args[0], n.Args[1]), n.Args...)
	case n.Op == ir.Bound && s.early(n.Args[1]):
		s.counted(n)
	default:
		s.noteWork(n)
	}
}

func (s *speculation) noteWork(n *ir.Node) {
	if n.Pure() && n.Op != ir.Wrap && !n.Kind.Float() && s.early(n.Args...) {
		work := 1
		for _, arg := range n.Args {
			work += s.work[arg]
		}
		if work <= mostEarlyWork {
			s.work[n] = work
		}
	}
}

// counted assumes a check of a loop's counter, plus anything early, if it passes in the first turn and the last.
func (s *speculation) counted(n *ir.Node) {
	counter, shift, length := n.Args[0], ir.Zero(ir.I64), n.Args[1]
	if counter.Op == ir.Add {
		if counter, shift = counter.Args[0], counter.Args[1]; s.counters[counter] == nil {
			counter, shift = shift, counter
		}
	}
	if l := s.counters[counter]; l != nil && s.early(shift) {
		s.assumed[n] = true
		for _, end := range []string{"(u64)" + value(l.From), "(u64)" + value(l.Below) + " - 1"} {
			s.require(fmt.Sprintf("(%s + (u64)%s < (u64)%s)", end, value(shift), value(length)), shift, length)
		}
	}
}

// require adds a condition to the test, after the nodes that it uses.
func (s *speculation) require(condition string, uses ...*ir.Node) {
	var compute func(nodes []*ir.Node)
	compute = func(nodes []*ir.Node) {
		for _, n := range nodes {
			if !n.Leaf() && !s.written[n] {
				s.written[n] = true
				compute(n.Args)
				s.writer.let(n)
			}
		}
	}
	known := func() bool { return strings.Contains(s.String(), "&= "+condition+";") }
	for _, e := range s.escapes {
		if !known() {
			uses, condition = append(slices.Clip(uses), e.cond), e.sign+value(e.cond)+" | "+condition
		}
	}
	if compute(uses); !known() {
		s.line("usual &= %s;", condition)
	}
}
