// Package gpu runs kernels on a GPU, with a thread for each index.
//
// A kernel is written twice. Its checks mostly depend only on the index and the
// sizes, so a thread first tests all of those at once. Where they pass, as they do
// away from the edges of a grid, it runs a copy of the code without them, whose
// loads all go out together. Products are fused with sums here and not by the
// compiler, so that both copies give the same bits.
package gpu

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"text/template"

	"github.com/gopherlab/gopherlab/kernels/jit/internal/ir"
)

var (
	//go:embed launch.cuh
	launchHeader string
	//go:embed kernel.cu.tmpl
	kernelText     string
	kernelTemplate = template.Must(template.New("kernel").Parse(kernelText))
)

// mostArgumentBytes is how many bytes of inputs travel with a launch. More are copied to the GPU first.
const mostArgumentBytes = 3800

type writer struct {
	fused   map[*ir.Node]bool // products that are only computed within sums
	assumed map[any]bool      // the checks, wraps and loops that this copy takes for granted
	depth   int
	strings.Builder
}

// Source returns the CUDA C++ for a program. small says that all indices fit 31 bits.
func Source(p *ir.Program, small bool) string {
	fused, s := findFused(p), speculate(p)
	axis := "xyz"[p.Rank-1 : p.Rank]
	points := bundle{pointsPerThread(p), func(name string) bool { return len(name) > 1 || name == axis }}
	body := func(assumed map[any]bool, b bundle) string {
		w := &writer{fused: fused, assumed: assumed}
		for _, m := range p.Memories {
			if m.Space == ir.Local {
				w.line("%v a%d[%d];", m.Kind, m.ID, m.Len)
			}
		}
		for _, v := range p.Vars {
			w.WriteString(b.all(fmt.Sprintf("  %s v%d = 0;\n", typeOfKind(v.Kind), v.ID)))
		}
		if ir.Has[*ir.Loop](p.Body) {
			w.line("int patience = PATIENCE;")
		}
		if b.size == 1 {
			w.statements(p.Body)
		} else {
			for k := range b.size {
				w.line("const Index %s = %s + %d * APART;", b.member(k, axis), axis, k)
			}
			w.together(b, p.Body)
		}
		for i, result := range p.Results {
			w.line("sums.r%d = %s(sums.r%[1]d, (%[3]v)%s);", i, combiners[p.Combine], result.Kind, value(result))
		}
		return w.String()
	}
	single := bundle{1, func(string) bool { return false }}
	type sum struct{ Type, Neutral string }
	data := map[string]any{
		"Rank": p.Rank, "Index": map[bool]string{true: "i32", false: "i64"}[small], "Far": p.Bytes > mostArgumentBytes,
		"Loops": ir.Has[*ir.Loop](p.Body), "Quick": isQuick(p), "Reduces": p.Combine != 0, "Combine": combiners[p.Combine],
		"Inputs": inputs(p), "Tables": tables(p), "Checked": body(nil, single), "Points": points.size, "Axis": axis,
	}
	var sums []sum
	for _, result := range p.Results {
		sums = append(sums, sum{result.Kind.String(), value(ir.Neutral(p.Combine, result.Kind))})
	}
	data["Sums"] = sums
	if data["Usual"] = s.String(); len(s.assumed) > 0 {
		data["Unchecked"] = body(s.assumed, single)
	}
	if points.size > 1 {
		data["Bundled"] = body(s.assumed, points)
	}
	var text strings.Builder
	if err := kernelTemplate.Execute(&text, data); err != nil {
		panic(err)
	}
	return text.String()
}

var combiners = map[ir.Op]string{ir.Add: "plus", ir.Min: "least", ir.Max: "most"}

// isQuick reports whether a thread has little to do.
func isQuick(p *ir.Program) bool { return p.Cost < 1000 }

// inputs returns the fields of the struct that a launch passes.
func inputs(p *ir.Program) (fields []string) {
	for _, in := range p.Inputs {
		field := fmt.Sprintf("char at%d[%d];", in.Offset, in.Size)
		if i := slices.IndexFunc(p.Params, func(n *ir.Node) bool { return n.Input == in }); i >= 0 {
			field = fmt.Sprintf("%v at%d;", p.Params[i].Kind, in.Offset)
		}
		if i := slices.IndexFunc(p.Memories, func(m *ir.Memory) bool { return m.Input == in }); i >= 0 && p.Memories[i].Space == ir.Device {
			field = fmt.Sprintf("%s *at%d;", elementOf(p.Memories[i]), in.Offset)
		}
		fields = append(fields, field)
	}
	return fields
}

func elementOf(m *ir.Memory) string {
	if m.Pairs {
		return fmt.Sprintf("Pair<%v>", m.Kind)
	}
	return m.Kind.String()
}

func tables(p *ir.Program) (lines []string) {
	for _, m := range p.Memories {
		if m.Space == ir.Table {
			lines = append(lines, fmt.Sprintf("__device__ const %v a%d[] = {%s};", m.Kind, m.ID, strings.Join(values(m.Constants), ", ")))
		}
	}
	return lines
}

// findFused finds the products that nothing but sums use.
func findFused(p *ir.Program) map[*ir.Node]bool {
	fused := map[*ir.Node]bool{}
	keep := func(nodes ...*ir.Node) {
		for _, n := range nodes {
			delete(fused, n)
		}
	}
	ir.Walk(p.Body, func(s ir.Statement) {
		switch s := s.(type) {
		case ir.Let:
			if s.Op == ir.Mul && s.Kind.Float() {
				fused[s.Node] = true
			}
			if s.Op != ir.Add && s.Op != ir.Sub || s.Args[0] == s.Args[1] {
				keep(s.Args...)
			}
		case ir.Assign:
			keep(s.Value)
		case ir.Store:
			keep(s.Value)
		}
	})
	keep(p.Results...)
	return fused
}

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
		switch s := list[i].(type) {
		case ir.Let:
			w.let(s.Node)
		case ir.Assign:
			w.line("v%d = %s;", s.Var.ID, value(s.Value))
		case ir.Store:
			if isPair(list[i:]) {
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

// isPair reports whether a list begins by storing both parts of a complex number.
func isPair(list []ir.Statement) bool {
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
	} else {
		w.line("for (;;) { POLL(1);")
	}
	w.nested(s.Body)
	w.line("}")
}

func (w *writer) let(n *ir.Node) {
	switch {
	case w.assumed[n] && n.Op == ir.Check:
	case w.assumed[n] && wrapsOnce(n):
		w.line("const %s n%d = wrapOnce<%s>(%s);", typeOf(n), n.ID, map[bool]string{true: "i32", false: "i64"}[narrow(n.Args...)], strings.Join(values(n.Args), ", "))
	case w.assumed[n]: // not narrowed, so that the compiler sees a counter in an address
		w.line("const auto n%d = %s;", n.ID, value(n.Args[0]))
	case n.Op == ir.Check:
		w.line("if (%s) FAIL(x, y, z, %s);", value(n.Args[0]), strings.Join(append([]string{fmt.Sprint(n.Site)}, values(n.Args[1:])...), ", "))
	case n.Op == ir.Bound:
		w.line("if (!%s) FAIL(x, y, z, %d, %s);", inRange(n.Args[0], n.Args[1]), n.Site, strings.Join(values(n.Args), ", "))
		w.line("const %s n%d = %s;", typeOf(n), n.ID, value(n.Args[0]))
	default:
		w.line("const %s n%d = %s;", typeOf(n), n.ID, w.expression(n))
	}
}
