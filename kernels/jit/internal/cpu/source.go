// Package cpu runs kernels on the CPU. It writes a program as C, in which
// neighbouring indices along x are the lanes of vectors, and has the system's
// compiler make a library of that. Each lane computes what Go would: no operation
// is fused or reordered, so the width of the vectors changes no bit.
package cpu

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"text/template"

	"github.com/gopherlab/gopherlab/kernels/jit/internal/ir"
)

var (
	//go:embed lanes.h
	lanesHeader string
	//go:embed math.h
	mathHeader string
	//go:embed pairs.h
	pairsHeader string
	//go:embed run.c.tmpl
	runText     string
	runTemplate = template.Must(template.New("run").Parse(runText))
)

type writer struct {
	*analysis
	linear  map[*ir.Node]*linear
	hoisted map[*ir.Node]bool
	around  []region
	joins   []string // the labels at which lanes are waiting, the innermost last
	labels  int

	// The body is written a second time for the middle of a row, if a probe can tell that indices are linear all along it.
	probed     map[*ir.Node]bool
	thresholds map[*ir.Node]bool // the comparisons at whose change the probe ends the middle
	middle     bool

	row, probe, body strings.Builder // what is computed once for a row, and for each vector
	out              *strings.Builder
}

// longestDoubled is the cost up to which a kernel would notice the tests of its indices.
const longestDoubled = 600

// Source returns the C for a program, without the headers.
func Source(p *ir.Program) string {
	w := &writer{
		analysis: analyse(p, nil),
		hoisted:  map[*ir.Node]bool{}, probed: map[*ir.Node]bool{}, thresholds: map[*ir.Node]bool{},
	}
	type sum struct{ Type, Neutral string }
	var sums []sum
	for _, result := range p.Results {
		sums = append(sums, sum{typeName(result.Kind, true), w.vector(ir.Neutral(p.Combine, result.Kind))})
	}
	data := map[string]any{"Inputs": w.inputs(p), "Sums": sums, "Body": w.vectorOfPoints(p)}
	if data["Row"] = w.row.String(); p.Cost < longestDoubled && strings.Contains(w.probe.String(), "usual") {
		w.middle, w.analysis = true, analyse(p, w.thresholds)
		data["Probe"], data["Middle"] = w.probe.String(), w.vectorOfPoints(p)
	}
	var text strings.Builder
	err := runTemplate.Execute(&text, data)
	if err != nil {
		panic(err)
	}
	return text.String()
}

// vectorOfPoints returns the code for the points from x on that the mask m has.
func (w *writer) vectorOfPoints(p *ir.Program) string {
	w.linear, w.out = map[*ir.Node]*linear{}, &w.body
	w.body.Reset()
	for _, v := range p.Vars {
		w.line("%s v%d = {0};", typeName(v.Kind, w.varies[v]), v.ID)
	}
	w.statements(p.Body, true)
	for i, result := range p.Results {
		sofar := fmt.Sprintf("sums%d[strand]", i)
		combine := &ir.Node{Op: p.Combine, Kind: result.Kind, Args: []*ir.Node{{Kind: result.Kind, Lo: -1}}}
		w.line("%s = %s;", sofar, blend(result.Kind, "m", operation(combine, true, sofar, w.vector(result)), sofar))
	}
	return w.body.String()
}

// end returns the label after a block.
func (w *writer) end(b *ir.Block) string {
	if w.middle {
		return fmt.Sprint("middle_end", b.ID)
	}
	return fmt.Sprint("end", b.ID)
}

// inputs returns the declarations of a program's memories and parameters.
func (w *writer) inputs(p *ir.Program) (lines []string) {
	for _, m := range p.Memories {
		var text string
		switch m.Space {
		case ir.Device:
			text = fmt.Sprintf("%v *const a%d = *(%[1]v *const *)(in + %[3]d);", m.Kind, m.ID, m.Input.Offset)
		case ir.Captured:
			text = fmt.Sprintf("const %v *const a%d = (const %[1]v *)(in + %[3]d);", m.Kind, m.ID, m.Input.Offset)
		case ir.Local:
			text = fmt.Sprintf("%s a%d[%d];", typeName(m.Kind, true), m.ID, m.Len)
		case ir.Table:
			text = fmt.Sprintf("static const %v a%d[] = {%s};", m.Kind, m.ID, strings.Join(w.all(m.Constants, w.scalar), ", "))
		}
		lines = append(lines, text)
	}
	for _, n := range p.Params {
		lines = append(lines, fmt.Sprintf("const %s %s = *(const %v *)(in + %d);", typeName(n.Kind, false), w.scalar(n), n.Kind, n.Input.Offset))
	}
	return lines
}

func (w *writer) line(format string, args ...any) {
	depth := 4
	if w.out != &w.row {
		depth++
	}
	if w.out == &w.body {
		depth += len(w.around)
	}
	w.out.WriteString(strings.Repeat("  ", depth) + fmt.Sprintf(format, args...) + "\n")
}

