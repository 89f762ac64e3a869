package ir

import "math"

// A Builder appends statements to a list. It computes what is constant, and
// returns an earlier node in place of an equal one.
type Builder struct {
	List []Statement
	Lets int // so far, without those that were rolled back

	open   []*Node // that have not ended
	known  map[key]*Node
	epochs [Table + 1]int // loads are only shared within one
}

type key struct {
	op    Op
	kind  Kind
	args  [3]*Node
	bits  uint64
	other any
	epoch int
}

// Ended is the panic of a builder that is given a node from a list that has ended.
type Ended struct{}

// Int returns an integer constant, wrapped around into its kind.
func Int(k Kind, v int64) *Node {
	switch unused := 64 - 8*k.Size(); {
	case k == Bool:
		v &= 1
	case k.Signed():
		v = v << unused >> unused
	default:
		v = int64(uint64(v) << unused >> unused)
	}
	return &Node{Op: Const, Kind: k, Bits: uint64(v), Lo: v, Hi: v}
}

// Float returns a floating-point constant, rounded to its kind.
func Float(k Kind, v float64) *Node {
	if k == F32 {
		v = float64(float32(v))
	}
	return &Node{Op: Const, Kind: k, Bits: math.Float64bits(v)}
}

// Zero returns 0 or false.
func Zero(k Kind) *Node { return &Node{Op: Const, Kind: k} }

// Truth returns a constant Bool.
func Truth(v bool) *Node {
	if v {
		return Int(Bool, 1)
	}
	return Zero(Bool)
}

// Same reports whether two nodes are known to be one value.
func Same(a, b *Node) bool {
	return a == b || a.Op == Const && b.Op == Const && a.Kind == b.Kind && a.Bits == b.Bits
}

// add returns n, or an equal node that is there already.
func (b *Builder) add(n Node) *Node {
	k := key{op: n.Op, kind: n.Kind, bits: n.Bits, epoch: n.epoch}
	for i, arg := range n.Args {
		if arg.ended {
			panic(Ended{})
		}
		if arg.Op == Const {
			n.Args[i] = b.add(*arg)
		}
		if i < len(k.args) {
			k.args[i] = n.Args[i]
		}
	}
	switch n.Op {
	case Param:
		k.other = n.Input
	case Load:
		k.other = n.Memory
	case Call:
		k.other = n.Name
	}
	if old := b.known[k]; old != nil && !old.ended && n.Op != Read {
		return old
	}
	if b.known == nil {
		b.known = map[key]*Node{}
	}
	node := &n
	b.known[k] = node
	if n.Op != Const && !n.Kind.Float() {
		node.Lo, node.Hi, node.Exact = bounds(node)
	}
	if !n.Leaf() {
		b.List, b.open = append(b.List, Let{node}), append(b.open, node)
		b.Lets++
	}
	return node
}

// Param returns the number that an input holds.
func (b *Builder) Param(k Kind, in *Input) *Node { return b.add(Node{Op: Param, Kind: k, Input: in}) }

// Index returns the kernel's index along an axis.
func (b *Builder) Index(axis int) *Node {
	return b.add(Node{Op: Index, Kind: I64, Bits: uint64(axis)})
}

// Assume records that an integer lies in [lo, hi] without having wrapped around.
func Assume(n *Node, lo, hi int64) *Node {
	if n.Op != Const {
		n.Lo, n.Hi, n.Exact = max(n.Lo, lo), min(n.Hi, hi), true
	}
	return n
}

// Read returns the value that a variable has now.
func (b *Builder) Read(v *Var) *Node { return b.add(Node{Op: Read, Kind: v.Kind, Var: v}) }

// Assign changes a variable.
func (b *Builder) Assign(v *Var, value *Node) {
	b.Append(Assign{v, value}, value)
}

// Append adds a statement that uses some nodes.
func (b *Builder) Append(s Statement, uses ...*Node) {
	for _, n := range uses {
		if n.ended {
			panic(Ended{})
		}
	}
	b.List = append(b.List, s)
}

// Load reads memory at an index that has been checked.
func (b *Builder) Load(m *Memory, index *Node, part int) *Node {
	return b.add(Node{Op: Load, Kind: m.Kind, Memory: m, Args: []*Node{index}, Bits: uint64(part), epoch: b.epochs[m.Space]})
}

// Store writes numbers together, at indices that have been checked. It leaves
// out those that are there already, as most fields of a struct often are.
func (b *Builder) Store(stores ...Store) {
	before := b.epochs
	for _, s := range stores {
		v := s.Value
		if v.Op == Load && v.Memory == s.Memory && v.Args[0] == s.Index && int(v.Bits) == s.Part && v.epoch == before[s.Memory.Space] {
			continue
		}
		b.Append(s, s.Index, v)
		b.epochs[s.Memory.Space]++
	}
}

// Forget keeps earlier loads from standing for later ones, as at the top of a loop.
func (b *Builder) Forget() {
	b.epochs[Device]++
	b.epochs[Local]++
}

// Bound returns an index after a check that it lies in [0, length). site is called if that can fail.
func (b *Builder) Bound(index, length *Node, site func() int) *Node {
	if index.Lo >= 0 && index.Hi < length.Lo {
		return index
	}
	return b.checked(Node{Op: Bound, Kind: I64, Args: []*Node{index, length}}, site)
}

// Check fails if bad holds, with some values for the message.
func (b *Builder) Check(bad *Node, site func() int, values ...*Node) {
	if !bad.Is(0) {
		b.checked(Node{Op: Check, Kind: Bool, Args: append([]*Node{bad}, values[:min(len(values), FaultValues)]...)}, site)
	}
}

func (b *Builder) checked(n Node, site func() int) *Node {
	node := b.add(n)
	if node.Site == 0 {
		node.Site = site()
	}
	return node
}

// A Mark is a point in the work of a builder.
type Mark struct{ list, open, lets int }

// Mark returns the point at which the builder is.
func (b *Builder) Mark() Mark { return Mark{len(b.List), len(b.open), b.Lets} }

// Cut takes the statements since a mark off the list, and ends their nodes.
func (b *Builder) Cut(m Mark) []Statement {
	for _, n := range b.open[m.open:] {
		n.ended = true
	}
	cut := append([]Statement(nil), b.List[m.list:]...)
	b.List, b.open = b.List[:m.list], b.open[:m.open]
	return cut
}

// RollBack drops the statements since a mark.
func (b *Builder) RollBack(m Mark) {
	b.Cut(m)
	b.Lets = m.lets
}

// Cheap reports whether a list that has been cut only assigns, and computes
// so little that it may as well run whether or not it is needed.
func Cheap(list []Statement) bool {
	lets := 0
	for _, s := range list {
		switch s := s.(type) {
		case Assign:
		case Let:
			slow := s.Op == Call && s.Name != "fabs" || s.Op == Wrap || (s.Op == Div || s.Op == Rem) && s.Args[1].Op != Const
			if lets++; slow || lets > 16 || !s.Pure() && s.Op != Read {
				return false
			}
		default:
			return false
		}
	}
	return true
}

// Splice puts the nodes of a cheap list back, without its assignments.
func (b *Builder) Splice(list []Statement) {
	for _, s := range list {
		if let, ok := s.(Let); ok {
			let.ended = false
			b.List, b.open = append(b.List, let), append(b.open, let.Node)
		}
	}
}
