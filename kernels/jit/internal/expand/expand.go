// Package expand turns the forms of a kernel into a program of package ir, when the
// kernel is first launched. It runs the forms with symbols in place of numbers: calls
// are inlined, structs are taken apart, pointers and function values are followed,
// and each number that is read from the host becomes an input of the launch.
package expand

import (
	"fmt"
	"reflect"
	"unsafe"

	"github.com/gopherlab/gopherlab/kernels/jit/internal/ir"
)

// A Target is what the code of a kernel depends on, apart from the kernel.
type Target struct {
	GPU   bool
	Small bool // all sizes are below SmallSize and SmallExtent, so that a GPU can index with 32 bits
}

// SmallSize is the limit of a Small target on the entries of a vector or grid.
const SmallSize = 1 << 30

// SmallExtent is its limit on the indices along an axis. Those of a grid leave room for some arithmetic.
func SmallExtent(rank int) int {
	if rank > 1 {
		return SmallSize / 16
	}
	return SmallSize
}

// A Kernel is an expanded kernel.
type Kernel struct {
	ir.Program
	Capture *Capture // reads its inputs
	Sites   []Site   // of its checks; site s is at s-1
	returns bool     // it has results without being a reduction
}

// A Site is a check that may fail.
type Site struct {
	Position string
	Format   string
	Kinds    []ir.Kind // of the values for Format
}

// A Refusal is a kernel that cannot be translated.
type Refusal struct{ Position, Reason string }

// Error returns the position, if there is one, and the reason.
func (r *Refusal) Error() string {
	if r.Position == "" {
		return r.Reason
	}
	return r.Position + ": " + r.Reason
}

// Unmarked reports a function that has been built without its translation.
type Unmarked struct{ Name string }

// Error names the function.
func (u *Unmarked) Error() string {
	return "the function " + shortName(u.Name) + " has not been translated"
}

// The limits of a kernel.
const (
	mostLocalNumbers = 4096 // in arrays of more than smallArray entries; a GPU sets them aside for every thread
	mostOperations   = 200_000
	mostSteps        = 20_000_000 // of the expander
	deepestCall      = 64
)

var tooMuchMemory = fmt.Sprintf("have more than %d numbers in arrays of its own, copies included: "+
	"pass pointers to large arrays, or use a row of a grid for each index", mostLocalNumbers)

type expander struct {
	ir.Builder
	Target
	*frame
	callers  []*unit // of the calls under way
	position string
	steps    int

	reachable bool
	clock     int
	trail     []change
	exits     []exit

	capture  *Capture
	units    map[any]*unit // by the place of a function value, or the name of a definition
	inputs   map[any]*ir.Input
	memories map[*ir.Input]*ir.Memory
	sites    []Site

	whole   bool       // as package inkernel has it
	roomy   bool       // likewise
	heavy   int        // the calls of its Heavy
	vouched []*ir.Node // indices that need no check
}

// Expand expands the function at an address for rank indices. combine is the reduction of its results, if it has any.
func Expand(function unsafe.Pointer, t reflect.Type, rank int, combine ir.Op, target Target) (*Kernel, error) {
	k := &Kernel{Program: ir.Program{Rank: rank, Combine: combine}}
	return k, k.expand(function, t, target, func(x *expander) (indices []value) {
		for axis := range rank {
			index := x.size(x.Index(axis))
			if target.Small {
				ir.Assume(index, 0, int64(SmallExtent(rank)))
			}
			indices = append(indices, index)
		}
		if t.NumIn() > rank { // a loop of the library over [lo, hi), of which a thread takes one index
			indices = append(indices, x.Op(ir.Add, indices[0].(*ir.Node), integer(1)))
			x.whole = true // its caller keeps the output, as a matrix does its bands
		}
		return indices
	})
}

// Try reports why the function at an address cannot be called in a kernel, or else returns what that depends on.
func Try(function unsafe.Pointer, t reflect.Type) (*Capture, error) {
	k := new(Kernel)
	err := k.expand(function, t, Target{}, func(x *expander) (arguments []value) {
		for in := range t.Ins() {
			arguments = append(arguments, x.unknown(in))
		}
		return arguments
	})
	return k.Capture, err
}

