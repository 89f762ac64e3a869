// Package gpu runs kernels on a GPU, with a thread for each index.
//
// A kernel is written twice. Its checks mostly depend only on the index and the
// sizes, so a thread first tests all of those at once. Where they pass, as they do
// away from the edges of a grid, it runs a copy of the code without them, whose
// loads all go out together. Products are fused with sums here and not by the
// compiler, so that both copies give the same bits.
package gpu

import (
	"embed"
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/template"

	"github.com/gopherlab/gopherlab/kernels/jit/internal/ir"
)

var (
	//go:embed *.tmpl
	templateFiles embed.FS
	templates     = template.Must(template.ParseFS(templateFiles, "*.tmpl"))
)

// mostArgumentBytes is how many bytes of inputs travel with a launch. More are copied to the GPU first.
const mostArgumentBytes = 3800

type writer struct {
	style
	assumed map[any]bool // the checks, wraps and loops that this copy takes for granted
	runs    map[ir.Statement]*run
	depth   int
	strings.Builder
}

// A style is what the copies of a program's code may have in common.
type style struct {
	fused    map[*ir.Node]bool // products that are only computed within sums
	interior bool              // only wraps along x are computed, so that neighbours along another axis share loads
	stages   bool              // it has shared memory for runs
	guest    bool              // it stands in a kernel whose compiler would fuse any product
	alone    bool              // it has no launch, to which to report a fault or which an interrupt could stop
	result   *ir.Memory        // what is stored there goes into the sums instead
}

// body returns a copy of a program's code, for a bundle of points along its last axis.
func (s style) body(p *ir.Program, assumed map[any]bool, points int) string {
	w, b := &writer{style: s, assumed: assumed}, bundle{1, func(string) bool { return false }}
	if s.stages {
		w.runs = map[ir.Statement]*run{}
		findRuns(p.Body, assumed, w.runs)
	}
	if points > 1 {
		b = bundle{points, func(name string) bool { return len(name) > 1 || name == lastAxis(p) }}
	}
	for _, m := range p.Memories {
		if m.Space == ir.Local {
			w.line("%v a%d[%d];", m.Kind, m.ID, m.Len)
		}
	}
	for _, v := range p.Vars {
		w.WriteString(b.all(fmt.Sprintf("  %s v%d = 0;\n", typeOfKind(v.Kind), v.ID)))
	}
	if ir.Has[*ir.Loop](p.Body) && !s.alone {
		w.line("int patience = PATIENCE;")
	}
	if points == 1 {
		w.statements(p.Body)
	} else {
		for k := range points {
			w.line("const Index %s = %s + %d * APART;", b.member(k, lastAxis(p)), lastAxis(p), k)
		}
		w.together(b, p.Body)
	}
	for i, result := range p.Results {
		if p.Combine != 0 {
			w.line("sums.r%d = %s(sums.r%[1]d, (%[3]v)%s);", i, combiners[p.Combine], result.Kind, value(result))
		}
	}
	return w.String()
}

func lastAxis(p *ir.Program) string { return "xyz"[p.Rank-1 : p.Rank] }

type sum struct{ Type, Neutral string }

// point returns what point.cu.tmpl needs.
func (s style) point(p *ir.Program, small bool) map[string]any {
	usual := speculate(p, s)
	data := map[string]any{
		"Rank": p.Rank, "Index": map[bool]string{true: "i32", false: "i64"}[small],
		"Inputs": inputs(p), "Tables": tables(p), "Checked": s.body(p, nil, 1), "Usual": usual.String(),
	}
	if len(usual.assumed) > 0 {
		data["Unchecked"] = s.body(p, usual.assumed, 1)
	}
	return data
}

// Source returns the CUDA C++ for a program. small says that all indices fit 31 bits.
func Source(p *ir.Program, small bool) string {
	s, points := style{fused: findFused(p)}, pointsPerThread(p)
	stage := stageBytes(p, speculate(p, s).assumed)
	s.stages = stage > 0
	var sums []sum
	for _, result := range p.Results {
		sums = append(sums, sum{result.Kind.String(), value(ir.Neutral(p.Combine, result.Kind))})
	}
	data := s.point(p, small)
	maps.Copy(data, map[string]any{
		"Far": p.Bytes > mostArgumentBytes, "Loops": ir.Has[*ir.Loop](p.Body), "Quick": isQuick(p),
		"Reduces": p.Combine != 0, "Combine": combiners[p.Combine], "Sums": sums, "Points": points, "Axis": lastAxis(p),
		"Whole": p.Whole, "Roomy": p.Roomy, "Heavy": p.Heavy, "Stage": stage, "Threads": threadsOf(p),
	})
	if s.interior = true; points > 1 {
		interior := speculate(p, s)
		data["Interior"], data["Bundled"] = interior.String(), s.body(p, interior.assumed, points)
	}
	return filled("kernel.cu.tmpl", data)
}

func filled(name string, data any) string {
	var text strings.Builder
	if err := templates.ExecuteTemplate(&text, name, data); err != nil {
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
