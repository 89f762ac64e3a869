package gpu

import (
	"fmt"
	"strings"

	"github.com/gopherlab/gopherlab/kernels/jit/internal/ir"
)

func (w *writer) line(format string, args ...any) {
	w.WriteString(strings.Repeat("  ", w.depth+1) + fmt.Sprintf(format, args...) + "\n")
}

func (w *writer) nested(list []ir.Statement) {
	w.depth++
	w.statements(list)
	w.depth--
}

func (w *writer) statements(list []ir.Statement) {
	for i := 0; i < len(list); i++ {
		if w.inRun(list[i]) {
			continue
		}
		switch s := list[i].(type) {
		case ir.Let:
			if isPair(list[i:]) { // of two loads, NVRTC would not make one
				i++
				w.line("const auto [n%d, n%d] = %s;", s.ID, list[i].(ir.Let).ID, entry(s.Memory, s.Args[0]))
			} else {
				w.let(s.Node)
			}
		case ir.Assign:
			w.line("v%d = %s;", s.Var.ID, value(s.Value))
		case ir.Store:
			if s.Memory == w.result {
				w.line("sums.r%d = %s;", s.Part, value(s.Value))
			} else if isPair(list[i:]) {
				i++
				w.line("%s = {%s, %s};", entry(s.Memory, s.Index), value(s.Value), value(list[i].(ir.Store).Value))
			} else {
				w.line("%s%s = %s;", entry(s.Memory, s.Index), partOf(s.Memory, s.Part), value(s.Value))
			}
		case *ir.If:
			w.line("if (%s) {", value(s.Cond))
			if w.nested(s.Then); len(s.Else) > 0 {
				w.line("} else {")
				w.nested(s.Else)
			}
			w.line("}")
		case *ir.Block:
			w.line("{")
			w.nested(s.Body)
			w.line("} end%d:;", s.ID)
		case *ir.Loop:
			w.loop(s)
		case ir.Break:
			w.line("goto end%d;", s.Block.ID)
		}
	}
}

// isPair reports whether a list begins by loading or storing both parts of a complex number.
func isPair(list []ir.Statement) bool {
	if re, ok := list[0].(ir.Let); ok && len(list) > 1 && re.Op == ir.Load && re.Bits == 0 {
		im, ok := list[1].(ir.Let)
		return ok && im.Op == ir.Load && im.Bits == 1 && im.Memory == re.Memory && im.Args[0] == re.Args[0]
	}
	re, _ := list[0].(ir.Store)
	im, ok := list[min(1, len(list)-1)].(ir.Store)
	return ok && re.Part == 0 && im.Part == 1 && im.Memory == re.Memory && im.Index == re.Index
}

func (w *writer) loop(s *ir.Loop) {
	if w.assumed[s] && !ir.Has[*ir.Loop](s.Body) {
		// It is known to be short, so it looks for an interrupt only before it begins.
		w.line("{ const i64 limit = %s; POLL(limit - %s);", recomputed(s.Below), value(s.From))
		w.bundledTurns(s)
		w.line("} for (;;) {")
	} else if w.alone {
		w.line("for (;;) {")
	} else {
		w.line("for (;;) { POLL(1);")
	}
	w.nested(s.Body)
	w.line("}")
}

func (w *writer) let(n *ir.Node) {
	switch {
	case w.assumed[n] && n.Op == ir.Check:
	case w.assumed[n] && w.wrapsOnce(n):
		w.line("const %s n%d = wrapOnce<%s>(%s);", typeOf(n), n.ID, map[bool]string{true: "i32", false: "i64"}[narrow(n.Args...)], strings.Join(values(n.Args), ", "))
	case w.assumed[n]: // not narrowed, so that the compiler sees a counter in an address
		w.line("const auto n%d = %s;", n.ID, value(n.Args[0]))
	case n.Op == ir.Check:
		w.failIf(value(n.Args[0]), n.Site, n.Args[1:])
	case n.Op == ir.Bound:
		w.failIf("!"+inRange(n.Args[0], n.Args[1]), n.Site, n.Args)
		w.line("const %s n%d = %s;", typeOf(n), n.ID, value(n.Args[0]))
	default:
		w.line("const %s n%d = %s;", typeOf(n), n.ID, w.expression(n))
	}
}

func (w *writer) failIf(condition string, site int, reported []*ir.Node) {
	if w.alone {
		w.line("if (%s) __trap();", condition)
		return
	}
	w.line("if (%s) FAIL(x, y, z, %s);", condition, strings.Join(append([]string{fmt.Sprint(site)}, values(reported)...), ", "))
}
