// Package ir is a kernel after all calls have been inlined and all structs taken
// apart: operations on single numbers, within structured control flow. Package
// expand builds it, and packages cpu and gpu write it as C and CUDA C++.
package ir

import (
	"math"
	"strconv"
)

// A Kind is the type of a number.
type Kind uint8

// The kinds.
const (
	Bool Kind = iota
	I8
	I16
	I32
	I64
	U8
	U16
	U32
	U64
	F32
	F64
)

// Size returns the bytes of a number in memory.
func (k Kind) Size() int { return [...]int{1, 1, 2, 4, 8, 1, 2, 4, 8, 4, 8}[k] }

// Float reports whether k is a floating-point kind.
func (k Kind) Float() bool { return k >= F32 }

// Signed reports whether k is a signed integer.
func (k Kind) Signed() bool { return I8 <= k && k <= I64 }

// String returns the name that both kinds of generated code have for a number in memory.
func (k Kind) String() string {
	return [...]string{"bool", "i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64", "f32", "f64"}[k]
}

// An Op is what a node computes. Unless it says otherwise, operands have the node's kind.
type Op uint8

// The operations. Integers wrap around, and none of them traps.
const (
	Const Op = iota // Bits
	Param           // Input
	Index           // of the kernel, along the axis Bits

	Add
	Sub
	Mul
	Div // of integers, anything if the divisor is 0
	Rem
	And
	Or
	Xor
	Shl // by a U64 that is less than the width
	Shr
	Neg
	Not
	Min // as Go's, also for NaN and the zeros
	Max
	Eq // the comparisons give a Bool
	Lt
	Le
	Select  // a Bool, then the values for true and false
	Convert // a float becomes an I64 as on amd64: the lowest one if it does not fit
	Bits    // the same bits as another kind
	Round   // as Mul, but never fused with a sum
	Call    // of the function Name of C's math.h
	Wrap    // an I64 modulo a second one, never negative

	Read  // Var
	Load  // from Memory at an index; Bits says which of a pair
	Bound // an I64, after it has been checked to lie in [0, the second); fails at Site
	Check // fails at Site if a Bool holds; the other operands go into the message
)

// A Node is a value. It is computed once, by a [Let], unless it is a constant, a parameter or an index.
type Node struct {
	Op     Op
	Kind   Kind
	Args   []*Node
	Bits   uint64 // a constant: an integer extended to 64 bits, 1 for true, or the bits of a float64
	Name   string
	Var    *Var
	Memory *Memory
	Input  *Input
	Site   int

	// An integer, extended to 64 bits and taken as an int64, lies in [Lo, Hi].
	Lo, Hi int64
	Exact  bool // the operation never wraps around

	ID    int  // in a finished program, counted from 1
	ended bool // the list that computes it has ended
	epoch int
}

// Leaf reports whether n needs no [Let].
func (n *Node) Leaf() bool { return n.Op <= Index }

// Pure reports whether n depends on nothing but its operands, and has no effect.
func (n *Node) Pure() bool { return n.Op < Read }

// Ended reports whether n cannot be used where the builder now is.
func (n *Node) Ended() bool { return n.ended }

// Int returns an integer constant.
func (n *Node) Int() (value int64, ok bool) { return int64(n.Bits), n.Op == Const && !n.Kind.Float() }

// Float returns a floating-point constant.
func (n *Node) Float() (value float64, ok bool) {
	return math.Float64frombits(n.Bits), n.Op == Const && n.Kind.Float()
}

// Is reports whether n is a certain integer constant, or a Bool that is 0 or 1.
func (n *Node) Is(value int64) bool {
	v, ok := n.Int()
	return ok && v == value
}

// Within reports whether an integer is known to lie in [lo, hi].
func (n *Node) Within(lo, hi int64) bool { return !n.Kind.Float() && lo <= n.Lo && n.Hi <= hi }

// A Var is a number that changes.
type Var struct {
	Kind Kind
	ID   int
}

