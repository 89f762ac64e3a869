package cpu

import (
	"slices"

	"github.com/gopherlab/gopherlab/kernels/jit/internal/ir"
)

// An analysis says what may differ between the lanes of a vector. All else stays scalar.
type analysis struct {
	varies  map[any]bool // nodes, variables, and branches and blocks that some lanes take without the others
	homes   map[*ir.Var][]region
	steady  map[*ir.Node]bool // comparisons that are known to be the same in all lanes
	changed bool
}

// A region is a block, or one branch of an if.
type region struct {
	statement ir.Statement
	otherwise bool
}

func analyse(p *ir.Program, steady map[*ir.Node]bool) *analysis {
	a := &analysis{varies: map[any]bool{}, homes: map[*ir.Var][]region{}, steady: steady}
	walk(p.Body, nil, a.findHome)
	for a.changed = true; a.changed; {
		a.changed = false
		walk(p.Body, nil, a.spread)
	}
	return a
}

// walk visits all statements with the regions around them, the outermost first.
func walk(list []ir.Statement, around []region, visit func(ir.Statement, []region)) {
	for _, s := range list {
		visit(s, around)
		switch t := s.(type) {
		case *ir.If:
			walk(t.Then, append(around, region{s, false}), visit)
			walk(t.Else, append(around, region{s, true}), visit)
		case *ir.Block:
			walk(t.Body, append(around, region{s, false}), visit)
		case *ir.Loop:
			walk(t.Body, around, visit)
		}
	}
}

// findHome keeps the regions that are around every use of a variable.
func (a *analysis) findHome(s ir.Statement, around []region) {
	var v *ir.Var
	switch s := s.(type) {
	case ir.Let:
		v = s.Var
	case ir.Assign:
		v = s.Var
	}
	home, seen := a.homes[v]
	if !seen {
		home = slices.Clone(around)
	}
	n := 0
	for n < len(home) && n < len(around) && home[n] == around[n] {
		n++
	}
	a.homes[v] = home[:n]
}

func (a *analysis) spread(s ir.Statement, around []region) {
	switch s := s.(type) {
	case ir.Let:
		differs := slices.ContainsFunc(s.Args, a.varying) && !a.steady[s.Node]
		a.mark(s.Node, differs || a.varies[s.Var] || s.Op == ir.Load && s.Memory.Space == ir.Local)
	case ir.Assign:
		a.mark(s.Var, a.varying(s.Value) || a.partly(s.Var, around))
	case *ir.If:
		a.mark(s, a.varying(s.Cond))
	case ir.Break:
		a.mark(s.Block, a.splits(around[slices.Index(around, region{s.Block, false}):]))
	}
}

func (a *analysis) mark(what any, varies bool) {
	if varies && !a.varies[what] {
		a.varies[what], a.changed = true, true
	}
}

func (a *analysis) varying(n *ir.Node) bool { return a.varies[n] || n.Op == ir.Index && n.Bits == 0 }

// splits reports whether lanes may be waiting at the end of any of some regions.
func (a *analysis) splits(regions []region) bool {
	return slices.ContainsFunc(regions, func(r region) bool { return a.varies[r.statement] })
}

// partly reports whether an assignment may leave out lanes that will read the variable.
func (a *analysis) partly(v *ir.Var, around []region) bool { return a.splits(around[len(a.homes[v]):]) }