// unknown returns a value of a type of which nothing is known. A pointer has a variable to point to.
func (x *expander) unknown(t reflect.Type) value {
	if t.Kind() == reflect.Pointer {
		return pointer{x.declare(x.unknown(t.Elem()))}
	}
	var forget func(v value) value
	forget = func(v value) value {
		if n, ok := v.(*ir.Node); ok {
			return x.Read(&ir.Var{Kind: n.Kind})
		}
		if list, join := parts(v); join != nil {
			return join(mapped(list, forget))
		}
		return v
	}
	return forget(shapeOf(t).zero())
}

func (k *Kernel) expand(function unsafe.Pointer, t reflect.Type, target Target, arguments func(*expander) []value) (err error) {
	x := &expander{
		Target: target, reachable: true, capture: newCapture(function),
		units: map[any]*unit{}, inputs: map[any]*ir.Input{}, memories: map[*ir.Input]*ir.Memory{},
	}
	defer func() {
		switch r := recover().(type) {
		case nil:
		case *Refusal, *Unmarked:
			err = r.(error)
		case ir.Ended:
			err = x.refusal("keep a pointer to an entry of an array beyond the branch or loop that chose the entry: keep the index")
		default:
			panic(r)
		}
	}()
	x.path(func() {
		results := x.call(captured{host{t: t}}, arguments(x))
		for _, n := range x.numbers(results) {
			if k.Combine != 0 {
				k.Results = append(k.Results, x.Convert(widened(n.Kind), n))
			} else if k.returns {
				k.Results = append(k.Results, n)
			}
		}
	})
	k.Body, k.Capture, k.Sites = x.List, x.capture.finish(), x.sites
	k.Whole, k.Roomy, k.Heavy = x.whole, x.roomy, x.heavy > 0
	k.Finish()
	local := 0
	for _, m := range k.Memories {
		local += m.Len
	}
	if local > mostLocalNumbers {
		x.refuse(tooMuchMemory)
	}
	return nil
}

func widened(k ir.Kind) ir.Kind {
	switch {
	case k.Float():
		return ir.F64
	case k.Signed():
		return ir.I64
	}
	return ir.U64
}

// size records that a number is an index or an extent of a launch or a grid.
func (x *expander) size(n *ir.Node) *ir.Node {
	if x.Small {
		return ir.Assume(n, 0, SmallSize)
	}
	return ir.Assume(n, 0, 1<<63-1)
}

func (x *expander) refusal(what string) *Refusal {
	return &Refusal{x.position, "a kernel cannot " + what}
}

func (x *expander) refuse(what string) { panic(x.refusal(what)) }

// onDevice returns v, unless that is something which only the host has.
func (x *expander) onDevice(v value) value {
	switch v := v.(type) {
	case opaque:
		x.refuse("use a " + v.what + " that it has captured, which stays on the host: put the numbers into a vector or an array")
	case hostSlice:
		x.onDevice(opaque{"slice"})
	case slice:
		x.onDevice(v.array)
	case *choice:
		mapped(v.options, x.onDevice)
	}
	return v
}

func (x *expander) spend(steps int) {
	if x.steps += steps; x.steps > mostSteps || x.Lets > mostOperations {
		x.refuse(fmt.Sprintf("be this large (the limit is %d operations, with every call written out): split it into several", mostOperations))
	}
}

func (x *expander) site(format string, values ...*ir.Node) func() int {
	return func() int {
		x.sites = append(x.sites, Site{x.position, format, mapped(values, func(n *ir.Node) ir.Kind { return n.Kind })})
		return len(x.sites)
	}
}

// check makes the kernel fail with a message if bad holds.
func (x *expander) check(bad *ir.Node, format string, values ...*ir.Node) {
	if x.Check(bad, x.site(format, values...), values...); bad.Is(1) {
		panic(deadEnd{})
	}
}

func (x *expander) fail(format string, values ...*ir.Node) {
	x.check(ir.Truth(true), format, values...)
}

// bound returns an index of any kind as an I64 that lies in [0, length).
func (x *expander) bound(index, length *ir.Node, where string) *ir.Node {
	format := "index out of range [%d] with length %d" + where
	index = x.Convert(ir.I64, index)
	if index.Hi < 0 || max(index.Lo, 0) >= length.Hi {
		x.fail(format, index, length)
	}
	checked := x.Bound(index, length, x.site(format, index, length))
	if index.Op == ir.Const && where == "" {
		return index
	}
	return checked
}