// An Input is a part of the block of bytes that each launch passes.
type Input struct {
	Size   int
	Offset int // in a finished program
	Source any // where the launch gets it
}

// A Space is a kind of memory.
type Space uint8

// The spaces.
const (
	Device   Space = iota // a vector or a grid; Input is its address
	Local                 // a large array of one index of the kernel
	Captured              // an array that is Input itself
	Table                 // Constants
)

// A Memory is an array of numbers, or of pairs of them.
type Memory struct {
	Space     Space
	Kind      Kind
	Pairs     bool
	Input     *Input
	Len       int // if it is Local
	Constants []*Node
	ID        int
}

// A Statement is one of the types below.
type Statement any

type (
	// Let computes a node.
	Let struct{ *Node }

	// Assign changes a variable.
	Assign struct {
		Var   *Var
		Value *Node
	}

	// Store changes memory.
	Store struct {
		Memory       *Memory
		Index, Value *Node
		Part         int // of a pair
	}

	// If runs one of two lists.
	If struct {
		Cond       *Node
		Then, Else []Statement
	}

	// A Block is a list that a [Break] can leave.
	Block struct {
		Body []Statement
		ID   int
	}

	// A Loop repeats a list until that leaves a block around it.
	Loop struct {
		Body []Statement
		// If Counter is not nil, it has a new value in [From, Below) in every turn that gets past the loop's condition.
		Counter, From, Below *Node
	}

	// Break goes to the end of a block.
	Break struct{ Block *Block }
)

// Walk calls visit for all statements, outer ones first.
func Walk(list []Statement, visit func(Statement)) {
	for _, s := range list {
		visit(s)
		switch s := s.(type) {
		case *If:
			Walk(s.Then, visit)
			Walk(s.Else, visit)
		case *Block:
			Walk(s.Body, visit)
		case *Loop:
			Walk(s.Body, visit)
		}
	}
}

// Has reports whether there is a statement of type S within a list.
func Has[S Statement](list []Statement) (found bool) {
	Walk(list, func(s Statement) {
		_, is := s.(S)
		found = found || is
	})
	return found
}

// A Program is a finished kernel, for one index.
type Program struct {
	Heavy   bool // it needs many registers
	Roomy   bool // its registers have no limit
	Whole   bool // it is neither interrupted, nor skipped after a fault
	Rank    int
	Body    []Statement
	Results []*Node // of a reduction: F64, I64 or U64
	Combine Op      // Add, Min or Max

	Vars     []*Var
	Memories []*Memory
	Params   []*Node
	Inputs   []*Input
	Bytes    int // of all inputs
	Cost     int // roughly the operations for one index
}

// Neutral returns the constant that changes no result of a reduction.
func Neutral(combine Op, k Kind) *Node {
	least, most := Int(U64, 0), Int(U64, -1)
	switch k {
	case F64:
		least, most = Float(F64, math.Inf(-1)), Float(F64, math.Inf(1))
	case I64:
		least, most = Int(I64, math.MinInt64), Int(I64, math.MaxInt64)
	}
	return map[Op]*Node{Add: Zero(k), Min: most, Max: least}[combine]
}

// Literal returns a float64 in C, given the expressions for those that have no digits.
func Literal(f float64, infinity, nan string) string {
	switch {
	case math.IsNaN(f):
		return nan
	case math.IsInf(f, 1):
		return infinity
	case math.IsInf(f, -1):
		return "(-" + infinity + ")"
	}
	return "(" + strconv.FormatFloat(f, 'e', -1, 64) + ")"
}

// FaultValues is how many numbers a failed check reports.
const FaultValues = 8

// A Fault is what generated code records of the first check that fails.
type Fault struct {
	Site   int64 // counted from 1; 0 if there is none, and Stopped after an interrupt
	Index  [3]int64
	Values [FaultValues]uint64 // like the bits of constants
}

// Stopped is the site of an interrupt.
const Stopped = -1