// statements writes a list. The mask m has the lanes that run it, and is never empty.
func (w *writer) statements(list []ir.Statement, outermost bool) {
	checked := reach{}
	for i := 0; i < len(list); i++ {
		if w.implied(checked, list[i]) {
			continue
		}
		if w.pair(list[i:]) {
			i++
			continue
		}
		switch s := list[i].(type) {
		case ir.Let:
			w.let(s.Node, outermost)
		case ir.Assign:
			name, value := fmt.Sprint("v", s.Var.ID), w.as(s.Value, w.varies[s.Var])
			if w.partly(s.Var, w.around) {
				value = blend(s.Var.Kind, "m", value, name)
			}
			w.line("%s = %s;", name, value)
		case ir.Store:
			w.store(s)
		case *ir.If:
			w.branch(s)
		case *ir.Block:
			w.block(s)
		case *ir.Loop:
			w.line("for (;;) { POLL;")
			w.statements(s.Body, false)
			w.line("}")
		case ir.Break:
			if w.varies[s.Block] {
				w.line("left%d |= m; m = NONE; goto %s;", s.Block.ID, w.joins[len(w.joins)-1])
			} else {
				w.line("goto %s;", w.end(s.Block))
			}
		}
	}
}

// let writes a node, once for the row if it is the same for all of that.
func (w *writer) let(n *ir.Node, outermost bool) {
	if w.hoisted[n] {
		return
	}
	if w.steady[n] {
		w.line("const i64 n%d = %s;", n.ID, operation(n, false, w.linearOf(n.Args[0]).first, w.linearOf(n.Args[1]).first))
		return
	}
	sure := n.Pure() || outermost && (n.Op == ir.Bound || n.Op == ir.Check)
	if sure && !w.varying(n) && !slices.ContainsFunc(n.Args, func(a *ir.Node) bool { return !a.Leaf() && !w.hoisted[a] }) {
		w.hoisted[n], w.out = true, &w.row
		defer func() { w.out = &w.body }()
	}
	w.findThreshold(n)
	isLinear := w.findLinear(n)
	switch n.Op {
	case ir.Check:
		w.check(n)
		return
	case ir.Bound:
		w.bound(n)
	}
	if !isLinear {
		w.line("const %s n%d = %s;", typeName(n.Kind, w.varying(n)), n.ID, w.expression(n))
	}
}

func (w *writer) check(n *ir.Node) {
	bits := func(v *ir.Node) string {
		if v.Kind.Float() {
			return fmt.Sprintf("(vi)__builtin_convertvector(%s, vd)", w.vector(v))
		}
		return w.vector(v)
	}
	bad := w.scalar(n.Args[0])
	if w.varying(n.Args[0]) {
		bad = fmt.Sprintf("any(m & %s)", w.vector(n.Args[0]))
	}
	values := append(w.all(n.Args[1:], bits), "NONE")
	w.line("if (RARE(%s)) FAIL(%d, m & %s, %s);", bad, n.Site, w.vector(n.Args[0]), strings.Join(values, ", "))
}

func (w *writer) bound(n *ir.Node) {
	index, length := n.Args[0], n.Args[1]
	suspect := fmt.Sprintf("any(m & ((vu)%s >= (vu)%s))", w.vector(index), w.vector(length))
	if l := w.linear[n]; l != nil && l.holds == always {
		return
	} else if l != nil {
		suspect = "!" + l.holds + " && " + suspect
	} else if !w.varying(n) {
		suspect = fmt.Sprintf("(u64)%s >= (u64)%s", w.scalar(index), w.scalar(length))
	}
	w.line("if (RARE(%s)) BOUND(%d, %s, %s);", suspect, n.Site, w.vector(index), w.vector(length))
}

func (w *writer) within(r region, join string, list []ir.Statement) {
	joins := w.joins
	if w.around = append(w.around, r); join != "" {
		w.joins = append(w.joins, join)
	}
	w.statements(list, false)
	w.around, w.joins = w.around[:len(w.around)-1], joins
}

func (w *writer) branch(s *ir.If) {
	if !w.varies[s] {
		w.line("if (%s) {", w.scalar(s.Cond))
		w.within(region{s, false}, "", s.Then)
		w.line("} else {")
		w.within(region{s, true}, "", s.Else)
		w.line("}")
		return
	}
	w.labels++
	id := w.labels
	w.line("vi other%d = m & ~%s; m &= %[2]s;", id, w.vector(s.Cond))
	for i, list := range [][]ir.Statement{s.Then, s.Else} {
		if join := fmt.Sprintf("join%d_%d", id, i); len(list) > 0 {
			w.line("if (any(m)) {")
			w.within(region{s, i == 1}, join, list)
			w.line("} %s:;", join)
		}
		if i == 0 {
			w.line("SWAP(m, other%d);", id)
		}
	}
	w.rejoin(fmt.Sprint("other", id), slices.Concat(s.Then, s.Else), nil)
}

func (w *writer) block(s *ir.Block) {
	end, waiting := w.end(s), fmt.Sprint("left", s.ID)
	if !w.varies[s] {
		w.line("{")
		w.within(region{s, false}, "", s.Body)
		w.line("} %s:;", end)
		return
	}
	w.line("vi %s = NONE; {", waiting)
	w.within(region{s, false}, end, s.Body)
	w.line("} %s:;", end)
	w.rejoin(waiting, s.Body, s)
}

// rejoin adds the lanes that have waited for a list to end. If all have left for a later point, it goes on there.
func (w *writer) rejoin(waiting string, list []ir.Statement, block *ir.Block) {
	w.line("m |= %s;", waiting)
	inner, leaves := map[*ir.Block]bool{block: true}, false
	ir.Walk(list, func(s ir.Statement) {
		switch s := s.(type) {
		case *ir.Block:
			inner[s] = true
		case ir.Break:
			leaves = leaves || !inner[s.Block]
		}
	})
	if leaves {
		w.line("if (!any(m)) goto %s;", w.joins[len(w.joins)-1])
	}
}
