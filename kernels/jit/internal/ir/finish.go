package ir

import (
	"cmp"
	"slices"
)

// Finish drops what has no effect from a program's body, and numbers and lists the rest.
func (p *Program) Finish() {
	used := map[any]bool{}
	var use func(nodes ...*Node)
	use = func(nodes ...*Node) {
		for _, n := range nodes {
			if !used[n] {
				used[n] = true
				switch n.Op {
				case Read:
					used[n.Var] = true
				case Load:
					used[n.Memory] = true
				}
				use(n.Args...)
			}
		}
	}
	use(p.Results...)
	for before := -1; before < len(used); {
		before = len(used)
		prune(p.Body, used, use)
	}
	p.Body = prune(p.Body, used, use)
	p.number()
	p.Cost = cost(p.Body)
}

// prune returns the statements that are needed, as far as is known, and uses their operands.
func prune(list []Statement, used map[any]bool, use func(...*Node)) (kept []Statement) {
	for _, s := range slices.Backward(list) {
		switch t := s.(type) {
		case Let:
			if t.Op != Bound && t.Op != Check && !used[t.Node] {
				continue
			}
			use(t.Node)
		case Assign:
			if !used[t.Var] {
				continue
			}
			use(t.Value)
		case Store:
			if t.Memory.Space == Local && !used[t.Memory] {
				continue
			}
			use(t.Index, t.Value)
		case *If:
			pruned := &If{t.Cond, prune(t.Then, used, use), prune(t.Else, used, use)}
			if s = pruned; pruned.Then == nil && pruned.Else == nil {
				continue
			}
			use(t.Cond)
		case *Block:
			s = prunedBlock{t, prune(t.Body, used, use)}
		case *Loop:
			s = &Loop{prune(t.Body, used, use), t.Counter, t.From, t.Below}
		}
		kept = append(kept, s)
	}
	slices.Reverse(kept)
	return kept
}

// A prunedBlock keeps the block itself, to which breaks refer, whole until all uses are known.
type prunedBlock struct {
	block *Block
	body  []Statement
}

func (p *Program) number() {
	var nodes, blocks int
	input := func(in *Input) {
		if in != nil && !slices.Contains(p.Inputs, in) {
			p.Inputs = append(p.Inputs, in)
		}
	}
	memory := func(m *Memory) {
		if m.ID == 0 {
			p.Memories = append(p.Memories, m)
			m.ID = len(p.Memories)
			input(m.Input)
		}
	}
	variable := func(v *Var) {
		if v.ID == 0 {
			p.Vars = append(p.Vars, v)
			v.ID = len(p.Vars)
		}
	}
	operands := func(list ...*Node) {
		for _, n := range list {
			if n.Op == Param && n.ID == 0 {
				p.Params = append(p.Params, n)
				n.ID = len(p.Params)
				input(n.Input)
			}
		}
	}
	var visit func(list []Statement)
	visit = func(list []Statement) {
		for i, s := range list {
			switch s := s.(type) {
			case Let:
				nodes++
				s.ID = nodes
				operands(s.Args...)
				switch s.Op {
				case Load:
					memory(s.Memory)
				case Read:
					variable(s.Var)
				}
			case Assign:
				variable(s.Var)
				operands(s.Value)
			case Store:
				memory(s.Memory)
				operands(s.Index, s.Value)
			case *If:
				operands(s.Cond)
				visit(s.Then)
				visit(s.Else)
			case prunedBlock:
				blocks++
				list[i], s.block.Body, s.block.ID = s.block, s.body, blocks
				visit(s.body)
			case *Loop:
				visit(s.Body)
			}
		}
	}
	visit(p.Body)
	operands(p.Results...)
	// Numbers come before arrays, which a GPU is slower to find.
	slices.SortStableFunc(p.Inputs, func(a, b *Input) int { return cmp.Compare(max(a.Size, 8), max(b.Size, 8)) })
	for _, in := range p.Inputs {
		in.Offset = p.Bytes
		p.Bytes += (in.Size + 7) &^ 7
	}
}

// cost takes every loop to have a thousand turns.
func cost(list []Statement) (sum int) {
	for _, s := range list {
		switch s := s.(type) {
		case Let:
			if sum++; s.Op == Call || s.Op == Div {
				sum += 20
			}
		case *If:
			sum += cost(s.Then) + cost(s.Else)
		case *Block:
			sum += cost(s.Body)
		case *Loop:
			sum += 1000 * min(cost(s.Body), 1<<30)
		default:
			sum++
		}
	}
	return sum
}
