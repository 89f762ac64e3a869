package gpu

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/gopherlab/gopherlab/kernels/jit/internal/ir"
)

// A thread waits for each load, root and quotient unless it has others under way. So
// unchecked code works on a bundle: of points if the kernel is short, and else of the
// turns of its loops. Each statement is written for all of them before the next.
const bundleSize = 4

// pointsPerThread returns the points of a bundle, or 1 for a kernel that has enough to do with one.
func pointsPerThread(p *ir.Program) int {
	read := map[*ir.Memory]bool{}
	ir.Walk(p.Body, func(s ir.Statement) {
		if let, ok := s.(ir.Let); ok && let.Op == ir.Load && let.Memory.Space == ir.Device {
			read[let.Memory] = true
		}
	})
	hasArrays := slices.ContainsFunc(p.Memories, func(m *ir.Memory) bool { return m.Space == ir.Local })
	longest, bytes := 400, 0
	for m := range read {
		if bytes += m.Kind.Size(); m.Pairs {
			bytes += m.Kind.Size()
		}
	}
	if bytes == 0 {
		longest = 600 // its registers hold no loads
	}
	if p.Cost > longest || p.Heavy || p.Combine != 0 || hasArrays || stageBytes(p, speculate(p, style{}).assumed) > 64 {
		return 1
	}
	const underWay = 32 // the bytes that a thread should be waiting for
	return max(1, bundleSize/max(1, len(read)), min(bundleSize, underWay/max(1, bytes)))
}

// A bundle gives each of its members names of its own.
type bundle struct {
	size int
	own  func(name string) bool
}

var generatedName = regexp.MustCompile(`\b((n|v|end)\d+|[xyz])\b`)

// member returns code as it is for one member.
func (b bundle) member(k int, code string) string {
	return generatedName.ReplaceAllStringFunc(code, func(name string) string {
		if b.own(name) {
			return fmt.Sprint(name, "_", k)
		}
		return name
	})
}

// all returns code for each member in turn.
func (b bundle) all(code string) string {
	var text strings.Builder
	for k := range b.size {
		text.WriteString(b.member(k, code))
	}
	return text.String()
}

// text returns what write would add.
func (w *writer) text(write func(*writer)) string {
	other := &writer{style: w.style, assumed: w.assumed, runs: w.runs, depth: w.depth}
	write(other)
	return other.String()
}

// together writes some statements, which do not depend on one another across the members of a bundle.
func (w *writer) together(b bundle, list []ir.Statement) {
	for len(list) > 0 {
		count := 1
		if isPair(list) {
			count = 2
		}
		if let, ok := list[0].(ir.Let); ok && let.Kind == ir.F64 && (let.Op == ir.Div && let.Args[1].Op != ir.Const || let.Name == "sqrt") {
			w.slowOperation(b, let.Node)
		} else {
			w.WriteString(b.all(w.text(func(w *writer) { w.statements(list[:count]) })))
		}
		list = list[count:]
	}
}

// slowOperation writes a division or a root. CUDA's own branch on their operands, which keeps them from overlapping.
func (w *writer) slowOperation(b bundle, n *ir.Node) {
	name, operands := map[bool]string{true: "Quotient", false: "Root"}[n.Op == ir.Div], strings.Join(values(n.Args), ", ")
	w.WriteString(b.all(w.text(func(w *writer) { w.line("f64 n%d = usual%s(%s);", n.ID, name, operands) })))
	w.line("if (%sfalse) {", b.all(fmt.Sprintf("isExtreme(%s) | ", operands)))
	w.WriteString(b.all(w.text(func(w *writer) { w.line("  n%d = any%s(%s);", n.ID, name, operands) })))
	w.line("}")
}

// bundledTurns writes as many turns of a counted loop as fill bundles, and leaves the rest to the loop itself.
func (w *writer) bundledTurns(l *ir.Loop) {
	head := slices.IndexFunc(l.Body, func(s ir.Statement) bool {
		_, isLet := s.(ir.Let)
		return !isLet
	})
	if test, ok := l.Body[head].(*ir.If); !ok || test.Cond.Op != ir.Lt || test.Cond.Args[0] != l.Counter || len(l.Body) > 150 {
		return
	}
	names, inside, early := map[string]bool{}, map[*ir.Node]bool{}, map[*ir.Node]bool{l.Counter: true}
	ir.Walk(l.Body, func(s ir.Statement) {
		switch s := s.(type) {
		case ir.Let:
			names[value(s.Node)], inside[s.Node] = true, true
		case *ir.Block:
			names[fmt.Sprint("end", s.ID)] = true
		}
	})
	// What depends only on the counter, and can neither fail nor be changed by the loop, comes first.
	var ahead, rest []ir.Statement
	stores := ir.Has[ir.Store](l.Body)
	for i, s := range l.Body {
		let, _ := s.(ir.Let)
		switch n := let.Node; {
		case i == head || n == l.Counter:
		case n != nil && (n.Pure() || w.assumed[n] || n.Op == ir.Load && !stores && n.Memory.Space == ir.Device) &&
			!slices.ContainsFunc(n.Args, func(a *ir.Node) bool { return inside[a] && !early[a] }):
			ahead, early[n] = append(ahead, s), true
		default:
			rest = append(rest, s)
		}
	}
	b, counter := bundle{bundleSize, func(name string) bool { return names[name] }}, fmt.Sprint("v", l.Counter.Var.ID)
	w.line("while ((u64)limit - (u64)%s >= %d) {", counter, b.size)
	w.depth++
	for k := range b.size {
		w.line("const i64 %s = %s + %d;", b.member(k, value(l.Counter)), counter, k)
	}
	w.together(b, ahead)
	w.WriteString(b.all(w.text(func(w *writer) {
		w.line("{")
		w.nested(rest)
		w.line("}")
	})))
	w.depth--
	w.line("}")
}
